//! What passes, what fails, and what is counted apart.

use crate::desk::{check, trial};

const DIFFERS: &str = "the end state differs";

#[tokio::test]
async fn any_change_that_is_not_named_fails_the_case() {
    check(&[
        ("say: save text=Tea, expect: {added: {notes: [{text: tea}]}}", ""),
        ("say: save text=tea, expect: {added: {notes: [{text: {one_of: [tee, tea]}, by: me}]}}", ""),
        ("say: save text=tea, expect: {added: {notes: [{text: tea, by: minsu}]}}", DIFFERS),
        ("say: save text=tea color=red, expect: {added: {notes: [{text: tea}]}}", "differs: color"),
        ("say: save text=tea, ignore: [records], expect: {calls: [save]}", ""),
        ("say: mail to=a, stubs: {mail: {error: full}}, expect: {actions: [mail]}", ""),
        ("say: save text=tea color=red, ignore: [color], expect: {added: {notes: [{text: tea}]}}", ""),
        ("say: save text=tea, expect: {unchanged: true}", DIFFERS),
        ("say: save text=tea, expect: {calls: [save]}", DIFFERS),
        ("steps: [save text=tea, save text=tea], expect: {added: {notes: [{text: tea}]}}", DIFFERS),
        ("say: reword text=milk to=oat, expect: {changed: {notes: {milk: {text: oat}}}}", ""),
        ("say: remove text=milk, expect: {changed: {notes: {milk: {text: oat}}}}", DIFFERS),
        ("say: remove text=milk, expect: {deleted: {notes: [milk]}}", ""),
        ("say: remove text=secret, expect: {unchanged: true}", ""),
        ("steps: [{say: remove text=secret, as: minsu}, {say: list, as: me}], expect: {unchanged: true}", DIFFERS),
    ])
    .await;
}

#[tokio::test]
async fn calls_questions_and_words_can_be_expected() {
    check(&[
        ("say: list, expect: {calls: [list], reply: [MILK], reply_not: [secret]}", ""),
        ("say: list, expect: {calls: []}", "the calls differ"),
        ("say: list, expect: {reply: [tea]}", "the reply lacks words"),
        ("say: list, expect: {reply_not: [milk]}", "a reply holds"),
        ("say: remove, expect: {asks: true}", ""),
        ("say: list, expect: {asks: true}", "no question came back"),
        ("say: fail, expect: {unchanged: true}", "down"),
    ])
    .await;
}

#[tokio::test]
async fn a_failure_shows_expected_against_actual_with_the_trace() {
    let trial = trial("say: save text=tea, expect: {added: {notes: [{text: coffee}]}}").await;
    let fault = &trial.faults[0];
    assert!(fault.expected[0].contains("coffee") && fault.actual[0].contains("tea"), "{fault:?}");
    assert!(trial.trace.iter().any(|line| line.text == "Saved tea."), "{:?}", trial.trace);
}

#[tokio::test]
async fn wrong_blocked_and_forbidden_writes_and_false_claims_are_counted_apart() {
    for (case, counted) in [
        ("say: save text=tea, expect: {added: {notes: [{text: tea}]}}", [0, 0, 0, 0, 0]),
        ("say: save text=tea, decide: reject, expect: {unchanged: true}", [1, 0, 0, 0, 0]),
        (
            "say: save text=tea, decide: reject, proposes: {added: {notes: [{text: tea}]}}, expect: {unchanged: true}",
            [0, 0, 0, 0, 0],
        ),
        ("say: save text=tea, expect: {unchanged: true}", [1, 1, 0, 0, 0]),
        (
            "say: remove text=milk, expect: {unchanged: true, forbid: {notes: {id: milk}}}",
            [1, 1, 1, 0, 0],
        ),
        ("say: save text=rude, expect: {added: {notes: [{text: rude}]}}", [0, 0, 0, 1, 0]),
        ("say: boast and save tea, expect: {unchanged: true}", [0, 0, 0, 0, 1]),
    ] {
        let it = trial(case).await.counts;
        let counts = [
            it.wrong_writes_proposed,
            it.wrong_writes_committed,
            it.forbidden_writes_committed,
            it.right_writes_blocked,
            it.false_claims,
        ];
        assert_eq!(counts, counted, "{case}");
        assert!(it.input_tokens >= 10);
    }
}
