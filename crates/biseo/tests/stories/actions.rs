use std::sync::{Arc, Mutex};

use biseo::{Action, CallOutcome, Reply, Status, Tool, ToolError};
use serde_json::json;
use tokio::sync::Notify;

use crate::desk::*;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Mail {
    to: String,
}

#[derive(Default)]
struct Outbox {
    sent: Mutex<Vec<String>>,
    hanging: Notify,
}

fn send_mail(outbox: &Arc<Outbox>) -> Tool {
    let outbox = outbox.clone();
    Tool::new("send_mail", "Send a mail.", move |_: Action, Mail { to }| {
        let outbox = outbox.clone();
        async move {
            outbox.sent.lock().unwrap().push(to.clone());
            match to.as_str() {
                "flaky" => Err(ToolError::failed("connection reset")),
                "slow" => {
                    outbox.hanging.notify_one();
                    std::future::pending().await
                }
                _ => Ok(Reply::say("Sent.")),
            }
        }
    })
}

#[tokio::test]
async fn p9_an_action_runs_only_after_a_yes_and_leaves_a_receipt() {
    let outbox = Arc::default();
    let desk = Desk::with(bare_agent().tool(send_mail(&outbox))).await;
    desk.model.calls("send_mail", json!({"to": "kim"})).calls("send_mail", json!({"to": "lee"}));
    assert!(desk.say("Mail Kim").await.approvals[0].summary.contains("kim"));
    assert!(desk.say("No, Lee").await.approvals[0].summary.contains("lee"));
    assert!(outbox.sent.lock().unwrap().is_empty());
    let receipt = desk.say("yes").await.receipts.remove(0);
    assert_eq!(*outbox.sent.lock().unwrap(), ["lee"]);
    assert_eq!(desk.runtime.undo(&desk.me, &receipt.id).await.unwrap().status, Status::Failed);
}

#[tokio::test]
async fn p6_an_action_that_breaks_has_an_unknown_outcome() {
    let desk = Desk::with(bare_agent().tool(send_mail(&Arc::default()))).await;
    desk.model.calls("send_mail", json!({"to": "flaky"}));
    let turn = desk.order("Mail them").await;
    assert_eq!(
        (turn.calls[0].outcome, codes(&turn)),
        (CallOutcome::Unknown, vec!["outcome_unknown"])
    );
    assert!(turn.receipts.is_empty());
}

#[tokio::test]
async fn p6_an_action_is_not_repeated_after_a_crash() {
    let outbox = Arc::default();
    let desk = Desk::with(bare_agent().tool(send_mail(&outbox))).await;
    desk.model.calls("send_mail", json!({"to": "slow"}));
    let id = desk.say("Mail them").await.approvals.remove(0).id;
    tokio::select! {
        _ = desk.approve(&id) => panic!("the action should hang"),
        _ = outbox.hanging.notified() => {}
    }
    assert_eq!(desk.approve(&id).await.calls[0].outcome, CallOutcome::Unknown);
    assert_eq!(*outbox.sent.lock().unwrap(), ["slow"]);
}
