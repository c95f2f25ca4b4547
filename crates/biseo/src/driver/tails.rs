//! The ends of the logs that this process has held lately, so that the next turn of a session reads
//! only what is new. The store says whether one still fits, so other processes may come between.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

use biseo_core::event::Event;
use biseo_core::history::History;
use biseo_core::store::SessionKey;
use hashlink::LinkedHashMap;

/// About how much memory they take together.
const MAX_WEIGHT: usize = 32 << 20;

#[derive(Default)]
pub(crate) struct Tails(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    /// The longest unused first.
    by_session: LinkedHashMap<SessionKey, Kept>,
    weight: usize,
}

/// Stored events, and what models were last sent of them.
#[derive(Default)]
pub(super) struct Kept {
    pub events: Vec<Event>,
    pub history: History,
    /// The [`weight`] of the events.
    pub weight: usize,
}

impl Tails {
    pub(super) fn take(&self, session: &SessionKey) -> Kept {
        let mut entries = self.entries();
        let kept = entries.by_session.remove(session).unwrap_or_default();
        entries.weight -= kept.weight;
        kept
    }

    pub(super) fn keep(&self, session: SessionKey, kept: Kept) {
        if kept.events.is_empty() || kept.weight > MAX_WEIGHT / 2 {
            return;
        }
        let (mut entries, mut dropped) = (self.entries(), Vec::new());
        entries.weight += kept.weight;
        let mut leaving = entries.by_session.insert(session, kept);
        loop {
            entries.weight -= leaving.as_ref().map_or(0, |it| it.weight);
            dropped.extend(leaving);
            if entries.weight <= MAX_WEIGHT {
                // They are freed after the lock.
                return drop(entries);
            }
            leaving = entries.by_session.pop_front().map(|(_, oldest)| oldest);
        }
    }

    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// About the bytes that events take in memory, together with their messages.
pub(super) fn weight(events: &[Event]) -> usize {
    struct Counter(usize);

    impl io::Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += bytes.len();
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let mut json = Counter(0);
    events.iter().for_each(|event| drop(serde_json::to_writer(&mut json, &event.kind)));
    2 * size_of_val(events) + 3 * json.0
}
