use biseo::model::{Finish, ModelTurn, ProposedCall};
use biseo::{Error, Output};
use serde_json::{Value, json};

use crate::desk::*;

#[derive(Debug, PartialEq, serde::Deserialize, schemars::JsonSchema)]
struct Count {
    notes: u32,
}

#[tokio::test]
async fn a_typed_answer_may_follow_tools_and_come_as_a_call_or_as_text() {
    let desk = Desk::with(agent().output(Output::of::<Count>())).await;
    desk.model.calls("save", json!({"text": "a"})).calls("final_answer", json!({"notes": 1}));
    assert_eq!(desk.session.ask(yes("Note a and count")).await, Ok(Count { notes: 1 }));
    desk.model.says("One, I think.").says("```json\n{'notes': '1'}\n```");
    assert_eq!(desk.session.ask("Count").await, Ok(Count { notes: 1 }));
    desk.assert_every_call_was_answered();
}

#[tokio::test]
async fn an_answer_that_never_fits_is_an_error() {
    let desk = Desk::with(agent().output(Output::of::<Count>())).await;
    (0..9).for_each(|_| drop(desk.model.says(r#"{"notes": -1}"#)));
    assert!(matches!(desk.session.ask::<Count>("Count").await, Err(Error::NoOutput { .. })));
    assert_eq!(desk.model.requests().len(), 4);
}

#[tokio::test]
async fn p9_a_missing_answer_comes_with_what_waits_and_what_was_stored() {
    let desk = Desk::with(agent().output(Output::of::<Count>())).await;
    let turn_of = |asked: Result<String, Error>| match asked {
        Err(Error::NoOutput { turn, .. }) => turn,
        other => panic!("{other:?}"),
    };
    desk.model.calls("save", json!({"text": "a"})).calls("final_answer", json!({"notes": 1}));
    let misread = desk.session.ask(yes("Note a and count")).await;
    assert_eq!(turn_of(misread).receipts.len(), 1);
    desk.model.calls("save", json!({"text": "b"}));
    assert_eq!(turn_of(desk.session.ask("Note b and count").await).approvals.len(), 1);
}

#[tokio::test]
async fn a_schema_need_not_be_an_object() {
    let schema = json!({"type": "array", "items": {"$ref": "#/$defs/n"}, "$defs": {"n": {"type": "integer"}}});
    let desk = Desk::with(bare_agent().output(Output::from_schema(schema))).await;
    desk.model
        .calls("final_answer", json!({"value": ["x"]}))
        .calls("final_answer", json!({"value": [1]}))
        .says("[2]");
    assert_eq!(desk.session.ask("First").await, Ok(vec![1]));
    assert_eq!(desk.session.ask("Second").await, Ok(vec![2]));
}

#[tokio::test]
async fn every_model_output_case_is_repaired_or_sent_back_by_a_real_turn() {
    #[derive(serde::Deserialize)]
    struct Case {
        id: String,
        r#where: String,
        tool: Option<String>,
        schema: Value,
        raw: String,
        finish: Option<String>,
        expect: Option<Value>,
    }
    let file: Value =
        serde_json::from_str(include_str!("../../../biseo-core/tests/repair/model-output.json"))
            .unwrap();
    for case in serde_json::from_value::<Vec<Case>>(file["cases"].clone()).unwrap() {
        let tool = case.tool.unwrap_or("answer".into());
        let call = ProposedCall::new("c", tool.clone(), case.raw.clone());
        let mut reply = match case.r#where.as_str() {
            "tool_arguments" => ModelTurn::new("scripted", "", vec![call]),
            _ => ModelTurn::new("scripted", case.raw, Vec::new()),
        };
        reply.finish = if case.finish.is_some() { Finish::CutOff } else { Finish::Complete };
        let expected = match case.r#where.as_str() {
            "message_text" => case.expect.and_then(|it| it["calls"][0].get("arguments").cloned()),
            _ => case.expect,
        };
        let desk = Desk::with(
            bare_agent().output(Output::from_schema(case.schema).named(tool, "Answer.")),
        )
        .await;
        desk.model.plays(Ok(reply));
        let output = desk.say("Go").await.output;
        let sent_back = desk.model.requests().len() == 2;
        assert_eq!((sent_back, output), (expected.is_none(), expected), "{}", case.id);
    }
}

#[tokio::test]
async fn p10_two_different_answers_go_back_to_the_model() {
    let desk = Desk::with(bare_agent().output(Output::of::<Count>())).await;
    desk.model.calls_all([1, 2].map(|notes| ("final_answer", json!({"notes": notes}))));
    desk.model.calls("final_answer", json!({"notes": 3}));
    assert_eq!(desk.session.ask("Count").await, Ok(Count { notes: 3 }));
}
