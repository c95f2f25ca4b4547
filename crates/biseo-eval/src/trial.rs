//! Plays a case's story once, and keeps what happened.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use biseo::model::ProposedCall;
use biseo::trace::{Step as TraceStep, StepKind};
use biseo::{Approval, Turn, host};
use serde_json::{Value, json};

use crate::case::{Case, Decide, Fields, Say, Step};
use crate::changes::{Change, Snapshot};
use crate::report::{Fault, Line, LineKind};
use crate::tap::{Source, Tape, locked};
use crate::world::{Parts, World};
use crate::{Error, shown};

/// A model may answer a yes with another proposal, but not for ever.
const MAX_DECISIONS: usize = 50;

/// What one trial did.
#[derive(Default)]
pub(crate) struct Played {
    pub start: Snapshot,
    pub end: Snapshot,
    /// The last speaker's state before and after.
    pub state: [Fields; 2],
    /// One for each message.
    pub exchanges: Vec<Exchange>,
    pub actions: Vec<Value>,
    pub faults: Vec<Fault>,
    /// Why a recording or a reference had no reply.
    pub outage: Option<String>,
    pub trace: Vec<Line>,
}

/// A message, and all that followed until the next.
#[derive(Default)]
pub(crate) struct Exchange {
    /// Its own turn, and those of the decisions.
    pub turns: Vec<Turn>,
    pub steps: Vec<TraceStep>,
    pub proposed: Vec<Write>,
    pub committed: Vec<Write>,
    pub millis: f64,
}

/// A plan's changes, or an action as `{tool, args}`.
#[derive(Clone)]
pub(crate) struct Write {
    pub changes: Vec<Change>,
    pub action: Option<Value>,
}

struct Player {
    world: World,
    tape: Arc<Mutex<Tape>>,
    speaker: String,
    conversation: usize,
    /// How many steps of each user's present session have been read.
    seen: BTreeMap<(String, usize), usize>,
    last_id: String,
    played: Played,
}

/// `wording` chooses among paraphrases.
pub(crate) async fn play(parts: Parts, case: Arc<Case>, wording: usize) -> Result<Played, Error> {
    let tape = parts.tape.clone();
    let world = World::new(parts, case.clone()).await?;
    let speakers =
        || [&case.user].into_iter().chain(case.says().filter_map(|say| say.speaker.as_ref()));
    let (users, last_user) =
        (BTreeSet::from_iter(speakers()), speakers().last().unwrap_or(&case.user));
    let conversations =
        1 + case.steps.iter().filter(|it| matches!(it, Step::NewConversation)).count();
    let state = world.session(last_user, conversations - 1)?.state().await?;
    let start = world.snapshot(&users, conversations).await?;
    crate::mistakes::check(&world, &start)?;
    let played = Played { state: [state, Fields::new()], start, ..Played::default() };

    let (speaker, seen, last_id) = (case.user.clone(), BTreeMap::new(), String::new());
    let mut player = Player { world, tape, speaker, conversation: 0, seen, last_id, played };
    for step in &case.steps {
        match step {
            Step::Say(say) => player.say(say, wording).await?,
            Step::Decide(approve, user) => player.decide_waiting(*approve, user.as_ref()).await?,
            Step::NewConversation => {
                player.conversation += 1;
                player.note("a new conversation");
            }
            Step::Restart => {
                player.world = player.world.restarted().await?;
                player.note("a restart");
            }
            Step::Later(time) => {
                player.world.clock.advance(*time);
                player.world.runtime.fire_timers().await?;
                player.note(&format!("{time:#} later"));
            }
        }
    }

    let Player { world, tape, mut played, .. } = player;
    played.end = world.snapshot(&users, conversations).await?;
    played.state[1] = world.session(last_user, conversations - 1)?.state().await?;
    played.actions = locked(&world.stubs.actions).clone();
    let unanswered = locked(&world.stubs.unanswered).clone().into_iter();
    played.faults.extend(unanswered.map(|asked| Fault::new(format!("no stub answers {asked}"))));
    played.outage = locked(&tape).fault.take();
    Ok(played)
}

impl Player {
    fn note(&mut self, text: &str) {
        self.played.trace.push(Line::new(LineKind::Story, text));
    }

    async fn say(&mut self, say: &Say, wording: usize) -> Result<(), Error> {
        self.speaker = say.speaker.clone().unwrap_or(self.speaker.clone());
        let preparing = {
            let mut tape = locked(&self.tape);
            if let Source::Reference(calls) = &mut tape.source {
                let call = |call: &crate::case::CallPattern| {
                    ProposedCall::new(
                        "",
                        call.tool(),
                        call.0
                            .get("args")
                            .unwrap_or(&json!({}))
                            .to_string()
                            .replace("$last", &self.last_id),
                    )
                };
                *calls = say.reference.as_ref().map(|all| all.iter().map(call).collect());
            }
            tape.preparing
        };
        let session = self.world.session(&self.speaker, self.conversation)?;
        let key = (self.speaker.clone(), self.conversation);
        if let Entry::Vacant(seen) = self.seen.entry(key) {
            seen.insert(session.trace().await?.len());
        }
        let started = Instant::now();
        let turn = session.send(say.wordings[wording % say.wordings.len()].as_str()).await;
        let time = started.elapsed().saturating_sub(locked(&self.tape).preparing - preparing);
        let turn =
            turn.map_err(|fault| Error::Input(format!("{}: {fault}", self.world.case.place)))?;
        self.played
            .exchanges
            .push(Exchange { millis: time.as_secs_f64() * 1e3, ..Exchange::default() });
        let previews = self.take_in(turn).await?;
        match say.decide {
            Decide::Wait => Ok(()),
            decide => self.decide(decide == Decide::Approve, previews).await,
        }
    }

