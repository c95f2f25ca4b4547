use biseo_core::model::{Finish, ModelError, ModelRequest};
use biseo_models::Anthropic;
use serde_json::{Value, json};

use super::{
    ARGUMENTS, Api, KEY, REASONING, TEXT, answer, events, foreign_history, parsed, reasoning_in,
};
use crate::server::{Reply, request, user};

pub const API: Api = Api {
    model: |name, url| Box::new(Anthropic::new(name).base_url(url).api_key(KEY)),
    frames: || frames(&blocks()),
    body: events,
    end: |frames, reason| frames[frames.len() - 2]["delta"]["stop_reason"] = reason.into(),
};

fn call(index: usize, input: Value) -> Value {
    json!({"type": "tool_use", "id": format!("toolu_{index}"), "name": "save", "input": input})
}

fn blocks() -> Vec<Value> {
    vec![
        json!({"type": "thinking", "thinking": "", "signature": REASONING}),
        json!({"type": "redacted_thinking", "data": "ZGF0YQ=="}),
        call(0, parsed(ARGUMENTS[0])),
        json!({"type": "thinking", "thinking": "하나 더.", "signature": "c2Vjb25k"}),
        json!({"type": "text", "text": TEXT}),
        call(1, parsed(ARGUMENTS[1])),
    ]
}

fn frames(blocks: &[Value]) -> Vec<Value> {
    let usage = json!({"input_tokens": 20, "cache_creation_input_tokens": 40,
        "cache_read_input_tokens": 60, "output_tokens": 1});
    let message = json!({"content": [], "stop_reason": null, "usage": usage});
    let mut frames =
        vec![json!({"type": "message_start", "message": message}), json!({"type": "ping"})];
    for (index, block) in blocks.iter().enumerate() {
        let (mut start, mut deltas) = (block.clone(), Vec::new());
        for field in ["thinking", "signature", "text", "input"] {
            let (kind, key, text, empty) = match block.get(field) {
                Some(Value::String(text)) => (field, field, text.clone(), json!("")),
                Some(input) => ("input_json", "partial_json", input.to_string(), json!({})),
                None => continue,
            };
            start[field] = empty;
            deltas.extend(text.chars().map(|it| json!({"type": format!("{kind}_delta"), key: it})));
        }
        frames.push(json!({"type": "content_block_start", "index": index, "content_block": start}));
        let delta = |delta| json!({"type": "content_block_delta", "index": index, "delta": delta});
        frames.extend(deltas.into_iter().map(delta));
        frames.push(json!({"type": "content_block_stop", "index": index}));
    }
    let end = json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 30}});
    frames.extend([end, json!({"type": "message_stop"})]);
    frames
}

fn error(kind: &str, message: &str) -> Value {
    json!({"type": "error", "error": {"type": kind, "message": message}})
}

#[tokio::test]
async fn blocks_go_back_in_order_and_results_share_one_message() {
    let mut request = request();
    API.step(&mut request).await;
    let server = API.ask(&[API.reply()], &request).await.server;
    let text = |text| json!([{"type": "text", "text": text}]);
    let cached = json!({"type": "ephemeral", "ttl": "5m"});
    let expected = json!({
        "model": "test",
        "system": [{"type": "text", "text": "You keep a calendar.", "cache_control": cached}],
        "messages": [
            {"role": "user", "content": text("[Wed 2026-07-08]\n\n내일 회의")},
            {"role": "assistant", "content": blocks()},
            {"role": "user", "content": [
                {"type": "tool_result", "tool_use_id": "toolu_0", "content": text("done")},
                {"type": "tool_result", "tool_use_id": "toolu_1", "content": text("Error: taken"), "is_error": true},
            ]},
        ],
        "tools": [{"name": "save", "description": "Saves.", "cache_control": cached,
            "input_schema": {"type": "object", "properties": {}}}],
        "tool_choice": {"type": "auto"},
        "max_tokens": 16000,
        "cache_control": {"type": "ephemeral"},
        "stream": true,
    });
    assert_eq!(server.bodies(), [expected]);
    let head = server.head(0);
    assert!(
        head.starts_with("POST /v1/messages ") && head.contains("anthropic-version: 2023-06-01")
    );
    assert!(head.contains(&format!("x-api-key: {KEY}\r\n")) && !head.contains("authorization"));
}

#[tokio::test]
async fn thinking_is_dropped_when_anything_before_it_has_changed() {
    let changes: [fn(&mut ModelRequest); 4] = [
        |request| request.instruction += " The last city was 부산.",
        |request| request.tools[0].description += " Quickly.",
        |request| request.messages[0] = user("A summary of what came before"),
        |request| drop(request.messages.drain(..4)),
    ];
    for change in changes {
        let mut request = request();
        API.step(&mut request).await;
        request.messages.push(user("또"));
        API.step(&mut request).await;
        assert_eq!(reasoning_in(&API.step(&mut request.clone()).await), 2);
        change(&mut request);
        assert_eq!(reasoning_in(&API.step(&mut request).await), 0);
        // What was thought after the change is bound to the new prefix.
        assert_eq!(reasoning_in(&API.step(&mut request).await), 1);
    }
}

