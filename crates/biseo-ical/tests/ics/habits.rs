//! The odd ways in which files say things.

use biseo_ical::read;

use crate::{entries, event, file, times};

#[test]
fn starts_and_ends() {
    #[rustfmt::skip]
    let cases = [
        ("DTSTART:20260708", "2026-07-08"),
        ("DTSTART:20260708|DTEND:20260708", "2026-07-08"),
        ("DTSTART:20260708|DURATION:P1W", "2026-07-08 ..2026-07-14"),
        ("DTSTART:20260708T101545Z|DTEND:20260708T101550Z", "2026-07-08 10:15 UTC"),
        ("DTSTART:20260708T230000|DTEND:20260709T000000", "2026-07-08 23:00 ..2026-07-09 ..00:00"),
        ("DTSTART;TZID=US/Eastern:20260307T120000|DURATION:P1D", "2026-03-07 12:00 ..2026-03-08 ..12:00 US/Eastern"),
        ("DTSTART;TZID=US/Eastern:20260307T120000|DURATION:PT24H", "2026-03-07 12:00 ..2026-03-08 ..13:00 US/Eastern"),
        ("DTSTART;TZID=US/Eastern:20261101T013000|DURATION:PT45M", "2026-11-01 05:30 ..06:15 UTC"),
        ("DTSTART;TZID=US/Eastern:20261101T003000|DTEND:20261101T063000Z", "2026-11-01 04:30 ..06:30 UTC"),
        ("DTSTART:20260708|RRULE:FREQ=DAILY;BYHOUR=9,18", "2026-07-08 FREQ=DAILY"),
        ("DTSTART:20260708T090000|RRULE:FREQ=DAILY;BYSECOND=60", "2026-07-08 09:00 FREQ=DAILY"),
        ("DTSTART:20260707T150000Z|DTEND:20260709T150000Z|X-MICROSOFT-CDO-ALLDAYEVENT:TRUE", "2026-07-08 ..2026-07-09"),
        ("DTSTART:20260708T090000|DTEND:20260708T100000|RRULE:FREQ=DAILY;BYHOUR=14", "2026-07-08 14:00 ..15:00 FREQ=DAILY"),
        ("DTSTART:20260708T090000Z|RRULE:FREQ=DAILY;UNTIL=20260710", "2026-07-08 09:00 UTC FREQ=DAILY;UNTIL=20260710T235959Z"),
        ("DTSTART;TZID=Asia/Seoul:20260708T080000|RRULE:FREQ=DAILY|EXDATE:20260709T230000Z,20260712", "2026-07-08 08:00 Asia/Seoul FREQ=DAILY -2026-07-10 -2026-07-12"),
    ];
    for (lines, expected) in cases {
        assert_eq!(times(file(&event(lines))), [expected], "{lines}");
    }
}

#[test]
fn zone_names() {
    for (tzid, expected) in [
        ("asia/seoul", "Asia/Seoul"),
        ("Central Standard Time (Mexico)", "America/Mexico_City"),
        ("/mozilla.org/20070129_1/America/Argentina/Salta", "America/Argentina/Salta"),
        ("tzone://Microsoft/Utc", "UTC"),
        ("(UTC+09:00) Seoul", "Asia/Seoul"),
        ("(GMT-05.00) Eastern Time (US & Canada)", "America/New_York"),
        ("(UTC) Dublin, Edinburgh, Lisbon, London", "Europe/London"),
        ("(UTC+05:30) Somewhere", "+05:30"),
        ("GMT-0300", "-03:00"),
    ] {
        let found = entries(file(&event(&format!("DTSTART;TZID=\"{tzid}\":20260708T090000"))));
        assert_eq!(found[0].time_zone.as_deref(), Some(expected), "{tzid}");
    }
}

#[test]
fn a_zone_is_known_by_its_old_rules_and_despite_a_misleading_name() {
    let zone = "BEGIN:VTIMEZONE|TZID:EST|\
        BEGIN:STANDARD|DTSTART:16010101T020000|TZOFFSETFROM:-0400|TZOFFSETTO:-0500|\
        RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10|END:STANDARD|\
        BEGIN:DAYLIGHT|DTSTART:16010101T020000|TZOFFSETFROM:-0500|TZOFFSETTO:-0400|\
        RRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH=4|END:DAYLIGHT|END:VTIMEZONE";
    let body = event("DTSTART;TZID=EST:20050708T090000") + zone;
    assert_eq!(times(file(&body)), ["2005-07-08 09:00 America/New_York"]);
}

#[test]
fn only_a_single_entry_moves_to_the_home_zone() {
    let body =
        event("DTSTART:20260708T200000Z") + &event("DTSTART:20260708T200000Z|RRULE:FREQ=DAILY");
    let found = times(file(&format!("X-WR-TIMEZONE:Asia/Seoul|{body}")));
    assert_eq!(found, ["2026-07-09 05:00 Asia/Seoul", "2026-07-08 20:00 UTC FREQ=DAILY"]);
}