    async fn decide_waiting(&mut self, approve: bool, user: Option<&String>) -> Result<(), Error> {
        self.speaker = user.cloned().unwrap_or(self.speaker.clone());
        let waiting = self.world.runtime.pending(&self.world.user(&self.speaker)).await?;
        if waiting.is_empty() {
            let verb = if approve { "approve" } else { "reject" };
            let advice = "a message's previews are approved at once, unless it has `decide: wait`";
            self.played.faults.push(Fault::new(format!(
                "nothing waits for {} to {verb}; {advice}",
                self.speaker
            )));
        }
        self.decide(approve, waiting.into_iter().map(|it| it.approval).collect()).await
    }

    async fn decide(&mut self, approve: bool, previews: Vec<Approval>) -> Result<(), Error> {
        let (user, mut line) =
            (self.world.user(&self.speaker), std::collections::VecDeque::from(previews));
        for _ in 0..MAX_DECISIONS {
            let Some(Approval { id, .. }) = line.pop_front() else { return Ok(()) };
            let runtime = &self.world.runtime;
            let turn = if approve {
                runtime.approve(&user, &id).await
            } else {
                runtime.reject(&user, &id, None).await
            };
            match turn {
                // An earlier decision has led to a proposal that took its place.
                Err(biseo::Error::AlreadyDecided(_)) => {}
                turn => line.extend(self.take_in(turn?).await?),
            }
        }
        self.played
            .faults
            .extend((!line.is_empty()).then(|| Fault::new("the proposals did not end")));
        Ok(())
    }

    /// Notes a turn's steps and writes, and gives what waits.
    async fn take_in(&mut self, turn: Turn) -> Result<Vec<Approval>, Error> {
        let (world, user) = (&self.world, &self.speaker);
        let database = host::database(&world.runtime);
        let conversation = (0..=self.conversation)
            .find(|it| world.session(user, *it).is_ok_and(|it| it.id() == turn.session))
            .unwrap_or_default();
        let mut steps = world.session(user, conversation)?.trace().await?;
        let seen = self.seen.insert((user.clone(), conversation), steps.len()).unwrap_or_default();
        steps.drain(..seen);

        let (mut proposed, mut committed, mut is_approved) = (Vec::new(), Vec::new(), false);
        for step in &steps {
            self.played.trace.extend(Line::of(step, user));
            let StepKind::Call(traced) = &step.kind else {
                is_approved |= matches!(
                    step.kind,
                    StepKind::Decision { verdict: biseo::Verdict::Approved, .. }
                );
                continue;
            };
            let write = |edits: &[biseo_core::plan::Edit]| Write {
                changes: edits.iter().map(|it| world.change(it, traced.agent.as_deref())).collect(),
                action: edits
                    .is_empty()
                    .then(|| json!({"tool": traced.call.tool, "args": traced.call.args})),
            };
            if let Some(shown) = &traced.approval {
                let stored =
                    database.approval(user, &shown.id).await.map_err(biseo::Error::from)?;
                proposed.extend(stored.map(|(it, _)| write(&it.edits)));
            }
            if let Some(shown) = &traced.receipt {
                let stored = database.receipt(user, &shown.id).await.map_err(biseo::Error::from)?;
                let done = stored.map(|(it, _)| write(&it.edits));
                // A tool that needs no confirmation proposes and commits at once.
                proposed.extend(done.clone().filter(|_| !is_approved));
                committed.extend(done);
            }
            is_approved = false;
        }
        let mut changes = committed.iter().flat_map(|it| &it.changes);
        self.played
            .trace
            .extend(changes.clone().map(|it| Line::new(LineKind::Change, it.written())));
        if let Some(change) = changes.rfind(|it| it.after.is_some()) {
            self.last_id = change.id.clone();
        }
        let waiting = turn.approvals.clone();
        if let Some(exchange) = self.played.exchanges.last_mut() {
            exchange.turns.push(turn);
            exchange.steps.extend(steps);
            exchange.proposed.extend(proposed);
            exchange.committed.extend(committed);
        }
        Ok(waiting)
    }
}

impl Line {
    fn of(step: &TraceStep, user: &str) -> Option<Self> {
        Some(match &step.kind {
            StepKind::Start { text: Some(text), .. } => {
                Self::new(LineKind::User, format!("{user}: {text}"))
            }
            StepKind::Model { model, text, .. } => {
                Self::new(LineKind::Model, format!("{model} {text}").trim())
            }
            StepKind::SentBack { reason, .. } => {
                Self::new(LineKind::Story, format!("sent back: {reason}"))
            }
            StepKind::Call(traced) => {
                let biseo::Call { tool, args, outcome, reason, .. } = &traced.call;
                let reason = reason.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
                let outcome = biseo_core::text::plain(&json!(outcome));
                Self::new(LineKind::Call, format!("{tool} {} → {outcome}{reason}", shown(args)))
            }
            StepKind::Assessment(found) => {
                let (ruling, shares) = (
                    found.ruling.label(biseo::Language::English),
                    shown(&json!(found.probabilities)),
                );
                Self::new(
                    LineKind::Model,
                    format!("{} {shares} → {ruling} {}", found.name, found.notes.join(" ")).trim(),
                )
            }
            StepKind::Decision { verdict, .. } => {
                Self::new(LineKind::Story, biseo_core::text::plain(&json!(verdict)))
            }
            StepKind::Reply { text, doubt, .. } => {
                let doubt = doubt.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
                Self::new(LineKind::Reply, format!("{text}{doubt}"))
            }
            _ => return None,
        })
    }
}
