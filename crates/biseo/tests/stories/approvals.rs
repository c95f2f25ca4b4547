use std::sync::atomic::{AtomicUsize, Ordering};

use biseo::{Check, Error, Result, Runtime, Status, Store, Verdict, Write, tool};
use jiff::SignedDuration;
use serde_json::json;

use crate::desk::*;

#[tokio::test]
async fn p4_what_is_committed_is_what_was_shown_even_the_next_day() {
    let desk = Desk::new().await;
    desk.model.calls("save", json!({"text": "a", "when": "tomorrow at 3pm"}));
    let waiting = desk.say("Note a").await;
    assert_eq!(waiting.status, Status::Waiting);
    assert!(waiting.receipts.is_empty() && desk.notes().await.is_empty());

    let desk = desk.restart(agent()).await;
    desk.clock.advance(SignedDuration::from_hours(24));
    let done = desk.approve(&waiting.approvals[0].id).await;
    assert_eq!(done.receipts[0].changes, waiting.approvals[0].changes);
    assert_eq!(done.receipts[0].changes[0].after.as_ref().unwrap()["due"], "2026-07-09 15:00:00");
    assert_eq!((done.status, done.reply.as_str()), (Status::Done, "Saved a."));
}

#[tokio::test]
async fn p4_a_plan_that_has_changed_is_shown_again() {
    let desk = Desk::new().await;
    desk.stored("me", "a1").await;
    desk.model.calls("remove", json!({"text": "a"}));
    let first = desk.say("Delete the a's").await.approvals.remove(0);
    desk.stored("me", "a2").await;

    let again = desk.approve(&first.id).await;
    assert_eq!((again.status, codes(&again)), (Status::Waiting, vec!["approval_outdated"]));
    assert_eq!(again.approvals[0].changes.len(), 2);
    assert_eq!(desk.notes().await, ["a1", "a2"]);
    assert_eq!(
        desk.runtime.approve(&desk.me, &first.id).await,
        Err(Error::AlreadyDecided(Verdict::Outdated))
    );
    assert_eq!(desk.approve(&again.approvals[0].id).await.receipts[0].changes.len(), 2);
}