#[test]
fn the_second_pass_of_a_repeated_hour_stays_in_utc() {
    let body = event("DTSTART:20261101T053000Z") + &event("DTSTART:20261101T063000Z");
    let found = times(file(&format!("X-WR-TIMEZONE:US/Eastern|{body}")));
    assert_eq!(found, ["2026-11-01 01:30 US/Eastern", "2026-11-01 06:30 UTC"]);
}

#[test]
fn an_alarm_at_a_set_time_holds_across_a_change_of_the_clocks() {
    let lines = "DTSTART;TZID=US/Eastern:20260308T090000|\
        BEGIN:VALARM|TRIGGER;VALUE=DATE-TIME:20260307T140000Z|END:VALARM";
    assert_eq!(entries(file(&event(lines)))[0].alarms, [23 * 60]);
}

#[test]
fn entries_that_share_a_uid() {
    let series = "DTSTART;TZID=US/Eastern:20260701T090000|RRULE:FREQ=DAILY";
    let cancelled = format!("{series}|STATUS:CANCELLED");
    let moved = "RECURRENCE-ID:20260703T000000Z|DTSTART:20260704";
    let cases: [(&[&str], &[&str]); 6] = [
        (&["SEQUENCE:2|DTSTART:20260702", "SEQUENCE:1|DTSTART:20260701"], &["2026-07-02"]),
        (&["DTSTART:20260701", "SEQUENCE:1|STATUS:CANCELLED"], &[]),
        (&["DTSTART:20260701", "DTSTART:20260702"], &["2026-07-01", "2026-07-02"]),
        (
            &[series, moved],
            &["2026-07-01 09:00 US/Eastern FREQ=DAILY -2026-07-03", "2026-07-04 for 2026-07-03"],
        ),
        (&[moved], &["2026-07-04 for 2026-07-03"]),
        (&[&cancelled, moved], &[]),
    ];
    for (events, expected) in cases {
        let body: String = events.iter().map(|lines| event(&format!("UID:a|{lines}"))).collect();
        assert_eq!(times(file(&body)), expected, "{events:?}");
    }
}

#[test]
fn a_missing_uid_follows_the_content() {
    let uid = |lines| entries(file(&event(lines))).remove(0).uid;
    assert_eq!(uid("DTSTART:20260701"), uid("DTSTART:20260701|DTSTAMP:20260101T000000Z"));
    assert_ne!(uid("DTSTART:20260701"), uid("DTSTART:20260701|SUMMARY:a"));
}

#[test]
fn a_to_do_is_dated_by_when_it_is_due() {
    let todo = |lines| file(&format!("BEGIN:VTODO|{lines}|END:VTODO"));
    assert_eq!(times(todo("DTSTART:20260706")), ["2026-07-06"]);
    assert_eq!(times(todo("DTSTART:20260706|DURATION:P2D")), ["2026-07-08"]);
    assert_eq!(
        times(todo("DTSTART:20260706|DUE:20260710|RRULE:FREQ=WEEKLY")),
        ["2026-07-10 FREQ=WEEKLY"]
    );
    let skipped_hour = todo("DUE;TZID=US/Eastern:20260308T023000|RRULE:FREQ=DAILY");
    assert_eq!(times(skipped_hour), ["2026-03-08 02:30 US/Eastern FREQ=DAILY"]);
    let on_mondays = todo("DTSTART:20260706|DUE:20260710|RRULE:FREQ=WEEKLY;BYDAY=MO");
    assert_eq!(times(on_mondays), ["2026-07-06 FREQ=WEEKLY;BYDAY=MO"]);
    let alarms = "DTSTART:20260706|DUE:20260707|BEGIN:VALARM|TRIGGER:PT0S|END:VALARM|\
        BEGIN:VALARM|TRIGGER;RELATED=END:-PT5M|END:VALARM";
    assert_eq!(entries(todo(alarms))[0].alarms, [1440, 5]);
}

#[test]
fn losses_are_named() {
    let body = event("DTSTART:20260701T090000|RDATE:20260702T100000|CLASS:PRIVATE|X-A:b|stray")
        + &event("STATUS:CANCELLED")
        + &event("RECURRENCE-ID;RANGE=THISANDFUTURE:20260701")
        + &event("DTSTART:20260702|BEGIN:VALARM|TRIGGER:-PT9M|REPEAT:2|DURATION:PT3M|END:VALARM")
        + "BEGIN:VJOURNAL|END:VJOURNAL";
    let left_out = read(file(&body).as_bytes()).unwrap().left_out;
    assert_eq!(
        left_out,
        [
            "CLASS",
            "RANGE=THISANDFUTURE",
            "RDATE time",
            "STATUS:CANCELLED",
            "VALARM REPEAT",
            "VJOURNAL"
        ]
    );
}
