//! A forecast: how it is asked for, read and put into words.

use biseo::when::Resolved;
use biseo::{Language, Read, Reply, worded};
use jiff::civil::{Date, DateTime};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::days::Days;
use super::place::Place;
use super::service::{Api, Outage, Service};

/// The licence asks for a link wherever the data is shown.
const SOURCE: &str = "Open-Meteo https://open-meteo.com/ (CC BY 4.0)";
const DAILY: &str =
    "weather_code,temperature_2m_max,temperature_2m_min,precipitation_probability_max";

#[derive(Deserialize)]
struct Answer {
    current: Option<Current>,
    daily: Daily,
}

#[derive(Deserialize)]
struct Current {
    time: DateTime,
    temperature_2m: Option<f64>,
}

/// Parallel arrays, any of which may have gaps.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Daily {
    time: Vec<Date>,
    weather_code: Vec<Option<f64>>,
    temperature_2m_max: Vec<Option<f64>>,
    temperature_2m_min: Vec<Option<f64>>,
    precipitation_probability_max: Vec<Option<f64>>,
}

#[derive(Serialize)]
struct Day {
    date: Date,
    weather_code: Option<u8>,
    now_c: Option<f64>,
    min_c: Option<f64>,
    max_c: Option<f64>,
    precipitation_percent: Option<f64>,
}

/// Every day that was asked about, of which at least one has data.
pub(super) struct Forecast(Vec<Day>);

pub(super) async fn fetch(
    cx: &Read,
    service: &Service,
    place: &Place,
    days: Days,
) -> Result<Forecast, Outage> {
    let query = [
        ("latitude", &*place.latitude.to_string()),
        ("longitude", &*place.longitude.to_string()),
        // Without it, days would be cut at midnight in GMT.
        ("timezone", "auto"),
        ("current", "temperature_2m"),
        ("daily", DAILY),
        ("start_date", &*days.first.to_string()),
        ("end_date", &*days.last.to_string()),
    ];
    let Answer { current, daily } = service.get(cx, Api::Forecast, &query).await?;
    let day = |date: Date| {
        let index = daily.time.iter().position(|it| *it == date);
        let of = |values: &[Option<f64>]| *values.get(index?)?;
        Day {
            date,
            weather_code: of(&daily.weather_code).and_then(|it| u8::try_from(it as i64).ok()),
            now_c: current
                .as_ref()
                .filter(|it| it.time.date() == date)
                .and_then(|it| it.temperature_2m),
            min_c: of(&daily.temperature_2m_min),
            max_c: of(&daily.temperature_2m_max),
            precipitation_percent: of(&daily.precipitation_probability_max),
        }
    };
    let dates = std::iter::successors(Some(days.first), |date| date.tomorrow().ok());
    let all: Vec<_> = dates.take_while(|date| *date <= days.last).map(day).collect();
    let has_data = all.iter().any(|day| !day.facts(Language::English).is_empty());
    has_data.then_some(Forecast(all)).ok_or(Outage::Unreadable)
}

impl Forecast {
    /// It ends the turn, so that no model changes a figure or drops the source.
    pub fn reply(&self, place: &Place, days: Days, language: Language, today: Date) -> Reply {
        let (name, source) = (&place.label, language.pick("출처", "Source"));
        let heading = worded!(language, "{name} 날씨예요.", "The weather in {name}:");
        let lines: String =
            self.0.iter().map(|it| format!("\n- {}", it.line(language, today))).collect();
        let data = json!({"city": place.city, "place": name, "days": self.0, "source": SOURCE});
        let reply = Reply::say(format!("{heading}{lines}\n\n{source}: {SOURCE}")).data(data);
        if !days.cut {
            return reply;
        }
        let [first, last] =
            [days.first, days.last].map(|it| Resolved::on(it).describe(language, today));
        let message = worded!(
            language,
            "물어보신 기간 중 {first}부터 {last}까지만 알려 드렸어요.",
            "Of the days that you asked about, these are only {first} to {last}."
        );
        reply.warning("forecast_cut", message)
    }
}

impl Day {
    fn line(&self, language: Language, today: Date) -> String {
        let nearby = match self.date {
            date if date == today => language.pick("오늘 ", "Today, "),
            date if today.tomorrow().is_ok_and(|it| it == date) => {
                language.pick("내일 ", "Tomorrow, ")
            }
            _ => "",
        };
        let facts = self.facts(language).join(", ");
        let facts =
            if facts.is_empty() { language.pick("자료 없음", "no data") } else { &facts };
        format!("{nearby}{}: {facts}", Resolved::on(self.date).describe(language, today))
    }

    fn facts(&self, language: Language) -> Vec<String> {
        // An integer, so that -0.3 is not "-0".
        let whole = |value: Option<f64>| value.map(|it| it.round() as i64);
        let facts = [
            self.weather_code.and_then(sky).map(|(ko, en)| language.pick(ko, en).to_owned()),
            whole(self.now_c).map(|it| worded!(language, "지금 {it}°C", "now {it}°C")),
            whole(self.min_c).map(|it| worded!(language, "최저 {it}°C", "low {it}°C")),
            whole(self.max_c).map(|it| worded!(language, "최고 {it}°C", "high {it}°C")),
            whole(self.precipitation_percent)
                .map(|it| worded!(language, "강수 확률 {it}%", "{it}% chance of precipitation")),
        ];
        facts.into_iter().flatten().collect()
    }
}

/// A WMO weather code in words. The sentence does without one that is not known.
fn sky(code: u8) -> Option<(&'static str, &'static str)> {
    Some(match code {
        0 => ("맑음", "clear"),
        1 => ("대체로 맑음", "mainly clear"),
        2 => ("구름 조금", "partly cloudy"),
        3 => ("흐림", "overcast"),
        45 | 48 => ("안개", "fog"),
        51 | 53 | 55 => ("이슬비", "drizzle"),
        56 | 57 => ("어는 이슬비", "freezing drizzle"),
        61 => ("약한 비", "light rain"),
        63 => ("비", "rain"),
        65 => ("강한 비", "heavy rain"),
        66 | 67 => ("어는 비", "freezing rain"),
        71 => ("약한 눈", "light snow"),
        73 => ("눈", "snow"),
        75 => ("많은 눈", "heavy snow"),
        77 => ("쌀알눈", "snow grains"),
        80 | 81 => ("소나기", "showers"),
        82 => ("강한 소나기", "violent showers"),
        85 | 86 => ("소낙눈", "snow showers"),
        95 => ("뇌우", "thunderstorms"),
        // Where a model forecasts no hail, the service gives 96 to any strong storm.
        96 | 97 => ("강한 뇌우", "strong thunderstorms"),
        99 => ("우박을 동반한 뇌우", "thunderstorms with hail"),
        _ => return None,
    })
}
