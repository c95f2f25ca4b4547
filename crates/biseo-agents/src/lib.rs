//! The agents that ship with Biseo. They use only its public API, as yours would.
//!
//! Each module has an `agent()` to give to a runtime, and [`all`] has them all.

mod company;
pub mod leave;
pub mod mail;
pub mod schedule;
pub mod weather;
mod words;

macro_rules! case_files {
    ($agent:literal) => {
        case_files!($agent: "test.ko.yaml", "test.en.yaml", "tuning.ko.yaml", "tuning.en.yaml")
    };
    ($agent:literal: $($file:literal),+) => {
        &[$((concat!($agent, "/evals/", $file), include_str!(concat!($agent, "/evals/", $file)))),+]
    };
}

/// The files of a shipped agent's evaluation cases, each with its name. For `biseo eval`, and not promised.
#[doc(hidden)]
pub fn cases(agent: &str) -> &'static [(&'static str, &'static str)] {
    match agent {
        "schedule" => case_files!("schedule"),
        "leave" => case_files!("leave"),
        "weather" => case_files!("weather"),
        "mail" => case_files!("mail": "tuning.yaml"),
        _ => &[],
    }
}

/// Every shipped agent.
pub fn all() -> Vec<biseo::Agent> {
    vec![schedule::agent(), leave::agent(), weather::agent(), mail::agent()]
}
