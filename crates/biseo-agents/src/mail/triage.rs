//! Files mail after mail. Each is a direct call, so no model that could call a tool reads any.

use std::collections::HashSet;

use biseo::mail::{self, Mail};
use biseo::{CallOutcome, Check, Runtime, Session, Turn, User};
use serde_json::{Map, Value, json};

use super::NAME;
use super::filing::{MAX_BODY_CHARS, MAX_HEADER_CHARS};

/// One run over a mailbox, as one session of the `mail` agent.
pub struct Triage {
    runtime: Runtime,
    user: User,
    session: Session,
    /// The fingerprints of the tickets that the user sees.
    known: HashSet<String>,
    cleans: bool,
}

/// A new ticket.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Filed {
    /// The record, with its `id`.
    pub ticket: Map<String, Value>,
    /// What was decided, in the user's language.
    pub findings: String,
    /// It waits for a person.
    pub needs_review: bool,
}

/// Why a mail got no ticket. The next run takes it up again.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TriageError {
    /// The engine failed, or the ticket was refused.
    #[error("{0}")]
    NotFiled(String),
    /// The store failed.
    #[error(transparent)]
    Runtime(#[from] biseo::Error),
}

impl Triage {
    /// Starts one on a runtime that has the agent.
    pub async fn new(runtime: &Runtime, user: &User) -> Result<Self, biseo::Error> {
        let tickets = runtime.records(NAME, user, "tickets").await?;
        let known =
            tickets.iter().filter_map(|it| Some(it.get("key")?.as_str()?.to_owned())).collect();
        let session = runtime.new_session(NAME, user)?;
        Ok(Self { runtime: runtime.clone(), user: user.clone(), session, known, cleans: true })
    }

    /// Decides on each mail with its quoted history, signature and disclaimers.
    pub fn raw(self, raw: bool) -> Self {
        Self { cleans: !raw, ..self }
    }

    /// The session, whose trace has every decision.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Files a mail, or gives `None` if it has a ticket already.
    pub async fn file(&mut self, mail: &Mail) -> Result<Option<Filed>, TriageError> {
        let key = mail.fingerprint();
        if self.known.contains(&key) {
            return Ok(None);
        }
        let cleaned = self.cleans.then(|| mail::clean(&mail.subject, &mail.body).body);
        // One character more than is read tells the tool that there is more.
        let start = |text: &str, most: usize| String::from_iter(text.chars().take(most + 1));
        let args = json!({
            "body": start(cleaned.as_ref().unwrap_or(&mail.body), MAX_BODY_CHARS),
            "subject": start(&mail.subject, MAX_HEADER_CHARS),
            "from": start(&mail.from, MAX_HEADER_CHARS),
            "date": mail.date,
            "key": key,
            "as_is": true,
        });
        let mut turn = self.call(args.clone()).await?;
        // Another run may have filed it while the engine read it, which the next call finds.
        if turn.calls.last().is_some_and(|it| it.refused_by == Some(Check::Tool)) {
            turn = self.call(args).await?;
        }
        let filed = filed(&turn)?;
        self.known.insert(key);
        Ok(filed)
    }

    async fn call(&self, args: Value) -> Result<Turn, biseo::Error> {
        let mut turn = self.session.call_tool("file_mail", args).await?;
        // Asking for the run was the user's yes to each ticket. It is shown anew if the teams change.
        while let Some(approval) = turn.approvals.first() {
            turn = self.runtime.approve(&self.user, &approval.id).await?;
        }
        Ok(turn)
    }
}

fn filed(turn: &Turn) -> Result<Option<Filed>, TriageError> {
    let call = turn.calls.last().ok_or_else(|| TriageError::NotFiled(turn.reply.clone()))?;
    let Some(change) = turn.receipts.iter().flat_map(|it| &it.changes).next() else {
        return if call.outcome == CallOutcome::Ok {
            Ok(None)
        } else {
            Err(TriageError::NotFiled(call.reason.clone().unwrap_or(turn.reply.clone())))
        };
    };
    let mut ticket = Map::from_iter([("id".into(), change.id.clone().into())]);
    ticket.extend(change.after.clone().unwrap_or_default());
    let result = call.result.clone().unwrap_or_default();
    let findings = result["findings"].as_str().unwrap_or_default().into();
    Ok(Some(Filed { ticket, findings, needs_review: result["status"] == "review" }))
}
