//! Places outside the table, from Open-Meteo's geocoder.

use std::cmp::Reverse;
use std::collections::HashSet;

use biseo::{Language, Read};
use serde::Deserialize;

use super::place::{Place, key, tidy};
use super::service::{Api, Outage, Service};

/// A place with this many times the people of the next of its name is the one that is meant.
const CLEAR_LEAD: u64 = 5;

/// No match is an answer with no `results`.
#[derive(Deserialize)]
struct Answer {
    #[serde(default)]
    results: Vec<Hit>,
}

/// An empty field is left out, and so is a zero, even a longitude's.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Hit {
    name: String,
    latitude: f64,
    longitude: f64,
    population: u64,
    admin1: String,
    country: String,
    country_code: String,
}

/// The place that is meant, or those that may be. `spellings` are tried in order.
pub(super) async fn search(
    cx: &Read,
    service: &Service,
    spellings: &[&str],
) -> Result<Vec<Place>, Outage> {
    let mut fallback = Vec::new();
    for (name, within) in queries(spellings) {
        let mut hits = hits_within(cx, service, &name, within).await?;
        // The search is loose, but a place of exactly that name comes before a larger one.
        if hits.iter().any(|hit| key(&hit.name) == key(&name)) {
            hits.retain(|hit| key(&hit.name) == key(&name));
        }
        hits.sort_by_key(|hit| Reverse(hit.population));
        if hits.first().is_some_and(|hit| hit.population > 0) {
            return Ok(likely(hits, within));
        }
        if fallback.is_empty() {
            fallback = likely(hits, within);
        }
    }
    Ok(fallback)
}

/// The geocoder knows a region's abbreviations ("TX") but not the start of its name ("경기").
async fn hits_within(
    cx: &Read,
    service: &Service,
    name: &str,
    region: &str,
) -> Result<Vec<Hit>, Outage> {
    // Translated names are searched only in the language that is asked for.
    let language = Language::of(name).map_or("en", |it| it.pick("ko", "en"));
    let ask = |text: String| async move {
        let query = [("name", &*text), ("language", language), ("count", "30")];
        service.get(cx, Api::Geocoding, &query).await.map(|it: Answer| it.results)
    };
    if !region.is_empty() {
        let hits = ask(format!("{name}, {region}")).await?;
        if !hits.is_empty() {
            return Ok(hits);
        }
    }
    let mut hits = ask(name.to_owned()).await?;
    hits.retain(|hit| hit.is_within(region));
    Ok(hits)
}

/// Each name to search for, with the province or country that it must lie in.
fn queries<'a>(spellings: &[&'a str]) -> Vec<(String, &'a str)> {
    let mut queries = Vec::new();
    for spelling in spellings {
        // Of "Paris, Texas, USA", the first region is the narrowest.
        let mut parts = spelling.split(',').map(str::trim);
        let [name, within] = [parts.next(), parts.next()].map(Option::unwrap_or_default);
        queries.push((name.to_owned(), within));
    }
    let Some(bare) = spellings.last().filter(|it| !it.contains(',')) else { return queries };
    match (Language::of(bare) == Some(Language::Korean), bare.split_once(' ')) {
        (true, Some((within, name))) => queries.push((name.into(), within)),
        // A Korean town is listed with its 군 or 구. Without that, a village of its name is found.
        (true, None) if !bare.ends_with(['시', '군', '구']) => {
            queries.extend(["군", "구"].map(|kind| (format!("{bare}{kind}"), "")));
        }
        (false, _) => {
            queries.extend(bare.rsplit_once(' ').map(|(name, within)| (name.into(), within)))
        }
        _ => {}
    }
    queries.retain(|(name, _)| name.chars().nth(1).is_some());
    queries
}

/// Those of the hits, largest first, that no other clearly outweighs.
fn likely(mut hits: Vec<Hit>, within: &str) -> Vec<Place> {
    let most = hits.first().map_or(0, |hit| hit.population);
    hits.retain(|hit| most == 0 || hit.population.saturating_mul(CLEAR_LEAD) > most);
    // Nothing that a user could say tells apart two of one name in one province.
    let mut seen = HashSet::new();
    hits.retain(|hit| seen.insert((hit.name.clone(), hit.region().to_owned())));
    let needs_region = hits.len() > 1 || !within.is_empty();
    hits.iter().map(|hit| hit.place(needs_region)).collect()
}

impl Hit {
    fn region(&self) -> &str {
        if self.admin1.is_empty() { &self.country } else { &self.admin1 }
    }

    fn is_within(&self, region: &str) -> bool {
        let region = key(region);
        key(&self.country_code) == region
            || [&self.admin1, &self.country].iter().any(|it| key(it).starts_with(&region))
    }

    fn place(&self, needs_region: bool) -> Place {
        let [name, region] = [&*self.name, self.region()].map(tidy);
        let mut around = vec![tidy(&self.admin1), tidy(&self.country)];
        around.retain(|it| !it.is_empty() && *it != name);
        Place {
            label: if around.is_empty() {
                name.clone()
            } else {
                format!("{name} ({})", around.join(", "))
            },
            city: if needs_region && !region.is_empty() {
                format!("{name}, {region}")
            } else {
                name
            },
            latitude: self.latitude,
            longitude: self.longitude,
        }
    }
}
