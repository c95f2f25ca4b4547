//! A ticket: one mail, and what was decided about it.

use std::collections::HashSet;

use biseo::{Change, Collection, Filter, Grant, Language, Read, Record, Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{SUPPORT, teams};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) struct Ticket {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub subject: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub from: String,
    pub date: Option<String>,
    #[schemars(extend("examples" = teams::USUAL.map(|it| it.0)))]
    pub team: String,
    pub urgency: Urgency,
    pub refund: bool,
    pub phishing: bool,
    pub status: Status,
    /// Why it waits for a person.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<Doubt>,
    /// Who decided: an engine, or the user who reviewed it.
    pub decided_by: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub body: String,
    /// The mail's fingerprint, which no two tickets share.
    pub key: String,
}

impl Record for Ticket {
    const COLLECTION: &str = "tickets";
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub(super) enum Urgency {
    Low,
    Normal,
    High,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Status {
    Review,
    Open,
    Closed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Doubt {
    Suspicious,
    UnsureOfTeam,
    UnsureOfUrgency,
    UnsureOfRefund,
    UnsureOfPhishing,
    PartlyRead,
    TeamRemoved,
}

const LABELS: [[&str; 3]; 26] = [
    ["tickets", "티켓", "Tickets"],
    ["subject", "제목", "Subject"],
    ["from", "보낸 사람", "From"],
    ["date", "보낸 때", "Sent"],
    ["team", "팀", "Team"],
    ["urgency", "긴급도", "Urgency"],
    ["refund", "환불 요청", "Refund"],
    ["phishing", "피싱", "Phishing"],
    ["status", "상태", "Status"],
    ["doubts", "검토 사유", "To check"],
    ["decided_by", "판단", "Decided by"],
    ["body", "본문", "Body"],
    ["key", "지문", "Fingerprint"],
    ["low", "낮음", "low"],
    ["normal", "보통", "normal"],
    ["high", "긴급", "high"],
    ["review", "검토 대기", "needs review"],
    ["open", "처리 중", "open"],
    ["closed", "완료", "closed"],
    ["suspicious", "피싱 의심", "looks like phishing"],
    ["unsure_of_team", "팀이 불확실함", "unsure of the team"],
    ["unsure_of_urgency", "긴급도가 불확실함", "unsure of the urgency"],
    ["unsure_of_refund", "환불 여부가 불확실함", "unsure of a refund"],
    ["unsure_of_phishing", "피싱 여부가 불확실함", "unsure of phishing"],
    ["partly_read", "일부만 보고 판단함", "decided on a part"],
    ["team_removed", "팀이 없어짐", "its team no longer exists"],
];

fn labels() -> impl Iterator<Item = [&'static str; 3]> {
    LABELS.into_iter().chain(teams::USUAL.map(|(name, korean, _)| [name, korean, name]))
}

/// A field's name or value as people read it.
pub(super) fn label(value: impl Serialize, language: Language) -> String {
    let value = json!(value);
    let name = value.as_str().unwrap_or_default();
    labels()
        .find(|it| it[0] == name)
        .map_or(name, |[_, korean, english]| language.pick(korean, english))
        .into()
}

impl Ticket {
    /// "Charged twice (mina@example.com)"
    pub fn title(&self, language: Language) -> String {
        let subject = Some(&*self.subject).filter(|it| !it.is_empty());
        let subject = subject.unwrap_or(language.pick("(제목 없음)", "(no subject)"));
        if self.from.is_empty() { subject.into() } else { format!("{subject} ({})", self.from) }
    }

    /// "billing · urgency high · Refund"
    pub fn findings(&self, language: Language) -> String {
        let urgency = label(self.urgency, language);
        let mut all = vec![
            label(&self.team, language),
            biseo::worded!(language, "긴급도 {urgency}", "{urgency} urgency"),
        ];
        all.extend(self.refund.then(|| language.pick("환불 요청", "wants a refund").into()));
        all.extend(self.phishing.then(|| language.pick("피싱", "phishing").into()));
        all.join(" · ")
    }

    /// The reasons for a review.
    pub fn doubts(&self, language: Language) -> Option<String> {
        let all = Vec::from_iter(self.doubts.iter().map(|it| label(it, language))).join(", ");
        Some(all).filter(|all| !all.is_empty())
    }

    /// Its status, with those reasons.
    pub fn standing(&self, language: Language) -> String {
        let status = label(self.status, language);
        self.doubts(language).map_or(status.clone(), |doubts| format!("{status}: {doubts}"))
    }
}

pub(super) fn collection() -> Collection {
    let collection = Collection::of::<Ticket>()
        .writer(Grant::Role(SUPPORT.into()))
        .about_nobody()
        .index("key")
        .index("status")
        .check(one_for_each_mail);
    labels().fold(collection, |all, [name, korean, english]| all.label(name, korean, english))
}

async fn one_for_each_mail(cx: Read, changes: Vec<Change>) -> Result<()> {
    let key = |side: &Option<serde_json::Map<_, _>>| Some(side.as_ref()?.get("key")?.to_owned());
    let new = Vec::from_iter(
        changes
            .iter()
            .filter_map(|it| key(&it.after).filter(|new| key(&it.before).as_ref() != Some(new))),
    );
    if new.is_empty() {
        return Ok(());
    }
    let stored = cx
        .records::<Ticket>()
        .find(Filter::new().includes_any("key", new.iter().filter_map(|it| it.as_str())))
        .await?;
    ensure!(
        stored.is_empty() && HashSet::<_>::from_iter(&new).len() == new.len(),
        cx.language() => "이미 티켓이 있는 메일이에요.", "That mail has a ticket already."
    );
    Ok(())
}
