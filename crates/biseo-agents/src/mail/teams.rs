//! The teams that mail can go to.

use biseo::{Collection, Filter, Grant, Read, Record, Result, Scope};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::SUPPORT;

/// Each with its Korean name and its work. They hold while the collection is empty.
pub(super) const USUAL: [(&str, &str, &str); 5] = [
    ("billing", "결제", "charges, invoices, payments and refunds"),
    ("support", "기술 지원", "faults, errors, signing in and how to use the product"),
    ("delivery", "배송", "shipping, parcels and picking up returns"),
    ("sales", "영업", "quotes, demos, bulk orders and partnerships"),
    ("security", "보안", "phishing, scams, hacked accounts and vulnerabilities"),
];

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(super) struct Team {
    pub name: String,
    /// What its mail is about, in a few words.
    pub description: String,
}

impl Record for Team {
    const COLLECTION: &str = "teams";
}

pub(super) fn collection() -> Collection {
    Collection::of::<Team>()
        .scope(Scope::Shared)
        .writer(Grant::Role(SUPPORT.into()))
        .users_may_import()
        .label("teams", "팀", "Teams")
        .label("name", "이름", "Name")
        .label("description", "설명", "Description")
}

pub(super) async fn all(cx: &Read) -> Result<Vec<Team>> {
    let own = cx.records::<Team>().find(Filter::new()).await?;
    let usual = USUAL.map(|(name, _, work)| Team { name: name.into(), description: work.into() });
    Ok(if own.is_empty() { usual.into() } else { own.into_iter().map(|it| it.record).collect() })
}
