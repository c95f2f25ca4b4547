//! The store, through the `Store` trait.

mod place;

use std::time::Duration;

use biseo_core::Language;
use biseo_core::event::{Event, EventKind, Request};
use biseo_core::filter::{Filter, all_hold};
use biseo_core::index::Span;
use biseo_core::plan::{Edit, Reads, RecordRead};
use biseo_core::record::{Identity, Query};
use biseo_core::store::{Commit, Layout, SessionKey, Store, StoreError, StoredReceipt, Subject};
use biseo_core::text::stored_fields;
use biseo_store::{Database, is_url};
use jiff::Timestamp;
use jiff::civil::date;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(30);

fn key(id: &str) -> SessionKey {
    SessionKey { agent: "notes".into(), user: "me".into(), id: id.into() }
}

fn query(filter: Filter) -> Query {
    Query { agent: "notes".into(), collection: "notes".into(), conditions: filter.into() }
}

/// A commit of event `seq` that adds records, whose ids are the receipt's and a number.
fn adding(seq: u64, receipt: &str, records: Vec<Value>) -> Commit {
    let edit = |(number, record): (usize, Value)| Edit {
        collection: "notes".into(),
        id: format!("{receipt}{number}"),
        owner: "me".into(),
        session: "s".into(),
        schema_version: 1,
        before: None,
        after: record.as_object().cloned().map(stored_fields),
        hidden: false,
        due: None,
    };
    let request = Request {
        id: 1,
        user: Identity { name: "me".into(), roles: Vec::new() },
        asked_at: "2026-07-08T09:00+09:00[Asia/Seoul]".parse().unwrap(),
        language: Language::English,
        model: "scripted".into(),
        read_only: false,
        approved: true,
        records_per_session: false,
        folder: None,
    };
    let receipt = StoredReceipt {
        id: receipt.into(),
        session: key("s"),
        at: Timestamp::UNIX_EPOCH,
        request,
        tool: "save".into(),
        summary: String::new(),
        edits: records.into_iter().enumerate().map(edit).collect(),
        undoable: true,
        notifications: Vec::new(),
        all_users: false,
        undoes: None,
        agent: None,
    };
    let event = Event { seq, at: Timestamp::UNIX_EPOCH, kind: EventKind::Trimmed { from: 1 } };
    Commit { events: vec![event], receipt: Some(receipt), ..Commit::default() }
}

async fn holding(records: Vec<Value>) -> Database {
    let place = place::of(tempfile::tempdir().unwrap().path());
    let store =
        if is_url(&place) { Database::open(&place) } else { Database::in_memory() }.unwrap();
    store.hold(&key("s"), PATIENCE).await.unwrap().commit(adding(1, "r", records)).await.unwrap();
    store
}

#[tokio::test]
async fn a_filter_matches_text_literally_in_any_unicode_form() {
    let texts = ["100% 달성", "a_b", "axb", "주간 회의", "ＴＥＡＭ Lunch", "it's", r"back\slash"];
    let store = holding(texts.map(|text| json!({"text": text})).into()).await;
    let decomposed = "\u{1112}\u{116c}\u{110b}\u{1174}";
    let cases = [("%", 0), ("_", 1), (decomposed, 3), ("team lunch", 4), ("'", 5), ("\\", 6)];
    for (part, expected) in cases {
        let rows = store.rows(&query(Filter::new().contains("text", part))).await.unwrap();
        assert_eq!(
            rows.iter().map(|row| &row.fields["text"]).collect::<Vec<_>>(),
            [texts[expected]]
        );
    }
    assert_eq!(
        store.rows(&query(Filter::new().contains("text", " "))).await.unwrap().len(),
        texts.len()
    );
}

