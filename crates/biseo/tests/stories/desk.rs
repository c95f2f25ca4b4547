//! A small agent that keeps notes, and the runtime that the stories run it in.

use biseo::model::Message as Said;
use biseo::testing::ScriptedModel;
use biseo::{
    Agent, Clock, Collection, Filter, Message, Read, Record, Reply, Result, Runtime, Session,
    Store, Stored, Turn, User, When, Write, ensure, tool,
};
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tempfile::TempDir;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Note {
    pub text: String,
    pub due: Option<String>,
    pub shared_with: Option<String>,
}

impl Record for Note {
    const COLLECTION: &str = "notes";
}

pub fn note(text: &str) -> Note {
    Note { text: text.into(), due: None, shared_with: None }
}

/// Save a note.
#[tool]
pub fn save(
    cx: &Write,
    text: String,
    when: Option<When>,
    shared_with: Option<String>,
) -> Result<Reply> {
    ensure!(text != "forbidden", "That cannot be noted.");
    let due = when.map(|when| cx.resolve(&when)).transpose()?;
    let due = due.map(|due| format!("{} {}", due.date, due.time.unwrap_or_default()));
    cx.records().insert(&Note { text: text.clone(), due, shared_with })?;
    Ok(Reply::say(format!("Saved {text}.")))
}

/// Find notes.
#[tool]
pub async fn find(cx: &Read, text: Option<String>) -> Result<Vec<Stored<Note>>> {
    cx.records().find(Filter::new().contains("text", text)).await
}

/// Reword notes.
#[tool]
pub async fn reword(cx: &Write, text: Option<String>, to: String) -> Result<usize> {
    let change = |note: &mut Note| note.text = to.clone();
    Ok(cx.records().update(Filter::new().contains("text", text), change).await?.len())
}

/// Delete notes.
#[tool]
pub async fn remove(cx: &Write, id: Option<String>, text: Option<String>) -> Result<Reply> {
    cx.records::<Note>().delete(Filter::new().id(id).contains("text", text)).await?;
    Ok(Reply::say("Finished."))
}

pub fn bare_agent() -> Agent {
    Agent::new("notes", "You keep notes.").collection(Collection::of::<Note>())
}

pub fn agent() -> Agent {
    bare_agent().tool(save()).tool(find()).tool(reword()).tool(remove())
}

pub fn user(name: &str) -> User {
    User::new(name).zone(TimeZone::get("Asia/Seoul").unwrap())
}

pub struct Desk {
    pub model: ScriptedModel,
    pub clock: Clock,
    pub runtime: Runtime,
    pub me: User,
    pub session: Session,
    pub folder: TempDir,
}

impl Desk {
    pub async fn new() -> Self {
        Self::with(agent()).await
    }

    pub async fn with(agent: Agent) -> Self {
        let clock = Clock::fixed("2026-07-08T09:00:00+09:00".parse().unwrap());
        Self::open(agent, tempfile::tempdir().unwrap(), clock).await
    }

    async fn open(agent: Agent, folder: TempDir, clock: Clock) -> Self {
        let (model, me) = (ScriptedModel::new(), user("me"));
        let builder =
            Runtime::builder(Store::open(crate::place::of(folder.path())).unwrap(), model.clone());
        let builder = builder.decider(biseo::decide::Decider::chat(model.clone()));
        let runtime = builder.clock(clock.clone()).agent(agent).build().await.unwrap();
        let session = runtime.session("notes", &me, "s1").unwrap();
        Self { model, clock, runtime, me, session, folder }
    }

    /// The same folder in a new runtime, as after a restart.
    pub async fn restart(self, agent: Agent) -> Self {
        let Self { folder, clock, runtime, session, .. } = self;
        drop((runtime, session));
        Self::open(agent, folder, clock).await
    }

    pub fn session_of(&self, name: &str, id: &str) -> Session {
        self.runtime.session("notes", &user(name), id).unwrap()
    }

    pub async fn say(&self, text: &str) -> Turn {
        self.session.send(text).await.unwrap()
    }

    /// A message with a yes in advance.
    pub async fn order(&self, text: &str) -> Turn {
        self.session.send(yes(text)).await.unwrap()
    }

    /// Proposes a note, and returns the approval's id.
    pub async fn propose(&self, text: &str) -> String {
        self.model.calls("save", json!({"text": text}));
        self.say("Note this").await.approvals[0].id.clone()
    }

    /// Stores a note from another session of `name`.
    pub async fn stored(&self, name: &str, text: &str) -> Turn {
        self.model.calls("save", json!({"text": text}));
        self.session_of(name, "setup").send(yes("Note this")).await.unwrap()
    }

    pub async fn approve(&self, id: &str) -> Turn {
        self.runtime.approve(&self.me, id).await.unwrap()
    }

    pub async fn notes(&self) -> Vec<String> {
        self.notes_of(&self.me).await
    }

    pub async fn notes_of(&self, user: &User) -> Vec<String> {
        let notes = self.runtime.records("notes", user, "notes").await.unwrap();
        notes.iter().map(|note| note["text"].as_str().unwrap().to_owned()).collect()
    }

    /// What the model was last sent, as one text.
    pub fn last_prompt(&self) -> String {
        format!("{:?}", self.model.requests().last().unwrap().messages)
    }

    /// Providers refuse a history in which a call is not directly followed by its one result.
    pub fn assert_every_call_was_answered(&self) {
        for request in self.model.requests() {
            let mut open = std::collections::VecDeque::new();
            for message in &request.messages {
                match message {
                    Said::Result { call_id, .. } => assert_eq!(open.pop_front(), Some(call_id)),
                    other => {
                        assert!(open.is_empty(), "{:#?}", request.messages);
                        if let Said::Assistant(reply) = other {
                            open.extend(reply.calls.iter().map(|call| &call.id));
                        }
                    }
                }
            }
            assert!(open.is_empty());
        }
    }
}

pub fn yes(text: &str) -> Message {
    Message::new(text).approved(true)
}

pub fn codes(turn: &Turn) -> Vec<&str> {
    turn.warnings.iter().map(|warning| warning.code.as_str()).collect()
}

pub fn refusals(turn: &Turn) -> Vec<Option<biseo::Check>> {
    turn.calls.iter().map(|call| call.refused_by).collect()
}
