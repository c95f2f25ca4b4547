//! When an entry starts, ends and repeats.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;

use super::LeftOut;
use super::tree::{Component, Property};
use super::zones::{Moment, Zones};
use crate::fault::{Cause, Fault};
use crate::rule::Form;
use crate::text::excerpt;
use crate::time::{Duration, day_before, instant, whole_minute};
use crate::zone::Zone;
use crate::{Entry, Rule};

/// The times of an entry, all in the zone of `start`.
pub struct Timing {
    /// What the entry is dated by: an event's start, or a to-do's due time.
    pub start: Moment,
    /// `DTSTART`, by which exceptions and alarms go.
    pub written_start: DateTime,
    /// Exclusive.
    pub end: Option<DateTime>,
    rule: Option<Rule>,
}

impl Timing {
    /// None for a to-do without a date.
    pub fn read(
        item: &Component,
        zones: &mut Zones,
        left_out: &mut LeftOut,
    ) -> Result<Option<Self>, Fault> {
        let is_todo = item.name == "VTODO";
        let end_property = item.get(if is_todo { "DUE" } else { "DTEND" });
        let fallback = if is_todo { end_property } else { item.get("RECURRENCE-ID") };
        let Some(start_property) = item.get("DTSTART").or(fallback) else {
            return if is_todo { Ok(None) } else { Err(Cause::NoStart.at(item.line)) };
        };
        // Some apps copy the series' rule into its changed occurrences.
        let is_occurrence = item.get("RECURRENCE-ID").is_some();
        let repeats = !is_occurrence && item.get("RRULE").or(item.get("RDATE")).is_some();
        let mut start = moment(item, start_property, zones, repeats)?;
        let rule = if is_occurrence { None } else { read_rule(item, start.all_day)? };

        let end = match (end_property, item.get("DURATION")) {
            (Some(end), _) => Some((moment(item, end, zones, repeats)?, end.line)),
            (None, Some(duration)) => Some((after(&start, duration, repeats)?, duration.line)),
            (None, None) => None,
        };
        if let (false, Some(zone), Some((end, _))) = (repeats, &start.zone, &end)
            && end.has_no_name_in(zone)
        {
            start = Moment::utc(start.seen_in(Some(&Zone::utc())));
        }
        let mut written_start = start.at;
        let end = match end {
            Some((due, _)) if is_todo => {
                let begin = start.seen_in(due.zone.as_ref());
                let is_tied = item.get("EXDATE").or(item.get("RDATE")).is_some()
                    || rule.as_ref().is_some_and(|rule| !rule.follows_start());
                if repeats && is_tied && begin.date() != due.at.date() {
                    left_out.insert("DUE".into());
                } else {
                    if begin != due.at {
                        left_out.insert("VTODO DTSTART".into());
                    }
                    (written_start, start) = (begin, due);
                }
                None
            }
            Some((end, line)) => {
                Some(checked_end(&start, &end).ok_or(Cause::EndsBeforeStart.at(line))?)
            }
            None => None,
        };
        let mut timing = Self { start, written_start, end, rule: None };
        if let Some(rule) = rule {
            timing.repeat_by(rule, zones);
        }
        Ok(Some(timing))
    }

    fn repeat_by(&mut self, mut rule: Rule, zones: &Zones) {
        let start = &mut self.start;
        if !start.all_day {
            // `BYHOUR` and its kin overrule the start's time.
            let shift = start.at.time().duration_until(rule.time(start.at.time()));
            for at in [&mut start.at, &mut self.written_start].into_iter().chain(&mut self.end) {
                *at = at.saturating_add(shift);
            }
        }
        let form = match &start.zone {
            Some(zone) => Form::Zoned(&zone.rules),
            None => {
                rule.localize_until(|utc| zones.localize(utc).unwrap_or(utc));
                if start.all_day { Form::AllDay } else { Form::Floating }
            }
        };
        self.rule = Some(rule.fitted(form));
    }

    pub fn apply_to(&self, entry: &mut Entry) {
        let start = whole_minute(self.start.at);
        let end = self.end.map(whole_minute).filter(|end| *end > start);
        let last_day = if self.start.all_day {
            end.map(|end| if end.time() == Time::MIN { day_before(end.date()) } else { end.date() })
        } else {
            entry.start_time = Some(start.time());
            entry.end_time = end.map(|end| end.time());
            end.map(|end| end.date())
        };
        entry.date = Some(start.date());
        entry.end_date = last_day.filter(|day| *day > start.date());
        entry.time_zone = self.start.zone.as_ref().map(|zone| zone.name.clone());
        entry.rrule = self.rule.as_ref().map(Rule::to_string);
    }

