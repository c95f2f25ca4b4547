//! Accounts and their credentials.

use async_trait::async_trait;
use biseo_core::account::{Account, AccountChange, Accounts, Credential, CredentialKind, Person};
use biseo_core::page::{Page, Paging};
use biseo_core::store::Result;
use biseo_core::text::{fold, plain};
use jiff::Timestamp;
use serde_json::json;

use crate::backend::Lane::{Quick, Read, Write};
use crate::paging::Listing;
use crate::sql::{Claim, Db, Row, Value, params, texts};
use crate::{Database, error};

#[async_trait]
impl Accounts for Database {
    async fn add(&self, account: Account) -> Result<bool> {
        let sql =
            "INSERT INTO accounts (folded, active, body) VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
        let values = [fold(&account.name).into(), account.active.into(), Value::json(&account)?];
        self.backend.run(Write, move |db| Ok(db.execute(sql, &values)? == 1)).await
    }

    async fn find(&self, name: &str) -> Result<Option<Account>> {
        let folded = fold(name);
        self.backend.run(Quick, move |db| Ok(find(db, &folded)?.map(|(_, account)| account))).await
    }

    async fn list(&self, paging: Paging) -> Result<Page<Account>> {
        let all =
            Listing { columns: "body", from: "accounts WHERE true", values: &[], cursor: "key" };
        self.backend.run(Read, move |db| all.page(db, paging, |row| row.json(0))).await
    }

    async fn people(&self, names: Option<Vec<String>>) -> Result<Vec<Person>> {
        let folded = names.map(|names| Value::list(names.iter().map(|it| fold(it))));
        let named = folded.as_ref().map_or("", |_| "AND folded = ANY(?)");
        let sql = format!("SELECT body FROM accounts WHERE active = 1 {named} ORDER BY +key");
        self.backend.run(Read, move |db| db.list(&sql, folded.as_slice(), |row| row.json(0))).await
    }

    async fn change(&self, name: &str, change: AccountChange) -> Result<Option<Account>> {
        let folded = fold(name);
        self.backend.run(Write, move |db| apply(db, &folded, &change)).await
    }

    async fn credential(&self, hash: &str) -> Result<Option<(Credential, Account)>> {
        let sql = "SELECT credentials.body, accounts.body
                   FROM credentials JOIN accounts ON account = key WHERE hash = ?";
        let (hash, read) = (texts([hash]), |row: &dyn Row| Ok((row.json(0)?, row.json(1)?)));
        self.backend.run(Quick, move |db| db.one(sql, &hash, read)).await
    }

    async fn credentials(
        &self,
        name: &str,
        kind: CredentialKind,
        paging: Paging,
    ) -> Result<Page<Credential>> {
        let from = "credentials JOIN accounts ON account = key WHERE folded = ? AND kind = ?";
        let values = [fold(name).into(), kind_name(kind).into()];
        (self.backend.run(Read, move |db| {
            Listing { columns: "credentials.body", from, values: &values, cursor: "position" }.page(
                db,
                paging,
                |row| row.json(0),
            )
        }))
        .await
    }

    async fn touch(&self, hash: &str, at: Timestamp) -> Result<()> {
        let hash = hash.to_owned();
        let touch = move |db: &dyn Db| {
            let sql = "SELECT body FROM credentials WHERE hash = ?";
            let Some(old) = db.one(sql, params![&hash], |row| row.json(0))? else { return Ok(()) };
            let used = Value::json(&Credential { last_used_at: Some(at), ..old })?;
            db.send("UPDATE credentials SET body = ? WHERE hash = ?", params![used, &hash])
        };
        self.backend.run(Write, touch).await
    }

    async fn server_url(&self) -> Result<Option<String>> {
        let sql = "SELECT value FROM notes WHERE name = 'server_url'";
        self.backend.run(Quick, |db| db.value(sql, &[])).await
    }

    async fn set_server_url(&self, url: &str) -> Result<()> {
        let sql = "INSERT INTO notes VALUES ('server_url', ?)
                   ON CONFLICT (name) DO UPDATE SET value = excluded.value";
        let url = texts([url]);
        self.backend.run(Write, move |db| db.send(sql, &url)).await
    }
}

fn kind_name(kind: CredentialKind) -> String {
    plain(&json!(kind))
}

pub(crate) fn find(db: &dyn Db, folded: &str) -> error::Result<Option<(i64, Account)>> {
    let sql = "SELECT key, body FROM accounts WHERE folded = ?";
    db.one(sql, params![folded], |row| Ok((row.get(0)?, row.json(1)?)))
}

fn apply(db: &dyn Db, folded: &str, change: &AccountChange) -> error::Result<Option<Account>> {
    db.claim(&[Claim::account(folded)])?;
    let Some((key, old)) = find(db, folded)? else { return Ok(None) };
    let Some(account) = change.applied_to(old) else { return Ok(None) };
    if let Some((kind, id)) = &change.spend {
        let sql = "DELETE FROM credentials WHERE account = ? AND kind = ? AND id = ?";
        if db.execute(sql, params![key, kind_name(*kind), id])? == 0 {
            return Ok(None);
        }
    }
    for kind in &change.revoke {
        let sql = "DELETE FROM credentials WHERE account = ? AND kind = ?";
        db.send(sql, params![key, kind_name(*kind)])?;
    }
    if let Some(new) = &change.grant {
        let sql = "DELETE FROM credentials WHERE account = ? AND expires_at < ?";
        db.send(sql, params![key, new.created_at])?;
        db.send(
            "INSERT INTO credentials (hash, account, kind, id, expires_at, body) VALUES (?, ?, ?, ?, ?, ?)",
            params![&new.hash, key, kind_name(new.kind), &new.id, new.expires_at, Value::json(new)?],
        )?;
    }
    let sql = "UPDATE accounts SET active = ?, body = ? WHERE key = ?";
    db.send(sql, params![account.active, Value::json(&account)?, key])?;
    Ok(Some(account))
}
