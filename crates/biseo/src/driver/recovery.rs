//! Turns that have started before: repeated ones, and those whose process died.

use biseo_core::event::{self, Ending, Event, EventKind, Input, Start};
use biseo_core::machine::Halt;
use biseo_core::store::SessionKey;
use biseo_core::{phrases, view};
use jiff::Timestamp;

use super::{Driver, broken_log};
use crate::message::Delivery;
use crate::{Error, Runtime, Turn, Warning};

/// How many events of a repeated turn are read at a time.
const EVENTS_PER_READ: usize = 32;

/// The turn that an idempotency key has started before.
pub(super) enum Earlier {
    None,
    Unfinished,
    Finished(Box<Turn>),
}

/// Looks the key up. This needs no hold, so a repeat is recognised while its first still runs.
pub(super) async fn earlier(
    runtime: &Runtime,
    session: &SessionKey,
    input: &Input,
    delivery: &Delivery,
) -> Result<Earlier, Error> {
    let Some(key) = &delivery.key else { return Ok(Earlier::None) };
    let Some(seq) = runtime.store().keyed_turn(session, key).await? else {
        return Ok(Earlier::None);
    };
    let turn = turn_at(runtime, session, seq).await?;
    // The session was deleted just now.
    let Some(start) = event::start_of(&turn) else { return Ok(Earlier::None) };
    let is_same = match input {
        // A plain yes is stored as the decision that it was.
        Input::Message(text) => start.input.text() == Some(text),
        other => start.input == *other,
    };
    if !is_same {
        return Err(Error::KeyReused);
    }
    delivery.on_start.iter().for_each(|listener| listener(seq));
    Ok(view::turn(session, &turn).map_or(Earlier::Unfinished, |it| Earlier::Finished(it.into())))
}

/// What a repeated key comes to, as soon as its first turn has ended: it need not wait for the
/// turns that are queued behind that. Never ready for a new key.
pub(super) async fn repeated(
    runtime: &Runtime,
    session: &SessionKey,
    input: &Input,
    delivery: &Delivery,
) -> Result<Turn, Error> {
    let live = runtime.live(session);
    let mut changes = live.subscribe();
    loop {
        let stored = changes.borrow().stored;
        if let Earlier::Finished(turn) = earlier(runtime, session, input, delivery).await? {
            return Ok(*turn);
        }
        drop(changes.wait_for(|now| now.stored != stored).await);
    }
}

async fn turn_at(runtime: &Runtime, session: &SessionKey, seq: u64) -> Result<Vec<Event>, Error> {
    let mut events = Vec::new();
    loop {
        let from = seq + events.len() as u64;
        let more = runtime.store().events(session, from, EVENTS_PER_READ).await?;
        let is_last = more.len() < EVENTS_PER_READ;
        events.extend(more);
        let length = event::turns(&events).next().map_or(0, <[_]>::len);
        if is_last || length < events.len() {
            events.truncate(length);
            return Ok(events);
        }
    }
}

impl Driver {
    /// The start of the newest turn, if that never finished.
    pub(super) fn unfinished(&self) -> Option<&Start> {
        let turn = self.log.turn();
        event::start_of(turn).filter(|_| {
            !turn.last().is_some_and(|last| matches!(last.kind, EventKind::Finished(_)))
        })
    }

    /// Carries an unfinished turn on, or ends it as interrupted if it may not go on.
    pub async fn resume(mut self, go_on: bool) -> Result<Option<Turn>, Error> {
        let halt = (!go_on || !self.may_resume()).then_some(Halt::Interrupted);
        self.end_unfinished(halt).await
    }

    /// Ends an unfinished turn as cancelled, and says whether there was one.
    pub async fn cancel(mut self) -> Result<bool, Error> {
        Ok(self.end_unfinished(Some(Halt::Cancelled)).await?.is_some())
    }

    /// Ends a turn whose process died. Unless this process has taken it over, it goes no further,
    /// since its user has moved on, but what it did is reported with the next turn (P9, P11).
    pub(super) async fn close_interrupted(&mut self) -> Result<(), Error> {
        let halt = (!self.may_resume()).then_some(Halt::Interrupted);
        if let Some(turn) = self.end_unfinished(halt).await? {
            self.unseen.extend(turn.approvals.into_iter().map(|approval| approval.id));
        }
        self.news = self.untold().unwrap_or_default();
        Ok(())
    }

    /// What the user has not heard, if the newest turn was closed as interrupted. It comes from the
    /// log, since the process that closed it may have died in turn.
    fn untold(&self) -> Option<Vec<Warning>> {
        let turn = self.log.turn();
        let EventKind::Finished(ending) = &turn.last()?.kind else { return None };
        let start = event::start_of(turn)?;
        let mark = phrases::halted(&Halt::Interrupted, start.request.language);
        ending.warnings.iter().find(|it| it.code == mark.code)?;
        let own = phrases::after_interruption(&view::turn(&self.log.key, turn)?);
        Some([own, start.warnings.clone()].concat())
    }

    /// Marks the ending of a turn that is being closed, also if its tools had the last word.
    pub(super) fn mark_if_interrupted(&self, ending: &mut Ending) -> Result<(), Error> {
        if let Some(halt @ Halt::Interrupted) = &self.halt {
            let mark = phrases::halted(halt, self.request()?.language);
            if !ending.warnings.contains(&mark) {
                ending.warnings.push(mark);
            }
        }
        Ok(())
    }

    /// A request that has lain for longer than an approval may wait is no longer wanted, and a yes
    /// in advance is taken back by stopping the command that gave it.
    fn may_resume(&self) -> bool {
        let settings = self.runtime.settings();
        let (Some(first), Some(start)) = (self.log.turn().first(), self.unfinished()) else {
            return false;
        };
        let age = Timestamp::now().duration_since(first.at).unsigned_abs();
        let is_wanted = age < self.agent.limits.approval_time
            && !(start.request.approved && matches!(start.input, Input::Message(_)));
        settings.hosting.resumes && is_wanted && !settings.read_only
    }

    async fn end_unfinished(&mut self, halt: Option<Halt>) -> Result<Option<Turn>, Error> {
        if self.unfinished().is_none() {
            return Ok(None);
        }
        // The listeners are waiting for another turn.
        let listeners = (self.on_text.take(), self.log.on_start.take());
        self.halt = halt;
        let turn = self.drive().await?;
        (self.halt, (self.on_text, self.log.on_start)) = (None, listeners);
        self.temp.clear();
        Ok(Some(turn))
    }

    /// Goes on with the newest turn for a caller who has repeated it.
    pub(super) async fn take_over(mut self) -> Result<Turn, Error> {
        let seq = self.log.turn().first().ok_or_else(broken_log)?.seq;
        self.log.on_start.iter().for_each(|listener| listener(seq));
        self.drive().await
    }
}
