use biseo_core::Language;
use biseo_core::model::ModelError;
use biseo_models::OpenAiChat;
use serde_json::json;

use crate::server::{Reply, Server, ask, delta, finish, request, watch};

/// The error for a server that always gives this reply, and how many requests it got.
async fn failure(reply: Reply) -> (ModelError, usize) {
    let server = Server::new([reply]).await;
    (watch(&server).await.0.unwrap_err(), server.bodies().len())
}

#[tokio::test]
async fn a_temporary_fault_is_retried_twice_with_the_same_request() {
    for status in [408, 409, 429, 500, 503] {
        let busy = Reply::error(status, "rate_limit_exceeded", "See the billing page.");
        let server = Server::new([busy.clone(), busy.clone(), Reply::text("OK")]).await;
        assert_eq!(watch(&server).await.0.unwrap().text, "OK");
        assert_eq!(server.bodies()[0], server.bodies()[2]);
        assert_eq!(failure(busy).await.1, 3);
    }
    let urged = Reply::error(400, "", "").header("x-should-retry", "true");
    assert_eq!(failure(urged).await.1, 3);
}

#[tokio::test]
async fn a_lasting_fault_is_explained_at_once() {
    let in_stream = json!({"error": {"message": "bad role", "type": "invalid_request_error"}});
    for (reply, advice) in [
        (Reply::error(429, "insufficient_quota", "").header("x-should-retry", "true"), "billing"),
        (Reply::error(402, "", ""), "billing"),
        (Reply::error(401, "", ""), "OPENAI_API_KEY"),
        (Reply::new(404, r#"{"error": "model 'test' not found"}"#), "model 'test' not found"),
        (Reply::new(307, "").header("location", "/moved"), "OPENAI_BASE_URL"),
        (Reply::error(400, "", "needs --enable-auto-tool-choice"), "--enable-auto-tool-choice"),
        (Reply::error(500, "", "").header("x-should-retry", "false"), "HTTP 500"),
        (Reply::new(429, "").header("retry-after", "3600"), "later"),
        (Reply::events(&[in_stream]), "bad role"),
        (Reply::new(200, "<html></html>"), "OPENAI_BASE_URL"),
        (Reply::new(200, format!("{{{}", " ".repeat(32 << 20))), "32 MiB"),
        (Reply::new(400, "x".repeat(1 << 20)), "x…"),
    ] {
        let (error, requests) = failure(reply).await;
        let error = error.to_string();
        assert!(error.contains(advice) && error.len() < 1000, "{error}");
        assert_eq!(requests, 1, "{error}");
    }
}

#[tokio::test]
async fn an_overflow_is_reported_and_not_sent_again() {
    let llama = json!({"error": {"code": 400, "type": "exceed_context_size_error", "n_ctx": 4096}});
    let vllm = json!({"object": "error", "message": "This model's maximum context length is 8192"});
    for reply in [
        Reply::error(400, "context_length_exceeded", "Too long."),
        Reply::error(500, "", "no user query found in messages"),
        Reply::new(400, &llama),
        Reply::new(400, &vllm),
        Reply::new(413, ""),
        Reply::events(&[llama]),
        Reply::events(&[vllm]),
    ] {
        assert_eq!(failure(reply).await, (ModelError::ContextOverflow, 1));
    }
}

#[tokio::test]
async fn a_failed_stream_is_discarded_whole() {
    let call = json!({"index": 0, "id": "a", "function": {"name": "save", "arguments": "{}"}});
    let start = delta(json!({"content": "저장", "tool_calls": [call]}));
    let mut error_with_choices = finish("stop");
    error_with_choices["error"] = json!({"code": 502, "message": "upstream"});
    let broken = |rest: &str| Reply::new(200, format!("data: {start}\n\n{rest}"));
    let replies = [
        broken(""),
        broken("").dropped(),
        broken(&format!("data: {}\n\n", finish("tool_calls"))).dropped(),
        broken("data: [DONE]\n\n"),
        broken("data: {\"choices\": [{\"del"),
        broken("data: {\"error\": \"the runner stopped\"}\n\n"),
        broken(&format!("event: error\ndata: oops\n\ndata: {}\n\n", finish("stop"))),
        broken(&format!("data: {error_with_choices}\n\n")),
        Reply::new(200, ""),
    ];
    let outcomes = replies.map(async |reply| {
        let server = Server::new([reply, Reply::text("저장할까요?")]).await;
        let (turn, shown) = watch(&server).await;
        let turn = turn.unwrap();
        assert_eq!((&*turn.text, &*shown, turn.calls), ("저장할까요?", "저장할까요?", vec![]));
    });
    futures::future::join_all(outcomes).await;
}

#[tokio::test]
async fn what_a_server_refuses_is_changed_and_remembered() {
    let server = Server::new([
        Reply::error(400, "unsupported_parameter", "'max_tokens' is not supported."),
        Reply::error(422, "", "Extra inputs are not permitted: stream_options"),
        Reply::error(400, "", "Function tools need reasoning_effort set to 'none'."),
        Reply::text("OK"),
    ])
    .await;
    let model = server.model();
    ask(&model, &request()).await.unwrap();
    ask(&model, &request()).await.unwrap();
    let bodies = server.bodies();
    assert_eq!((bodies.len(), &bodies[3]), (5, &bodies[4]));
    let body = &bodies[4];
    assert_eq!((body.get("max_tokens"), body.get("stream_options")), (None, None));
    assert_eq!(body["max_completion_tokens"], 8000);
    assert_eq!(body["reasoning_effort"], "none");

    assert_eq!(failure(Reply::error(400, "", "stream_options")).await.1, 2);
}

#[tokio::test]
async fn a_cap_that_does_not_fit_is_lowered() {
    let window =
        "The maximum context length is 4096 tokens, and you asked for 8000 in the completion.";
    let server = Server::new([
        Reply::error(400, "", window),
        Reply::error(400, "", "max_tokens must be at most 2048"),
        Reply::text("OK"),
    ])
    .await;
    watch(&server).await.0.unwrap();
    let caps: Vec<_> = server.bodies().iter().map(|it| it["max_tokens"].clone()).collect();
    assert_eq!(caps, [8000, 4000, 2000]);
    assert_eq!(failure(Reply::error(400, "", "max_tokens is too large")).await.1, 5);
}

#[tokio::test]
async fn the_key_is_never_shown() {
    let key = "sk-very-secret";
    let echo = format!("{}Incorrect key: {key}", "x".repeat(375));
    for reply in
        [Reply::error(401, "", &echo), Reply::new(400, &echo), Reply::events(&[finish(key)])]
    {
        let server = Server::new([reply]).await;
        let model = server.model().api_key(key);
        let outcome = ask(&model, &request()).await;
        let shown = format!("{outcome:?} {model:?}");
        assert!(shown.contains("***") && !shown.contains("sk-very"), "{shown}");
    }
}

#[tokio::test]
async fn a_bad_setting_says_what_to_set_and_sends_nothing() {
    let server = Server::new([Reply::text("OK")]).await;
    let at = |url: &str| OpenAiChat::new("test").base_url(url);
    for (model, variable) in [
        (at("not a url"), "OPENAI_BASE_URL"),
        (at(&server.url.replace("http:", "ftp:")), "OPENAI_BASE_URL"),
        (at(&server.url.replace("//", "//me:secret@")), "OPENAI_BASE_URL"),
        (server.model().api_key("secret\nkey"), "OPENAI_API_KEY"),
    ] {
        let mut request = request();
        for (language, word) in [(Language::English, "The "), (Language::Korean, "주세요")] {
            request.language = language;
            let error = ask(&model, &request).await.unwrap_err().to_string();
            assert!(error.contains(variable) && error.contains(word), "{error}");
            assert!(!format!("{error} {model:?}").contains("secret"));
        }
    }
    assert!(server.bodies().is_empty());
}
