//! The `schedule` agent: one's own schedules, to-dos and reminders, and meetings with others.

mod availability;
mod calendar_file;
mod deleting;
mod extract;
mod import;
mod listing;
mod meetings;
mod members;
mod occurrence;
mod preferences;
mod record;
mod reimport;
mod reminders;
mod responding;
mod saving;
mod search;
mod series;
mod targets;
mod titles;
mod updating;
mod view;
mod warnings;

use biseo::Agent;

pub use self::extract::{Extraction, extract};

const INSTRUCTION: &str = include_str!("instruction.txt");
/// Those of the tools for one's own schedules.
const EXAMPLES: [&str; 4] = [
    include_str!("examples/saving.yaml"),
    include_str!("examples/reading.yaml"),
    include_str!("examples/changing.yaml"),
    include_str!("examples/other.yaml"),
];

/// The agent.
pub fn agent() -> Agent {
    EXAMPLES
        .into_iter()
        .fold(Agent::new("schedule", INSTRUCTION), Agent::examples)
        .label("일정", "Schedule")
        .description(
            "일정과 할 일을 챙기고, 동료와 모두 되는 시간을 찾아 잡아 줘요.",
            "Keeps your schedules and to-dos, and finds and books times that suit your colleagues.",
        )
        .starter("다음 주 화요일 세 시에 민수랑 회의", "Meeting with Minsu next Tuesday at 3pm")
        .starter("금요일까지 보고서 제출 할 일 추가해 줘", "Add a to-do: send the report by Friday")
        .starter("다음 주 일정 보여 줘", "What is on my schedule next week?")
        .collection(record::collection())
        .collection(preferences::collection())
        // These look at others' calendars and at the staff list, and tell only free or busy.
        .tool(saving::save_schedules().all_users())
        .tool(listing::list_schedules().all_users())
        .tool(listing::get_schedule())
        .tool(updating::update_schedule().all_users().calls_per_request(3))
        .tool(deleting::delete_schedules().all_users().calls_per_request(3))
        .tool(meetings::find_common_slots().all_users())
        .tool(meetings::book_slot().all_users())
        .tool(responding::decline_schedule().all_users())
        .tool(responding::complete_todo().calls_per_request(3))
        .tool(preferences::set_preference().calls_per_request(5))
        .tool(preferences::forget_preference())
        .memory()
        .view(view::calendar())
        .examples(include_str!("examples/together.yaml"))
}
