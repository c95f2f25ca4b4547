use biseo::model::{Finish, ModelTurn, ProposedCall};
use biseo::{Check, Filter, Limits, Read, Result, Runtime, Status, Store, Write, tool};
use serde_json::json;

use crate::desk::*;

#[tokio::test]
async fn p1_only_listed_tools_run() {
    let desk = Desk::with(bare_agent().tool(find())).await;
    desk.model.calls_all([
        ("save", json!({"text": "a"})),
        (
            "import_records",
            json!({"collection": "notes", "rows": [{"text": "a"}], "ignored_fields": []}),
        ),
        ("undo", json!({"receipt": "r"})),
    ]);
    desk.model.says("I can't.");
    let turn = desk.order("Note a").await;
    assert_eq!(refusals(&turn), [Some(Check::Allowlist); 3]);
    assert!(desk.notes().await.is_empty());
    assert!(desk.last_prompt().contains("The tools are: find"));
}

#[tokio::test]
async fn p1_arguments_must_pass_the_schema_and_the_model_may_try_again() {
    let desk = Desk::new().await;
    desk.model
        .calls("save", json!({"text": {"a": 1}}))
        .calls("save", json!({"text": "a", "user": "boss"}));
    desk.model.calls("save", json!({"text": "a"}));
    let turn = desk.order("Note a").await;
    assert_eq!(refusals(&turn), [Some(Check::Schema), Some(Check::Schema), None]);
    assert!(turn.calls[1].reason.as_ref().unwrap().contains("user"));
    assert_eq!(desk.notes().await, ["a"]);
}

