//! The page of tickets: those that wait for a person, and then the open ones.

use biseo::view::{Block, Button, Input, Item, Labelled, Tone, View};
use biseo::{Read, Result, Stored, worded};
use serde_json::json;

use super::teams::{self, Team};
use super::ticket::{Status, Ticket, Urgency, label};
use crate::words::one_line;

const MAX_ITEMS: usize = 100;
const SHOWN_CHARS: usize = 400;

pub(super) fn tickets() -> View {
    View::new("tickets", "티켓", "Tickets", page).in_inbox()
}

async fn page(cx: Read) -> Result<Vec<Block>> {
    let (language, teams, mut blocks) = (cx.language(), teams::all(&cx).await?, Vec::new());
    for (status, title, empty) in [
        (
            Status::Review,
            language.pick("검토할 티켓", "Tickets to review"),
            language.pick("검토할 티켓이 없어요.", "No ticket waits for you."),
        ),
        (
            Status::Open,
            language.pick("처리 중인 티켓", "Open tickets"),
            language.pick(
                "티켓이 없어요. 메일함은 biseo mail triage 명령으로 불러와요.",
                "There are none. The command biseo mail triage files a mailbox.",
            ),
        ),
    ] {
        let tickets = super::desk::with_status(&cx, Some(status)).await?;
        let title = match tickets.len() {
            ..=MAX_ITEMS => title.into(),
            count => worded!(
                language,
                "{title} ({count}건 중 {MAX_ITEMS}건)",
                "{title} ({MAX_ITEMS} of {count})"
            ),
        };
        let items = tickets.iter().take(MAX_ITEMS).map(|it| item(&cx, it, &teams));
        blocks.push(Block::list(title, items, empty));
    }
    Ok(blocks)
}

fn item(cx: &Read, ticket: &Stored<Ticket>, teams: &[Team]) -> Item {
    let (language, body, id) = (cx.language(), one_line(&ticket.body), json!({"id": ticket.id}));
    let start = body.char_indices().nth(SHOWN_CHARS).map(|(end, _)| format!("{}…", &body[..end]));
    // A field starts at its first option, so that is the present value.
    let field = |name: &str, present: String, others: Vec<Labelled>| {
        let mut options = others;
        options.sort_by_key(|it| it.value != present);
        Input::new(name, label(name, language)).options(options)
    };
    let word = |value: Urgency| json!(value).as_str().unwrap_or_default().to_owned();
    let urgencies = [Urgency::Low, Urgency::Normal, Urgency::High]
        .map(|it| Labelled::new(label(it, language), word(it)));
    let sides = || {
        vec![
            Labelled::new(language.pick("예", "yes"), true),
            Labelled::new(language.pick("아니요", "no"), false),
        ]
    };
    let review = Button::call(language.pick("검토", "Review"), "review_ticket", id.clone())
        .input(field(
            "team",
            ticket.team.clone(),
            teams.iter().map(|it| Labelled::new(label(&it.name, language), &it.name)).collect(),
        ))
        .input(field("urgency", word(ticket.urgency), urgencies.into()))
        .input(field("refund", ticket.refund.to_string(), sides()))
        .input(field("phishing", ticket.phishing.to_string(), sides()));
    let (tone, needs_review) =
        (if ticket.phishing { Tone::Bad } else { Tone::Waiting }, ticket.status == Status::Review);
    let item = Item::new(ticket.title(language))
        .lines([ticket.findings(language)])
        .lines(ticket.doubts(language))
        .lines([start.unwrap_or(body)])
        .buttons([
            review,
            Button::call(language.pick("완료 처리", "Close ticket"), "close_ticket", id),
        ]);
    match (ticket.phishing, needs_review) {
        (true, _) => item.badge(label("suspicious", language), tone),
        (_, true) => item.badge(label(ticket.status, language), tone),
        _ => item,
    }
}
