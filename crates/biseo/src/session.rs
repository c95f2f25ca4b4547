//! One user's conversation with one agent.

use std::time::Duration;

use biseo_core::event::{IMPORT, Input, SET_STATE};
use biseo_core::store::SessionKey;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::builtin::{Import, SetState};
use crate::driver::Driver;
use crate::error::{check_name, not_found};
use crate::live::Deleting;
use crate::message::Delivery;
use crate::trace::Step;
use crate::{
    Error, Follower, Language, Message, Page, Paging, Runtime, SessionInfo, Turn, User, worded,
};

/// A handle on a session, from [`Runtime::session`]. The session is stored with its first turn.
///
/// Turns of one session run one after another, also across processes.
#[derive(Clone)]
pub struct Session {
    pub(crate) runtime: Runtime,
    pub(crate) user: User,
    pub(crate) key: SessionKey,
    pub(crate) own_rights: bool,
    pub(crate) call_key: Option<String>,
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
        self.take_turn(Input::Message(message.text), message.delivery).await
    }

    /// Runs one turn of an agent that has an [`Output`](crate::Output), and returns that.
    ///
    /// If the agent can change anything, use [`send`](Self::send): its turn has the receipts beside
    /// the output.
    pub async fn ask<T: DeserializeOwned>(&self, message: impl Into<Message>) -> Result<T, Error> {
        let turn = self.send(message).await?;
        let reason = match turn.output.as_ref().map(T::deserialize) {
            Some(Ok(output)) => return Ok(output),
            Some(Err(error)) => format!("the answer does not fit its type: {error}"),
            None => turn.reply.clone(),
        };
        Err(Error::NoOutput { reason, turn: Box::new(turn) })
    }

    /// Calls one of the agent's tools with no model, as a turn that the trace shows. The call meets
    /// the same guard as a model's, and a write or an action waits for its approval.
    pub async fn call_tool(&self, tool: &str, args: Value) -> Result<Turn, Error> {
        check_name("tool name", tool)?;
        if crate::handover::target(self.runtime.agent(&self.key.agent)?, tool).is_some() {
            return Err(Error::Input(format!("{tool} hands over a message, so send one instead")));
        }
        let call = json!({"tool": tool, "args": args});
        if !biseo_core::guard::is_shallow(&call) {
            // The call around them is one level.
            let most = biseo_core::guard::MAX_DEPTH - 1;
            return Err(Error::Input(format!(
                "arguments may have {most} levels of nesting at most"
            )));
        }
        self.call(biseo_core::event::CALL, call, false).await
    }

    /// Proposes the rows of a JSON, JSON Lines, CSV or Excel file, or of a
    /// [`FileFormat`](crate::FileFormat), as this user's records, all or none.
    /// With `approved`, they are stored at once.
    ///
    /// It is [`Error::Forbidden`] without the role `admin`, unless the collection says that
    /// [users may import](crate::Collection::users_may_import). Its checks and writers apply, and
    /// new rows get new ids. The role `admin` may import into any shared collection.
    pub async fn import(
        &self,
        collection: &str,
        file: &[u8],
        approved: bool,
    ) -> Result<Turn, Error> {
        let keeper = self.runtime.agent(&self.key.agent)?.keeper(collection);
        let (target, cx) =
            (keeper.collection(collection)?, self.runtime.look(keeper, &self.user, true));
        // What is wrong with a file may tell of records that only the writers are to know (P7).
        if let Some(reason) = target.import_refusal(&cx).filter(|_| self.own_rights) {
            return Err(Error::Forbidden(reason));
        }
        let file = target.read_file(cx, file.to_vec()).await?;
        let import = Import {
            collection: collection.into(),
            rows: file.rows,
            ignored_fields: file.ignored_fields,
            own_rights: self.own_rights,
        };
        self.call(IMPORT, json!(import), approved).await
    }

    /// The same session for whoever runs the store, so only for files and people that you trust.
    ///
    /// It imports into any collection. Imports and changes of documents pass over the writers, though
    /// not the checks; rows keep their ids; and a state may set `app:` keys. Messages and tools gain nothing.
    pub fn as_administrator(&self) -> Self {
        Self { own_rights: false, ..self.clone() }
    }

    /// The records that the user sees in this session, as flat objects with `id`.
    pub async fn records(&self, collection: &str) -> Result<Vec<Map<String, Value>>, Error> {
        self.runtime.visible_records(&self.key.agent, &self.user, Some(self.id()), collection).await
    }

    /// The state that the session's tools see, `user:` and `app:` keys included.
    pub async fn state(&self) -> Result<Map<String, Value>, Error> {
        Ok(self.runtime.store().state(&self.key).await?)
    }

    /// Replaces the session's own state, as a turn that the trace shows. A `user:` or `app:` key is
    /// set only if it is named, and `null` removes it. An `app:` key needs the role `admin`.
    pub async fn set_state(&self, state: Map<String, Value>) -> Result<Turn, Error> {
        let args = SetState { state, own_rights: self.own_rights, merge: false }.to_args()?;
        self.call(SET_STATE, args, true).await
    }

    /// Every step of the session, oldest first.
    pub async fn trace(&self) -> Result<Vec<Step>, Error> {
        let events = self.runtime.store().events(&self.key, 1, usize::MAX).await?;
        Ok(events.into_iter().map(biseo_core::trace::step).collect())
    }

    /// A page of its steps. The cursor is a step's `seq`.
    pub async fn steps(&self, paging: Paging) -> Result<Page<Step>, Error> {
        let events = self.runtime.store().catalog().events(&self.key, paging).await?;
        Ok(events.map(biseo_core::trace::step))
    }

    /// Hears every step after the one numbered `after`, whichever process stores it, and the
    /// model's text as it arrives in this one.
    pub fn follow(&self, after: u64) -> Follower {
        Follower::new(self.clone(), after)
    }

    /// Its title and the like. [`Error::NotFound`] until it has had a turn.
    pub async fn info(&self) -> Result<SessionInfo, Error> {
        self.runtime.store().catalog().session(&self.key).await?.ok_or_else(|| self.missing())
    }

    /// Gives it a title of up to 200 characters.
    pub async fn rename(&self, title: &str) -> Result<(), Error> {
        check_name("title", title)?;
        let found = self.runtime.store().catalog().rename(&self.key, title.trim()).await?;
        found.then_some(()).ok_or_else(|| self.missing())
    }

    /// Stops the turn that is running, and says whether there was one. What it has committed
    /// stays, and an outside action that has begun runs to its end.
    ///
    /// [`Error::Busy`] if another process is running it on SQLite.
    pub async fn cancel(&self) -> Result<bool, Error> {
        if self.signal_cancel() {
            return Ok(true);
        }
        if !self.info().await?.running {
            return Ok(false);
        }
        match Driver::open_within(&self.runtime, self.key.clone(), Duration::ZERO).await {
            Ok(abandoned) => abandoned.cancel().await,
            Err(Error::Busy) if self.signal_cancel() => Ok(true),
            Err(Error::Busy) if self.runtime.store().ask_to_stop(&self.key).await? => Ok(true),
            Err(error) => Err(error),
        }
    }

    /// Stops its running and queued turns, and deletes its steps, approvals, idempotency keys, own
    /// state and files, and its conversation from memory. Its receipts and records stay.
    ///
    /// It is refused while one of its actions has an unknown outcome, and if the runtime only reads.
    pub async fn delete(&self) -> Result<(), Error> {
        if self.runtime.settings().read_only {
            return Err(Error::Input("this is read-only, so no session can be deleted".into()));
        }
        let _cancelling = Deleting::new(self.runtime.live(&self.key));
        let patience = Driver::patience(self.runtime.agent(&self.key.agent)?);
        // Its turn may be running on another node.
        self.runtime.store().ask_to_stop(&self.key).await?;
        let hold = self.runtime.store().hold(&self.key, patience).await?;
        self.check_settled().await?;
        if !hold.delete().await? {
            return Err(self.missing());
        }
        let live = self.runtime.live(&self.key);
        live.send_modify(|now| (now.stored, now.deletions) = (0, now.deletions + 1));
        Ok(())
    }

    async fn check_settled(&self) -> Result<(), Error> {
        let mut paging = Some(Paging::oldest(usize::MAX));
        while let Some(part) = paging {
            let page = self.runtime.store().catalog().unknown_actions(&self.key.user, part).await?;
            let mut actions = page.items.iter();
            if let Some(open) =
                actions.find(|it| it.agent == self.key.agent && it.session == self.key.id)
            {
                let tool = &open.tool;
                return Err(Error::Input(worded!(
                    self.user.language.unwrap_or(Language::English),
                    "이 대화에 결과를 모르는 {tool} 작업이 있어요. 처리됐는지 먼저 알려 주세요",
                    "the outcome of {tool} in this session is unknown; settle it first"
                )));
            }
            paging = page.next.map(|next| part.after(Some(next)));
        }
        Ok(())
    }

    fn signal_cancel(&self) -> bool {
        self.runtime.live(&self.key).send_if_modified(|now| {
            now.cancelled = now.running;
            now.running
        })
    }

    fn missing(&self) -> Error {
        not_found("session", self.id(), &self.user)
    }

    pub(crate) async fn call(
        &self,
        tool: &str,
        args: Value,
        approved: bool,
    ) -> Result<Turn, Error> {
        let input = Input::Direct { tool: tool.into(), args };
        let key = self.call_key.clone();
        key.iter().try_for_each(|key| check_name("request id", key))?;
        self.take_turn(input, Delivery { key, approved, ..Delivery::default() }).await
    }

    async fn take_turn(&self, input: Input, delivery: Delivery) -> Result<Turn, Error> {
        Driver::take_turn(&self.runtime, self.key.clone(), &self.user, input, delivery).await
    }
}

pub(crate) fn random_id() -> Result<String, Error> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .map_err(|error| Error::Store(format!("the system gives no random numbers: {error}")))?;
    Ok(biseo_core::id::derive(&[&u128::from_le_bytes(bytes).to_string()]))
}
