//! From one mail to its ticket. An engine that can only weigh given options reads the mail, so
//! nothing in it can lead to another write.

use biseo::decide::{Answer, Question, Questions};
use biseo::mail::{self, Mail};
use biseo::{Filter, Reply, Result, Write, tool, worded};
use serde_json::{Value, json};

use super::teams::{self, Team};
use super::ticket::{Doubt, Status, Ticket, Urgency};
use crate::words::one_line;

/// Of a longer mail, the start is read and kept, and a person looks at it.
pub(super) const MAX_BODY_CHARS: usize = 20_000;
pub(super) const MAX_HEADER_CHARS: usize = 500;
const SURE: f64 = 0.7;
/// Its levels are neighbours, and a miss by one costs little.
const SURE_OF_URGENCY: f64 = 0.4;
/// A scam that nobody has looked at costs the most.
const SURE_OF_PHISHING: f64 = 0.9;

fn questions(teams: &[Team]) -> Questions {
    let teams = teams.iter().map(|it| (&*it.name, &*it.description));
    [
        ("team", Question::choice("Which team should handle this email?", teams)),
        ("urgency", Question::score("How urgent is this email?", ["low", "normal", "high"])),
        ("refund", Question::noul("Does the sender ask for their money back?")),
        ("phishing", Question::noul("Is this email a phishing attempt or a scam?")),
    ]
    .into()
}

/// File a mail that the user has pasted as a ticket.
#[tool]
pub(super) async fn file_mail(
    cx: &Write,
    /// The mail's text, word for word.
    body: String,
    subject: Option<String>,
    from: Option<String>,
    date: Option<String>,
    /// Leave it out. A fingerprint, for programs.
    key: Option<String>,
    /// Leave it out. True keeps quoted history and signatures.
    as_is: Option<bool>,
) -> Result<Reply> {
    let (mut mail, language) = (Mail::default(), cx.language());
    [mail.subject, mail.from] = [subject, from].map(|it| one_line(&it.unwrap_or_default()));
    (mail.body, mail.date) = (body, date);
    let key = key.unwrap_or_else(|| mail.fingerprint());
    if !cx.records::<Ticket>().find(Filter::new().equals("key", &key)).await?.is_empty() {
        let sentence =
            language.pick("이미 티켓이 있는 메일이에요.", "That mail has a ticket already.");
        return Ok(Reply::say(sentence).data(Value::Null));
    }

    let Mail { subject, from, date, body, .. } = mail;
    let body = if as_is == Some(true) { body } else { mail::clean(&subject, &body).body };
    let texts = [(subject, MAX_HEADER_CHARS), (from, MAX_HEADER_CHARS), (body, MAX_BODY_CHARS)];
    let is_cut = texts.iter().any(|(text, most)| text.chars().nth(*most).is_some());
    let [subject, from, body] =
        texts.map(|(text, most)| String::from_iter(text.chars().take(most)).trim().to_owned());
    let state = json!({"subject": subject, "from": from, "body": body});
    let prediction = cx.predict(state, questions(&teams::all(cx).await?)).await?;

    let [team, urgency, refund, phishing] =
        ["team", "urgency", "refund", "phishing"].map(|id| &prediction.answers[id]);
    let says_yes = |answer: &Answer| answer.likeliest() == "true";
    let doubts = [
        (Doubt::Suspicious, says_yes(phishing)),
        (Doubt::UnsureOfTeam, team.answer_confidence < SURE),
        (Doubt::UnsureOfUrgency, urgency.answer_confidence < SURE_OF_URGENCY),
        (Doubt::UnsureOfRefund, refund.answer_confidence < SURE),
        (
            Doubt::UnsureOfPhishing,
            !says_yes(phishing) && phishing.answer_confidence < SURE_OF_PHISHING,
        ),
        (Doubt::PartlyRead, is_cut || prediction.answers.values().any(Answer::is_partial)),
    ];
    let doubts =
        Vec::from_iter(doubts.into_iter().filter_map(|(doubt, holds)| holds.then_some(doubt)));
    let ticket = Ticket {
        team: team.likeliest().into(),
        urgency: [Urgency::Low, Urgency::Normal, Urgency::High]
            [urgency.likeliest().parse::<usize>()?],
        refund: says_yes(refund),
        phishing: says_yes(phishing),
        status: if doubts.is_empty() { Status::Open } else { Status::Review },
        decided_by: prediction.engine.clone(),
        subject,
        from,
        date,
        doubts,
        body,
        key,
    };
    let id = cx.records().insert(&ticket)?;
    let (findings, standing) = (ticket.findings(language), ticket.standing(language));
    let sentence = worded!(
        language,
        "티켓을 만들었어요: {findings} ({standing})",
        "Filed: {findings} ({standing})"
    );
    let title = ticket.title(language);
    Ok(Reply::say(sentence)
        .summary(worded!(language, "티켓 만들기: {title}", "File a ticket: {title}"))
        .data(json!({"id": id, "findings": format!("{findings} ({standing})"), "status": ticket.status})))
}