    /// The days that the `EXDATE`s or `RDATE`s name.
    pub fn days(
        &self,
        item: &Component,
        name: &'static str,
        zones: &mut Zones,
        left_out: &mut LeftOut,
    ) -> Result<Vec<Date>, Fault> {
        let mut days = Vec::new();
        for property in item.all(name) {
            for named in zones.moments(property)? {
                let time = whole_minute(named.seen_in(self.start.zone.as_ref())).time();
                let is_timed = !named.all_day && !self.start.all_day;
                if name == "RDATE" && is_timed && time != whole_minute(self.start.at).time() {
                    left_out.insert("RDATE time".into());
                }
                days.push(zones.day_in_series(&named, &self.start));
            }
            if property.value.contains('/') {
                left_out.insert(format!("{name} length"));
            }
        }
        days.sort_unstable();
        days.dedup();
        Ok(days)
    }
}

fn read_rule(item: &Component, all_day: bool) -> Result<Option<Rule>, Fault> {
    let Some(first) = item.get("RRULE") else { return Ok(None) };
    if let Some(other) = item.all("RRULE").find(|other| other.value != first.value) {
        return Err(Cause::SeveralRules.at(other.line));
    }
    Rule::read(&first.value, all_day)
        .map(Some)
        .map_err(|error| Cause::BadRule(error).at(first.line))
}

/// A start or an end, in the form in which it is shown.
fn moment(
    item: &Component,
    property: &Property,
    zones: &mut Zones,
    repeats: bool,
) -> Result<Moment, Fault> {
    let moment = zones.moment(property)?;
    if item.says("X-MICROSOFT-CDO-ALLDAYEVENT", "TRUE") {
        let local = if moment.is_utc() { zones.localize(moment.at) } else { Some(moment.at) };
        let is_start = property.name != "DTEND";
        return Ok(Moment::day(match local {
            Some(at) if is_start || at.time() == Time::MIN => at.date(),
            Some(at) => at.date().tomorrow().unwrap_or(at.date()),
            None => moment.at.saturating_add(SignedDuration::from_hours(12)).date(),
        }));
    }
    Ok(match &zones.home {
        // A series in UTC stays there, as it does not follow the home zone's summer time.
        Some(home) if moment.is_utc() && !repeats && !moment.has_no_name_in(home) => {
            Moment { at: moment.seen_in(Some(home)), all_day: false, zone: Some(home.clone()) }
        }
        _ => moment,
    })
}

fn after(start: &Moment, duration: &Property, repeats: bool) -> Result<Moment, Fault> {
    let zone = start.zone.as_ref().map_or(TimeZone::UTC, |zone| zone.rules.clone());
    let length = Duration::parse(&duration.value).filter(|length| length.total_seconds() >= 0);
    let at = length.and_then(|length| length.after(start.at, &zone));
    let at = at.ok_or_else(|| Cause::BadDuration(excerpt(&duration.value)).at(duration.line))?;
    Ok(match length.and_then(|length| length.instant_after(start.at, &zone)) {
        // In the second pass of a repeated hour, `at` would name the first.
        Some(end) if !repeats && end != instant(at, &zone) => {
            Moment::utc(TimeZone::UTC.to_datetime(end))
        }
        _ => Moment { at, ..start.clone() },
    })
}

/// The end in the start's zone, unless it is before the start.
fn checked_end(start: &Moment, end: &Moment) -> Option<DateTime> {
    let local = end.seen_in(start.zone.as_ref());
    let same_day = end.all_day && local.date() == start.at.date();
    // When the clocks go back, a later end may show an earlier time.
    let in_repeated_hour = start.zone.as_ref().is_some_and(|zone| {
        let is_repeated = |at| zone.rules.to_ambiguous_timestamp(at).is_ambiguous();
        local.date() == start.at.date() && is_repeated(local) && is_repeated(start.at)
    });
    (local >= start.at || same_day || in_repeated_hour).then_some(local)
}
