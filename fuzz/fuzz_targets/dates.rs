//! The first line is a date or a sentence, and the rest is a reply or a new date for it.

#![no_main]

use std::sync::LazyLock;

use biseo_fuzz::{dice, stretched};
use biseo_when::{Language, Resolved, Unclear, answer, find, period, reschedule, resolve};
use jiff::{Timestamp, ZonedDateTime};

/// An ordinary morning, a leap day, a year's end, two changes of the clocks and the end of time.
static MOMENTS: LazyLock<Vec<ZonedDateTime>> = LazyLock::new(|| {
    let moments = [
        "2026-07-08T10:00+09:00[Asia/Seoul]",
        "2028-02-29T00:00+09:00[Asia/Seoul]",
        "2026-12-31T23:59+09:00[Asia/Seoul]",
        "2026-10-31T23:30-04:00[America/New_York]",
        "2026-09-05T22:00-04:00[America/Santiago]",
    ];
    let last = Timestamp::MAX.in_tz("Asia/Seoul").unwrap();
    moments.iter().map(|moment| moment.parse().unwrap()).chain([last]).collect()
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(text) = str::from_utf8(input) else { return };
    let (words, reply) = text.split_once('\n').unwrap_or((text, ""));
    let now = &MOMENTS[dice(input) % MOMENTS.len()];

    let phrases = checked_phrases(words);
    // Few inputs are a date from end to end, but many hold one.
    let takes_phrase = (dice(input) / MOMENTS.len()).is_multiple_of(2);
    let words = phrases.first().filter(|_| takes_phrase).unwrap_or(&words);
    let resolved = resolve(words, now);
    check_outcome(&resolved, now);
    if let Ok(period) = period(words, now) {
        assert!(period.first.zip(period.last).is_none_or(|(first, last)| first <= last));
        assert!(period.times.is_none_or(|(from, to)| from <= to), "{period:?}");
    }
    if let Ok(current) = &resolved {
        check_outcome(&reschedule(reply, now, current), now);
    }
    if let Some(joined) = answer(words, reply, now) {
        assert!(!joined.trim().is_empty());
        check_outcome(&resolve(&joined, now), now);
    }
    if let Some(long) = stretched(input, 4 << 10) {
        checked_phrases(&String::from_utf8_lossy(&long));
    }
});

fn checked_phrases(sentence: &str) -> Vec<&str> {
    let ranges = find(sentence);
    assert!(ranges.is_sorted_by(|a, b| a.end <= b.start), "{ranges:?} overlap");
    assert!(ranges.iter().all(|range| !range.is_empty()), "{ranges:?}");
    let slice = |range| sentence.get(range).expect("a range of whole characters in the text");
    ranges.into_iter().map(slice).collect()
}

fn check_outcome(outcome: &Result<Resolved, Unclear>, now: &ZonedDateTime) {
    for language in [Language::Korean, Language::English] {
        match outcome {
            Ok(resolved) => assert!(!resolved.describe(language, now.date()).contains("FREQ")),
            Err(unclear) => assert!(unclear.question(language).contains('?'), "{unclear:?}"),
        }
    }
    let Ok(resolved) = outcome else { return };
    let ends_after_it_starts = match (resolved.end_date, resolved.time, resolved.end_time) {
        (_, None, Some(_)) => false,
        (Some(end_date), ..) => resolved.date < end_date,
        (None, Some(start), Some(end)) => start < end,
        (None, _, None) => true,
    };
    assert!(ends_after_it_starts, "{resolved:?} at {now}");
    assert!(resolved.occurs_between(resolved.date, resolved.date), "{resolved:?}");
    let stored = serde_json::to_string(resolved).unwrap();
    assert_eq!(serde_json::from_str(&stored).ok().as_ref(), Some(resolved), "{stored}");
}
