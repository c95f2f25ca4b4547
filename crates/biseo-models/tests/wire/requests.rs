use biseo_core::model::{Message, ModelTurn, ProposedCall};
use biseo_models::OpenAiChat;
use serde_json::{Value, json};

use crate::server::{Reply, Server, ask, delta, finish, request, turn_of, user};

fn call(id: &str, tool: &str, arguments: &str) -> ProposedCall {
    ProposedCall::new(id, tool, arguments)
}

fn said(text: &str, calls: Vec<ProposedCall>) -> Message {
    Message::Assistant(ModelTurn::new("matcher", text, calls))
}

fn result(id: &str, content: &str, is_error: bool) -> Message {
    Message::result(id, "save", content, is_error)
}

/// The messages on the wire, after the system message.
async fn sent(messages: &[Message]) -> Vec<Value> {
    let server = Server::new([Reply::text("OK")]).await;
    let mut request = request();
    request.messages = messages.to_vec();
    ask(&server.model(), &request).await.unwrap();
    server.bodies()[0]["messages"].as_array().unwrap()[1..].to_vec()
}

/// A turn as it is sent back, after it has been stored and read again.
async fn replayed(turn: &ModelTurn) -> Value {
    let stored = serde_json::from_str(&serde_json::to_string(turn).unwrap()).unwrap();
    let mut messages = vec![user("Go"), Message::Assistant(stored)];
    messages.extend(turn.calls.iter().map(|call| result(&call.id, "done", false)));
    messages.push(user("Thanks"));
    sent(&messages).await.swap_remove(1)
}

#[tokio::test]
async fn a_request_holds_only_what_every_server_takes() {
    let server = Server::new([Reply::text("OK")]).await;
    let parameters = |when: Value| {
        json!({"type": "object", "properties": {
            "format": {"type": "string", "format": "date"},
            "default": {"type": "array", "items": {"anyOf": [when]}},
        }})
    };
    let mut request = request();
    request.tools[0].parameters = parameters(json!({"type": "string", "format": "when"}));
    request.answer_tool = Some("save".into());
    ask(&server.model(), &request).await.unwrap();

    let function = json!({"name": "save", "description": "Saves.",
        "parameters": parameters(json!({"type": "string"}))});
    let expected = json!({
        "model": "test",
        "messages": [
            {"role": "system", "content": "You keep a calendar."},
            {"role": "user", "content": "[Wed 2026-07-08]\n\n내일 회의"},
        ],
        "tools": [{"type": "function", "function": function}],
        "max_tokens": 8000,
        "stream": true,
        "stream_options": {"include_usage": true},
    });
    assert_eq!(server.bodies(), [expected]);
    assert!(!server.head(0).contains("authorization"));
}

#[tokio::test]
async fn the_key_query_and_cap_reach_the_server() {
    let server = Server::new([Reply::text("OK")]).await;
    let model = OpenAiChat::new("o3").base_url(format!("{}/?api-version=1", server.url));
    ask(&model.api_key("sk-test\n").max_tokens(100), &request()).await.unwrap();
    let head = server.head(0);
    assert!(head.starts_with("POST /v1/chat/completions?api-version=1 "), "{head}");
    assert!(head.contains("authorization: Bearer sk-test\r\n"));
    let body = &server.bodies()[0];
    assert_eq!((body.get("max_tokens"), &body["max_completion_tokens"]), (None, &json!(100)));
}

#[tokio::test]
async fn roles_take_turns_and_the_history_only_grows() {
    let messages = [
        said("Hello.", vec![]),
        Message::Notice("Undone.".into()),
        user("Save it"),
        said("", vec![]),
        said("One.", vec![]),
        said("Two.", vec![call("a", "save", "{}")]),
        result("a", "awaiting approval", false),
        Message::Notice("Approved.".into()),
    ];
    let function = json!({"name": "save", "arguments": "{}"});
    let expected = [
        json!({"role": "user", "content": "[The conversation starts here]"}),
        json!({"role": "assistant", "content": "Hello."}),
        json!({"role": "user",
            "content": "[Notice from the runtime] Undone.\n\n[Wed 2026-07-08]\n\nSave it"}),
        json!({"role": "assistant", "content": "One.\n\nTwo.",
            "tool_calls": [{"id": "a", "type": "function", "function": function}]}),
        json!({"role": "tool", "tool_call_id": "a", "content": "awaiting approval"}),
        json!({"role": "assistant", "content": "OK."}),
        json!({"role": "user", "content": "[Notice from the runtime] Approved."}),
    ];
    assert_eq!(sent(&messages).await, expected);
    assert_eq!(sent(&messages[..3]).await, expected[..3]);
    assert_eq!(sent(&messages[..7]).await, expected[..5]);
}

