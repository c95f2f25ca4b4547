//! What a user can look through: sessions, approvals, receipts, unknown actions and records.

use std::path::PathBuf;
use std::time::Duration;

use biseo_core::machine::INTERRUPTED;
use biseo_core::record::{Query, Row, Viewer};
use biseo_core::store::{SessionKey, StoreError, StoredApproval, StoredReceipt};
use biseo_core::text::fold;
use biseo_core::view::Time;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::error::not_found;
use crate::{
    Approval, Collection, Error, Export, Page, Paging, Receipt, Runtime, SessionInfo,
    UnknownAction, User, Verdict, Within,
};

const MAX_SEARCH_WORDS: usize = 16;

/// An approval, with where it came from.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ApprovalInfo {
    /// The approval.
    #[serde(flatten)]
    pub approval: Approval,
    /// The agent that proposed it.
    pub agent: String,
    /// The session that it waits in.
    pub session: String,
    /// The spec of the model that the request was made with.
    pub model: String,
    /// The call's arguments. For an outside action, they are all there is to show.
    pub args: Value,
    /// When it was proposed.
    #[schemars(with = "Time")]
    pub at: Timestamp,
    /// When it stops waiting, if its agent is loaded.
    #[schemars(with = "Option<Time>")]
    pub expires_at: Option<Timestamp>,
    /// Why it no longer waits.
    pub verdict: Option<Verdict>,
    /// The folder that its agent was loaded from.
    #[serde(skip)]
    #[doc(hidden)]
    pub folder: Option<PathBuf>,
}

/// A receipt, with where it came from and what has become of it.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ReceiptInfo {
    /// The receipt.
    #[serde(flatten)]
    pub receipt: Receipt,
    /// The agent whose records changed.
    pub agent: String,
    /// The session that it was made in, which may have been deleted since.
    pub session: String,
    /// When it was committed.
    #[schemars(with = "Time")]
    pub at: Timestamp,
    /// Whether its tool allows undo.
    pub undoable: bool,
    /// Whether a later receipt has reversed it.
    pub undone: bool,
    /// The receipt that it reverses.
    pub undoes: Option<String>,
    /// The folder that its agent was loaded from.
    #[serde(skip)]
    #[doc(hidden)]
    pub folder: Option<PathBuf>,
}

impl Runtime {
    /// The user's sessions with an agent, by when their last turn began.
    pub async fn sessions(
        &self,
        agent: &str,
        user: &User,
        paging: Paging,
    ) -> Result<Page<SessionInfo>, Error> {
        self.agent(agent)?;
        Ok(self.store().catalog().sessions(agent, user.name(), paging).await?)
    }

    /// All of the user's approvals that wait, oldest first.
    pub async fn pending(&self, user: &User) -> Result<Vec<ApprovalInfo>, Error> {
        Ok(self.waiting(self.store().open_approvals(user.name()).await?))
    }

    /// A page of the user's approvals that wait.
    pub async fn approvals(
        &self,
        user: &User,
        within: &Within,
        paging: Paging,
    ) -> Result<Page<ApprovalInfo>, Error> {
        let page = self.store().catalog().open_approvals(user.name(), within, paging).await?;
        Ok(Page { items: self.waiting(page.items), next: page.next })
    }

    /// One of the user's approvals, whether or not it still waits.
    pub async fn approval(&self, user: &User, id: &str) -> Result<ApprovalInfo, Error> {
        let stored = self.store().approval(user.name(), id).await?;
        let (stored, verdict) = stored.ok_or_else(|| not_found("approval", id, user))?;
        Ok(self.shown(stored, verdict))
    }

    /// A page of the user's receipts.
    pub async fn receipts(
        &self,
        user: &User,
        within: &Within,
        paging: Paging,
    ) -> Result<Page<ReceiptInfo>, Error> {
        Ok(self.store().catalog().receipts(user.name(), within, paging).await?.map(receipt_info))
    }

    /// One of the user's receipts.
    pub async fn receipt(&self, user: &User, id: &str) -> Result<ReceiptInfo, Error> {
        let stored = self.store().receipt(user.name(), id).await?;
        stored.map(receipt_info).ok_or_else(|| not_found("receipt", id, user))
    }

    /// A page of the user's actions whose outcome is unknown, for [`Command::settle`](crate::Command::settle).
    pub async fn unknown_actions(
        &self,
        user: &User,
        paging: Paging,
    ) -> Result<Page<UnknownAction>, Error> {
        let Page { items: begun, next } =
            self.store().catalog().unknown_actions(user.name(), paging).await?;
        let mut items = Vec::new();
        for action in begun {
            items.extend(match action.reason {
                Some(_) => Some(action),
                None => self.abandoned(user, action).await?,
            });
        }
        Ok(Page { items, next })
    }

    /// One of those actions, also after it has been settled.
    pub async fn unknown_action(&self, user: &User, id: &str) -> Result<UnknownAction, Error> {
        let stored = self.store().catalog().unknown_action(user.name(), id).await?;
        stored.ok_or_else(|| not_found("action with an unknown outcome", id, user))
    }

    /// An action without an outcome is still running, unless nobody holds its session.
    async fn abandoned(
        &self,
        user: &User,
        action: UnknownAction,
    ) -> Result<Option<UnknownAction>, Error> {
        let session =
            SessionKey { agent: action.agent, user: user.name().into(), id: action.session };
        let _hold = match self.store().hold(&session, Duration::ZERO).await {
            Err(StoreError::Busy) => return Ok(None),
            hold => hold?,
        };
        // It may have ended since it was listed.
        let mut left = self.store().catalog().unknown_action(user.name(), &action.id).await?;
        if let Some(action) = &mut left {
            action.reason.get_or_insert_with(|| INTERRUPTED.into());
        }
        Ok(left)
    }