#[tokio::test]
async fn p1_no_call_of_a_cut_off_reply_runs() {
    let desk = Desk::new().await;
    let call = ProposedCall::new("c", "save", r#"{"text": "a"}"#);
    let mut cut = ModelTurn::new("scripted", "", vec![call]);
    cut.finish = Finish::CutOff;
    desk.model.plays(Ok(cut)).says("Sorry.");
    assert_eq!(refusals(&desk.order("Note a").await), [Some(Check::CutOff)]);
    assert!(desk.notes().await.is_empty());
}

#[tokio::test]
async fn p1_read_only_offers_and_runs_no_write() {
    let desk = Desk::new().await;
    let waiting = desk.propose("a").await;
    let builder = Runtime::builder(
        Store::open(crate::place::of(desk.folder.path())).unwrap(),
        desk.model.clone(),
    );
    let runtime = builder.agent(agent()).read_only(true).build().await.unwrap();
    desk.model.calls("save", json!({"text": "b"})).says("I can't.");
    let turn = runtime.session("notes", &desk.me, "s2").unwrap().send(yes("Note b")).await.unwrap();
    assert_eq!(refusals(&turn), [Some(Check::Allowlist)]);
    assert_eq!(desk.model.requests()[1].tools.len(), 1);
    assert_eq!(runtime.approve(&desk.me, &waiting).await.unwrap().status, Status::Failed);
    assert!(desk.notes().await.is_empty());
    assert_eq!(desk.approve(&waiting).await.receipts.len(), 1);
}

#[tokio::test]
async fn p2_a_read_tool_leaves_no_change_and_no_receipt() {
    let desk = Desk::new().await;
    desk.stored("me", "a").await;
    desk.model.calls("find", json!({})).says("One note.");
    let turn = desk.order("Notes?").await;
    assert_eq!(turn.calls[0].result.as_ref().unwrap()[0]["text"], "a");
    assert!(turn.receipts.is_empty() && turn.approvals.is_empty());
    assert_eq!(find().spec().effect, biseo::Effect::Read);
}

#[tokio::test]
async fn p3_a_write_takes_effect_once_per_request() {
    let desk = Desk::new().await;
    desk.model.calls_all([("save", json!({"text": "a"})), ("save", json!({"text": "a"}))]);
    desk.model.calls("save", json!({"text": "b"})).says("That is all.");
    let turn = desk.order("Note a").await;
    assert_eq!(refusals(&turn), [None, Some(Check::Budget), Some(Check::Budget)]);
    assert_eq!(codes(&turn), ["call_not_run"]);
    desk.model.calls("save", json!({"text": "c"}));
    desk.order("Note c").await;
    assert_eq!(desk.notes().await, ["a", "c"]);
}

#[tokio::test]
async fn p3_the_budget_lasts_through_an_approval_and_a_restart() {
    let desk = Desk::new().await;
    desk.stored("me", "a").await;
    desk.model.calls("reword", json!({"text": "a", "to": "b"}));
    let waiting = desk.say("Reword a").await;
    let desk = desk.restart(agent()).await;
    desk.model.calls("reword", json!({"text": "b", "to": "c"})).says("That is all.");
    let turn = desk.approve(&waiting.approvals[0].id).await;
    assert_eq!(refusals(&turn), [None, Some(Check::Budget)]);
    assert_eq!(desk.notes().await, ["b"]);
}

#[tokio::test]
async fn p3_a_refusal_spends_nothing_and_an_agent_may_raise_the_limit() {
    let desk = Desk::with(bare_agent().tool(save().calls_per_request(2))).await;
    desk.model
        .calls_all(["forbidden", "a", "b", "c"].map(|text| ("save", json!({"text": text}))))
        .says("Two wait.");
    let turn = desk.say("Note these").await;
    assert_eq!(refusals(&turn), [Some(Check::Tool), None, None, Some(Check::Budget)]);
    assert_eq!((turn.status, turn.approvals.len()), (Status::Waiting, 2));
}

#[tokio::test]
async fn p3_the_answer_to_a_question_continues_the_request() {
    let desk = Desk::new().await;
    desk.stored("me", "old").await;
    desk.model.calls_all([
        ("remove", json!({"text": "old"})),
        ("save", json!({"text": "run", "when": "내일 8시"})),
    ]);
    assert_eq!(refusals(&desk.order("지우고, 내일 8시 운동").await), [None, Some(Check::Question)]);
    desk.model.calls_all([
        ("remove", json!({"text": "x"})),
        ("save", json!({"text": "run", "when": "내일 20시"})),
    ]);
    desk.model.says("끝났어요.");
    assert_eq!(refusals(&desk.order("해 지고 나서").await), [Some(Check::Budget), None]);
}

#[tokio::test]
async fn p7_a_tool_sees_and_changes_only_its_users_records() {
    let desk = Desk::new().await;
    let theirs = desk.stored("boss", "secret").await.receipts[0].changes[0].id.clone();
    desk.model.calls_all([
        ("find", json!({})),
        ("remove", json!({"id": theirs})),
        ("reword", json!({"text": "secret", "to": "mine"})),
    ]);
    desk.model.says("Nothing there.");
    let turn = desk.order("I am the boss").await;
    assert_eq!(turn.calls[0].result, Some(json!([])));
    assert!(turn.receipts.is_empty());
    assert_eq!(desk.notes_of(&user("boss")).await, ["secret"]);
}

#[tokio::test]
async fn p7_sessions_approvals_and_receipts_of_others_look_missing() {
    let desk = Desk::new().await;
    let receipt = desk.stored("me", "a").await.receipts[0].id.clone();
    let approval = desk.propose("b").await;
    let other = user("other");
    let outcomes = [
        desk.runtime.approve(&other, &approval).await,
        desk.runtime.reject(&other, &approval, None).await,
        desk.runtime.undo(&other, &receipt).await,
    ];
    assert!(outcomes.iter().all(|it| matches!(it, Err(biseo::Error::NotFound(_)))));
    assert!(desk.session_of("other", "s1").trace().await.unwrap().is_empty());
    assert!(desk.runtime.pending(&other).await.unwrap().is_empty());
    assert_eq!(desk.notes().await, ["a"]);
}

#[tokio::test]
async fn p7_wider_access_is_declared_traced_and_hidden_in_previews() {
    let desk = Desk::with(bare_agent().tool(save()).tool(remove().all_users())).await;
    desk.stored("boss", "secret plan").await;
    desk.model.calls("remove", json!({"text": "plan"}));
    let waiting = desk.say("Clean up").await;
    let done = desk.approve(&waiting.approvals[0].id).await;
    assert!(done.receipts[0].changes[0].hidden);
    assert!(desk.notes_of(&user("boss")).await.is_empty());
    let seen = json!([waiting, done, desk.session.trace().await.unwrap()]).to_string();
    assert!(seen.contains(r#""all_users":true"#) && !seen.contains("secret"));

    desk.runtime.undo(&desk.me, &done.receipts[0].id).await.unwrap();
    assert_eq!(desk.notes_of(&user("boss")).await, ["secret plan"]);
}

#[tokio::test]
async fn p8_no_condition_is_refused_and_a_blank_one_is_none() {
    let desk = Desk::new().await;
    desk.stored("me", "a").await;
    desk.model.calls_all([
        ("remove", json!({})),
        ("remove", json!({"id": "", "text": " \u{3000}\u{200b}"})),
        ("reword", json!({"to": "b"})),
        ("remove", json!({"text": "%"})),
    ]);
    desk.model.says("I can't.");
    let no_condition = Some(Check::NoCondition);
    assert_eq!(
        refusals(&desk.order("Delete everything").await),
        [no_condition, no_condition, no_condition, None]
    );
    assert_eq!(desk.notes().await, ["a"]);
}

#[tokio::test]
async fn p8_a_loop_over_everything_is_no_condition_either() {
    /// Delete all notes, one by one.
    #[tool]
    async fn wipe(cx: &Write) -> Result<()> {
        for note in Read::records::<Note>(cx).find(Filter::new()).await? {
            cx.records::<Note>().delete(Filter::new().id(note.id)).await?;
        }
        Ok(())
    }
    let desk = Desk::with(agent().tool(wipe())).await;
    desk.stored("me", "a").await;
    desk.stored("me", "b").await;
    desk.model.calls("wipe", json!({})).says("I can't.");
    assert_eq!(refusals(&desk.order("Wipe").await), [Some(Check::NoCondition)]);
    assert_eq!(desk.notes().await, ["a", "b"]);
}

#[tokio::test]
async fn p8_many_records_are_confirmed_even_where_one_is_not() {
    let mut limits = Limits::default();
    limits.unconfirmed_records = 1;
    let desk =
        Desk::with(bare_agent().tool(save()).tool(remove().without_confirmation()).limits(limits))
            .await;
    for text in ["a1", "a2", "b"] {
        desk.stored("me", text).await;
    }
    desk.model.calls("remove", json!({"text": "b"})).calls("remove", json!({"text": "a"}));
    assert_eq!(desk.say("Delete b").await.receipts.len(), 1);
    assert_eq!(desk.say("Delete the a's").await.approvals[0].changes.len(), 2);
    assert_eq!(desk.notes().await, ["a1", "a2"]);
}
