//! The turn machine: given a turn's events, it names the next step.
//!
//! It reads no clock and does no I/O. A driver performs the step and appends what happened, so
//! running, resuming after a decision and recovering from a crash are the same code.

use serde_json::Value;

use crate::event::{Called, Decision, Ending, Event, EventKind, Fault, Input, Outcome, Start};
use crate::limits::Limits;
use crate::model::{ModelTurn, ProposedCall};
use crate::phrases;
use crate::store::CheckedCall;
use crate::view::{Check, Status, Verdict};

/// How often an idempotent action runs at most, counted across crashes.
pub const MAX_TRIES: u32 = 3;

/// Why an action that was started has no outcome.
pub const INTERRUPTED: &str = "the process stopped while it ran";

/// What the driver does next.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Carry out the user's yes or no.
    Decide(Decision),
    /// Ask the model.
    AskModel,
    /// Put these calls before the guard, in order.
    RunCalls(Vec<ProposedCall>),
    /// Run the built-in tool that the user called.
    RunDirect(String, Value),
    /// Run again an idempotent action whose process died.
    ActAgain(CheckedCall),
    /// Give a call this outcome without running it.
    Record(Box<Called>),
    /// Accept the model's text as the reply, or send it back.
    Judge(ModelTurn),
    /// End the turn.
    Finish(Ending),
    /// Nothing: the turn has ended.
    Done,
}

/// Why a turn has to stop short.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    /// Its process died, and the user has moved on.
    Interrupted,
    /// The user stopped it.
    Cancelled,
    /// It ran out of time.
    Time,
    /// It ran out of steps.
    Steps,
    /// The model kept making the same call.
    Repeats,
    /// The model kept giving unusable output.
    Unusable,
    /// This turn alone is too long for the model.
    Context,
    /// The model was not sure what was meant, for this reason.
    Abstained(String),
    /// The model could not be asked.
    Model(String),
}

/// A turn so far.
#[derive(Debug)]
pub struct Run<'a> {
    /// How it started.
    pub start: &'a Start,
    /// The model's newest reply.
    pub spoken: Option<&'a ModelTurn>,
    /// How often the model has been asked.
    pub steps: usize,
    /// Every call of the turn that has an outcome.
    pub calls: Vec<&'a Called>,
    /// Whether a false claim has had its one retry.
    pub claim_retried: bool,
    /// How often the action that has no outcome yet has been started.
    pub tries: u32,
    /// How many of `calls` came before `spoken`.
    earlier_calls: usize,
    sent_back: bool,
    /// Replies before `spoken`, in a row, of which nothing could be used.
    unusable: usize,
    intended: Option<&'a EventKind>,
    verdict: Option<Verdict>,
    finished: bool,
}

impl<'a> Run<'a> {
    /// Folds the events of one turn. `None` if they do not start one.
    pub fn of(turn: &'a [Event]) -> Option<Self> {
        let mut run = Self {
            start: crate::event::start_of(turn)?,
            spoken: None,
            steps: 0,
            calls: Vec::new(),
            claim_retried: false,
            tries: 0,
            earlier_calls: 0,
            sent_back: false,
            unusable: 0,
            intended: None,
            verdict: None,
            finished: false,
        };
        turn.iter().for_each(|event| run.apply(&event.kind));
        Some(run)
    }

    fn apply(&mut self, event: &'a EventKind) {
        match event {
            EventKind::Started(_) | EventKind::Assessed(_) | EventKind::Trimmed { .. } => {}
            EventKind::Modelled(spoken) => {
                self.unusable = self.unusable_in_a_row();
                self.spoken = Some(spoken);
                self.steps += 1;
                self.earlier_calls = self.calls.len();
                self.sent_back = false;
            }
            EventKind::SentBack { fault, .. } => {
                self.sent_back = true;
                self.claim_retried |= *fault == Fault::UnbackedClaim;
            }
            EventKind::Intended { .. } => {
                (self.intended, self.tries) = (Some(event), self.tries + 1)
            }
            EventKind::Called(called) => {
                (self.intended, self.tries) = (None, 0);
                self.calls.push(called);
            }
            EventKind::Decided { approval, verdict, .. } => {
                if matches!(&self.start.input, Input::Decision(own) if own.approval == *approval) {
                    self.verdict = Some(*verdict);
                }
            }
            EventKind::Finished(_) => self.finished = true,
        }
    }

    /// The next step. `structured` says that the turn must end with a structured answer.
    pub fn next(&self, limits: &Limits, structured: bool, halt: Option<&Halt>) -> Step {
        if self.finished {
            return Step::Done;
        }
        if let Some(EventKind::Intended { retry: Some(call), .. }) = self.intended
            && halt.is_none()
            && self.tries < MAX_TRIES
        {
            return Step::ActAgain(call.clone());
        }
        // No other action runs a second time on a guess (P6).
        if let Some(unknown) = self.interrupted_action() {
            return Step::Record(Box::new(unknown));
        }
        if let unsettled @ [first, ..] = self.unsettled() {
            return match halt {
                None => Step::RunCalls(unsettled.to_vec()),
                Some(_) => {
                    let refused = Outcome::refused(Check::Limit, "the turn stopped before it ran");
                    Step::Record(Box::new(crate::guard::unchecked(first, refused)))
                }
            };
        }
        let stopped_short = |call: &&Called| {
            halt.is_some() && matches!(call.outcome, Outcome::Refused { check: Check::Limit, .. })
        };
        if self.tools_have_the_last_word(structured) && !self.settled().iter().any(stopped_short) {
            return Step::Finish(self.ending_by_tools());
        }
        if let Some(spoken) = self.spoken.filter(|it| it.calls.is_empty() && !self.sent_back) {
            return Step::Judge(spoken.clone());
        }
        if let Some(halt) = halt.cloned().or_else(|| self.limit_reached(limits)) {
            return Step::Finish(self.ending_by(&halt));
        }
        match &self.start.input {
            Input::Decision(decision) if self.verdict.is_none() => Step::Decide(decision.clone()),
            Input::Direct { tool, args } => Step::RunDirect(tool.clone(), args.clone()),
            _ => Step::AskModel,
        }
    }

