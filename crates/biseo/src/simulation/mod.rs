//! The simulator: seeded runs of the real driver, guard and store, with a hostile model, users who
//! act at once, and processes that crash. An oracle with its own account checks P1 to P11.
//!
//! `BISEO_SIM_RUNS` sets the number of runs, and `BISEO_SIM_SEED` tells the history of one.

mod agent;
mod coverage;
mod dice;
mod model;
mod oracle;
mod process;
mod report;
mod run;
mod store;
mod users;
mod world;

use std::env;

use self::coverage::Situation;
use self::report::{Report, in_parallel};
use self::run::{Seed, narrated, run};

const QUICK_RUNS: u64 = 250;
/// For each of these, one short story is told again for every fault that it can meet.
const SWEPT: [Situation; 3] =
    [Situation::ApprovedChange, Situation::ActionDelivered, Situation::IdempotentRetry];
const SHORT_STORY_COMMITS: u64 = 14;

#[test]
fn seeded_runs_keep_every_promise() {
    if let Ok(seed) = env::var("BISEO_SIM_SEED") {
        let seed = seed.parse().expect("BISEO_SIM_SEED is a seed such as 17 or 17@4");
        let outcome = narrated(seed);
        println!("{}", outcome.history.join("\n"));
        return Report::of(seed, outcome).assert_promises_kept();
    }
    let runs = env::var("BISEO_SIM_RUNS")
        .map_or(QUICK_RUNS, |runs| runs.parse().expect("BISEO_SIM_RUNS is a number"));
    let report = in_parallel(runs, |story| {
        let seed = Seed { story, only_fault: None };
        Report::of(seed, run(seed))
    });
    report.assert_promises_kept();
    if runs >= QUICK_RUNS {
        assert_eq!(report.coverage.missing(), [], "no run met these situations");
    }
}

#[test]
fn p5_p6_p11_a_crash_or_an_error_at_each_point_in_turn_breaks_no_promise() {
    let report = in_parallel(SWEPT.len() as u64, |place| {
        let (story, mut report) = (short_story_with(SWEPT[place as usize]), Report::default());
        for fault in 0.. {
            let seed = Seed { story, only_fault: Some(fault) };
            let outcome = run(seed);
            let is_past_the_end = outcome.coverage.faults() == 0;
            report.add(Report::of(seed, outcome));
            if is_past_the_end {
                break;
            }
        }
        report
    });
    report.assert_promises_kept();
    assert_eq!(report.coverage.missing_faults(), [], "no story has these points");
}

fn short_story_with(situation: Situation) -> u64 {
    let fits = |story: &u64| {
        let met = run(Seed { story: *story, only_fault: Some(u32::MAX) }).coverage;
        met.times(situation) > 0 && met.times(Situation::Commit) <= SHORT_STORY_COMMITS
    };
    (0..QUICK_RUNS).find(fits).unwrap_or_else(|| panic!("no short story has {situation:?}"))
}

#[test]
fn the_same_seed_gives_the_same_history() {
    let history = |story| narrated(Seed { story, only_fault: None }).history;
    let mut previous = Vec::new();
    for story in 0..10 {
        let first = history(story);
        assert_eq!(first, history(story), "seed {story}");
        assert_ne!(first, previous);
        previous = first;
    }
}
