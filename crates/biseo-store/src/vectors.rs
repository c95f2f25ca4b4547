//! The vectors of an agent's documents.

use std::collections::HashMap;

use async_trait::async_trait;
use biseo_core::document::VectorCache;
use biseo_core::store::Result;

use crate::Database;
use crate::backend::Lane::{Search, Write};
use crate::sql::{Claim, Db, Row, Value, params, texts};

#[async_trait]
impl VectorCache for Database {
    async fn all(&self, agent: &str) -> Result<HashMap<String, Vec<u8>>> {
        let sql = "SELECT digest, vector FROM passage_vectors WHERE agent = ?";
        let (agent, read) = (texts([agent]), |row: &dyn Row| Ok((row.get(0)?, row.get(1)?)));
        Ok(self
            .backend
            .run(Search, move |db| db.list(sql, &agent, read))
            .await?
            .into_iter()
            .collect())
    }

    async fn keep(&self, agent: &str, vectors: Vec<(String, Vec<u8>)>) -> Result<()> {
        let agent = agent.to_owned();
        let keep = move |db: &dyn Db| {
            db.claim(&[Claim::belongings(&agent, "")])?;
            let sql = "INSERT INTO passage_vectors VALUES (?, ?, ?) ON CONFLICT DO NOTHING";
            vectors.iter().try_for_each(|it| db.send(sql, params![&agent, &it.0, &it.1[..]]))
        };
        self.backend.run(Write, keep).await
    }

    async fn discard(&self, agent: &str, digests: Vec<String>) -> Result<()> {
        let agent = agent.to_owned();
        let discard = move |db: &dyn Db| {
            db.claim(&[Claim::belongings(&agent, "")])?;
            let sql = "DELETE FROM passage_vectors WHERE agent = ? AND digest = ANY(?)";
            db.send(sql, params![&agent, Value::list(&digests)])
        };
        self.backend.run(Write, discard).await
    }
}
