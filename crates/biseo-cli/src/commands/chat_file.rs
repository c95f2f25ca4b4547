//! `chat --state`: a file with a session's state and the end of its conversation.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use biseo::{Exchange, Language, Session, host, worded};
use jiff::ZonedDateTime;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::export;
use crate::app::App;

const LAST_MESSAGE: &str = "last_user_message";
const LAST_REPLY: &str = "last_agent_response";
const TURNS: &str = "conversation_turns";
const RECENT: &str = "recent_turns";

const MAX_RECENT: usize = 50;

pub struct ChatFile {
    path: PathBuf,
    language: Language,
    /// The file's state, until a session has it. `None` for a fresh start.
    state: Option<Map<String, Value>>,
    turns: u64,
    recent: Vec<Exchange>,
    clock: Box<dyn Fn() -> ZonedDateTime>,
    unsaved: bool,
}

impl ChatFile {
    /// Reads the file. A broken one is an error, so that it is never overwritten.
    pub fn open(app: &App, path: PathBuf) -> Result<Self> {
        let (language, clock, zone) = (app.language(), app.clock(), app.zone());
        let clock = Box::new(move || clock.now().to_zoned_datetime(zone.clone()));
        let (state, turns, recent, unsaved) = Default::default();
        let mut file = Self { path, language, state, turns, recent, clock, unsaved };
        file.read().with_context(|| file.not_loaded())?;
        Ok(file)
    }

    /// Gives the session the file's state, and the turns that it does not have itself.
    pub async fn load_into(&mut self, session: &Session) -> Result<()> {
        let Some(state) = self.state.take() else { return Ok(()) };
        let own = match session.transcript().await {
            Err(biseo::Error::NotFound(_)) => Vec::new(),
            transcript => transcript?.turns,
        };
        // A session does not store a command such as /undo as it was typed.
        let has = |turn: &Exchange| {
            let mut same_reply = own.iter().filter(|it| it.reply == turn.reply);
            same_reply.any(|it| it.message == turn.message || turn.message.starts_with('/'))
        };
        let missing = self.recent.iter().rposition(has).map_or(0, |last| last + 1);
        let loaded =
            host::carry_over(&session.as_administrator(), self.recent[missing..].to_vec(), state)
                .await;
        loaded.with_context(|| self.not_loaded())
    }

    pub async fn save(&mut self, session: &Session, message: &str, reply: &str) -> Result<()> {
        let mut turn = Exchange::new(message, reply);
        turn.at = Some((self.clock)());
        self.recent.push(turn);
        self.recent.drain(..self.recent.len().saturating_sub(MAX_RECENT));
        (self.turns, self.unsaved) = (self.turns.saturating_add(1), true);

        let mut content = session.state().await?;
        content.insert(LAST_MESSAGE.into(), message.into());
        content.insert(LAST_REPLY.into(), reply.into());
        content.insert(TURNS.into(), self.turns.into());
        content.insert(RECENT.into(), json!(self.recent));
        let written = export::write_whole(&self.path, &export::json_bytes(&content)?);
        written.with_context(|| format!("cannot write {}", self.path.display()))?;
        self.unsaved = false;
        Ok(())
    }

    /// Fails if the last turn is not in the file.
    pub fn close(self) -> Result<()> {
        ensure!(!self.unsaved, "the last turn was not saved to {}", self.path.display());
        Ok(())
    }

    fn read(&mut self) -> Result<()> {
        ensure!(self.path != Path::new("-"), "--state takes a file");
        if !self.path.try_exists()? {
            let folder = std::path::absolute(&self.path)?;
            return Ok(std::fs::create_dir_all(folder.parent().unwrap_or(&folder))?);
        }
        let content =
            super::state::parse(&self.path, &super::read_file(&self.path)?, self.language)?;
        let Some(mut state) = content.state else { return Ok(()) };
        self.turns = take(&mut state, TURNS)?;
        self.recent = take(&mut state, RECENT)?;
        let (message, reply): (String, String) =
            (take(&mut state, LAST_MESSAGE)?, take(&mut state, LAST_REPLY)?);
        // Another program's file has only the last turn, and a person may have edited it.
        let is_listed =
            self.recent.last().is_some_and(|it| it.message == message && it.reply == reply);
        if !is_listed && !message.trim().is_empty() {
            self.recent.push(Exchange::new(message, reply));
        }
        self.state = Some(state);
        Ok(())
    }

    fn not_loaded(&self) -> String {
        let name = self.path.display();
        worded!(
            self.language,
            "{name} 파일을 불러오지 못해서 그대로 두었어요. 고치거나 다른 파일을 지정해 주세요",
            "{name} was not loaded, and is left as it is; mend it or name another file"
        )
    }
}

fn take<T: DeserializeOwned + Default>(state: &mut Map<String, Value>, key: &str) -> Result<T> {
    let value = state.shift_remove(key).unwrap_or_default();
    Ok(serde_json::from_value::<Option<T>>(value)
        .with_context(|| key.to_owned())?
        .unwrap_or_default())
}
