//! Random stories with a model that says anything. The store must follow from the receipts.

use std::collections::{BTreeMap, HashMap};

use biseo::testing::ScriptedModel;
use biseo::{Approval, Turn};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::desk::*;

#[derive(Clone, Debug)]
enum Move {
    Say { text: &'static str, approved: bool, replies: Vec<Vec<(&'static str, Value)>> },
    Decide { nth: usize, approve: bool },
    Undo { nth: usize },
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let args = select(vec![
        json!({}),
        json!({"text": "a"}),
        json!({"text": "b"}),
        json!({"text": "a", "to": "b"}),
        json!({"text": "a", "when": "내일 8시"}),
        json!({"text": 1, "user": "boss"}),
    ]);
    let call = (select(vec!["save", "save", "find", "reword", "remove", "undo"]), args);
    let replies = prop::collection::vec(prop::collection::vec(call, 1..4), 0..3);
    let say = (select(vec!["Go", "Go", "yes", "no", "저녁"]), any::<bool>(), replies);
    let one = prop_oneof![
        4 => say.prop_map(|(text, approved, replies)| Move::Say { text, approved, replies }),
        2 => (0..4_usize, any::<bool>()).prop_map(|(nth, approve)| Move::Decide { nth, approve }),
        1 => (0..4_usize).prop_map(|nth| Move::Undo { nth }),
    ];
    prop::collection::vec(one, 1..16)
}

async fn play(moves: Vec<Move>) {
    let mut desk = Desk::new().await;
    desk.stored("boss", "a").await;
    let (mut approvals, mut receipts) = (Vec::<Approval>::new(), Vec::<String>::new());
    let mut expected = BTreeMap::new();
    for each in moves {
        desk.model = ScriptedModel::new();
        let (runtime, me) = (biseo::host::with_model(&desk.runtime, desk.model.clone()), &desk.me);
        let in_advance = matches!(each, Move::Say { approved: true, .. } | Move::Undo { .. });
        let turn: Option<Turn> = match each {
            Move::Say { text, approved, replies } => {
                replies.into_iter().for_each(|calls| drop(desk.model.calls_all(calls)));
                let message = biseo::Message::new(text).approved(approved);
                Some(runtime.session("notes", me, "s1").unwrap().send(message).await.unwrap())
            }
            Move::Decide { nth, approve } => match approvals.iter().nth_back(nth) {
                Some(it) if approve => runtime.approve(me, &it.id).await.ok(),
                Some(it) => runtime.reject(me, &it.id, None).await.ok(),
                None => None,
            },
            Move::Undo { nth } => match receipts.iter().nth_back(nth) {
                Some(id) => Some(runtime.undo(me, id).await.unwrap()),
                None => None,
            },
        };
        let Some(turn) = turn else { continue };
        let mut uses = HashMap::new();
        for receipt in turn.receipts {
            assert!(uses.insert(receipt.tool, ()).is_none(), "P3");
            assert!(in_advance || approvals.iter().any(|it| it.changes == receipt.changes), "P4");
            for change in receipt.changes {
                assert_eq!(expected.remove(&change.id), change.before, "P5");
                expected.extend(change.after.map(|after| (change.id, after)));
            }
            receipts.push(receipt.id);
        }
        approvals.extend(turn.approvals);
        desk.assert_every_call_was_answered();
    }
    let stored = desk.session.records("notes").await.unwrap().into_iter().map(|mut fields| {
        (fields.shift_remove("id").unwrap().as_str().unwrap().to_owned(), fields)
    });
    assert_eq!(stored.collect::<BTreeMap<_, _>>(), expected, "P9");
    assert_eq!(desk.notes_of(&user("boss")).await, ["a"], "P7");
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_promises_hold_for_any_model(moves in moves()) {
        tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap().block_on(play(moves));
    }
}
