//! Looks into a store's tables, for what no command shows.

use std::path::Path;

use biseo_core::account::{Account, Credential, CredentialKind};
use biseo_core::assessment::{Purpose, Ruling};
use biseo_core::event::{EventKind, Fault, Input, Outcome};
use biseo_core::memory::MemoryKind;
use biseo_core::notification::{NotificationInfo, Webhook};
use biseo_core::store::{StoredApproval, StoredReceipt, Subject};
use biseo_core::view::{Check, Status, Verdict};
use rusqlite::Connection;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

fn texts(file: &Path, sql: &str) -> Vec<String> {
    let connection = Connection::open(file).unwrap();
    let mut statement = connection.prepare(sql).unwrap();
    statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

fn values(file: &Path, sql: &str) -> Vec<Value> {
    texts(file, sql).iter().map(|text| serde_json::from_str(text).unwrap()).collect()
}

/// Each table's and index's columns, so that comments and layout do not count.
pub fn tables(file: &Path) -> Vec<String> {
    let sql = "SELECT t.name || '.' || c.name || ' ' || c.type
               FROM sqlite_schema t, pragma_table_info(t.name) c
               UNION ALL SELECT i.name || '.' || coalesce(c.name, '')
               FROM sqlite_schema i, pragma_index_info(i.name) c ORDER BY 1";
    texts(file, sql)
}

/// Every table has a row, and every variant of each stored enum occurs.
pub fn assert_complete(file: &Path) {
    let mut lacking = texts(
        file,
        "SELECT name FROM pragma_table_list WHERE type IN ('table', 'virtual') AND schema = 'main'",
    );
    lacking.retain(|table| texts(file, &format!("SELECT '' FROM {table} LIMIT 1")).is_empty());
    let column = |sql: &str| values(file, &format!("SELECT {sql}"));
    let events = column("body FROM events");
    let at = |pointer| Vec::from_iter(events.iter().filter_map(|it| it.pointer(pointer).cloned()));
    lacking.extend(
        [
            absent::<EventKind>(at("")),
            absent::<Input>(at("/started/input")),
            absent::<Fault>(at("/sent_back/fault")),
            absent::<Outcome>(at("/called/outcome")),
            absent::<Check>(at("/called/outcome/refused/check")),
            absent::<Verdict>(at("/decided/verdict")),
            absent::<Purpose>(at("/assessed/purpose")),
            absent::<Ruling>(at("/assessed/ruling")),
            absent::<Status>(at("/finished/status")),
            absent::<Verdict>(column("verdict FROM approvals WHERE verdict IS NOT NULL")),
            absent::<CredentialKind>(column("body -> 'kind' FROM credentials")),
            absent::<MemoryKind>(column("kind FROM memories")),
            absent::<Subject>(column("subject FROM collections")),
        ]
        .concat(),
    );
    // It is only ever shown: what is stored is `Outcome::Asked`.
    lacking.retain(|it| !it.ends_with("Check::question"));
    for rows in [
        "approvals WHERE verdict IS NULL",
        "receipts WHERE undoes IS NOT NULL",
        "receipts WHERE user_name = ''",
        "sessions WHERE running = 1",
        "sessions WHERE window_start > 1",
        "state WHERE session != ''",
        "state WHERE session = '' AND user_name != ''",
        "state WHERE user_name = ''",
        "unknown_actions WHERE done IS NULL",
        "unknown_actions WHERE done IS NOT NULL",
        "notifications WHERE seen = 1",
        "notifications WHERE seen = 0",
        "accounts WHERE active = 0",
        "artifacts WHERE session = ''",
        "artifacts WHERE version > 0",
    ] {
        lacking.extend(column(&format!("'0' FROM {rows}")).is_empty().then(|| rows.into()));
    }
    let unused = "SELECT agent || '/' || name FROM collections
                  EXCEPT SELECT agent || '/' || collection FROM records";
    lacking.extend(texts(file, unused));
    assert!(lacking.is_empty(), "the story must also store these: {lacking:#?}");
}

/// The variants of `T` that none of these is. Serde names them all when it meets an unknown one.
fn absent<T: DeserializeOwned>(stored: Vec<Value>) -> Vec<String> {
    let refusal = serde_json::from_value::<T>(json!("?")).err().unwrap().to_string();
    let variants = Vec::from_iter(refusal.split('`').skip(3).step_by(2));
    assert!(variants.len() > 1, "{refusal}");
    let occurs = |name: &str| stored.iter().any(|it| it == name || it.get(name).is_some());
    let absent = variants.into_iter().filter(|name| !occurs(name));
    absent.map(|name| format!("{}::{name}", std::any::type_name::<T>())).collect()
}

/// A field that has a default could be renamed, and old rows would still parse, without its value.
pub fn assert_no_field_is_dropped(file: &Path) {
    fn round_trip<T: Serialize + DeserializeOwned>(file: &Path, table: &str) {
        for stored in values(file, &format!("SELECT body FROM {table}")) {
            let read: T = serde_json::from_value(stored.clone()).unwrap();
            super::assert_kept(&stored, &json!(read), table);
        }
    }
    round_trip::<EventKind>(file, "events");
    round_trip::<StoredApproval>(file, "approvals");
    round_trip::<StoredReceipt>(file, "receipts");
    round_trip::<NotificationInfo>(file, "notifications");
    round_trip::<Webhook>(file, "webhooks");
    round_trip::<Account>(file, "accounts");
    round_trip::<Credential>(file, "credentials");
}