#[tokio::test]
async fn p5_a_commit_stores_everything_or_nothing() {
    let store = holding(vec![json!({"text": "a"})]).await;
    let hold = store.hold(&key("s"), PATIENCE).await.unwrap();
    let everything = query(Filter::new());

    let saw_nothing = Reads {
        records: vec![RecordRead::new(everything.clone(), false, &[])],
        ..Reads::default()
    };
    let stale = Commit { reads: saw_nothing, ..adding(2, "x", vec![json!({})]) };
    assert_eq!(hold.commit(stale).await, Err(StoreError::Stale));
    let mut second_edit_fails = adding(2, "x", vec![json!({}), json!({})]);
    second_edit_fails.receipt.as_mut().unwrap().edits[1].id = "r0".into();
    assert_eq!(hold.commit(second_edit_fails).await, Err(StoreError::Stale));
    assert_eq!(hold.commit(adding(1, "x", vec![json!({})])).await, Err(StoreError::Busy));
    assert!(hold.commit(adding(2, "r", Vec::new())).await.is_err());

    assert_eq!(store.rows(&everything).await.unwrap().len(), 1);
    assert_eq!(store.events(&key("s"), 1, 10).await.unwrap().len(), 1);
    assert!(store.receipt("me", "x").await.unwrap().is_none());
}

#[tokio::test]
async fn one_holder_at_a_time_also_across_connections() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = [(); 2].map(|()| Database::open(&place::of(folder.path())).unwrap());
    let hold = first.hold(&key("s"), PATIENCE).await.unwrap();
    for store in [&first, &second] {
        assert_eq!(
            store.hold(&key("s"), Duration::from_millis(30)).await.err(),
            Some(StoreError::Busy)
        );
    }
    second.hold(&key("another"), PATIENCE).await.unwrap();
    drop(hold);
    second.hold(&key("s"), PATIENCE).await.unwrap();
    let files = std::fs::read_dir(folder.path().join("locks")).into_iter().flatten().flatten();
    assert_eq!(
        files.filter(|it| !it.file_name().to_string_lossy().starts_with("process-")).count(),
        0
    );
}

#[test]
fn stores_that_start_together_migrate_once() {
    let folder = tempfile::tempdir().unwrap();
    std::thread::scope(|scope| {
        let threads =
            [(); 8].map(|()| scope.spawn(|| Database::open(&place::of(folder.path())).err()));
        assert_eq!(threads.map(|thread| thread.join().unwrap()), [const { None }; 8]);
    });
}

#[test]
fn a_newer_foreign_or_damaged_store_is_refused_untouched() {
    let cases = [
        (Some("PRAGMA user_version = 999"), "newer version"),
        (Some("PRAGMA application_id = 7"), "another program"),
        (None, "damaged"),
    ];
    for (sql, cause) in cases {
        let folder = tempfile::tempdir().unwrap();
        drop(Database::open(folder.path()).unwrap());
        let file = folder.path().join("biseo.db");
        match sql {
            Some(sql) => rusqlite::Connection::open(&file).unwrap().execute_batch(sql).unwrap(),
            None => std::fs::write(&file, "not a database ".repeat(99)).unwrap(),
        }
        let contents =
            || (std::fs::read(&file).unwrap(), std::fs::read_dir(folder.path()).unwrap().count());
        let before = contents();
        let error = Database::open(folder.path()).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
        assert!(contents() == before);
    }
}

const FIELDS: [&str; 3] = ["a", "b", "이름 'x'.y"];

fn values() -> impl Strategy<Value = Value> + Clone {
    select(vec![
        json!(null),
        json!(true),
        json!(1),
        json!(1.5),
        json!(-2),
        json!(-0.0),
        json!(0),
        json!(u64::MAX),
        json!("가".repeat(1000) + "회의"),
        json!("가".repeat(1000)),
        json!("a\u{1}b"),
        json!(9_007_199_254_740_993_i64),
        json!(9_007_199_254_740_992_i64),
        json!("1"),
        json!("회의"),
        json!("2026-07-07"),
        json!("2026-07-09"),
        json!("A%"),
        json!("a\u{0}b"),
        json!("[\"회의\"]"),
        json!(["회의", 1]),
        json!({"k": "회의"}),
    ])
}

fn span() -> Span {
    Span::new(FIELDS[0], FIELDS[1]).endless_if(FIELDS[2])
}

