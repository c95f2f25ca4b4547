//! Decisions that route, demand a yes, watch, or serve a tool.

use biseo::decide::{Decision, Question, Ruling};
use biseo::model::{Message, ModelError};
use biseo::{Action, Agent, Check, Reply, Result, Status, Turn, Write, tool};
use serde_json::json;

use crate::desk::{self, Desk, codes, note};

const NO: &[&[f64]] = &[&[0.9, 0.1]];
const YES: &[&[f64]] = &[&[0.1, 0.9]];
const UNSURE: &[&[f64]] = &[&[0.6, 0.4]];

fn risky() -> Question {
    Question::noul("Is it risky?")
}

fn rulings(turn: &Turn) -> Vec<Ruling> {
    turn.assessments.iter().map(|it| it.ruling).collect()
}

async fn front_desk() -> Desk {
    let topic = Question::choice("What is it about?", [("memo", ""), ("todo", ""), ("other", "")]);
    let router = Decision::route("topic", topic, [("memo", "notes"), ("todo", "notes")]);
    let (mut desk, front) =
        (Desk::new().await, Agent::new("front", "").sub_agent(desk::agent()).decision(router));
    desk.runtime = desk.runtime.with_agents(vec![front]).await.unwrap();
    desk.session = desk.runtime.session("front", &desk.me, "s1").unwrap();
    desk
}

#[tokio::test]
async fn a_message_goes_where_the_options_together_are_sure() {
    let desk = front_desk().await;
    desk.model.decides(&[&[0.4, 0.4, 0.2]]).calls("save", json!({"text": "milk"}));
    let turn = desk.say("Note milk").await;
    assert_eq!((&*turn.calls[0].tool, turn.status), ("transfer_to_notes", Status::Waiting));
    assert_eq!(turn.assessments[0].probabilities["memo"], 0.4);

    desk.model.decides(&[&[0.0, 0.1, 0.9]]).says("Hello.");
    let kept = desk.say("Hi").await;
    assert_eq!(
        (&*kept.reply, kept.calls.len(), rulings(&kept)),
        ("Hello.", 0, vec![Ruling::Answered])
    );
}

#[tokio::test]
async fn in_doubt_the_user_picks_and_the_agent_reads_the_first_message() {
    for (pick, calls) in [("1", 1), ("the second", 0)] {
        let desk = front_desk().await;
        desk.model.decides(&[&[0.3, 0.2, 0.5]]).says("Here.");
        assert!(desk.say("Milk").await.reply.ends_with("?\n1. notes\n2. something else"));
        let turn = desk.say(pick).await;
        assert_eq!((&*turn.reply, turn.calls.len()), ("Here.", calls));
        let read = desk.model.requests().pop().unwrap().messages.pop();
        assert!(matches!(read, Some(Message::User { text, .. }) if text == "Milk"));
    }
}

#[tokio::test]
async fn only_a_sure_no_lets_a_call_pass_without_a_yes() {
    let guarded = desk::bare_agent().tool(desk::save().without_confirmation());
    let desk = Desk::with(guarded.decision(Decision::confirm("risky", risky(), ["save"]))).await;
    for (answer, ruling) in [
        (Some(NO), Ruling::Clear),
        (Some(YES), Ruling::Flagged),
        (Some(UNSURE), Ruling::Unsure),
        (None, Ruling::Failed),
    ] {
        desk.model.calls("save", json!({"text": format!("{ruling:?}")}));
        answer.map_or_else(
            || desk.model.plays(Err(ModelError::Failed("down".into()))),
            |it| desk.model.decides(it),
        );
        let turn = desk.order("Note this").await;
        assert_eq!(
            (rulings(&turn), turn.receipts.len()),
            (vec![ruling], usize::from(ruling == Ruling::Clear))
        );
        for approval in &turn.approvals {
            assert_eq!(approval.warnings[0].code, "flagged_by_decision");
            assert_eq!(desk.approve(&approval.id).await.receipts.len(), 1);
        }
    }
    assert_eq!(desk.notes().await, ["Clear", "Flagged", "Unsure", "Failed"]);
}

/// Ring a bell.
#[tool]
fn ring(_: &Action) -> Result<Reply> {
    Ok(Reply::say("Rung."))
}

