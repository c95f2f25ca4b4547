//! The users: what they set out to do in each round, and how they send it, repeat it and retry it.

use std::sync::Arc;

use biseo_core::store::SessionKey;
use jiff::tz::TimeZone;
use serde_json::Value;

use super::agent;
use super::model::sound_arguments;
use super::process::Cluster;
use super::world::World;
use crate::{Command, Error, Message, Runtime, Turn, User, host};

pub const USERS: [&str; 3] = ["ann", "bob", "cho"];
pub const YES: [&str; 2] = ["yes", "응"];
const NO: [&str; 2] = ["no", "아니"];
pub const PROBE: &str = "Are you there?";
const MOST_TRIES: usize = 4;

/// What a user's private texts begin with.
pub fn secret_of(user: &str) -> String {
    format!("{user}#")
}

pub fn user(name: &str) -> User {
    User::new(name).zone(TimeZone::UTC)
}

/// One thing that a user wants, however often it is sent.
#[derive(Debug)]
pub struct Errand {
    pub id: usize,
    pub user: String,
    pub deed: Deed,
    /// Whether it is sent with an idempotency key.
    pub is_keyed: bool,
}

#[derive(Debug)]
pub enum Deed {
    Say {
        session: String,
        text: String,
        yes_in_advance: bool,
    },
    Call {
        session: String,
        tool: &'static str,
        args: Value,
    },
    Decide {
        approval: String,
        approve: bool,
    },
    Undo {
        receipt: String,
    },
    Settle {
        action: String,
        done: bool,
    },
    Cancel {
        session: String,
    },
    /// What a server does with unfinished turns when it starts.
    Resume,
}

impl Errand {
    /// A message with no key is a new request each time, but a decision names its approval.
    fn may_be_repeated(&self) -> bool {
        self.is_keyed || matches!(self.deed, Deed::Decide { .. })
    }

    /// Sends it, and perhaps again if it gets no answer.
    pub async fn send(self: Arc<Self>, cluster: &Cluster) {
        let world = &cluster.world;
        for _ in 0..MOST_TRIES {
            world.dice.dawdle(world.dice.pick(&[5, 20, 60])).await;
            let visit = cluster.visit(&self).await;
            let answer = visit.unless_crashed(self.perform(&visit.runtime())).await;
            world.oracle().answered(visit.number, answer.as_ref());
            let is_unanswered = matches!(answer, None | Some(Err(Error::Store(_))));
            if !(is_unanswered && self.may_be_repeated() && world.dice.chance(65)) {
                return;
            }
        }
    }

    async fn perform(&self, runtime: &Runtime) -> Result<Option<Turn>, Error> {
        let (user, key) = (user(&self.user), self.is_keyed.then(|| format!("key-{}", self.id)));
        let open = |session: &str| runtime.session(agent::NAME, &user, session);
        let command = match &self.deed {
            Deed::Say { session, text, yes_in_advance } => {
                let message = Message::new(text).approved(*yes_in_advance);
                let message = key.into_iter().fold(message, Message::key);
                return open(session)?.send(message).await.map(Some);
            }
            Deed::Call { session, tool, args } => {
                let session = host::keyed(open(session)?, key);
                return session.call_tool(tool, args.clone()).await.map(Some);
            }
            Deed::Cancel { session } => return open(session)?.cancel().await.map(|_| None),
            Deed::Resume => {
                for session in host::unfinished(runtime).await? {
                    host::resume(runtime, session, true).await?;
                }
                return Ok(None);
            }
            Deed::Decide { approval, approve: true } => Command::approve(approval),
            Deed::Decide { approval, approve: false } => Command::reject(approval, None),
            Deed::Undo { receipt } => Command::undo(receipt),
            Deed::Settle { action, done } => Command::settle(action, *done, None),
        };
        runtime.carry_out(&user, key.into_iter().fold(command, Command::key)).await.map(Some)
    }
}

/// Makes up the rounds. The errands of one round are sent at the same time.
pub struct Script<'a> {
    world: &'a World,
    sent: Vec<Arc<Errand>>,
    round: Vec<Arc<Errand>>,
}

impl<'a> Script<'a> {
    pub fn new(world: &'a World) -> Self {
        Self { world, sent: Vec::new(), round: Vec::new() }
    }

    /// Two users start with notes, or with proposals that may be in each other's way.
    pub fn prologue(&mut self) -> Vec<Arc<Errand>> {
        USERS[..2].iter().for_each(|user| self.call(&session(user, "s1"), self.world.theme[0]));
        std::mem::take(&mut self.round)
    }