fn filters() -> impl Strategy<Value = Filter> {
    let one = (0..9, select(&FIELDS[..]), values()).prop_map(|(kind, field, value)| match kind {
        0 => Filter::new().equals(field, value),
        1 => Filter::new().at_least(field, value),
        2 => Filter::new().at_most(field, value),
        3 => Filter::new().contains(field, value),
        4 => Filter::new().includes(field, value),
        5 => Filter::new().includes_any(field, ["회의", "1"]),
        6 => Filter::new().during(
            &span(),
            value.is_string().then_some(date(2026, 7, 8)),
            date(2026, 7, 9),
        ),
        7 => Filter::new().owned_by(["me", "you"].into_iter().skip(value.is_number().into())),
        _ => Filter::new().has(field),
    });
    one.prop_recursive(2, 6, 3, |inner| {
        (inner.clone(), prop::collection::vec(inner, 0..3))
            .prop_map(|(first, others)| first.any(others))
    })
}

proptest! {
    #![proptest_config(Config { cases: 50, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn sql_agrees_with_the_definition_of_each_condition(
        records in prop::collection::vec([values(), values(), values()], 20),
        filters in prop::collection::vec(filters(), 20),
    ) {
        tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap().block_on(async {
            let store = holding(records.into_iter().map(|values| FIELDS.into_iter().zip(values).collect()).collect()).await;
            let indexes = FIELDS[1..].iter().map(|field| field.to_string()).collect();
            store.declare(&Layout { agent: "notes".into(), collection: "notes".into(), schema_version: 1, indexes, span: Some(span()), opened_to: Vec::new(), subject: Subject::Owner }).await.unwrap();
            let all = store.rows(&query(Filter::new())).await.unwrap();
            for query in filters.into_iter().flat_map(|it| [it.clone().owned_by(["me"]), it]).map(query) {
                let expected: Vec<_> = all.iter().filter(|row| all_hold(&query.conditions, row)).cloned().collect();
                assert_eq!(store.rows(&query).await.unwrap(), expected, "{query:?}");
            }
        });
    }
}

#[cfg(unix)]
#[test]
fn a_store_in_an_open_folder_is_its_owners_alone() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    std::fs::set_permissions(&folder, PermissionsExt::from_mode(0o755)).unwrap();
    let _open = Database::open(folder.path()).unwrap();
    for file in ["biseo.db", "biseo.db-wal"] {
        let mode = folder.path().join(file).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0, "{file}");
    }
}

#[cfg(unix)]
#[tokio::test]
async fn p11_a_store_whose_file_has_gone_acknowledges_nothing() {
    for harm in ["removed", "moved", "replaced", "file removed"] {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("data");
        let store = Database::open(&folder).unwrap();
        let hold = store.hold(&key("s"), PATIENCE).await.unwrap();
        hold.commit(adding(1, "r", vec![json!({})])).await.unwrap();
        match harm {
            "removed" => std::fs::remove_dir_all(&folder),
            "file removed" => std::fs::remove_file(folder.join("biseo.db")),
            _ => std::fs::rename(&folder, parent.path().join("old")),
        }
        .unwrap();
        let new = (harm == "replaced").then(|| Database::open(&folder).unwrap());

        for refusal in [
            hold.commit(adding(2, "x", vec![json!({})])).await.err(),
            store.rows(&query(Filter::new())).await.err(),
            store.state(&key("s")).await.err(),
            store.verify().err(),
        ] {
            assert!(refusal.unwrap().to_string().contains("restart Biseo"), "{harm}");
        }
        // Nor does its closing touch the log of the store that is there now.
        drop((hold, store));
        assert_eq!(folder.join("biseo.db").exists(), new.is_some());
        assert!(new.is_none() || folder.join("biseo.db-wal").exists());
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_does_not_open_has_its_owner_named() {
    use std::os::unix::fs::MetadataExt;

    let folder = tempfile::tempdir().unwrap();
    // Unlike a mode, this shuts out root too.
    std::fs::create_dir(folder.path().join("biseo.db")).unwrap();
    let owner = folder.path().metadata().unwrap().uid();
    let error = Database::open(folder.path()).err().unwrap().to_string();
    assert!(error.contains(&format!("biseo.db belongs to the user with id {owner};")), "{error}");
}
