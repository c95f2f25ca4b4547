//! Named, versioned files.

use async_trait::async_trait;
use biseo_core::artifact::{Artifact, ArtifactInfo, ArtifactStore, Used, is_user_wide};
use biseo_core::page::{Page, Paging};
use biseo_core::store::{self, SessionKey};

use crate::Database;
use crate::backend::Lane::{Read, Search};
use crate::error::{Error, Result};
use crate::paging::Listing;
use crate::sql::{Db, Row, Value, params, texts};

/// The versions of the file that [`file`] names.
const FILE: &str = "artifacts WHERE agent = ? AND user_name = ? AND session = ? AND name = ?";

fn file(key: &SessionKey, name: &str) -> Vec<Value<'static>> {
    texts([&key.agent, &key.user, if is_user_wide(name) { "" } else { &key.id }, name]).into()
}

pub(crate) fn next_version(db: &dyn Db, key: &SessionKey, name: &str) -> Result<u64> {
    let sql = format!("SELECT version + 1 FROM {FILE} ORDER BY version DESC LIMIT 1");
    Ok(db.value(&sql, &file(key, name))?.unwrap_or_default())
}

/// Stores a version, which must still be the file's next.
pub(crate) fn save(db: &dyn Db, key: &SessionKey, artifact: &Artifact) -> Result<()> {
    let info = &artifact.info;
    if next_version(db, key, &info.name)? != info.version {
        return Err(Error::STALE);
    }
    let mut values = file(key, &info.name);
    values.extend([info.version.into(), info.size.into(), Value::json(info)?]);
    let sql = "INSERT INTO artifacts (agent, user_name, session, name, version, size, info)
               VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING position";
    let position = db.value::<i64>(sql, &values)?;
    let sql = "INSERT INTO artifact_contents VALUES (?, ?)";
    db.execute(sql, params![position, &*artifact.bytes]).map(drop)
}

pub(crate) fn delete(db: &dyn Db, key: &SessionKey, name: &str) -> Result<()> {
    db.send(&format!("DELETE FROM {FILE}"), &file(key, name))
}

#[async_trait]
impl ArtifactStore for Database {
    async fn newest(&self, key: &SessionKey, paging: Paging) -> store::Result<Page<ArtifactInfo>> {
        let from = "artifacts WHERE position IN (
                        SELECT max(position) FROM artifacts
                        WHERE agent = ? AND user_name = ? AND session IN (?, '') GROUP BY session, name
                    )";
        let values = texts([&key.agent, &key.user, &key.id]);
        (self.backend.run(Search, move |db| {
            Listing { columns: "info", from, values: &values, cursor: "position" }.page(
                db,
                paging,
                |row| row.json(0),
            )
        }))
        .await
    }

    async fn versions(
        &self,
        key: &SessionKey,
        name: &str,
        paging: Paging,
    ) -> store::Result<Page<ArtifactInfo>> {
        let values = file(key, name);
        (self.backend.run(Read, move |db| {
            Listing { columns: "info", from: FILE, values: &values, cursor: "version + 1" }.page(
                db,
                paging,
                |row| row.json(0),
            )
        }))
        .await
    }

    async fn load(
        &self,
        key: &SessionKey,
        name: &str,
        version: Option<u64>,
    ) -> store::Result<Option<Artifact>> {
        let mut values = file(key, name);
        values.push(version.into());
        let sql = format!(
            "SELECT info, (SELECT bytes FROM artifact_contents WHERE artifact = position)
             FROM {FILE} AND version = coalesce(?, version) ORDER BY version DESC LIMIT 1"
        );
        let read = |row: &dyn Row| Ok(Artifact::stored(row.json(0)?, row.bytes(1)?.into()));
        self.backend.run(Search, move |db| db.one(&sql, &values, read)).await
    }

    async fn used(&self, key: &SessionKey) -> store::Result<Used> {
        let sql = "SELECT count(*), CAST(coalesce(sum(size), 0) AS BIGINT) FROM artifacts
                   WHERE agent = ? AND user_name = ?";
        let owner = texts([&key.agent, &key.user]);
        let read = |row: &dyn Row| Ok((row.get(0)?, row.get(1)?));
        let used = self.backend.run(Search, move |db| db.one(sql, &owner, read)).await?;
        let (versions, bytes) = used.unwrap_or_default();
        Ok(Used { versions, bytes })
    }
}
