//! Following a session as it goes on. Steps always come from the store, so none can be missed.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;

use crate::live::{Live, Now};
use crate::trace::{Step, StepKind};
use crate::{Error, Paging, Session};

/// How soon a step that another process stored is noticed.
const POLL: Duration = Duration::from_secs(1);
const STEPS_PER_READ: usize = 100;

/// What a [`Follower`] hears.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Update {
    /// A step has been stored.
    Step(Step),
    /// A piece of the model's text. It is unchecked: only the turn's reply counts.
    Text(String),
    /// The session has been deleted. Follow it anew to hear more.
    Deleted,
}

/// Hears every step of a session, from [`Session::follow`].
pub struct Follower {
    session: Session,
    /// Keeps the session on the board.
    _live: Arc<Live>,
    changes: watch::Receiver<Now>,
    deletions: u64,
    /// The last step that this process has said it stored.
    announced: u64,
    /// The last step that has been read from the store.
    last_seq: u64,
    /// The text that has been passed on since that step.
    draft: String,
    ready: VecDeque<Update>,
    must_read: bool,
}

impl Follower {
    pub(crate) fn new(session: Session, after: u64) -> Self {
        let live = session.runtime.live(&session.key);
        let changes = live.subscribe();
        let deletions = changes.borrow().deletions;
        let (announced, draft, ready) = Default::default();
        Self {
            session,
            _live: live,
            changes,
            deletions,
            announced,
            last_seq: after,
            draft,
            ready,
            must_read: true,
        }
    }

    /// Leaves out the steps up to and with this one. Call it before the first [`next`](Self::next).
    pub fn skip_to(&mut self, seq: u64) {
        self.last_seq = seq;
    }

    /// Waits for the next update. Dropping the future loses nothing.
    pub async fn next(&mut self) -> Result<Update, Error> {
        loop {
            if let Some(update) = self.ready.pop_front() {
                return Ok(update);
            }
            if let Some(update) = self.look() {
                return Ok(update);
            }
            if self.must_read {
                self.read().await?;
            } else if tokio::time::timeout(POLL, self.changes.changed()).await.is_err() {
                // Another process may have added to the session, or deleted it.
                let stored = match self.session.info().await {
                    Err(Error::NotFound(_)) => 0,
                    info => info?.last_seq,
                };
                if stored < self.last_seq {
                    return Ok(Update::Deleted);
                }
                self.must_read = stored > self.last_seq;
            }
        }
    }

    /// The news that needs no store.
    fn look(&mut self) -> Option<Update> {
        let now = self.changes.borrow_and_update();
        if now.deletions != self.deletions {
            return Some(Update::Deleted);
        }
        self.must_read |= std::mem::replace(&mut self.announced, now.stored) != now.stored;
        let piece = now.draft.get(self.draft.len()..).filter(|it| !it.is_empty())?;
        (now.stored == self.last_seq).then(|| {
            self.draft.push_str(piece);
            Update::Text(piece.into())
        })
    }

    async fn read(&mut self) -> Result<(), Error> {
        let paging = Paging::oldest(STEPS_PER_READ).after(Some(self.last_seq));
        let page = self.session.steps(paging).await?;
        self.must_read = page.next.is_some();
        for step in page.items {
            let heard = std::mem::take(&mut self.draft);
            // A quick model's step is stored before a follower has seen all of its text.
            if let StepKind::Model { text, .. } = &step.kind
                && let Some(rest) = text.strip_prefix(&heard).filter(|rest| !rest.is_empty())
            {
                self.ready.push_back(Update::Text(rest.into()));
            }
            self.last_seq = step.seq;
            self.ready.push_back(Update::Step(step));
        }
        Ok(())
    }
}
