//! The zones of one `VCALENDAR`, and the times that are given in them.

use std::collections::HashMap;

use jiff::civil::{Date, DateTime, Time, date};
use jiff::tz::TimeZone;

use super::definition::{RECENT_YEAR, identify};
use super::tree::{Component, Property};
use crate::fault::{Cause, Fault};
use crate::text::{excerpt, unescape};
use crate::time::{LAST_SECOND, TimeValue, convert, instant};
use crate::zone::{Zone, parse_offset};

/// A day, or a time with or without a zone.
#[derive(Clone)]
pub struct Moment {
    pub at: DateTime,
    pub all_day: bool,
    pub zone: Option<Zone>,
}

impl Moment {
    pub fn day(day: Date) -> Self {
        Self { at: day.into(), all_day: true, zone: None }
    }

    pub fn utc(at: DateTime) -> Self {
        Self { at, all_day: false, zone: Some(Zone::utc()) }
    }

    pub fn is_utc(&self) -> bool {
        self.zone.as_ref().is_some_and(Zone::is_utc)
    }

    /// Its time in `zone`, or as written if either has no zone.
    pub fn seen_in(&self, zone: Option<&Zone>) -> DateTime {
        match (&self.zone, zone) {
            (Some(from), Some(to)) => convert(self.at, &from.rules, &to.rules),
            _ => self.at,
        }
    }

    /// Whether it lies in the second pass of an hour that `zone` repeats. A local time names the first.
    pub fn has_no_name_in(&self, zone: &Zone) -> bool {
        self.zone.as_ref().is_some_and(|own| {
            instant(self.seen_in(Some(zone)), &zone.rules) != instant(self.at, &own.rules)
        })
    }
}

pub struct Zones<'a> {
    /// `X-WR-TIMEZONE`.
    pub home: Option<Zone>,
    /// Where the calendar's owner may be: at home, or in one of the first zones defined.
    likely: Vec<Zone>,
    definitions: HashMap<String, &'a Component>,
    resolved: HashMap<String, Option<Zone>>,
}

impl<'a> Zones<'a> {
    pub fn of(calendar: &'a Component) -> Self {
        let defined = || {
            let parts = calendar.parts("VTIMEZONE");
            parts.filter_map(|part| Some((part.text("TZID")?.replace('"', ""), part)))
        };
        let definitions = defined().collect();
        let mut zones =
            Self { home: None, likely: Vec::new(), definitions, resolved: HashMap::new() };
        zones.home = calendar.text("X-WR-TIMEZONE").and_then(|id| zones.resolve(&id, RECENT_YEAR));
        let first = defined().take(8).filter_map(|(id, _)| zones.resolve(&id, RECENT_YEAR));
        zones.likely = zones.home.iter().cloned().chain(first).collect();
        zones
    }

    pub fn moment(&mut self, property: &Property) -> Result<Moment, Fault> {
        let bad = || Cause::BadDate(excerpt(&property.value)).at(property.line);
        self.moments(property)?.into_iter().next().ok_or_else(bad)
    }

    /// The values of a property that may list several. Of a period, only the start.
    pub fn moments(&mut self, property: &Property) -> Result<Vec<Moment>, Fault> {
        let (tzid, is_date) = (property.parameter("TZID"), property.has_parameter("VALUE", "DATE"));
        let mut zone = None;
        let mut moments = Vec::new();
        for text in property.value.split(',').filter(|text| !text.trim().is_empty()) {
            let value = TimeValue::parse(text.split_once('/').map_or(text, |(start, _)| start));
            let value = value.ok_or_else(|| Cause::BadDate(excerpt(text)).at(property.line))?;
            moments.push(match value {
                TimeValue::Day(day) => Moment::day(day),
                _ if is_date && value.civil().time() == Time::MIN => {
                    Moment::day(value.civil().date())
                }
                TimeValue::Utc(at) => Moment::utc(at),
                TimeValue::Local(at) => {
                    if let (None, Some(tzid)) = (&zone, tzid) {
                        let unknown = || Cause::UnknownZone(excerpt(tzid)).at(property.line);
                        zone = Some(self.cached(unescape(tzid), at.year()).ok_or_else(unknown)?);
                    }
                    Moment { at, all_day: false, zone: zone.clone() }
                }
            });
        }
        Ok(moments)
    }

    /// The local time meant by a time in UTC that belongs to an entry without a zone, if the file
    /// gives a clue. Outlook writes the midnight of an all-day entry so.
    pub fn localize(&self, utc: DateTime) -> Option<DateTime> {
        if utc.time() == Time::MIN || utc.time() == LAST_SECOND {
            return Some(utc);
        }
        let local = || self.likely.iter().map(|zone| convert(utc, &TimeZone::UTC, &zone.rules));
        local().find(|at| at.time() == Time::MIN).or_else(|| local().next())
    }

    /// The day of the series that begins at `start` which an exception names.
    pub fn day_in_series(&self, named: &Moment, start: &Moment) -> Date {
        if start.all_day && named.is_utc() {
            return self.localize(named.at).unwrap_or(named.at).date();
        }
        let local = named.seen_in(start.zone.as_ref());
        let on_time = (local.hour(), local.minute()) == (start.at.hour(), start.at.minute());
        // Outlook may name an occurrence by its day's midnight, in whatever zone.
        if !on_time && named.at.time() == Time::MIN { named.at.date() } else { local.date() }
    }

    /// The zone in which a floating or all-day entry most likely lies.
    pub fn owners(&self) -> Option<&Zone> {
        self.likely.first()
    }

    fn cached(&mut self, id: String, year: i16) -> Option<Zone> {
        if let Some(zone) = self.resolved.get(&id) {
            return zone.clone();
        }
        let zone = self.resolve(&id, year);
        self.resolved.insert(id, zone.clone());
        zone
    }

    fn resolve(&self, id: &str, year: i16) -> Option<Zone> {
        let named = Zone::named(id);
        // IANA's "EST" has no summer time, but a file's may.
        let is_code = |zone: &Zone| !zone.name.contains(['/', ':']) && !zone.is_utc();
        if named.as_ref().is_some_and(|zone| !is_code(zone)) {
            return named;
        }
        let Some(definition) = self.definitions.get(id) else {
            return named.or_else(|| from_label(id));
        };
        let located = definition.text("X-LIC-LOCATION").and_then(|name| Zone::named(&name));
        let likely = named.iter().cloned().chain(located).chain(Zone::mentioned_in(id));
        let likely: Vec<_> = likely.chain(self.home.clone()).collect();
        identify(definition, &likely, year).or(named).or_else(|| from_label(id))
    }
}

/// The zone of a label such as "(UTC+09:00) Seoul", by its words alone.
fn from_label(label: &str) -> Option<Zone> {
    let (prefix, _) = label.strip_prefix('(')?.split_once(')')?;
    let offset =
        parse_offset(prefix).or_else(|| Zone::named(prefix)?.rules.to_fixed_offset().ok())?;
    let seasons = [1, 7].map(|month| instant(date(RECENT_YEAR, month, 1).into(), &TimeZone::UTC));
    let standard = |zone: &Zone| seasons.iter().map(|at| zone.rules.to_offset(*at)).min();
    let mentioned = Zone::mentioned_in(label).find(|zone| standard(zone) == Some(offset));
    Some(mentioned.unwrap_or_else(|| Zone::fixed(offset)))
}