#[tokio::test]
async fn another_models_call_gets_an_id_that_is_taken() {
    let messages = &API.step(&mut foreign_history()).await["messages"];
    let call =
        json!({"type": "tool_use", "id": "functions_save_0", "name": "save", "input": {"at": 3}});
    assert_eq!(messages[1]["content"], json!([{"type": "text", "text": "Saving."}, call]));
    assert_eq!(messages[2]["content"][0]["tool_use_id"], call["id"]);
}

#[tokio::test]
async fn each_stop_reason_has_its_outcome() {
    let stopped = |why: &str| Finish::Stopped(why.into());
    for (reason, finish, calls) in [
        ("end_turn", Finish::Complete, 2),
        ("max_tokens", Finish::CutOff, 2),
        ("model_context_window_exceeded", Finish::CutOff, 2),
        ("refusal", stopped("content_filter"), 2),
        ("pause_turn", stopped("pause_turn"), 2),
        ("schema_enforcement_failed", stopped("schema_enforcement_failed"), 0),
    ] {
        let turn = API.turn(API.ending(reason)).await;
        assert_eq!((turn.finish, turn.calls.len()), (finish, calls));
    }
}

#[tokio::test]
async fn a_call_that_was_cut_or_has_no_input_goes_back_as_an_object() {
    for (kept_pieces, reason) in [(0, "tool_use"), (5, "max_tokens")] {
        let mut frames = frames(&[call(0, parsed(ARGUMENTS[0]))]);
        frames.drain(3 + kept_pieces..frames.len() - 3);
        (API.end)(&mut frames, reason);
        let turn = API.turn(API.playing(&frames)).await;
        assert_eq!(
            turn.calls[0].arguments.trim_matches(['{', '}']),
            &ARGUMENTS[0][1..kept_pieces.max(1)]
        );
        let mut request = request();
        answer(&mut request, &turn);
        assert_eq!(
            API.step(&mut request).await["messages"][1]["content"],
            json!([call(0, json!({}))])
        );
    }
}

#[tokio::test]
async fn a_whole_message_may_answer_a_stream_request() {
    let message = json!({"type": "message", "content": blocks(), "stop_reason": "tool_use"});
    let (whole, streamed) = (API.turn(Reply::new(200, message)).await, API.turn(API.reply()).await);
    assert_eq!((whole.calls, whole.native), (streamed.calls, streamed.native));
}

#[tokio::test]
async fn errors_are_judged_by_their_bodies() {
    let mut frames = (API.frames)();
    *frames.last_mut().unwrap() = error("overloaded_error", "Overloaded");
    let asked = API.ask(&[API.playing(&frames), API.reply()], &request()).await;
    assert!(asked.outcome.is_ok() && asked.server.bodies().len() == 2);

    let (words, tries) = API.error(API.playing(&[error("not_found_error", "No model.")])).await;
    assert!(words.contains("not found") && tries == 1, "{words}");

    let long = error("invalid_request_error", "prompt is too long: 210000 tokens > 200000 maximum");
    let asked = API.ask(&[Reply::new(400, long)], &request()).await;
    assert_eq!((asked.outcome, asked.server.bodies().len()), (Err(ModelError::ContextOverflow), 1));

    let mut limit = error("rate_limit_error", "Limit.");
    limit["error"]["details"] = json!({"error_code": "enforced_spend_limit_reached"});
    let credit = error("invalid_request_error", "Your credit balance is too low.");
    for reply in [Reply::new(429, limit), Reply::new(400, credit)] {
        let (error, tries) = API.error(reply).await;
        assert!(error.contains("billing") && tries == 1, "{error}");
    }
}

#[tokio::test]
async fn a_gateway_that_refuses_the_cap_or_caching_is_asked_without() {
    let refusal = |words| Reply::new(400, error("invalid_request_error", words));
    let replies =
        [refusal("max_tokens: 16000 > 8192"), refusal("cache_control: unknown"), API.reply()];
    let body = API.ask(&replies, &request()).await.server.bodies().remove(2);
    assert!(body["max_tokens"] == 8000 && !body.to_string().contains("cache_control"), "{body}");
}

#[tokio::test]
async fn a_parameter_name_that_it_refuses_travels_under_another() {
    let mut request = request();
    request.tools[0].parameters = json!({"type": "object", "required": ["도시"],
        "properties": {"도시": {"type": "string"}, "filter[a]": {}, "days": {}}});
    let input = json!({"arg1_": "서울", "arg2_filtera": 1, "days": 2});
    let asked = API.ask(&[API.playing(&frames(&[call(0, input)]))], &request).await;
    let schema = &asked.server.bodies()[0]["tools"][0]["input_schema"];
    let names: Vec<_> = schema["properties"].as_object().unwrap().keys().collect();
    assert_eq!(names, ["arg1_", "arg2_filtera", "days"]);
    assert_eq!(schema["required"], json!(["arg1_"]));
    let arguments = &asked.outcome.unwrap().calls[0].arguments;
    assert_eq!(arguments, r#"{"도시":"서울","filter[a]":1,"days":2}"#);
}