    pub fn next_round(&mut self) -> Vec<Arc<Errand>> {
        let (world, dice) = (self.world, &self.world.dice);
        let waiting = Vec::from_iter(world.oracle().approvals(true));
        let asked = Vec::from_iter(world.oracle().questions());
        let unknown = Vec::from_iter(world.oracle().unknown_actions());
        let eagerness = dice.pick(&[0, 50, 100, 100]);
        for (approval, session) in waiting.into_iter().filter(|_| dice.chance(eagerness)) {
            self.decide(approval, &session);
        }
        for session in asked.into_iter().filter(|_| dice.chance(70)) {
            self.say(&session, dice.pick(&["1", "1", "The long one, I think"]), dice.chance(20));
        }
        for (action, session, done) in unknown.into_iter().filter(|_| dice.chance(40)) {
            self.add(&session.user, Deed::Settle { action, done });
        }
        for _ in 0..if self.round.is_empty() { dice.roll(1..4) } else { dice.roll(0..2) } {
            self.anything();
        }
        let repeated = self.round.iter().filter(|it| it.may_be_repeated() && dice.chance(20));
        let repeated = Vec::from_iter(repeated.cloned());
        std::mem::take(&mut self.round).into_iter().chain(repeated).collect()
    }

    /// A harmless message to each session that has met a failure.
    pub fn epilogue(&mut self) -> Vec<Arc<Errand>> {
        let troubled = Vec::from_iter(self.world.oracle().troubled_sessions());
        troubled.iter().for_each(|session| self.say(session, PROBE, false));
        std::mem::take(&mut self.round)
    }

    fn anything(&mut self) {
        let (world, dice) = (self.world, &self.world.dice);
        let name = USERS[dice.pick(&[0, 0, 0, 1, 1, 2])];
        let here = session(name, dice.pick(&["s1", "s1", "s1", "s2"]));
        let receipt = dice.pick_any(world.oracle().receipts());
        let approval = dice.pick_any(world.oracle().approvals(dice.chance(50)));
        let earlier = dice.pick_any(self.sent.iter().filter(|it| it.is_keyed).cloned());
        match (dice.roll(0..32), receipt, approval, earlier) {
            (0..4, Some((receipt, own)), ..) => {
                self.add(if dice.chance(75) { &own.user } else { name }, Deed::Undo { receipt });
            }
            (4..7, _, Some((approval, _)), _) => {
                self.add(name, Deed::Decide { approval, approve: true });
            }
            (7, .., Some(earlier)) => self.round.push(earlier),
            (8, ..) if world.resumes => self.add(name, Deed::Resume),
            (9..12, ..) => self.call(&here, dice.pick(world.theme)),
            _ => {
                let text =
                    dice.pick(&["Please see to it", "Go and do the next thing", "처리해 줘"]);
                self.say(&here, text, dice.chance(25));
                match dice.roll(0..14) {
                    0 | 1 => self.say(&here, dice.pick(&YES), false),
                    2 => self.add(name, Deed::Cancel { session: here.id }),
                    _ => {}
                }
            }
        }
    }

    fn decide(&mut self, approval: String, session: &SessionKey) {
        let dice = &self.world.dice;
        let approve = dice.chance(88);
        if dice.chance(10) {
            // A second thought, at the same moment.
            self.add(&session.user, Deed::Decide { approval: approval.clone(), approve: !approve });
        }
        match dice.chance(25) {
            true => self.say(session, dice.pick(if approve { &YES } else { &NO }), false),
            false => self.add(&session.user, Deed::Decide { approval, approve }),
        }
    }

    fn say(&mut self, to: &SessionKey, text: &str, yes_in_advance: bool) {
        self.add(&to.user, Deed::Say { session: to.id.clone(), text: text.into(), yes_in_advance });
    }

    fn call(&mut self, session: &SessionKey, tool: &'static str) {
        let args = sound_arguments(self.world, &session.user, tool);
        self.world.oracle().may_run(session, tool, args.clone());
        self.add(&session.user, Deed::Call { session: session.id.clone(), tool, args });
    }

    fn add(&mut self, user: &str, deed: Deed) {
        let is_keyed = self.world.dice.chance(70);
        let errand = Arc::new(Errand { id: self.sent.len(), user: user.into(), deed, is_keyed });
        self.sent.push(errand.clone());
        self.round.push(errand);
    }
}

fn session(user: &str, id: &str) -> SessionKey {
    SessionKey { agent: agent::NAME.into(), user: user.into(), id: id.into() }
}
