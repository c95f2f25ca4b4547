//! The `schedule` agent: personal and group schedules, to-dos and reminders.

mod extract;
mod record;
mod search;
mod tools;

use biseo::Agent;

pub use self::extract::{Extraction, extract};

const INSTRUCTION: &str = include_str!("instruction.txt");
const EXAMPLES: &str = include_str!("examples.yaml");

/// The agent.
pub fn agent() -> Agent {
    Agent::new("schedule", INSTRUCTION)
        .collection(record::collection())
        .tool(tools::save_schedules())
        .tool(tools::list_schedules())
        .tool(tools::get_schedule())
        .tool(tools::update_schedule())
        .tool(tools::delete_schedules())
        .examples(EXAMPLES)
}
