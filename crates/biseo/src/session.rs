//! One user's conversation with one agent.

use biseo_core::store::SessionKey;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::builtin::{IMPORT, Import};
use crate::driver::Driver;
use crate::trace::Step;
use crate::{Error, Message, Runtime, Turn, User};

/// A handle on a session, from [`Runtime::session`]. The session is stored with its first turn.
///
/// Turns of one session run one after another, also across processes.
#[derive(Clone)]
pub struct Session {
    pub(crate) runtime: Runtime,
    pub(crate) user: User,
    pub(crate) key: SessionKey,
}

impl Session {
    /// The session's id.
    pub fn id(&self) -> &str {
        &self.key.id
    }

    /// Runs one turn. While one approval waits, a plain yes or no decides it.
    pub async fn send(&self, message: impl Into<Message>) -> Result<Turn, Error> {
        let message = message.into();
        message.check()?;
        self.driver().await?.send(&self.user, message).await
    }

    /// Runs one turn of an agent that has an [`Output`](crate::Output), and returns that.
    pub async fn ask<T: DeserializeOwned>(&self, message: impl Into<Message>) -> Result<T, Error> {
        let turn = self.send(message).await?;
        let output = turn.output.ok_or(Error::NoOutput(turn.reply))?;
        serde_json::from_value(output)
            .map_err(|error| Error::NoOutput(format!("the answer does not fit its type: {error}")))
    }

    /// Proposes the rows of a JSON, JSON Lines or CSV file as this user's records, all or none.
    /// With `approved`, they are stored at once.
    ///
    /// It acts as the administrator: the collection's checks apply, but its list of writers does not.
    pub async fn import(
        &self,
        collection: &str,
        file: &[u8],
        approved: bool,
    ) -> Result<Turn, Error> {
        let file = self
            .runtime
            .agent(&self.key.agent)?
            .collection(collection)?
            .read_file(file, self.user.language.unwrap_or(crate::Language::English))?;
        let import = Import {
            collection: collection.into(),
            rows: file.rows,
            ignored_fields: file.ignored_fields,
        };
        self.driver().await?.call(&self.user, IMPORT, json!(import), approved).await
    }

    /// The records that the user sees in this session, as flat objects with `id`.
    pub async fn records(&self, collection: &str) -> Result<Vec<Map<String, Value>>, Error> {
        self.runtime.visible_records(&self.key.agent, &self.user, Some(self.id()), collection).await
    }

    /// The state that the session's tools see, `user:` and `app:` keys included.
    pub async fn state(&self) -> Result<Map<String, Value>, Error> {
        Ok(self.runtime.store().state(&self.key).await?)
    }

    /// Every step of the session, oldest first.
    pub async fn trace(&self) -> Result<Vec<Step>, Error> {
        let events = self.runtime.store().events(&self.key, 1, usize::MAX).await?;
        Ok(events.into_iter().map(biseo_core::trace::step).collect())
    }

    async fn driver(&self) -> Result<Driver, Error> {
        Driver::open(&self.runtime, self.key.clone()).await
    }
}

pub(crate) fn random_id() -> Result<String, Error> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .map_err(|error| Error::Store(format!("the system gives no random numbers: {error}")))?;
    Ok(biseo_core::id::derive(&[&u128::from_le_bytes(bytes).to_string()]))
}
