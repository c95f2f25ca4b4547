//! Korea's holidays, against a list that another library computed.

use std::collections::HashSet;

use biseo_when::resolve;
use jiff::civil::Date;
use serde_json::Value;

use crate::{at, now};

/// Each date with one of its names.
fn listed() -> Vec<(Date, String)> {
    let file: Value = serde_json::from_str(include_str!("../cases/kr-holidays.json")).unwrap();
    let mut listed = Vec::new();
    for row in file["holidays"].as_array().unwrap() {
        if row["kind"] == "holiday" || row["kind"] == "substitute" {
            let date: Date = row["date"].as_str().unwrap().parse().unwrap();
            listed.extend(
                row["ko"].as_str().unwrap().split("; ").map(|name| (date, name.to_owned())),
            );
        }
    }
    assert!(listed.len() > 100);
    listed
}

#[test]
fn every_holiday_and_substitute_has_its_date() {
    for (date, name) in listed() {
        assert_eq!(at(&format!("{}년 {name}", date.year())).date, date, "{name}");
    }
}

#[test]
fn no_other_substitute_is_made_up() {
    let listed = listed();
    let names: HashSet<_> =
        listed.iter().map(|(_, name)| name).filter(|name| !name.contains(' ')).collect();
    for year in 2026..=2030 {
        for name in &names {
            if let Ok(substitute) = resolve(&format!("{year}년 {name} 대체공휴일"), &now()) {
                let is_listed = listed
                    .iter()
                    .any(|(date, name)| *date == substitute.date && name.ends_with("대체공휴일"));
                assert!(is_listed, "{year} {name}");
            }
        }
    }
}

#[test]
fn a_break_runs_from_the_eve_through_the_substitute() {
    for year in 2025..=2030 {
        for holiday in ["설날", "추석"] {
            let days = || {
                listed()
                    .into_iter()
                    .filter(|(date, name)| date.year() == year && name.starts_with(holiday))
                    .map(|(date, _)| date)
            };
            let resolved = at(&format!("{year}년 {holiday} 연휴"));
            assert_eq!(
                (Some(resolved.date), resolved.end_date),
                (days().min(), days().max()),
                "{year} {holiday}"
            );
        }
    }
}

#[test]
fn easter_is_right_in_its_rare_years() {
    for date in ["1954-04-18", "1981-04-19", "2008-03-23", "2038-04-25", "2049-04-18"] {
        assert_eq!(at(&format!("Easter {}", &date[..4])).date.to_string(), date);
    }
}