    /// The records that the user may read, from all of their sessions, as flat objects with `id`.
    pub async fn records(
        &self,
        agent: &str,
        user: &User,
        collection: &str,
    ) -> Result<Vec<Map<String, Value>>, Error> {
        self.visible_records(agent, user, None, collection).await
    }

    /// A page of those records that have each of `words` in their id or in some value, in any
    /// letter case. No words find them all.
    pub async fn search_records(
        &self,
        agent: &str,
        user: &User,
        collection: &str,
        words: &str,
        paging: Paging,
    ) -> Result<Page<Map<String, Value>>, Error> {
        let (collection, query) = self.readable(agent, user, None, collection)?;
        let words: Vec<_> =
            fold(words).split_whitespace().map(|word| spellings(collection, word)).collect();
        if words.len() > MAX_SEARCH_WORDS {
            return Err(Error::Input(format!("search for {MAX_SEARCH_WORDS} words at most")));
        }
        let page = self.store().catalog().rows(&query, &words, paging).await?;
        Ok(Page { items: flat(collection, page.items)?, next: page.next })
    }

    /// All of those records as a file that [`Session::import`](crate::Session::import) reads back
    /// unchanged. The format is an extension: `json`, `jsonl`, `csv`, `xlsx`, or the collection's own.
    pub async fn export(
        &self,
        agent: &str,
        user: &User,
        collection: &str,
        format: &str,
    ) -> Result<Export, Error> {
        let (mut rows, mut paging) = (Vec::new(), Paging::oldest(1000));
        // By pages, so that a large export holds up nobody else's reads.
        loop {
            let page = self.search_records(agent, user, collection, "", paging).await?;
            rows.extend(page.items);
            if page.next.is_none() {
                let keeper = self.agent(agent)?.keeper(collection);
                let cx = self.look(keeper, user, false);
                return keeper.collection(collection)?.write_file(&cx, rows, format);
            }
            paging = paging.after(page.next);
        }
    }

    pub(crate) async fn visible_records(
        &self,
        agent: &str,
        user: &User,
        session: Option<&str>,
        name: &str,
    ) -> Result<Vec<Map<String, Value>>, Error> {
        let (collection, query) = self.readable(agent, user, session, name)?;
        flat(collection, self.store().rows(&query).await?)
    }

    fn readable(
        &self,
        agent: &str,
        user: &User,
        session: Option<&str>,
        name: &str,
    ) -> Result<(&Collection, Query), Error> {
        let root = self.agent(agent)?;
        let keeper = root.keeper(name);
        let collection = keeper.collection(name)?;
        let records_per_session = self.settings().records_per_session;
        let session = session.map(|id| root.session_for(keeper, id));
        let viewer =
            Viewer { user: &user.identity, session: session.as_deref(), records_per_session };
        let conditions = collection.access.readable(viewer);
        Ok((collection, Query { agent: keeper.name.clone(), collection: name.into(), conditions }))
    }

    fn waiting(&self, open: Vec<StoredApproval>) -> Vec<ApprovalInfo> {
        open.into_iter().map(|it| self.shown(it, None)).filter(|it| it.verdict.is_none()).collect()
    }

    fn shown(&self, stored: StoredApproval, verdict: Option<Verdict>) -> ApprovalInfo {
        let limits = self.agent(&stored.session.agent).ok().map(|agent| &agent.limits);
        let expired = limits.is_some_and(|limits| self.has_expired(&stored, limits));
        ApprovalInfo {
            approval: stored.shown(),
            args: stored.call.shown_args(),
            at: stored.at,
            expires_at: limits.and_then(|limits| stored.at.checked_add(limits.approval_time).ok()),
            verdict: verdict.or(expired.then_some(Verdict::Expired)),
            agent: stored.session.agent,
            session: stored.session.id,
            model: stored.request.model,
            folder: stored.request.folder,
        }
    }
}

/// A word, and the stored keywords that people are shown with it: 할 일 is `todo`.
fn spellings(collection: &Collection, word: &str) -> Vec<String> {
    let fields = collection.json_schema["properties"].as_object().into_iter().flat_map(Map::values);
    let keywords: Vec<_> = fields.filter_map(|field| field["enum"].as_array()).flatten().collect();
    let labelled = collection.labels.iter().filter(|[name, labels @ ..]| {
        keywords.iter().any(|it| *it == name) && labels.iter().any(|it| fold(it).contains(word))
    });
    labelled.map(|[name, ..]| fold(name)).chain([word.into()]).collect()
}

fn receipt_info((stored, undone): (StoredReceipt, bool)) -> ReceiptInfo {
    ReceiptInfo {
        receipt: stored.shown(),
        agent: stored.session.agent,
        session: stored.session.id,
        at: stored.at,
        undoable: stored.undoable,
        undone,
        undoes: stored.undoes,
        folder: stored.request.folder,
    }
}

fn flat(collection: &Collection, rows: Vec<Row>) -> Result<Vec<Map<String, Value>>, Error> {
    let flat = |row| {
        let row = collection.upgraded_row(row)?;
        Ok([("id".into(), row.id.into())].into_iter().chain(row.fields).collect())
    };
    rows.into_iter().map(flat).collect()
}
