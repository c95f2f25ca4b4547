//! One run: a fresh store, a few rounds of errands, and the audit.

use std::collections::BTreeMap;
use std::fmt;
use std::num::ParseIntError;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use jiff::SignedDuration;
use tokio::task::coop::unconstrained;
use tokio::time::timeout;

use super::coverage::Coverage;
use super::dice::interleave;
use super::oracle::{Contents, Promise};
use super::process::Cluster;
use super::users::{Errand, Script};
use super::world::World;

const LONGER_THAN_APPROVALS_WAIT: SignedDuration = SignedDuration::from_hours(8 * 24);
const LONGER_THAN_ANY_RUN: Duration = Duration::from_hours(24);

/// All that a run follows from. It is written `17`, or `17@4` with one fault.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seed {
    pub story: u64,
    /// Instead of random faults, only this one: 2n is a crash at the nth point, and 2n+1 an error.
    pub only_fault: Option<u32>,
}

pub struct Outcome {
    /// The first violation of each promise.
    pub violations: BTreeMap<Promise, String>,
    pub coverage: Coverage,
    pub history: Vec<String>,
}

pub fn run(seed: Seed) -> Outcome {
    run_in(World::new(seed, false))
}

/// The same run with its history, which takes time to write.
pub fn narrated(seed: Seed) -> Outcome {
    run_in(World::new(seed, true))
}

fn run_in(world: World) -> Outcome {
    let world = Arc::new(world);
    let ended = catch_unwind(AssertUnwindSafe(|| {
        let mut builder = tokio::runtime::Builder::new_current_thread();
        let tokio = builder.enable_time().start_paused(true).build().unwrap();
        // With no forced yields, no crash comes between a commit and the oracle's note of it.
        let story = Box::pin(unconstrained(story(world.clone())));
        tokio.block_on(async { timeout(LONGER_THAN_ANY_RUN, story).await })
    }));
    let mut oracle = world.oracle();
    match ended {
        Ok(Ok(())) => {}
        Ok(Err(_)) => oracle.broke(Promise::P11, "a request never ended"),
        Err(_) => oracle.broke(Promise::P11, "the run panicked"),
    }
    oracle.outcome()
}

async fn story(world: Arc<World>) {
    let (cluster, mut script) = (Cluster::new(world.clone()).await, Script::new(&world));
    let play = |round: Vec<Arc<Errand>>| interleave(round.into_iter().map(|it| it.send(&cluster)));
    play(script.prologue()).await;
    for _ in 0..world.dice.roll(1..5) {
        play(script.next_round()).await;
        if world.dice.chance(4) {
            cluster.clock.advance(LONGER_THAN_APPROVALS_WAIT);
            world.oracle().week_passed();
        }
    }
    world.calm_down();
    play(script.epilogue()).await;

    let sessions = Vec::from_iter(world.oracle().session_keys());
    let contents = Contents::of(&cluster.store, &sessions).await;
    world.oracle().audit(contents);
}

impl FromStr for Seed {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        let (story, fault) = text.split_once('@').map_or((text, None), |it| (it.0, Some(it.1)));
        Ok(Self { story: story.parse()?, only_fault: fault.map(str::parse).transpose()? })
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.story)?;
        self.only_fault.map_or(Ok(()), |fault| write!(f, "@{fault}"))
    }
}
