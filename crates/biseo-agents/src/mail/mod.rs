//! The `mail` agent: one ticket for each mail, with its team, urgency and risks.

mod desk;
mod filing;
mod teams;
mod ticket;
mod triage;
mod view;

use std::time::Duration;

use biseo::{Agent, Limits};

pub use self::triage::{Filed, Triage, TriageError};

const NAME: &str = "mail";
/// The role that sees and changes every ticket.
const SUPPORT: &str = "support";

/// The agent.
pub fn agent() -> Agent {
    let mut limits = Limits::default();
    // The embedded chat model needs minutes for the longest mail.
    (limits.tool_time, limits.turn_time) = (Duration::from_mins(20), Duration::from_mins(20));
    Agent::new(NAME, include_str!("instruction.txt"))
        .label("메일", "Mail")
        .description(
            "메일을 팀과 긴급도로 나눠 티켓으로 만들고, 애매하거나 수상한 것은 사람에게 넘겨요.",
            "Files each mail as a ticket with its team and urgency, and leaves the unsure and suspicious ones to you.",
        )
        .starter("검토할 티켓 보여줘", "Which tickets need my review?")
        .starter("급한 티켓 있어?", "Show the urgent tickets")
        .collection(ticket::collection())
        .collection(teams::collection())
        // It must know of a colleague's ticket for the same mail.
        .tool(filing::file_mail().all_users())
        .tool(desk::list_tickets())
        .tool(desk::get_ticket())
        .tool(desk::review_ticket())
        .tool(desk::close_ticket())
        .view(view::tickets())
        .examples(include_str!("examples.yaml"))
        .limits(limits)
}
