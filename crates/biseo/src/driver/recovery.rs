//! Turns that have started before: repeated ones, and those whose process died.

use biseo_core::event::{self, EventKind, Start};
use biseo_core::machine::Halt;
use biseo_core::{phrases, view};

use super::{Driver, broken_log};
use crate::{Error, Turn};

impl Driver {
    /// The result of the turn that started at `seq`, which is first finished if need be.
    pub(super) async fn replay(mut self, seq: u64, text: &str) -> Result<Turn, Error> {
        self.log.reach_back(seq).await?;
        let turn = event::turns(&self.log.events)
            .find(|turn| turn[0].seq == seq)
            .ok_or_else(broken_log)?;
        if event::start_of(turn).and_then(|start| start.input.text()) != Some(text) {
            return Err(Error::KeyReused);
        }
        match view::turn(&self.log.key, turn) {
            Some(finished) => Ok(finished),
            None => self.drive().await,
        }
    }

    /// The start of the newest turn, if that never finished.
    pub(super) fn unfinished(&self) -> Option<&Start> {
        let turn = self.log.turn();
        event::start_of(turn).filter(|_| {
            !turn.last().is_some_and(|last| matches!(last.kind, EventKind::Finished(_)))
        })
    }

    /// Ends a turn whose process died. It goes no further, since its user has moved on, but what
    /// it did is reported with the next turn (P9, P11).
    pub(super) async fn close_interrupted(&mut self) -> Result<(), Error> {
        if self.unfinished().is_some() {
            self.halt = Some(Halt::Interrupted);
            let turn = self.drive().await?;
            self.halt = None;
            self.news = phrases::after_interruption(&turn);
            self.unseen.extend(turn.approvals.into_iter().map(|approval| approval.id));
        }
        Ok(())
    }
}
