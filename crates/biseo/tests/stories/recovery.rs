use biseo::model::{Model, ModelError, ModelRequest, ModelTurn, OnText, async_trait};
use biseo::testing::ScriptedModel;
use biseo::{Error, Message};
use serde_json::json;
use tokio::sync::mpsc;

use crate::desk::*;

/// Plays a script, and hangs where it ends.
struct Hangs(ScriptedModel, mpsc::Sender<()>);

#[async_trait]
impl Model for Hangs {
    fn name(&self) -> &str {
        "hangs"
    }

    async fn respond(
        &self,
        request: &ModelRequest,
        on_text: OnText<'_>,
    ) -> Result<ModelTurn, ModelError> {
        if let Ok(reply) = self.0.respond(request, on_text).await {
            return Ok(reply);
        }
        self.1.send(()).await.unwrap();
        std::future::pending().await
    }
}

/// A turn that has reworded a note, and died while the model was to say so.
async fn died_after_a_commit(message: Message) -> Desk {
    let desk = Desk::new().await;
    desk.stored("me", "a").await;
    desk.model.calls("reword", json!({"text": "a", "to": "aa"}));
    die_in(desk, message).await
}

/// Sends a message, and restarts once the model has come to the end of its script.
async fn die_in(desk: Desk, message: Message) -> Desk {
    let (hanging, mut hung) = mpsc::channel(1);
    let model = Hangs(desk.model.clone(), hanging);
    let session =
        biseo::host::with_model(&desk.runtime, model).session("notes", &desk.me, "s1").unwrap();
    tokio::select! {
        _ = session.send(message) => panic!("the turn should hang"),
        _ = hung.recv() => {}
    }
    desk.restart(agent()).await
}

#[tokio::test]
async fn p11_the_next_turn_reports_what_an_interrupted_one_did() {
    let desk = died_after_a_commit(yes("Reword a")).await;
    desk.model.says("Hello.");
    let turn = desk.say("Hello").await;
    assert_eq!((turn.reply.as_str(), codes(&turn)), ("Hello.", vec!["previous_turn_interrupted"]));
    assert!(turn.warnings[0].message.contains("update 1 in notes"));
    desk.assert_every_call_was_answered();
}

#[tokio::test]
async fn p11_a_second_crash_does_not_lose_the_report_of_the_first() {
    for second_stores_its_start in [false, true] {
        let desk = died_after_a_commit(yes("Reword a")).await;
        let first =
            desk.runtime.receipts(&desk.me, &Default::default(), biseo::Paging::newest(1)).await;
        let first = first.unwrap().items.remove(0).receipt.id;
        if second_stores_its_start {
            desk.model.calls("reword", json!({"text": "aa", "to": "b"}));
        }
        let desk = die_in(desk, yes("Again")).await;
        desk.model.says("Hello.");
        let warnings = desk.say("Hello").await.warnings;
        assert!(warnings.iter().any(|it| it.message.contains(&first)), "{warnings:?}");
    }
}

#[tokio::test]
async fn p5_the_same_key_finishes_an_interrupted_turn_without_repeating_its_change() {
    let message = yes("Reword a").key("k");
    let desk = died_after_a_commit(message.clone()).await;
    desk.model.calls("reword", json!({"text": "a", "to": "aaa"})).says("All set.");
    assert_eq!(desk.session.send(message).await.unwrap().receipts.len(), 1);
    assert_eq!(desk.notes().await, ["aa"]);
}

#[tokio::test]
async fn p5_the_same_key_returns_the_first_result() {
    let desk = Desk::new().await;
    desk.model.calls("save", json!({"text": "a"})).says("Hello.");
    let send = || desk.session.send(yes("Note a").key("k"));
    let (first, second) = tokio::join!(send(), send());
    desk.say("Hello").await;
    assert_eq!((&first, &first), (&second, &send().await));
    assert_eq!(desk.notes().await, ["a"]);
    assert_eq!(desk.session.send(yes("Note b").key("k")).await, Err(Error::KeyReused));
}