#[tokio::test]
async fn p4_a_tool_that_plans_differently_on_the_same_data_is_named() {
    /// Save a different note each time.
    #[tool]
    fn fickle(cx: &Write) -> Result<String> {
        static RUNS: AtomicUsize = AtomicUsize::new(0);
        cx.records().insert(&note(&RUNS.fetch_add(1, Ordering::Relaxed).to_string()))
    }
    let desk = Desk::with(bare_agent().tool(fickle())).await;
    desk.model.calls("fickle", json!({}));
    let turn = desk.approve(&desk.say("Go").await.approvals[0].id).await;
    assert_eq!(turn.status, Status::Failed);
    assert!(turn.reply.contains("fickle plans a different change"));
    assert!(desk.notes().await.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn p5_simultaneous_approvals_commit_once() {
    let desk = Desk::new().await;
    let id = desk.propose("a").await;
    let mut racers = tokio::task::JoinSet::new();
    for _ in 0..8 {
        let builder = Runtime::builder(
            Store::open(crate::place::of(desk.folder.path())).unwrap(),
            desk.model.clone(),
        );
        let (runtime, id) = (builder.agent(agent()).build().await.unwrap(), id.clone());
        racers.spawn(async move { runtime.approve(&user("me"), &id).await });
    }
    let outcomes = racers.join_all().await;
    assert_eq!(outcomes.iter().flatten().map(|turn| turn.receipts.len()).sum::<usize>(), 1);
    assert_eq!(
        outcomes.iter().filter(|it| **it == Err(Error::AlreadyDecided(Verdict::Approved))).count(),
        7
    );
    assert_eq!(desk.notes().await, ["a"]);
}

#[tokio::test]
async fn p5_a_rejection_is_final_and_reaches_the_model() {
    let desk = Desk::new().await;
    let id = desk.propose("a").await;
    let turn = desk.runtime.reject(&desk.me, &id, Some("wrong day")).await.unwrap();
    assert_eq!((turn.status, refusals(&turn)), (Status::Done, vec![Some(Check::Approval)]));
    assert_eq!(
        desk.runtime.approve(&desk.me, &id).await,
        Err(Error::AlreadyDecided(Verdict::Rejected))
    );
    desk.model.says("Hello.");
    desk.say("Hello").await;
    assert!(desk.last_prompt().contains("wrong day") && desk.notes().await.is_empty());
    desk.assert_every_call_was_answered();
}

#[tokio::test]
async fn code_reads_a_plain_yes_or_no() {
    let desk = Desk::new().await;
    for answer in ["응", "네", "ㅇㅇ", "yes", "아니", "no"] {
        desk.propose(answer).await;
        assert_eq!(desk.say(answer).await.status, Status::Done);
    }
    assert_eq!(desk.notes().await, ["응", "네", "ㅇㅇ", "yes"]);
    assert_eq!(desk.model.requests().len(), 6);
}

#[tokio::test]
async fn any_other_message_is_answered_and_leaves_it_open() {
    let desk = Desk::new().await;
    desk.propose("a").await;
    desk.model.says("It is Wednesday.");
    let aside = desk.say("yes, but what day is it?").await;
    assert_eq!((aside.status, aside.approvals.len()), (Status::Done, 0));
    assert!(desk.notes().await.is_empty());
    assert_eq!(desk.say("yes").await.receipts.len(), 1);
}

#[tokio::test]
async fn a_corrected_proposal_replaces_it_and_an_identical_one_reuses_it() {
    let desk = Desk::new().await;
    let first = desk.propose("a").await;
    assert_eq!(desk.propose("a").await, first);
    desk.model.calls("save", json!({"text": "b"}));
    assert_eq!(codes(&desk.say("No, b").await), ["approval_replaced"]);
    assert_eq!(
        desk.runtime.approve(&desk.me, &first).await,
        Err(Error::AlreadyDecided(Verdict::Replaced))
    );
    desk.model.says("Waiting.");
    desk.say("Well?").await;
    desk.say("yes").await;
    assert_eq!(desk.notes().await, ["b"]);
    desk.assert_every_call_was_answered();
}

#[tokio::test]
async fn a_plain_yes_decides_nothing_while_several_wait() {
    let desk = Desk::new().await;
    desk.stored("me", "old").await;
    desk.model.calls_all([("save", json!({"text": "new"})), ("remove", json!({"text": "old"}))]);
    let waiting = desk.say("Swap them").await;
    let turn = desk.say("yes").await;
    assert!(waiting.approvals.iter().all(|approval| turn.reply.contains(&approval.id)));
    assert_eq!(desk.notes().await, ["old"]);
    desk.approve(&waiting.approvals[0].id).await;
    desk.say("yes").await;
    assert_eq!(desk.notes().await, ["new"]);
}

#[tokio::test]
async fn an_approval_expires() {
    let desk = Desk::new().await;
    let id = desk.propose("a").await;
    desk.clock.advance(SignedDuration::from_hours(8 * 24));
    assert!(desk.runtime.pending(&desk.me).await.unwrap().is_empty());
    let turn = desk.say("yes").await;
    assert_eq!((turn.status, codes(&turn)), (Status::Failed, vec!["approval_expired"]));
    assert_eq!(
        desk.runtime.approve(&desk.me, &id).await,
        Err(Error::AlreadyDecided(Verdict::Expired))
    );
    assert!(desk.notes().await.is_empty());
}

#[tokio::test]
async fn an_approval_stays_open_while_its_agent_or_tool_is_missing() {
    let desk = Desk::new().await;
    let id = desk.propose("a").await;
    let empty = Runtime::builder(
        Store::open(crate::place::of(desk.folder.path())).unwrap(),
        desk.model.clone(),
    );
    assert!(matches!(
        empty.build().await.unwrap().approve(&desk.me, &id).await,
        Err(Error::NotFound(_))
    ));
    let desk = desk.restart(bare_agent()).await;
    assert_eq!(refusals(&desk.approve(&id).await), [Some(Check::Allowlist)]);
    assert_eq!(desk.restart(agent()).await.approve(&id).await.receipts.len(), 1);
}

#[tokio::test]
async fn undo_reverses_once_and_only_what_has_not_changed_since() {
    let desk = Desk::new().await;
    let saved = desk.stored("me", "a").await.receipts.remove(0);
    desk.model.calls("reword", json!({"text": "a", "to": "b"})).says("All set.");
    let reworded = desk.order("Reword a").await.receipts.remove(0);
    let undo = async |id: &str| desk.runtime.undo(&desk.me, id).await.unwrap();

    assert_eq!(undo(&saved.id).await.status, Status::Failed);
    assert_eq!(undo(&reworded.id).await.receipts[0].changes[0].after, reworded.changes[0].before);
    assert_eq!(undo(&reworded.id).await.status, Status::Failed);
    let gone = undo(&saved.id).await;
    assert!(desk.notes().await.is_empty());
    assert_eq!(undo(&gone.receipts[0].id).await.receipts[0].changes, saved.changes);

    desk.model.says("Hello.");
    desk.say("Hello").await;
    assert!(desk.last_prompt().contains("Undone"));
    desk.assert_every_call_was_answered();
}

#[tokio::test]
async fn a_tool_may_forbid_undo() {
    let desk = Desk::with(bare_agent().tool(save().without_undo())).await;
    let receipt = desk.stored("me", "a").await.receipts.remove(0);
    assert_eq!(desk.runtime.undo(&desk.me, &receipt.id).await.unwrap().status, Status::Failed);
    assert_eq!(desk.notes().await, ["a"]);
}

#[tokio::test]
async fn p4_a_second_yes_is_not_for_a_plan_that_the_first_one_brought_up() {
    let desk = Desk::new().await;
    desk.stored("me", "a1").await;
    desk.model.calls("remove", json!({"text": "a"}));
    desk.say("Delete the a's").await;
    desk.stored("me", "a2").await;
    let (first, second) = tokio::join!(desk.say("yes"), desk.say("yes"));
    assert_eq!((second.status, &second.approvals), (Status::Waiting, &first.approvals));
    assert_eq!(desk.notes().await, ["a1", "a2"]);
    assert_eq!(desk.say("yes").await.receipts[0].changes.len(), 2);
}

#[tokio::test]
async fn p9_a_write_that_finds_nothing_to_change_says_so() {
    let desk = Desk::new().await;
    let saved = desk.stored("me", "a").await.receipts.remove(0);
    desk.model.calls("remove", json!({"text": "z"})).calls("remove", json!({"text": "a"}));
    assert_eq!(codes(&desk.say("Delete z").await), ["nothing_changed"]);
    let waiting = desk.say("Delete a").await.approvals.remove(0);
    desk.runtime.undo(&desk.me, &saved.id).await.unwrap();
    assert_eq!(desk.approve(&waiting.id).await.status, Status::Failed);
}

#[tokio::test]
async fn a_yes_in_advance_to_an_identical_proposal_approves_it() {
    let desk = Desk::new().await;
    let id = desk.propose("a").await;
    desk.model.calls("save", json!({"text": "a"}));
    assert!(desk.order("Note a").await.warnings.is_empty());
    assert_eq!(
        desk.runtime.approve(&desk.me, &id).await,
        Err(Error::AlreadyDecided(Verdict::Approved))
    );
    assert_eq!(desk.notes().await, ["a"]);
}

#[tokio::test]
async fn a_request_for_one_more_thing_corrects_nothing() {
    for (message, when, waiting) in
        [("And this", "Monday", 2), ("No, this", "Monday", 1), ("This", "Friday", 1)]
    {
        let desk = Desk::new().await;
        desk.model.calls("save", json!({"text": "lunch", "when": "Friday"}));
        desk.model.calls("save", json!({"text": "dentist", "when": when}));
        desk.say("Note this").await;
        desk.say(message).await;
        assert_eq!(desk.runtime.pending(&desk.me).await.unwrap().len(), waiting, "{message}");
    }
}

#[tokio::test]
async fn the_model_hears_of_an_expiry_before_the_next_message() {
    use biseo::model::Message::{Notice, User};
    let desk = Desk::new().await;
    desk.propose("a").await;
    desk.clock.advance(SignedDuration::from_hours(8 * 24));
    desk.model.says("Hello.");
    assert_eq!(codes(&desk.say("Hello").await), ["approval_expired"]);
    let messages = desk.model.requests().pop().unwrap().messages;
    assert!(matches!(&messages[..], [.., Notice(news), User { .. }] if news.contains("expired")));
}
