//! Decisions, restarts and stubs. The desk's tools panic if they reach the outside.

use crate::desk::check;

#[tokio::test]
async fn an_approval_waits_through_a_restart_and_a_new_conversation() {
    let story = |last: &str, expect: &str| {
        let tea = "{added: {notes: [{text: tea}]}}";
        format!(
            "steps: [{{say: save text=tea, decide: wait, proposes: {tea}}}, restart, new_conversation, {last}], expect: {expect}"
        )
    };
    check(&[
        (&story("approve", "{added: {notes: [{text: tea}]}}"), ""),
        (&story("reject", "{unchanged: true}"), ""),
        (&story("{decide: approve, as: minsu}", "{unchanged: true}"), "nothing waits for minsu"),
    ])
    .await;
}

#[tokio::test]
async fn actions_never_run_and_are_part_of_the_end_state() {
    check(&[
        ("say: mail to=bob, expect: {actions: [{tool: mail, args: {to: bob}}]}", ""),
        (
            "say: mail to=eve, expect: {actions: [{tool: mail, args: {to: bob}}]}",
            "the end state differs",
        ),
        ("say: mail to=bob, expect: {unchanged: true}", "the end state differs"),
        ("say: mail to=bob, decide: reject, expect: {unchanged: true}", ""),
    ])
    .await;
}

#[tokio::test]
async fn a_service_is_answered_by_its_stub_or_fails_the_case() {
    let stubs =
        "stubs: {shop: [{when: {item: tea}, result: 3}, {when: {item: gold}, error: sold out}]}";
    check(&[
        (&format!("{stubs}, say: price item=tea, expect: {{reply: [costs 3], state: {{last_item: tea}}}}"), ""),
        (&format!("{stubs}, say: price item=tea, expect: {{reply: [costs 3]}}"), "the state differs"),
        (&format!("{stubs}, say: price item=gold, expect: {{calls: [{{tool: price, outcome: error}}]}}"), ""),
        (&format!("{stubs}, say: price item=jam, expect: {{unchanged: true}}"), "no stub answers shop"),
    ])
    .await;
}