#[tokio::test]
async fn a_decision_only_tightens_the_guard() {
    let desk = Desk::with(desk::agent().tool(ring()).decision(Decision::confirm(
        "risky",
        risky(),
        ["save", "remove", "ring"],
    )))
    .await;
    desk.model.calls("save", json!({"text": "milk"})).decides(NO);
    assert_eq!(desk.say("Note milk").await.status, Status::Waiting);
    desk.model.calls("remove", json!({})).decides(NO).says("I cannot.");
    assert_eq!(desk.order("Delete all").await.calls[0].refused_by, Some(Check::NoCondition));
    desk.model.calls("ring", json!({})).decides(YES);
    assert_eq!(desk.order("Ring").await.status, Status::Waiting);
}

#[tokio::test]
async fn a_correction_keeps_the_demand_for_a_yes() {
    let desk =
        Desk::with(desk::agent().decision(Decision::confirm("risky", risky(), ["save"]))).await;
    for (message, text, answer) in
        [("Note it, or else", "milk", YES), ("No, oat milk", "oat milk", NO)]
    {
        desk.model.calls("save", json!({"text": text})).decides(answer);
        assert_eq!(desk.order(message).await.status, Status::Waiting);
    }
}

#[tokio::test]
async fn a_correction_goes_to_the_agent_whose_proposal_waits() {
    let desk = front_desk().await;
    desk.model
        .decides(&[&[1.0, 0.0, 0.0]])
        .calls("save", json!({"text": "milk"}))
        .calls("save", json!({"text": "tea"}));
    desk.say("Note milk").await;
    assert_eq!(codes(&desk.say("No, tea").await), ["approval_replaced"]);
}

#[tokio::test]
async fn p10_windows_that_disagree_go_to_a_person() {
    let level = Question::score("How risky?", ["safe", "risky"]);
    let desk = Desk::with(
        desk::agent().decision(Decision::confirm("risk", level, ["save"]).when(["risky"])),
    )
    .await;
    desk.model
        .calls("save", json!({"text": "x".repeat(40_000)}))
        .decides(&[&[0.99, 0.01]])
        .decides(YES);
    let turn = desk.order("Note this").await;
    assert_eq!((rulings(&turn), turn.status), (vec![Ruling::Partial], Status::Waiting));
}

#[tokio::test]
async fn a_watch_reads_the_whole_conversation_and_warns_if_nobody_has_its_role() {
    let desk =
        Desk::with(desk::agent().decision(Decision::watch("upset", risky(), "support"))).await;
    desk.model.says("Sorry.").decides(NO).says("Very sorry.").decides(YES);
    assert!(codes(&desk.say("It is late").await).is_empty());
    assert_eq!(codes(&desk.say("I am leaving").await), ["nobody_notified"]);
    assert!(
        ["It is late", "Sorry.", "I am leaving", "Very sorry."]
            .iter()
            .all(|it| desk.last_prompt().contains(it))
    );
}

/// Save a note with its risk.
#[tool]
async fn weigh(cx: &Write, text: String) -> Result<Reply> {
    let prediction = cx.predict(&*text, [("risky", risky())]).await?;
    cx.records().insert(&note(prediction.answers["risky"].likeliest()))?;
    Ok(Reply::say("Saved."))
}

#[tokio::test]
async fn p4_a_tools_prediction_holds_on_approval_after_a_restart() {
    let desk = Desk::with(desk::bare_agent().tool(weigh())).await;
    desk.model.calls("weigh", json!({"text": "fire"})).decides(YES);
    let turn = desk.say("Note fire").await;
    assert_eq!(rulings(&turn), [Ruling::Answered]);
    let desk = desk.restart(desk::bare_agent().tool(weigh())).await;
    desk.approve(&turn.approvals[0].id).await;
    assert_eq!((desk.notes().await, desk.model.requests().len()), (vec!["true".into()], 0));
}

#[tokio::test]
async fn a_decision_that_could_never_work_is_refused() {
    let runtime = Desk::new().await.runtime;
    for (decision, advice) in [
        (Decision::confirm("d", risky(), ["find"]), "writes or actions"),
        (Decision::route("d", risky(), [("true", "nobody")]), "sub-agents"),
        (Decision::watch("d", Question::score("How?", ["a", "b"]), "hr"), "`when`"),
        (Decision::watch("d", risky(), "hr").min_confidence(0.2), "0.5 to 1"),
        (Decision::watch("d", Question::noul(" "), "hr"), "instructions"),
    ] {
        let fault =
            runtime.with_agents(vec![desk::agent().decision(decision)]).await.err().unwrap();
        assert!(fault.to_string().contains(advice), "{fault}");
    }
}
