//! What a person does with tickets. The model reads the doc comments.

use biseo::{Choice, Filter, Read, Reply, Result, Stored, ToolError, Write, tool, worded};
use serde_json::json;

use super::teams::{self, Team};
use super::ticket::{Doubt, Status, Ticket, Urgency, label};
use crate::words::{given, squeezed};

const MAX_LISTED: usize = 50;
const MAX_CHOICES: usize = 10;

/// The most urgent first, and among those the oldest.
async fn found(cx: &Read, filter: Filter) -> Result<Vec<Stored<Ticket>>> {
    let (mut tickets, teams) = (cx.records::<Ticket>().find(filter).await?, teams::all(cx).await?);
    // Nobody would work on these. The record stays as it is, in case the team comes back.
    for ticket in tickets.iter_mut().map(|it| &mut it.record) {
        if ticket.status != Status::Closed && teams.iter().all(|it| it.name != ticket.team) {
            ticket.status = Status::Review;
            ticket.doubts.push(Doubt::TeamRemoved);
        }
    }
    tickets.sort_by_key(|it| std::cmp::Reverse(it.urgency));
    Ok(tickets)
}

/// With no status, those that are not closed.
pub(super) async fn with_status(cx: &Read, status: Option<Status>) -> Result<Vec<Stored<Ticket>>> {
    let filter = match status {
        Some(Status::Closed) => Filter::new().equals("status", Status::Closed),
        _ => unclosed(),
    };
    let mut tickets = found(cx, filter).await?;
    tickets.retain(|it| status.is_none_or(|status| it.status == status));
    Ok(tickets)
}

fn unclosed() -> Filter {
    Filter::new().includes_any("status", ["review", "open"])
}

/// List tickets. With no status, those that are not closed.
#[tool]
pub(super) async fn list_tickets(
    cx: &Read,
    status: Option<Status>,
    team: Option<String>,
    urgency: Option<Urgency>,
) -> Result<Reply> {
    let (language, team) = (cx.language(), team_named(cx, team).await?);
    let mut tickets = with_status(cx, status).await?;
    tickets.retain(|it| {
        team.as_ref().is_none_or(|team| it.team == *team)
            && urgency.is_none_or(|own| own == it.urgency)
    });
    let (count, listed) = (tickets.len(), &tickets[..tickets.len().min(MAX_LISTED)]);
    let line = |it: &Stored<Ticket>| {
        format!("\n- {}: {} ({})", it.title(language), it.findings(language), it.standing(language))
    };
    let lines = String::from_iter(listed.iter().map(line));
    let text = match count {
        0 => worded!(
            language,
            "그런 티켓이 없어요. 메일함은 `biseo mail triage 경로`로 불러와요.",
            "There is no such ticket. `biseo mail triage PATH` files a mailbox."
        ),
        1..=MAX_LISTED => {
            worded!(language, "티켓이 {count}건 있어요.{lines}", "Tickets: {count}{lines}")
        }
        _ => worded!(
            language,
            "티켓 {count}건 중 급한 {MAX_LISTED}건이에요.{lines}",
            "The {MAX_LISTED} most urgent of {count} tickets:{lines}"
        ),
    };
    // It ends the turn, so that no model acts on what a stranger has written.
    Ok(Reply::say(text).data(json!({"ids": Vec::from_iter(listed.iter().map(|it| &it.id))})))
}

/// Show one ticket with its mail.
#[tool]
pub(super) async fn get_ticket(
    cx: &Read,
    id: Option<String>,
    /// Words of its subject or its sender, if the id is not known.
    about: Option<String>,
) -> Result<Reply> {
    let (ticket, language) = (one(cx, id, about, Filter::new()).await?, cx.language());
    let (title, findings, standing) =
        (ticket.title(language), ticket.findings(language), ticket.standing(language));
    Ok(Reply::say(format!("{title}\n{findings} ({standing})\n\n{}", ticket.body))
        .data(json!({"id": ticket.id})))
}

