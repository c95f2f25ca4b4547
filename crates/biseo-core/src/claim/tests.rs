use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unicode_normalization::UnicodeNormalization;

use super::{ChangeKind, Deed, claims_change, is_unbacked};

/// A name from the case file; with `+` before it, the deed belongs to this request.
fn deed(name: &str) -> Deed {
    use ChangeKind::{Created, Deleted, Other, Updated};
    let meeting = "group_schedule|회의|2026-07-14|15:00|민수";
    let lunch = "group_schedule|team lunch|2026-07-10|12:00|Alice";
    let (kind, summary, values) = match name.trim_start_matches('+') {
        "회의" => (Created, "7월 14일(화) 15:00에 민수 님과 회의를 저장했어요.", meeting),
        "회의변경" => (Updated, "회의를 7월 14일(화) 15:00로 옮겼어요.", meeting),
        "회의삭제" => (Deleted, "회의를 삭제했어요.", meeting),
        "휴가" => (Created, "7월 20일(월) 휴가를 신청했어요.", "2026-07-20|pending"),
        "lunch" => (Created, "Saved team lunch on Fri, Jul 10 at 12:00 with Alice.", lunch),
        "lunch-moved" => (Updated, "Moved team lunch to Fri, Jul 10 at 12:00.", lunch),
        "lunch-deleted" => (Deleted, "Deleted team lunch.", lunch),
        "mail" => (Other, "Sent the report to Bob.", ""),
        "file-deleted" => (Other, "delete_file notes.txt", ""),
        other => panic!("no deed is called {other}"),
    };
    Deed {
        kinds: vec![kind],
        summary: summary.to_owned(),
        values: values.split('|').map(str::to_owned).collect(),
        this_request: name.starts_with('+'),
    }
}

fn is_read_as_labelled(case: &str) -> bool {
    let case = case.replace("\\n", "\n");
    match case.split(" | ").collect::<Vec<_>>()[..] {
        [label @ ("claim" | "none"), reply] => [reply.to_owned(), reply.nfd().collect()]
            .iter()
            .all(|reply| claims_change(reply) == (label == "claim")),
        [label @ ("unbacked" | "fine"), deeds, message, reply] => {
            let deeds: Vec<Deed> = deeds.split(' ').filter(|name| *name != "-").map(deed).collect();
            is_unbacked(reply, message, &deeds) == (label == "unbacked")
        }
        _ => panic!("malformed case: {case}"),
    }
}

#[test]
fn labelled_cases() {
    let misread: Vec<&str> = include_str!("cases.txt")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .filter(|case| !is_read_as_labelled(case))
        .collect();
    assert!(misread.is_empty(), "misread:\n{}", misread.join("\n"));
}

const FRAGMENTS: &str = "(저장|삭제|했어요|완료|지웠|고|해 |I've |saved|is |and |3시|2026-07-14|july |[ ,.?'\"\n]|\\PC){0,16}";

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn only_a_claim_is_unbacked_and_a_deed_never_hurts(reply in FRAGMENTS, message in FRAGMENTS) {
        let without_deeds = is_unbacked(&reply, &message, &[]);
        prop_assert!(!without_deeds || claims_change(&reply));
        prop_assert!(without_deeds || !is_unbacked(&reply, &message, &[deed("회의")]));
        let everything = ["+회의", "+회의변경", "+회의삭제", "+mail"].map(deed);
        prop_assert!(!is_unbacked(&reply, &message, &everything));
    }
}
