use biseo_core::model::{Finish, Model, ModelError};
use biseo_models::Ollama;
use serde_json::{Value, json};

use super::{ARGUMENTS, Api, KEY, REASONING, TEXT, parsed};
use crate::server::{Reply, Server, request, user};

pub const API: Api = Api {
    model: |name, url| Box::new(Ollama::new(name).base_url(url).api_key(KEY)),
    frames: || {
        let text = TEXT.chars().map(|piece| json!({"content": piece}));
        let calls = (0..2).map(|index| json!({"content": "", "tool_calls": [call(index)]}));
        let messages = [json!({"content": "", "thinking": REASONING})].into_iter();
        let records =
            messages.chain(text).chain(calls).map(|it| json!({"message": it, "done": false}));
        let last = json!({"message": {"content": ""}, "done": true, "done_reason": "stop",
            "prompt_eval_count": 120, "eval_count": 30});
        records.chain([last]).collect()
    },
    body: |frames| frames.iter().map(|frame| format!("{frame}\n")).collect(),
    end: |frames, reason| frames[frames.len() - 1]["done_reason"] = reason.into(),
};

fn call(index: usize) -> Value {
    let function = json!({"index": index, "name": "save", "arguments": parsed(ARGUMENTS[index])});
    json!({"id": format!("call_{index}"), "function": function})
}

#[tokio::test]
async fn a_request_sets_the_window_and_forbids_cutting() {
    let mut request = request();
    request.tools[0].parameters = json!({"properties": {"at": {"$ref": "#/$defs/Hour"}},
        "description": "One event.", "$defs": {"Hour": {"type": "integer", "maximum": 23}}});
    API.step(&mut request).await;
    let server = API.ask(&[API.reply()], &request).await.server;
    let at = json!({"type": "integer", "description": "(maximum: 23)"});
    let expected = json!({
        "model": "test",
        "messages": [
            {"role": "system", "content": "You keep a calendar."},
            {"role": "user", "content": "[Wed 2026-07-08]\n\n내일 회의"},
            {"role": "assistant", "content": TEXT, "thinking": REASONING, "tool_calls": [call(0), call(1)]},
            {"role": "tool", "content": "done", "tool_name": "save", "tool_call_id": "call_0"},
            {"role": "tool", "content": "Error: taken", "tool_name": "save", "tool_call_id": "call_1"},
        ],
        "tools": [{"type": "function", "function": {"name": "save", "description": "Saves. One event.",
            "parameters": {"type": "object", "properties": {"at": at}}}}],
        "options": {"num_predict": 8000, "num_ctx": 16384},
        "truncate": false,
        "shift": false,
        "stream": true,
    });
    assert_eq!(server.bodies(), [expected]);
    assert!(server.head(0).starts_with("POST /api/chat "));
}

#[tokio::test]
async fn p10_a_prompt_is_never_cut_in_silence() {
    let server = Server::new([API.reply()]).await;
    let host = server.url.trim_start_matches("http://").trim_end_matches("/v1");
    let model = |window| Ollama::new("test").base_url(host).context_length(window);
    let mut long = request();
    long.messages = vec![user(&"word ".repeat(4000))];
    assert_eq!(model(4096).history_tokens(), Some(2048));
    assert_eq!(model(4096).respond(&long, &|_| {}).await, Err(ModelError::ContextOverflow));
    assert!(server.bodies().is_empty());

    // This server answers that it read 120 tokens.
    let turn = model(8192).respond(&long, &|_| {}).await.unwrap();
    assert_eq!(turn.warnings[0].code, "context_trimmed");
    assert!(!server.head(0).contains("authorization"));

    for words in [
        "the input length exceeds the context length",
        "the prompt is longer than the context length currently available to the model",
        "prompt too long; exceeded max context length by 12 tokens",
    ] {
        let refusal = Reply::new(400, json!({"error": words}));
        assert_eq!(API.ask(&[refusal], &long).await.outcome, Err(ModelError::ContextOverflow));
    }
}

#[tokio::test]
async fn a_full_window_cuts_the_turn_and_a_late_error_discards_it() {
    assert_eq!(API.turn(API.ending("length")).await.finish, Finish::CutOff);
    let mut frames = (API.frames)();
    *frames.last_mut().unwrap() = json!({"error": "the runner stopped"});
    let (error, tries) = API.error(API.playing(&frames)).await;
    assert!(error.ends_with("the runner stopped)") && tries == 3, "{error}");
}

#[tokio::test]
async fn a_last_line_needs_no_newline_and_a_call_no_id() {
    let body = (API.body)(&(API.frames)()).replace(r#""id":"call_0","#, "").replace('\n', "\r\n");
    let turn = API.turn(Reply::new(200, body.trim_end())).await;
    assert_eq!((&*turn.calls[0].id, &*turn.calls[0].arguments), ("", ARGUMENTS[0]));
}