    /// The unknown outcome of an action that was started and has none.
    pub fn interrupted_action(&self) -> Option<Called> {
        let EventKind::Intended { tool, args, action, .. } = self.intended? else { return None };
        let unknown = Outcome::Unknown(INTERRUPTED.into());
        Some(Called { action: action.clone(), ..Called::new(tool, args.clone(), unknown) })
    }

    /// The calls of the newest reply that have an outcome; in a decision, the decided call.
    pub fn settled(&self) -> &[&'a Called] {
        &self.calls[self.earlier_calls..]
    }

    /// `Waiting` if an approval of this turn waits, and `otherwise` if not.
    pub fn status(&self, otherwise: Status) -> Status {
        let waits = self.calls.iter().any(|call| matches!(call.outcome, Outcome::Waiting(_)));
        if waits { Status::Waiting } else { otherwise }
    }

    fn is_direct(&self) -> bool {
        matches!(self.start.input, Input::Direct { .. })
    }

    fn unsettled(&self) -> &'a [ProposedCall] {
        let calls = self.spoken.and_then(|spoken| spoken.calls.get(self.settled().len()..));
        calls.unwrap_or_default()
    }

    /// Whether the outcomes so far end the turn, with no further word from the model.
    fn tools_have_the_last_word(&self, structured: bool) -> bool {
        let needs_the_user =
            |call: &&Called| matches!(call.outcome, Outcome::Asked(_) | Outcome::Unknown(_));
        let is_final = |call: &&Called| match &call.outcome {
            Outcome::Answered(_) | Outcome::Waiting(_) => true,
            Outcome::Done { sentence, .. } => {
                let ends_turn = sentence.as_ref().is_some_and(|sentence| sentence.ends_turn);
                self.is_direct() || !structured && (ends_turn || call.wordless)
            }
            // A model that writes prose gets to mend its own refused or broken call.
            _ => self.spoken.is_none_or(|spoken| spoken.wordless),
        };
        let settled = self.settled();
        !settled.is_empty() && (settled.iter().any(needs_the_user) || settled.iter().all(is_final))
    }

    fn ending_by_tools(&self) -> Ending {
        let by_user = self.spoken.is_none();
        let failed = self.settled().iter().any(|call| match call.outcome {
            Outcome::Broke(_) | Outcome::Unknown(_) => true,
            Outcome::Refused { .. } => by_user && self.verdict != Some(Verdict::Rejected),
            _ => false,
        });
        let status = self.status(if failed { Status::Failed } else { Status::Done });
        let mut ending = Ending::new(status, self.sentences(true).join("\n"));
        ending.output = self.settled().iter().find_map(|call| match &call.outcome {
            Outcome::Answered(output) => Some(output.clone()),
            _ => None,
        });
        ending
    }

    fn ending_by(&self, halt: &Halt) -> Ending {
        let warning = phrases::halted(halt, self.start.request.language);
        let (status, doubt) = match halt {
            Halt::Abstained(doubt) => (Status::Done, Some(doubt.clone())),
            _ => (Status::Failed, None),
        };
        let mut lines = self.sentences(false);
        lines.push(warning.message.clone());
        let ending = Ending::new(self.status(status), lines.join("\n"));
        Ending { warnings: vec![warning], doubt, ..ending }
    }

    /// What the tools say of all that changed or waits, and perhaps of the newest other calls.
    fn sentences(&self, with_newest: bool) -> Vec<String> {
        let mut lines = Vec::new();
        for (index, call) in self.calls.iter().enumerate() {
            let lasting =
                call.outcome.receipt().is_some() || matches!(call.outcome, Outcome::Waiting(_));
            let line = phrases::sentence(call, self.start.request.language);
            if (lasting || with_newest && index >= self.earlier_calls) && !lines.contains(&line) {
                lines.push(line);
            }
        }
        lines
    }

    fn limit_reached(&self, limits: &Limits) -> Option<Halt> {
        let repeated = |call: &&Called| {
            let same = |other: &&&Called| other.tool == call.tool && other.args == call.args;
            self.calls[..self.earlier_calls].iter().filter(same).count() >= limits.repeats
        };
        if self.unusable_in_a_row() > limits.retries {
            Some(Halt::Unusable)
        } else if self.settled().iter().any(repeated) {
            Some(Halt::Repeats)
        } else {
            (self.steps >= limits.steps).then_some(Halt::Steps)
        }
    }

    fn unusable_in_a_row(&self) -> usize {
        let malformed = |call: &&Called| {
            use Check::{Allowlist, CutOff, Schema};
            matches!(call.outcome, Outcome::Refused { check: Allowlist | Schema | CutOff, .. })
        };
        let all_malformed = !self.settled().is_empty() && self.settled().iter().all(malformed);
        if self.sent_back || all_malformed { self.unusable + 1 } else { 0 }
    }
}