#[tokio::test]
async fn arguments_go_back_as_written_unless_they_are_broken() {
    let exact = r#"{ "z":123456789012345678901234, "a":"\uc11c" }"#;
    let calls = vec![call("a", "made up.tool", "{'cut"), call("b", "save", exact)];
    let results = [result("a", "not JSON", true), result("b", "done", false)];
    let sent = sent(&[&[user("Go"), said("", calls)], &results[..]].concat()).await;
    let function = |index: usize| &sent[1]["tool_calls"][index]["function"];
    assert_eq!(function(0), &json!({"name": "made_up_tool", "arguments": "{}"}));
    assert_eq!(function(1)["arguments"], exact);
    assert_eq!(sent[2]["content"], "Error: not JSON\nThe arguments were: {'cut");
    assert_eq!(sent[3]["content"], "done");
}

#[tokio::test]
async fn a_reused_call_id_is_made_unique_along_with_its_result() {
    let step = [said("", vec![call("call_0", "save", "{}")]), result("call_0", "done", false)];
    let sent = sent(&[&[user("Go")], &step[..], &step].concat()).await;
    let id = |index: usize| &sent[index]["tool_calls"][0]["id"];
    assert_ne!(id(1), id(3));
    assert_eq!((id(1), id(3)), (&sent[2]["tool_call_id"], &sent[4]["tool_call_id"]));
}

#[tokio::test]
async fn reasoning_and_signatures_go_back_only_to_their_model() {
    let signature = json!({"google": {"thought_signature": "c2ln"}});
    let function = json!({"name": "save", "arguments": "{ }"});
    let details = json!([{"type": "reasoning.encrypted", "data": "eHl6"}]);
    for field in ["reasoning_content", "reasoning"] {
        let mut turn = turn_of(Reply::events(&[
            delta(json!({field: "생각 "})),
            delta(json!({field: "중", "reasoning_details": details})),
            delta(json!({"content": "Saving."})),
            delta(json!({"tool_calls": [{"function": function, "extra_content": signature}]})),
            finish("stop"),
        ]))
        .await;
        assert_eq!(turn.text, "Saving.");
        turn.calls[0].id = "made-up".into();

        let plain = json!({"role": "assistant", "content": "Saving.",
            "tool_calls": [{"id": "made-up", "type": "function", "function": function}]});
        let mut whole = plain.clone();
        whole[field] = "생각 중".into();
        whole["reasoning_details"] = details.clone();
        whole["tool_calls"][0]["extra_content"] = signature.clone();
        assert_eq!(replayed(&turn).await, whole);

        let changes: [fn(&mut ModelTurn); 4] = [
            |turn| turn.model = "openai-chat/other".into(),
            |turn| turn.native = None,
            |turn| turn.native.as_mut().unwrap()["version"] = 2.into(),
            |turn| turn.native.as_mut().unwrap()["host"] = "elsewhere".into(),
        ];
        for change in changes {
            let mut turn = turn.clone();
            change(&mut turn);
            assert_eq!(replayed(&turn).await, plain);
        }
    }
}

#[tokio::test]
async fn a_signed_or_thinking_message_goes_back_as_it_came() {
    let thinking = json!({"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]});
    for message in [
        json!({"role": "assistant", "content": "Hi", "extra_content": {"google": {"thought_signature": "c2ln"}}}),
        json!({"role": "assistant", "content": [thinking, {"type": "text", "text": "Hi"}]}),
    ] {
        let turn = turn_of(Reply::events(&[delta(message.clone()), finish("stop")])).await;
        assert_eq!(turn.text, "Hi");
        assert_eq!(replayed(&turn).await, message);
    }
}
