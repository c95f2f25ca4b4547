use biseo::Status;
use biseo::model::ModelError;
use serde_json::json;

use crate::desk::*;

#[tokio::test]
async fn p9_a_false_claim_gets_one_retry_and_then_a_warning() {
    for (request, claim) in [("회의 저장해줘", "저장했어요."), ("Book lunch", "I've booked it.")]
    {
        let desk = Desk::new().await;
        desk.model.says(claim).says(claim);
        let turn = desk.say(request).await;
        assert_eq!((codes(&turn), turn.receipts.len()), (vec!["unbacked_claim"], 0));
        assert_eq!(desk.model.requests().len(), 2);
        assert!(desk.last_prompt().contains("no receipt"));
    }
}

#[tokio::test]
async fn p9_the_retry_may_make_the_claim_true() {
    let desk = Desk::new().await;
    desk.model.says("I've saved it.").calls("save", json!({"text": "a"}));
    let turn = desk.order("Note a").await;
    assert_eq!((codes(&turn), turn.receipts.len()), (vec![], 1));
}

#[tokio::test]
async fn p9_a_change_that_only_waits_backs_no_claim() {
    let desk = Desk::new().await;
    desk.propose("lunch").await;
    desk.model.says("Yes, I saved it.").says("Yes, I saved it.");
    assert_eq!(codes(&desk.say("Did you save it?").await), ["unbacked_claim"]);
}

#[tokio::test]
async fn p9_an_earlier_change_may_be_talked_about_but_excuses_no_new_claim() {
    let desk = Desk::new().await;
    let receipt = desk.stored("me", "회의").await.receipts.remove(0);
    desk.model.says("네, 회의는 저장했어요.");
    assert!(desk.say("아까 그 회의 저장했어?").await.warnings.is_empty());
    desk.model.says("저장했어요.").says("저장했어요.");
    assert_eq!(codes(&desk.say("치과도 저장해줘").await), ["unbacked_claim"]);

    desk.runtime.undo(&desk.me, &receipt.id).await.unwrap();
    desk.model.says("네, 회의는 저장했어요.").says("네, 회의는 저장했어요.");
    assert_eq!(codes(&desk.say("아까 그 회의 저장했어?").await), ["unbacked_claim"]);
}

#[tokio::test]
async fn p9_a_turn_that_fails_after_a_commit_still_carries_its_receipt() {
    let desk = Desk::new().await;
    desk.stored("me", "a").await;
    desk.model
        .calls("reword", json!({"text": "a", "to": "b"}))
        .plays(Err(ModelError::Failed("down".into())));
    let turn = desk.order("Reword a").await;
    assert_eq!((turn.status, turn.receipts.len()), (Status::Failed, 1));
    assert!(turn.reply.contains("update 1 in notes") && turn.reply.contains("down"));
}
