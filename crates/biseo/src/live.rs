//! What is going on in a session right now, within this process: for followers, and for cancelling.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use biseo_core::store::{OnStop, SessionKey};
use tokio::sync::watch;

/// The sessions that a turn or a follower is using.
#[derive(Default)]
pub(crate) struct Board(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    by_session: HashMap<SessionKey, Weak<Live>>,
    /// The size at which unused entries are next cleared away.
    sweep_at: usize,
}

/// One session's present. Only the newest value is kept, so a slow follower costs no memory.
pub(crate) type Live = watch::Sender<Now>;

#[derive(Default)]
pub(crate) struct Now {
    /// The last event that this process knows to be stored.
    pub stored: u64,
    /// The model's text since that event.
    pub draft: String,
    pub running: bool,
    pub cancelled: bool,
    /// How many are waiting to delete it. Until they have, every turn is cancelled.
    deleting: usize,
    /// How often the session has been deleted.
    pub deletions: u64,
}

impl Board {
    pub fn of(&self, session: &SessionKey) -> Arc<Live> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(live) = entries.by_session.get(session).and_then(Weak::upgrade) {
            return live;
        }
        if entries.by_session.len() >= entries.sweep_at {
            entries.by_session.retain(|_, live| live.strong_count() > 0);
            entries.sweep_at = 2 * entries.by_session.len() + 64;
        }
        let live = Arc::new(Live::default());
        entries.by_session.insert(session.clone(), Arc::downgrade(&live));
        live
    }
}

/// Marks a session as running until it is dropped. Only the session's holder has one.
pub(crate) struct Running(Arc<Live>);

impl Running {
    pub fn new(live: Arc<Live>) -> Self {
        live.send_modify(|now| (now.running, now.cancelled) = (true, now.deleting > 0));
        Self(live)
    }

    pub fn stored(&self, seq: u64) {
        self.0.send_modify(|now| (now.stored, now.draft) = (seq, String::new()));
    }

    pub fn drafted(&self, piece: &str) {
        self.0.send_modify(|now| now.draft.push_str(piece));
    }

    pub fn canceller(&self) -> OnStop {
        let live = self.0.clone();
        Box::new(move || live.send_modify(|now| now.cancelled = now.running))
    }

    /// Whether the turn has been cancelled since this was last asked.
    pub fn take_cancel(&self) -> bool {
        let mut cancelled = false;
        self.0.send_if_modified(|now| {
            cancelled = std::mem::take(&mut now.cancelled);
            false
        });
        cancelled
    }

    /// The result of `work`, or `None` if the turn is cancelled first.
    pub async fn unless_cancelled<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let mut changes = self.0.subscribe();
        let cancelled = async { drop(changes.wait_for(|now| now.cancelled).await) };
        tokio::select! {
            biased;
            outcome = work => Some(outcome),
            () = cancelled => None,
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.send_modify(|now| (now.running, now.cancelled, now.draft) = Default::default());
    }
}

/// Cancels the session's turns until it is dropped.
pub(crate) struct Deleting(Arc<Live>);

impl Deleting {
    pub fn new(live: Arc<Live>) -> Self {
        live.send_modify(|now| (now.deleting, now.cancelled) = (now.deleting + 1, now.running));
        Self(live)
    }
}

impl Drop for Deleting {
    fn drop(&mut self) {
        self.0.send_modify(|now| now.deleting -= 1);
    }
}
