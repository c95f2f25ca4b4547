//! An entry's reminders.

use std::collections::HashSet;

use super::LeftOut;
use super::timing::Timing;
use super::tree::{Component, Property};
use super::zones::{Moment, Zones};
use crate::time::{Duration, TimeValue, whole_minute};
use crate::zone::Zone;

/// The time that Apple gives to an alarm which never rings.
const APPLE_PLACEHOLDER: &str = "19760401T005545Z";

/// A century.
const FARTHEST_SECONDS: i64 = 36_525 * 86_400;

/// Minutes before the start, without doubles.
pub fn read(
    item: &Component,
    timing: Option<&Timing>,
    zones: &Zones,
    left_out: &mut LeftOut,
) -> Vec<i64> {
    let mut alarms = Vec::new();
    let mut seen = HashSet::new();
    for alarm in item.parts("VALARM") {
        if alarm.says("ACTION", "NONE") || alarm.says("TRIGGER", APPLE_PLACEHOLDER) {
            continue;
        }
        if alarm.get("REPEAT").is_some() && !alarm.says("REPEAT", "0") {
            left_out.insert("VALARM REPEAT".into());
        }
        let trigger = alarm.get("TRIGGER").zip(timing);
        let seconds =
            trigger.and_then(|(trigger, timing)| seconds_before(trigger, item, timing, zones));
        match seconds.filter(|seconds| seconds.abs() <= FARTHEST_SECONDS) {
            Some(seconds) => {
                alarms.extend(Some(seconds / 60).filter(|minutes| seen.insert(*minutes)))
            }
            None => _ = left_out.insert("VALARM".into()),
        }
    }
    alarms
}

fn seconds_before(
    trigger: &Property,
    item: &Component,
    timing: &Timing,
    zones: &Zones,
) -> Option<i64> {
    let start = &timing.start;
    let Some(delay) = Duration::parse(&trigger.value) else {
        let (rings, begins) = match TimeValue::parse(&trigger.value)? {
            // The clocks may change between the two.
            TimeValue::Utc(at) if start.zone.is_some() => (at, start.seen_in(Some(&Zone::utc()))),
            TimeValue::Utc(at) => (Moment::utc(at).seen_in(zones.owners()), start.at),
            local => (local.civil(), start.at),
        };
        return Some(whole_minute(rings).duration_until(whole_minute(begins)).as_secs());
    };
    let base = if !trigger.has_parameter("RELATED", "END") {
        timing.written_start
    } else if start.all_day && item.name == "VEVENT" {
        timing.end.or(start.at.tomorrow().ok())?
    } else {
        timing.end.unwrap_or(start.at)
    };
    Some(base.duration_until(start.at).as_secs() - delay.total_seconds())
}
