//! What all parts of one run share, and where faults strike.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::agent::THEMES;
use super::coverage::Situation;
use super::dice::Dice;
use super::oracle::Oracle;
use super::run::Seed;

pub struct World {
    pub dice: Dice,
    /// The tools that this story is about. Few tools make conflicts likely.
    pub theme: &'static [&'static str],
    /// Whether its processes finish interrupted turns, as servers do, or close them.
    pub resumes: bool,
    oracle: Mutex<Oracle>,
    fault_percent: u32,
    only_fault: Option<u32>,
    points_passed: AtomicU32,
    calm: AtomicBool,
}

/// Where a fault may strike.
#[derive(Clone, Copy, PartialEq)]
pub enum Point {
    BeforeCommit,
    AfterCommit,
    BeforeAction,
    AfterAction,
    Planning,
}

#[derive(Clone, Copy)]
pub enum Fault {
    /// The process dies, with all that it is doing.
    Crash,
    /// The step fails, and the process lives on.
    Error,
}

impl World {
    pub fn new(seed: Seed, narrates: bool) -> Self {
        let dice = Dice::new(seed.story);
        let resumes = dice.chance(50);
        Self {
            theme: THEMES[(seed.story % THEMES.len() as u64) as usize],
            resumes,
            oracle: Mutex::new(Oracle::new(resumes, narrates)),
            fault_percent: dice.pick(&[0, 2, 5, 10]),
            only_fault: seed.only_fault,
            points_passed: AtomicU32::new(0),
            calm: AtomicBool::new(false),
            dice,
        }
    }

    pub fn oracle(&self) -> MutexGuard<'_, Oracle> {
        self.oracle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// From now on nothing fails, and the model behaves.
    pub fn calm_down(&self) {
        self.calm.store(true, Ordering::Relaxed);
    }

    pub fn is_calm(&self) -> bool {
        self.calm.load(Ordering::Relaxed)
    }

    pub fn fault_at(&self, point: Point) -> Option<Fault> {
        let number = self.points_passed.fetch_add(1, Ordering::Relaxed);
        // Actions are few beside commits.
        let weight = if matches!(point, Point::BeforeAction | Point::AfterAction) { 5 } else { 1 };
        let (strikes, crashes) = match self.only_fault {
            Some(only) => (only / 2 == number, only.is_multiple_of(2)),
            None => (self.dice.chance(weight * self.fault_percent), self.dice.chance(65)),
        };
        (strikes && !self.is_calm()).then_some(if crashes { Fault::Crash } else { Fault::Error })
    }
}

impl Fault {
    pub fn at(self, point: Point) -> Situation {
        match (self, point) {
            (Self::Crash, Point::BeforeCommit) => Situation::CrashBeforeCommit,
            (Self::Crash, Point::AfterCommit) => Situation::CrashAfterCommit,
            (Self::Crash, Point::BeforeAction) => Situation::CrashBeforeAction,
            (Self::Crash, Point::AfterAction) => Situation::CrashAfterAction,
            (Self::Crash, Point::Planning) => Situation::CrashWhilePlanning,
            (Self::Error, Point::BeforeCommit) => Situation::ErrorBeforeCommit,
            (Self::Error, Point::AfterCommit) => Situation::ErrorAfterCommit,
            (Self::Error, Point::BeforeAction) => Situation::ErrorBeforeAction,
            (Self::Error, Point::AfterAction) => Situation::ErrorAfterAction,
            (Self::Error, Point::Planning) => Situation::ErrorWhilePlanning,
        }
    }
}
