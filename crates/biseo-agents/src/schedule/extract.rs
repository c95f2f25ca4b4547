//! The requests in a text, as the agent would store them, without storing anything.

use biseo::model::Model;
use biseo::{Agent, Clock, Error, Language, Output, Runtime, Store, User, when};
use jiff::ZonedDateTime;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::record::Schedule;
use super::saving::Item;

const INSTRUCTION: &str = "List the schedules, to-dos and reminders that the text asks for. \
    Give dates and times in the text's own words. Never work out a date yourself.";

/// What [`extract`] found. It serialises as `{"base_date", "requests"}`.
#[derive(Clone, Debug, Serialize)]
pub struct Extraction {
    base_date: Date,
    requests: Vec<Request>,
}

#[derive(Clone, Debug, Serialize)]
struct Request {
    #[serde(flatten)]
    schedule: Schedule,
    original_text: String,
    /// What would have to be asked about its date, which is then left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    ask: Option<String>,
}

// The arguments of `save_schedules`, except that a text may hold no request.
#[derive(Deserialize, JsonSchema)]
struct Items {
    items: Vec<Item>,
}

/// Reads the requests in `text`, with dates counted from `now` and questions in `language`.
pub async fn extract(
    model: impl Model + 'static,
    text: &str,
    now: &ZonedDateTime,
    language: Language,
) -> Result<Extraction, Error> {
    let save = super::saving::save_schedules();
    let output = Output::of::<Items>().named(&save.spec().name, &save.spec().description);
    let agent = super::EXAMPLES
        .into_iter()
        .fold(Agent::new("extract", INSTRUCTION).output(output), Agent::examples);
    let builder = Runtime::builder(Store::in_memory()?, model).clock(Clock::fixed(now.timestamp()));
    let user = User::new("reader").zone(now.time_zone().clone()).language(language);
    let Items { items } =
        builder.agent(agent).build().await?.new_session("extract", &user)?.ask(text).await?;

    let request = |item: Item| {
        let (when, ask) =
            match item.when().map(|words| when::resolve(words.as_str(), now)).transpose() {
                Ok(when) => (when, None),
                Err(unclear) => (None, Some(unclear.question(language))),
            };
        Request {
            schedule: item.into_schedule(when.as_ref(), now),
            original_text: text.into(),
            ask,
        }
    };
    Ok(Extraction { base_date: now.date(), requests: items.into_iter().map(request).collect() })
}
