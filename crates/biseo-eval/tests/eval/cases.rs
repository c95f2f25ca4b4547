//! Files that are wrong, and any text at all.

use biseo_eval::Suite;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::desk::{evaluation, try_suite};

#[tokio::test]
async fn a_case_that_could_not_fail_or_pass_is_an_error_that_names_its_line() {
    for (case, advice) in [
        ("say: list", "expects nothing"),
        ("say: list, expect: {}", "expects nothing"),
        ("say: list, expect: {added: {notes: []}}", "expects nothing"),
        ("expect: {unchanged: true}", "no message"),
        ("say: list, expect: {unchanged: true, deleted: {notes: [milk]}}", "both"),
        ("say: list, expect: {unchnaged: true}", "unchnaged"),
        ("say: list, now: tomorrow, expect: {unchanged: true}", "with an offset"),
        ("say: list, expect: {added: {nots: [{text: a}]}}", "nots"),
        ("say: list, expect: {calls: [lsit]}", "there is no tool lsit"),
        ("say: list, expect: {deleted: {notes: [tea]}}", "has the id tea"),
        ("steps: [list, rejcet], expect: {unchanged: true}", "as `reject`"),
        ("steps: [list, new-conversation], expect: {unchanged: true}", "as `new_conversation`"),
        ("say: list, expect: {added: {notes: [{txet: a}]}}", "notes has no txet"),
        ("say: list, expect: {added: {notes: [{text: true}]}}", "can never be"),
        ("say: list, expect: {added: {notes: [{text: {contain: a}}]}}", "one_of, contains or any"),
        ("say: list, expect: {forbid: {notes: {colour: red}}}", "has no colour"),
        ("say: list, expect: {calls: [{tool: save, args: {txt: a}}]}", "save has no txt"),
        ("say: list, expect: {calls: [{tool: save, outcome: fine}]}", "an outcome is"),
        ("say: list, ignore: [colour], expect: {unchanged: true}", "no field"),
        ("say: list, stubs: {mial: {error: no}}, expect: {unchanged: true}", "the tool is mail"),
        (
            "say: list, records: {notes: [{text: a, colour: red}]}, expect: {unchanged: true}",
            "colour",
        ),
        (
            "users: {minsu: {}}, steps: [{say: list, as: misnu}], expect: {unchanged: true}",
            "meant to be minsu",
        ),
    ] {
        let error = match try_suite(&[case]) {
            Ok(suite) => evaluation().run(&suite).await.expect_err(case),
            Err(error) => error,
        };
        let message = error.to_string();
        assert!(
            message.contains(advice)
                && (message.contains("notes.yaml:7") || message.contains("line 7")),
            "{case}: {message}"
        );
    }
}

#[test]
fn a_file_is_read_however_an_editor_saved_it() {
    let clean = "now: 2026-07-08T09:00+09:00\nsay: yes\nexpect:\n  unchanged: true\n";
    for text in [
        clean.into(),
        format!("\u{FEFF}{clean}"),
        clean.replace('\n', "\r\n"),
        format!("---\n# Title\n\n{clean}\n\n"),
    ] {
        assert_eq!(Suite::parse("a.yaml", &text).unwrap().len(), 1, "{text:?}");
    }
}

#[test]
fn no_text_makes_the_parser_panic() {
    let config = Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let words = r"(now: 2026-07-08T09:00Z\n|cases: |say: |steps: |expect: |added: |later: |stubs: |restart|true|[\[\]{},\n&*!-]| |\PC){0,30}";
    let outcome = TestRunner::new(config).run(&words, |text| {
        proptest::prop_assert!(
            Suite::parse("a.yaml", &text)
                .map_or_else(|it| it.to_string().contains("a.yaml"), |it| !it.is_empty())
        );
        Ok(())
    });
    outcome.unwrap();
}
