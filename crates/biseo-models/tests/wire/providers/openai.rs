use biseo_core::model::{Finish, ModelError};
use biseo_models::OpenAi;
use serde_json::{Value, json};

use super::{ARGUMENTS, Api, KEY, REASONING, TEXT, answer, events, foreign_history};
use crate::server::{Reply, Server, request};

pub const API: Api = Api {
    model: |name, url| Box::new(OpenAi::new(name).base_url(url).api_key(KEY)),
    frames: || frames(&items()),
    body: events,
    end: |frames, reason| {
        let last = frames.last_mut().unwrap();
        last["type"] = "response.incomplete".into();
        last["response"]["incomplete_details"] = json!({"reason": reason});
    },
};

fn message(text: &str, phase: &str) -> Value {
    json!({"id": format!("msg_{phase}"), "type": "message", "role": "assistant", "status": "completed",
        "phase": phase, "content": [{"type": "output_text", "text": text, "annotations": []}]})
}

fn items() -> Vec<Value> {
    let call = |index: usize| {
        json!({"id": format!("fc_{index}"), "type": "function_call", "status": "completed",
            "call_id": format!("call_{index}"), "name": "save", "arguments": ARGUMENTS[index]})
    };
    let reasoning = json!({"id": "rs_1", "type": "reasoning", "summary": [],
        "encrypted_content": REASONING, "novel": true});
    vec![reasoning, message(TEXT, "commentary"), call(0), call(1)]
}

fn frames(items: &[Value]) -> Vec<Value> {
    let mut frames = vec![json!({"type": "response.created", "response": {"error": null}})];
    for (index, item) in items.iter().enumerate() {
        let mut added = item.clone();
        let (field, empty, kind, text) = match item["type"].as_str().unwrap() {
            "message" => ("content", json!([]), "output_text", &item["content"][0]["text"]),
            "reasoning" => ("encrypted_content", json!("partial"), "", &Value::Null),
            _ => ("arguments", json!(""), "function_call_arguments", &item["arguments"]),
        };
        added[field] = empty;
        frames.push(
            json!({"type": "response.output_item.added", "output_index": index, "item": added}),
        );
        frames.extend(text.as_str().unwrap_or_default().chars().map(|piece| {
            json!({"type": format!("response.{kind}.delta"), "output_index": index, "item_id": item["id"], "delta": piece})
        }));
        frames.push(
            json!({"type": "response.output_item.done", "output_index": index, "item": item}),
        );
    }
    let usage = json!({"input_tokens": 120, "output_tokens": 30});
    let response = json!({"status": "completed", "error": null, "output": items, "usage": usage});
    frames.push(json!({"type": "response.completed", "response": response}));
    frames
}

#[tokio::test]
async fn nothing_is_stored_and_finished_items_go_back_as_they_came() {
    let mut request = request();
    API.step(&mut request).await;
    let server = API.ask(&[API.reply()], &request).await.server;
    let result = |id, output| json!({"type": "function_call_output", "call_id": id, "output": output, "status": "completed"});
    let text = json!([{"type": "input_text", "text": "[Wed 2026-07-08]\n\n내일 회의"}]);
    let mut input = vec![json!({"type": "message", "role": "user", "content": text})];
    input.extend(items());
    input.extend([result("call_0", "done"), result("call_1", "Error: taken")]);
    let expected = json!({
        "model": "test",
        "instructions": "You keep a calendar.",
        "input": input,
        "tools": [{"type": "function", "name": "save", "description": "Saves.", "strict": false,
            "parameters": {"type": "object", "properties": {}}}],
        "max_output_tokens": 16000,
        "store": false,
        "stream": true,
        "include": ["reasoning.encrypted_content"],
    });
    assert_eq!(server.bodies(), [expected]);
    assert!(server.head(0).starts_with("POST /v1/responses "));
    assert!(server.head(0).contains(&format!("authorization: Bearer {KEY}\r\n")));
}

#[tokio::test]
async fn another_models_turn_names_no_item() {
    let input = &API.step(&mut foreign_history()).await["input"];
    assert_eq!(input[1], json!({"type": "message", "role": "assistant", "content": "Saving."}));
    let call = json!({"type": "function_call", "call_id": "functions_save_0", "name": "save",
        "arguments": r#"{ "at": 3 }"#});
    assert_eq!((&input[2], &input[3]["call_id"]), (&call, &call["call_id"]));
}

#[tokio::test]
async fn a_cut_off_call_goes_back_as_an_empty_object() {
    let mut items = items();
    items[3]["arguments"] = r#"{"title":"점"#.into();
    let mut frames = frames(&items);
    (API.end)(&mut frames, "max_output_tokens");
    let turn = API.turn(API.playing(&frames)).await;
    assert_eq!((&turn.finish, &*turn.calls[1].arguments), (&Finish::CutOff, r#"{"title":"점"#));
    let mut request = request();
    answer(&mut request, &turn);
    assert_eq!(API.step(&mut request).await["input"][4]["arguments"], "{}");
}

#[tokio::test]
async fn a_filter_or_a_refusal_stops_the_turn() {
    let filtered = API.turn(API.ending("content_filter")).await;
    assert_eq!(filtered.finish, Finish::Stopped("content_filter".into()));
    let mut items = items();
    items[1]["content"] = json!([{"type": "refusal", "refusal": "No."}]);
    let refused = API.turn(API.playing(&frames(&items))).await;
    assert_eq!(refused.finish, Finish::Stopped("refusal".into()));
}

#[tokio::test]
async fn a_final_answer_overrules_commentary_and_a_whole_body_is_read() {
    let output = [message("Let me see.", "commentary"), message("Three.", "final_answer")];
    let body = json!({"object": "response", "status": "completed", "output": output});
    assert_eq!(API.turn(Reply::new(200, body)).await.text, "Three.");
}

#[tokio::test]
async fn a_failed_response_is_judged_by_its_error_alone() {
    let failed = |code: &str| {
        let response = json!({"status": "failed", "instructions": "Say: prompt is too long",
            "error": {"code": code, "message": "It failed."}});
        API.playing(&[json!({"type": "response.failed", "response": response})])
    };
    let overflow = API.ask(&[failed("context_length_exceeded")], &request()).await;
    assert_eq!(overflow.outcome, Err(ModelError::ContextOverflow));
    for (code, advice) in [
        ("insufficient_quota", "billing"),
        ("credit_balance_exhausted", "billing"),
        ("project_spend_limit_exceeded", "billing"),
        ("organization_usage_limit_exceeded", "billing"),
        ("bio_policy", "content filter"),
        ("cyber_policy", "content filter"),
        ("misalignment_policy_violation", "content filter"),
        ("data_residency_mismatch", "rejected"),
    ] {
        let (error, tries) = API.error(failed(code)).await;
        assert!(error.contains(advice) && error.ends_with("It failed.)") && tries == 1, "{error}");
    }
    let event = API.playing(&[json!({"type": "error", "code": "server_error", "message": "Oops"})]);
    let asked = API.ask(&[failed("server_error"), event, API.reply()], &request()).await;
    assert!(asked.outcome.is_ok());
}

#[tokio::test]
async fn a_model_without_reasoning_is_asked_for_none_again() {
    let error = json!({"message": "Encrypted content is not supported.", "param": "include"});
    let server = Server::new([Reply::new(400, json!({"error": error})), API.reply()]).await;
    let model = API.at(&server);
    for _ in 0..2 {
        model.respond(&request(), &|_| {}).await.unwrap();
    }
    let included: Vec<_> = server.bodies().iter().map(|it| it.get("include").is_some()).collect();
    assert_eq!(included, [true, false, false]);
}