/// Confirm a ticket as it is, or correct it, which opens it for its team.
#[tool]
pub(super) async fn review_ticket(
    cx: &Write,
    id: Option<String>,
    /// Words of its subject or its sender, if the id is not known.
    about: Option<String>,
    team: Option<String>,
    urgency: Option<Urgency>,
    refund: Option<bool>,
    phishing: Option<bool>,
) -> Result<Reply> {
    let (team, language) = (team_named(cx, team).await?, cx.language());
    let ticket = one(cx, id, about, unclosed()).await?;
    if team.is_none() && ticket.doubts.contains(&Doubt::TeamRemoved) {
        return Err(which_team(cx, &teams::all(cx).await?));
    }
    let mut reviewed = Ticket {
        team: team.unwrap_or(ticket.team.clone()),
        urgency: urgency.unwrap_or(ticket.urgency),
        refund: refund.unwrap_or(ticket.refund),
        phishing: phishing.unwrap_or(ticket.phishing),
        status: Status::Open,
        decided_by: cx.user().into(),
        ..ticket.record.clone()
    };
    reviewed.doubts.clear();
    cx.records()
        .update(Filter::new().id(&ticket.id), |it: &mut Ticket| *it = reviewed.clone())
        .await?;
    let (title, findings) = (ticket.title(language), reviewed.findings(language));
    Ok(Reply::say(worded!(
        language,
        "검토를 마쳤어요: {title}, {findings}",
        "Reviewed: {title}, {findings}"
    ))
    .summary(worded!(language, "티켓 검토: {title}, {findings}", "Review {title}: {findings}"))
    .data(json!({"id": ticket.id})))
}

/// Close a ticket that has been dealt with.
#[tool]
pub(super) async fn close_ticket(
    cx: &Write,
    id: Option<String>,
    /// Words of its subject or its sender, if the id is not known.
    about: Option<String>,
) -> Result<Reply> {
    let (ticket, language) = (one(cx, id, about, unclosed()).await?, cx.language());
    let close = |it: &mut Ticket| (it.status, it.doubts) = (Status::Closed, Vec::new());
    cx.records().update(Filter::new().id(&ticket.id), close).await?;
    let title = ticket.title(language);
    Ok(Reply::say(worded!(language, "티켓을 닫았어요: {title}", "Closed: {title}"))
        .summary(worded!(language, "티켓 닫기: {title}", "Close {title}"))
        .data(json!({"id": ticket.id})))
}

/// The ticket with this id, or else the one among these that has the words. With no words, it is asked.
async fn one(
    cx: &Read,
    id: Option<String>,
    about: Option<String>,
    among: Filter,
) -> Result<Stored<Ticket>> {
    let (id, about, language) = (given(id), given(about), cx.language());
    let mut tickets = found(cx, id.as_ref().map_or(among, |id| Filter::new().id(id))).await?;
    if let (None, Some(words)) = (&id, &about) {
        tickets.retain(|it| {
            words.split(' ').all(|word| squeezed(&it.title(language)).contains(&squeezed(word)))
        });
    }
    let is_exact =
        |it: &Stored<Ticket>| about.as_deref().map(squeezed) == Some(squeezed(&it.subject));
    if id.is_none() && tickets.iter().any(is_exact) {
        tickets.retain(is_exact);
    }
    let count = tickets.len();
    let question = match count {
        0 => {
            return Err(ToolError::refuse(
                language.pick("그런 티켓이 없어요.", "There is no such ticket."),
            ));
        }
        1 if id.is_some() || about.is_some() => return Ok(tickets.remove(0)),
        1..=MAX_CHOICES => worded!(language, "어느 티켓인가요?", "Which ticket do you mean?"),
        _ => worded!(
            language,
            "{count}건 중 {MAX_CHOICES}건이에요. 어느 티켓인가요?",
            "These are {MAX_CHOICES} of {count}. Which ticket do you mean?"
        ),
    };
    let choice = |it: &Stored<Ticket>| Choice::new(it.title(language), "id", &*it.id);
    Err(ToolError::choose(question, tickets.iter().take(MAX_CHOICES).map(choice)))
}

async fn team_named(cx: &Read, words: Option<String>) -> Result<Option<String>> {
    let Some(words) = given(words).as_deref().map(squeezed) else { return Ok(None) };
    let teams = teams::all(cx).await?;
    let is_meant =
        |name: &str| [name, &label(name, biseo::Language::Korean)].map(squeezed).contains(&words);
    match teams.iter().find(|it| is_meant(&it.name)) {
        Some(team) => Ok(Some(team.name.clone())),
        None => Err(which_team(cx, &teams)),
    }
}

fn which_team(cx: &Read, teams: &[Team]) -> ToolError {
    let language = cx.language();
    ToolError::choose(
        language.pick("어느 팀인가요?", "Which team do you mean?"),
        teams.iter().map(|it| Choice::new(label(&it.name, language), "team", &*it.name)),
    )
}
