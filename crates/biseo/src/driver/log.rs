//! A held session: the tail of its log, and the commits that extend it.

use std::mem::take;
use std::time::Duration;

use biseo_core::event::{self, Event, EventKind};
use biseo_core::history::History;
use biseo_core::store::{Commit, Hold, Result, SessionKey, StoredApproval, Tail};
use jiff::Timestamp;

use super::tails::{self, Kept};
use crate::Runtime;
use crate::live::Running;
use crate::message::StartListener;

pub(crate) struct Log {
    pub key: SessionKey,
    /// The tail of the log. It starts with a turn, at the window or earlier.
    pub events: Vec<Event>,
    /// What models were last sent of them.
    pub history: History,
    /// That of the stored ones.
    weight: usize,
    /// The approvals that have no verdict, oldest first.
    pub waiting: Vec<StoredApproval>,
    /// The first event that models see.
    pub window: u64,
    /// Stored with the next commit.
    pub turn_key: Option<String>,
    /// Stored with the end of the turn.
    pub notifications: Vec<crate::NotificationInfo>,
    /// How many of the last events are not stored yet. None of them has had any effect.
    unstored: usize,
    /// Told when a turn's start is stored.
    pub on_start: Option<StartListener>,
    /// Dropped before the hold, so that it never speaks for the next holder.
    pub live: Running,
    runtime: Runtime,
    hold: Box<dyn Hold>,
}

impl Log {
    pub async fn open(runtime: &Runtime, key: SessionKey, patience: Duration) -> Result<Self> {
        let store = runtime.store();
        let hold = store.hold(&key, patience).await?;
        let live = Running::new(runtime.live(&key));
        hold.on_stop(live.canceller());
        let mut kept = runtime.settings().tails.take(&key);
        let Tail { window, events: new, continues, waiting } =
            store.tail(&key, kept.events.last()).await?;
        if !continues {
            kept = Kept::default();
        }
        let Kept { mut events, history, mut weight } = kept;
        let unseen = events.partition_point(|event| event.seq < window);
        weight = weight - tails::weight(&events[..unseen]) + tails::weight(&new);
        events.drain(..unseen);
        events.extend(new);
        let log = Self {
            key,
            events,
            history,
            weight,
            waiting,
            window,
            turn_key: None,
            notifications: Vec::new(),
            unstored: 0,
            on_start: None,
            live,
            runtime: runtime.clone(),
            hold,
        };
        log.live.stored(log.next_seq() - 1);
        Ok(log)
    }

    /// Loads older events too, for a request that began before the window.
    pub async fn reach_back(&mut self, seq: u64) -> Result<()> {
        let missing = self.events.first().map_or(0, |first| first.seq.saturating_sub(seq));
        if missing > 0 {
            let older = self.runtime.store().events(&self.key, seq, missing as usize).await?;
            self.weight += tails::weight(&older);
            self.events.splice(..0, older);
        }
        Ok(())
    }

    /// The events of the newest turn.
    pub fn turn(&self) -> &[Event] {
        event::turns(&self.events).next_back().unwrap_or_default()
    }

    /// The events that models see.
    pub fn visible(&self) -> &[Event] {
        &self.events[self.events.partition_point(|event| event.seq < self.window)..]
    }

    pub fn next_seq(&self) -> u64 {
        self.events.last().map_or(self.window, |last| last.seq + 1)
    }

    /// Appends an event that can wait for the next commit.
    pub fn push(&mut self, kind: EventKind) {
        match &kind {
            EventKind::Trimmed { from } => self.window = *from,
            EventKind::Decided { approval, .. } => self.waiting.retain(|it| it.id != *approval),
            _ => {}
        }
        self.events.push(Event { seq: self.next_seq(), at: Timestamp::now(), kind });
        self.unstored += 1;
    }

    /// Stores what has been pushed.
    pub async fn flush(&mut self) -> Result<()> {
        match self.unstored {
            0 => Ok(()),
            _ => self.commit(Vec::new(), Commit::default()).await,
        }
    }

    /// Stores the end of a turn, and with `remember` puts the turn in memory.
    pub async fn finish(&mut self, remember: bool) -> Result<()> {
        if self.unstored == 0 {
            return Ok(());
        }
        let notifications = take(&mut self.notifications);
        let effects =
            Commit { remember_conversation: remember, notifications, ..Commit::default() };
        self.commit(Vec::new(), effects).await?;
        if remember && let Some(embedding) = &self.runtime.settings().embedding {
            embedding.catch_up_if_loaded(self.runtime.store(), &(&self.key).into());
        }
        Ok(())
    }

    /// Stores what has been pushed, then `kinds`, together with `effects`; or else none of it.
    pub async fn commit(&mut self, kinds: Vec<EventKind>, effects: Commit) -> Result<()> {
        let at = Timestamp::now();
        let pushed = self.events[self.events.len() - self.unstored..].iter().cloned();
        let new =
            kinds.iter().cloned().zip(self.next_seq()..).map(|(kind, seq)| Event { seq, at, kind });
        let opened = effects.approval.clone();
        let commit = Commit {
            events: pushed.chain(new).collect(),
            turn_key: self.turn_key.clone(),
            ..effects
        };
        self.hold.commit(commit).await?;

        kinds.into_iter().for_each(|kind| self.push(kind));
        self.waiting.extend(opened);
        self.weight += tails::weight(&self.events[self.events.len() - self.unstored..]);
        self.announce();
        (self.unstored, self.turn_key) = (0, None);
        Ok(())
    }

    /// Tells the listeners of the events that have just been stored.
    fn announce(&self) {
        let on_event = &self.runtime.settings().hosting.on_event;
        for event in &self.events[self.events.len() - self.unstored..] {
            if let (EventKind::Started(_), Some(listener)) = (&event.kind, &self.on_start) {
                listener(event.seq);
            }
            on_event.iter().for_each(|listener| listener(&self.key, event));
        }
        self.live.stored(self.next_seq() - 1);
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        if self.unstored == 0 {
            let (events, history) = (take(&mut self.events), take(&mut self.history));
            let kept = Kept { events, history, weight: self.weight };
            self.runtime.settings().tails.keep(self.key.clone(), kept);
        }
    }
}
