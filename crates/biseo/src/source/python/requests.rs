//! What a running tool may ask of its context. Every rule is enforced here, not in Python.

use std::ops::Deref;

use biseo_core::event::Outcome;
use biseo_core::record::Fields;
use biseo_when::Resolved;
use jiff::ZonedDateTime;
use serde::Deserialize;
use serde_json::{Value, json};

use super::keeping::{self, File};
use super::records::{self, Selection};
use crate::{Action, Effect, Read, Result, ToolError, When, Write, decide};

/// A tool's context. Only the [`Write`] can change a record (P2).
pub(super) enum Cx {
    Read(Read),
    Write(Write),
    Action(Action),
}

impl Deref for Cx {
    type Target = Read;

    fn deref(&self) -> &Read {
        match self {
            Self::Read(cx) => cx,
            Self::Write(cx) => cx,
            Self::Action(cx) => cx,
        }
    }
}

impl Cx {
    pub fn effect(&self) -> Effect {
        match self {
            Self::Read(_) => Effect::Read,
            Self::Write(_) => Effect::Write,
            Self::Action(_) => Effect::Action,
        }
    }

    fn write(&self, deed: &str) -> Result<&Write> {
        match self {
            Self::Write(cx) => Ok(cx),
            Self::Read(_) => Err(only_for("a write", "write", deed)),
            Self::Action(_) => Err(ToolError::failed(format!(
                "only a write may {deed}, and only an action may reach outside; split this tool in \
                 two, or list it under `write:` if it does nothing outside"
            ))),
        }
    }
}

fn only_for(tool: &str, list: &str, deed: &str) -> ToolError {
    ToolError::failed(format!(
        "only {tool} may {deed}; list this tool under `{list}:` in agent.yaml"
    ))
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Request {
    State {
        key: String,
    },
    AskedAt {},
    Now {},
    NewId {},
    IdempotencyKey {},
    Resolve {
        words: When,
    },
    Period {
        words: When,
    },
    PastDay {
        words: When,
    },
    Reschedule {
        words: When,
        current: Resolved,
    },
    Describe {
        date: Resolved,
    },
    Find(Selection),
    /// The records that an update is about to change.
    Select(Selection),
    Insert {
        collection: String,
        fields: Fields,
    },
    Update {
        #[serde(flatten)]
        selection: Selection,
        set: Fields,
    },
    Delete(Selection),
    Recall {
        query: String,
        limit: usize,
    },
    Remember {
        fact: String,
    },
    Forget {
        id: String,
    },
    SaveArtifact(File),
    LoadArtifact {
        name: String,
        version: Option<u64>,
    },
    ListArtifacts {},
    /// As text, which keeps its numbers as Python spells them.
    Predict {
        request: String,
    },
    EmailState {
        subject: String,
        body: String,
        sender: String,
    },
}

impl Request {
    fn is_change(&self) -> bool {
        matches!(
            self,
            Self::Select(_)
                | Self::Insert { .. }
                | Self::Update { .. }
                | Self::Delete(_)
                | Self::Remember { .. }
                | Self::Forget { .. }
        )
    }
}

/// Answers the requests of one call.
pub(super) struct Service<'a> {
    cx: &'a Cx,
    /// The errors that it answered with. The tool raises them, and may let one end the call.
    stops: Vec<ToolError>,
    failed_change: Option<ToolError>,
}

impl<'a> Service<'a> {
    pub fn new(cx: &'a Cx) -> Self {
        Self { cx, stops: Vec::new(), failed_change: None }
    }

    pub async fn answer(&mut self, request: Request) -> Value {
        let is_change = request.is_change();
        let error = match serve(self.cx, request).await {
            Ok(value) => return Value::from_iter([("value", value)]),
            Err(error) => error,
        };
        if is_change {
            self.failed_change.get_or_insert_with(|| error.clone());
        }
        let (kind, text) = match &*error.outcome {
            Outcome::Asked(question) => ("asked", question.text.as_str()),
            Outcome::Refused { reason, .. } => ("refused", reason.as_str()),
            Outcome::Broke(fault) => ("failed", fault.as_str()),
            _ => ("failed", "it failed"),
        };
        let answer = json!({"kind": kind, "text": text, "ticket": self.stops.len()});
        self.stops.push(error);
        answer
    }

    pub fn stop(&self, ticket: usize) -> Option<ToolError> {
        self.stops.get(ticket).cloned()
    }

    /// Why the first change that failed did.
    pub fn failed_change(&self) -> Option<ToolError> {
        self.failed_change.clone()
    }
}

async fn serve(cx: &Cx, request: Request) -> Result<Value> {
    let writer = || cx.write("change records");
    Ok(match request {
        Request::State { key } => cx.state(&key)?.unwrap_or_default(),
        Request::AskedAt {} => moment(cx.asked_at()),
        Request::Now {} => moment(&cx.now()),
        Request::NewId {} => cx.write("use new_id()")?.new_id().into(),
        Request::IdempotencyKey {} => match cx {
            Cx::Action(cx) => cx.idempotency_key().into(),
            _ => return Err(only_for("an action", "action", "use idempotency_key")),
        },
        Request::Resolve { words } => json!(cx.resolve(&words)?),
        Request::Period { words } => json!(cx.period(&words)?),
        Request::PastDay { words } => json!(cx.past_day(&words)?),
        Request::Reschedule { words, current } => json!(cx.reschedule(&words, &current)?),
        Request::Describe { date } => date.describe(cx.language(), cx.asked_at().date()).into(),
        Request::Find(selection) => records::find(cx, selection).await?,
        Request::Select(selection) => records::select(writer()?, selection).await?,
        Request::Insert { collection, fields } => records::insert(writer()?, &collection, fields)?,
        Request::Update { selection, set } => records::update(writer()?, selection, set).await?,
        Request::Delete(selection) => records::delete(writer()?, selection).await?,
        Request::Recall { query, limit } => cx
            .memory()
            .search(&query, limit)
            .await?
            .entries
            .into_iter()
            .map(keeping::entry)
            .collect(),
        Request::Remember { fact } => cx.write("change memory")?.memory().add(&fact).await?.into(),
        Request::Forget { id } => {
            cx.write("change memory")?.memory().forget(&id).await?.map(keeping::entry).into()
        }
        Request::SaveArtifact(file) => keeping::save(cx, file).await?,
        Request::LoadArtifact { name, version } => keeping::load(cx, &name, version).await?,
        Request::Predict { request } => {
            json!(cx.predict_with(decide::Request::from_json(&request, Default::default())?).await?)
        }
        Request::EmailState { subject, body, sender } => {
            crate::mail::email_state(&subject, &body, &sender).into()
        }
        Request::ListArtifacts {} => {
            cx.artifacts().list().await?.into_iter().map(|info| info.name).collect()
        }
    })
}

fn moment(moment: &ZonedDateTime) -> Value {
    json!({
        "microseconds": moment.timestamp().as_microsecond(),
        "offset": moment.offset().seconds(),
        "zone": moment.time_zone().iana_name(),
    })
}
