//! The tools. They differ only in how they name the days.

use std::sync::Arc;

use biseo::{Read, Reply, Result, Tool, ToolError, When, worded};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::days::Days;
use super::forecast;
use super::place::{self, Found};
use super::service::{Outage, Service};

const LAST_CITY: &str = "last_city";

#[derive(Deserialize, JsonSchema)]
struct InCity {
    /// Leave out to use the last city that was asked about.
    city: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct OnDays {
    /// Leave out to use the last city that was asked about.
    city: Option<String>,
    /// The day or days, in the user's words.
    when: When,
}

#[derive(Deserialize, JsonSchema)]
struct Elsewhere {
    /// The city that the user names now.
    city: String,
}

pub(super) fn all(service: &Arc<Service>) -> [Tool; 4] {
    [
        tool(service, "get_today_weather", "Today's weather.", |cx, InCity { city }| {
            Ok((city, Days::from_today(cx, 0)?))
        }),
        tool(service, "get_tomorrow_weather", "Tomorrow's weather.", |cx, InCity { city }| {
            Ok((city, Days::from_today(cx, 1)?))
        }),
        tool(
            service,
            "get_forecast",
            "The weather on any day or days, up to two weeks ahead.",
            |cx, OnDays { city, when }| Ok((city, Days::named(cx, &when)?)),
        ),
        tool(
            service,
            "repeat_for_city",
            "The weather in another city, on the days that were last asked about.",
            |cx, Elsewhere { city }| Ok((Some(city), Days::remembered(cx)?)),
        ),
    ]
}

/// The city, if one was named, and the days.
type Asked = (Option<String>, Days);

fn tool<A: DeserializeOwned + JsonSchema + 'static>(
    service: &Arc<Service>,
    name: &str,
    description: &str,
    read: fn(&Read, A) -> Result<Asked>,
) -> Tool {
    let service = service.clone();
    Tool::new(name, description, move |cx: Read, args: A| {
        let (service, asked) = (service.clone(), read(&cx, args));
        async move { report(&cx, &service, asked?).await }
    })
}

async fn report(cx: &Read, service: &Service, (city, days): Asked) -> Result<Reply> {
    let language = cx.language();
    // The answer to "which city?" is about these days, so the questions keep the state too.
    days.remember(cx)?;
    // An imported state may hold anything under the key.
    let last = cx.state::<Value>(LAST_CITY)?.and_then(|it| it.as_str().map(str::to_owned));
    let Some(city) = city.into_iter().chain(last).find(|name| !name.trim().is_empty()) else {
        let question = language.pick("어느 도시의 날씨를 알려 드릴까요?", "For which city?");
        return Err(ToolError::ask(question).keeping_state());
    };
    let place = match place::find(cx, service, &city).await {
        Ok(Found::One(place)) => place,
        Ok(Found::Question(question)) => return Err(question.keeping_state()),
        Err(outage) => return Ok(unavailable(cx, &outage)),
    };
    cx.set_state(LAST_CITY, &place.city)?;
    Ok(match forecast::fetch(cx, service, &place, days).await {
        Ok(forecast) => forecast.reply(&place, days, language, cx.asked_at().date()),
        Err(outage) => unavailable(cx, &outage),
    })
}

/// It ends the turn, so that no model fills the gap; and the city is kept for the next try.
fn unavailable(cx: &Read, outage: &Outage) -> Reply {
    let (language, cause) = (cx.language(), outage.cause(cx.language()));
    let sentence = worded!(
        language,
        "날씨 정보를 가져오지 못했어요. 잠시 뒤에 다시 물어봐 주세요.",
        "I could not get the weather. Please ask again later."
    );
    Reply::say(format!("{cause} {sentence}"))
        .data(json!({"error": outage.cause(biseo::Language::English)}))
        .warning("weather_unavailable", cause)
}
