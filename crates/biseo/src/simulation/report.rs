//! What many runs come to.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::Instant;

use super::coverage::Coverage;
use super::oracle::Promise;
use super::run::{Outcome, Seed};

#[derive(Default)]
pub struct Report {
    pub coverage: Coverage,
    runs: u64,
    broken: BTreeMap<Promise, Breach>,
}

struct Breach {
    runs: u64,
    lowest_seed: Seed,
    how: String,
}

impl Report {
    pub fn of(seed: Seed, outcome: Outcome) -> Self {
        let breach = |(promise, how)| (promise, Breach { runs: 1, lowest_seed: seed, how });
        let broken = outcome.violations.into_iter().map(breach).collect();
        Self { coverage: outcome.coverage, runs: 1, broken }
    }

    pub fn add(&mut self, other: Self) {
        self.runs += other.runs;
        self.coverage.add(&other.coverage);
        for (promise, mut breach) in other.broken {
            if let Some(known) = self.broken.remove(&promise) {
                let runs = known.runs + breach.runs;
                breach = std::cmp::min_by_key(known, breach, |it| it.lowest_seed);
                breach.runs = runs;
            }
            self.broken.insert(promise, breach);
        }
    }

    pub fn assert_promises_kept(&self) {
        let line = |(promise, Breach { runs, lowest_seed, how }): (&Promise, &Breach)| {
            let all = self.runs;
            format!(
                "\n{promise:?} broke in {runs} of {all} runs. BISEO_SIM_SEED={lowest_seed}: {how}"
            )
        };
        assert!(self.broken.is_empty(), "{}", String::from_iter(self.broken.iter().map(line)));
    }
}

/// Shares the stories out among all cores, and prints what they met.
pub fn in_parallel(stories: u64, tell: impl Fn(u64) -> Report + Sync) -> Report {
    let (next, started) = (AtomicU64::new(0), Instant::now());
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let work = || {
        let mut report = Report::default();
        while let story = next.fetch_add(1, Ordering::Relaxed)
            && story < stories
        {
            report.add(tell(story));
        }
        report
    };
    let mut report = Report::default();
    thread::scope(|scope| {
        for worker in Vec::from_iter((0..cores).map(|_| scope.spawn(work))) {
            report.add(worker.join().unwrap());
        }
    });
    let (runs, time) = (report.runs, started.elapsed());
    println!("{}{runs} runs in {time:.1?} on {cores} cores", report.coverage);
    report
}
