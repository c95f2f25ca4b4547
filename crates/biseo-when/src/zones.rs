//! The time zones that people name.

use crate::lex::term::Zone;

/// Codes, places (which need a word such as "time"), the region, and a code's offset in hours.
/// People write "EST" all year, so the offset only settles an hour that the clocks repeat.
#[rustfmt::skip]
const ZONES: &[(&str, &str, &str, Option<i32>)] = &[
    ("kst|asia/seoul", "korea|korean|seoul|한국|서울", "Asia/Seoul", None),
    ("jst|asia/tokyo", "japan|tokyo|일본|도쿄", "Asia/Tokyo", None),
    ("asia/shanghai", "china|beijing|shanghai|중국|베이징|상하이", "Asia/Shanghai", None),
    ("hkt|asia/hong_kong", "hong_kong|홍콩", "Asia/Hong_Kong", None),
    ("sgt|asia/singapore", "singapore|싱가포르", "Asia/Singapore", None),
    ("asia/ho_chi_minh", "vietnam|hanoi|베트남|하노이", "Asia/Ho_Chi_Minh", None),
    ("asia/kolkata", "india|인도", "Asia/Kolkata", None),
    ("asia/dubai", "dubai|두바이", "Asia/Dubai", None),
    ("aest|aedt|australia/sydney", "sydney|시드니", "Australia/Sydney", None),
    ("europe/london", "uk|london|영국|런던", "Europe/London", None),
    ("bst", "", "Europe/London", Some(1)),
    ("europe/paris", "paris|프랑스|파리", "Europe/Paris", None),
    ("europe/berlin", "berlin|germany|독일|베를린", "Europe/Berlin", None),
    ("cet", "", "Europe/Berlin", Some(1)),
    ("cest", "", "Europe/Berlin", Some(2)),
    ("et|eastern|america/new_york", "new_york|nyc|뉴욕|미국_동부", "America/New_York", None),
    ("est", "", "America/New_York", Some(-5)),
    ("edt", "", "America/New_York", Some(-4)),
    ("ct|america/chicago", "central|chicago|시카고|미국_중부", "America/Chicago", None),
    ("cst", "", "America/Chicago", Some(-6)),
    ("cdt", "", "America/Chicago", Some(-5)),
    ("america/denver", "mountain|denver", "America/Denver", None),
    ("mst", "", "America/Denver", Some(-7)),
    ("mdt", "", "America/Denver", Some(-6)),
    ("pt|pacific|america/los_angeles", "la|los_angeles|san_francisco|seattle|엘에이|샌프란시스코|시애틀|미국_서부", "America/Los_Angeles", None),
    ("pst", "", "America/Los_Angeles", Some(-8)),
    ("pdt", "", "America/Los_Angeles", Some(-7)),
    ("hst|pacific/honolulu", "hawaii|하와이", "Pacific/Honolulu", None),
];

pub fn codes() -> impl Iterator<Item = &'static str> {
    ZONES.iter().map(|zone| zone.0)
}

pub fn places() -> impl Iterator<Item = &'static str> {
    ZONES.iter().map(|zone| zone.1)
}

/// The zone at a position of [`codes`] or [`places`].
pub fn get(index: i32) -> Zone {
    let (_, _, region, hours) = ZONES[index as usize];
    Zone { region: Some(region), offset: hours.map(|hours| hours * 60) }
}
