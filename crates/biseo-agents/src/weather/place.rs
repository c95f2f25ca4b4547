//! From a name as people type it to one place: by the table of Korean cities, or else the geocoder.

use biseo::{Choice, Read, Result, ToolError, worded};
use unicode_normalization::UnicodeNormalization;

use super::service::{Outage, Service};
use super::{cities, geocoder};

const MAX_NAME_CHARS: usize = 80;
const MAX_CHOICES: usize = 6;
/// What may cling to a name in Korean. Longer ones come first.
const PARTICLES: &str =
    "입니다 이에요 에서는 에서 에는 예요 이요 으로 이랑 날씨 은 는 이 가 에 의 도 요 로 쪽";

pub(super) struct Place {
    /// The name that is remembered. Looking it up gives this place again, with no question.
    pub city: String,
    /// The name with its province or country.
    pub label: String,
    pub latitude: f64,
    pub longitude: f64,
}

pub(super) enum Found {
    One(Place),
    Question(ToolError),
}

pub(super) async fn find(cx: &Read, service: &Service, name: &str) -> Result<Found, Outage> {
    let language = cx.language();
    let ask = |question: String| Ok(Found::Question(ToolError::ask(question)));
    if name.chars().nth(MAX_NAME_CHARS).is_some() {
        return ask(worded!(
            language,
            "도시 이름만 알려 주시겠어요?",
            "What is the city's name alone?"
        ));
    }
    let name = tidy(name);
    let mut places = Vec::new();
    for stem in stems(&name) {
        places = cities::named(stem, language);
        if !places.is_empty() {
            break;
        }
        // The geocoder gives some village for a province, or nothing.
        if let Some(region) = cities::region(stem, language) {
            return ask(worded!(
                language,
                "{region}의 어느 도시 날씨를 알려 드릴까요?",
                "For which city in {region}?"
            ));
        }
    }
    if places.is_empty() {
        places = geocoder::search(cx, service, &stems(&name).collect::<Vec<_>>()).await?;
    }
    if places.is_empty() {
        // "near Suwon"
        let mut words = name.split(' ').flat_map(stems).map(|word| cities::named(word, language));
        places = words.find(|found| !found.is_empty()).unwrap_or_default();
    }
    if places.len() > 1 {
        let choices =
            places.into_iter().take(MAX_CHOICES).map(|it| Choice::new(it.label, "city", it.city));
        let question = language.pick(
            "같은 이름이 여러 곳 있어요. 어디인가요?",
            "Several places have that name. Which one?",
        );
        return Ok(Found::Question(ToolError::choose(question, choices)));
    }
    match places.pop() {
        Some(place) => Ok(Found::One(place)),
        None => ask(worded!(
            language,
            "‘{name}’ 지역을 찾지 못했어요. 어느 도시의 날씨를 알려 드릴까요?",
            "I found no place called “{name}”. For which city?"
        )),
    }
}

/// Composed, on one line, and without the punctuation around it.
pub(super) fn tidy(name: &str) -> String {
    let name: String = name.nfkc().map(|c| if c.is_control() { ' ' } else { c }).collect();
    let words: Vec<_> = name.split_whitespace().collect();
    words.join(" ").trim_matches(|c: char| !c.is_alphanumeric()).to_owned()
}

/// The form in which names are compared: "Jeju-si" is "jejusi". Like the geocoder, it ignores accents.
pub(super) fn key(name: &str) -> String {
    name.nfd().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).nfc().collect()
}

/// The name, then the name with one and with two particles taken off.
fn stems(name: &str) -> impl Iterator<Item = &str> {
    let stems = std::iter::successors(Some(name), |name| {
        let stem = PARTICLES.split(' ').find_map(|particle| name.strip_suffix(particle))?.trim();
        stem.chars().nth(1).map(|_| stem)
    });
    stems.take(3)
}
