use biseo_core::model::{Finish, ModelError};
use biseo_models::Gemini;
use serde_json::{Value, json};

use super::{ARGUMENTS, Api, KEY, REASONING, TEXT, answer, events, foreign_history, parsed};
use crate::server::{Reply, Server, request};

pub const API: Api = Api {
    model: |name, url| {
        Box::new(Gemini::new(name).base_url(url.trim_end_matches("/v1")).api_key(KEY))
    },
    frames: || {
        let text = TEXT.chars().map(|piece| json!({"text": piece}));
        frames(text.chain(parts().into_iter().skip(1)))
    },
    body: events,
    end: |frames, reason| frames[frames.len() - 1]["candidates"][0]["finishReason"] = reason.into(),
};

/// The first call is signed and has no id, and the second has an id and no signature.
fn parts() -> Vec<Value> {
    vec![
        json!({"text": TEXT}),
        json!({"text": "", "thoughtSignature": "on-an-empty-part"}),
        json!({"functionCall": {"name": "save", "args": parsed(ARGUMENTS[0])}, "thoughtSignature": REASONING}),
        json!({"functionCall": {"id": "fc1", "name": "save", "args": parsed(ARGUMENTS[1])}}),
    ]
}

fn frames(parts: impl IntoIterator<Item = Value>) -> Vec<Value> {
    let frame = |part| json!({"candidates": [{"content": {"role": "model", "parts": [part]}}]});
    let mut last = frame(json!({"text": ""}));
    last["candidates"][0]["finishReason"] = "STOP".into();
    last["usageMetadata"] = json!({"promptTokenCount": 120, "cachedContentTokenCount": 100,
        "candidatesTokenCount": 10, "thoughtsTokenCount": 20});
    parts.into_iter().map(frame).chain([last]).collect()
}

fn error(status: u16, message: &str, details: Value) -> Reply {
    Reply::new(status, json!({"error": {"code": status, "message": message, "details": [details]}}))
}

#[tokio::test]
async fn each_signature_goes_back_on_its_own_part() {
    let mut request = request();
    API.step(&mut request).await;
    let server = API.ask(&[API.reply()], &request).await.server;
    let expected = json!({
        "systemInstruction": {"parts": [{"text": "You keep a calendar."}]},
        "contents": [
            {"role": "user", "parts": [{"text": "[Wed 2026-07-08]\n\n내일 회의"}]},
            {"role": "model", "parts": parts()},
            {"role": "user", "parts": [
                {"functionResponse": {"name": "save", "response": {"output": "done"}}},
                {"functionResponse": {"id": "fc1", "name": "save", "response": {"error": "Error: taken"}}},
            ]},
        ],
        "tools": [{"functionDeclarations": [{"name": "save", "description": "Saves.",
            "parametersJsonSchema": {"type": "object", "properties": {}}}]}],
        "generationConfig": {"maxOutputTokens": 16000},
    });
    assert_eq!(server.bodies(), [expected]);
    let head = server.head(0);
    assert!(head.starts_with("POST /v1beta/models/test:streamGenerateContent?alt=sse "), "{head}");
    assert!(head.contains(&format!("x-goog-api-key: {KEY}\r\n")));
}

#[tokio::test]
async fn a_name_stays_one_segment_of_the_address() {
    let server = Server::new([API.reply()]).await;
    let model: &dyn biseo_core::model::Model =
        &Gemini::new("models/a/b?c").base_url(format!("{}/?tenant=1", server.url));
    model.respond(&request(), &|_| {}).await.unwrap();
    let line = "POST /v1/models/a%2Fb%3Fc:streamGenerateContent?alt=sse&tenant=1 ";
    assert!(server.head(0).starts_with(line) && !server.head(0).contains("x-goog-api-key"));
}

#[tokio::test]
async fn a_tuned_model_has_an_address_of_its_own() {
    let server = Server::new([API.reply()]).await;
    (API.model)("tunedModels/ours", &server.url).respond(&request(), &|_| {}).await.unwrap();
    assert!(server.head(0).starts_with("POST /v1beta/tunedModels/ours:streamGenerateContent?"));
}

#[tokio::test]
async fn a_reply_that_misses_a_signature_is_asked_for_again_with_stand_ins() {
    let mut request = request();
    API.step(&mut request).await;
    let missed = json!({"candidates": [{"finishReason": "MISSING_THOUGHT_SIGNATURE"}]});
    let asked = API.ask(&[API.playing(&[missed]), API.reply()], &request).await;
    assert_eq!(asked.outcome.unwrap().finish, Finish::Complete);
    let call = &asked.server.bodies()[1]["contents"][1]["parts"][1];
    assert_eq!(call["thoughtSignature"], "skip_thought_signature_validator");
}

#[tokio::test]
async fn another_models_call_has_the_stand_in_signature_where_one_is_checked() {
    let stand_in = json!("skip_thought_signature_validator");
    for (name, signature) in [("gemini-3-pro", Some(&stand_in)), ("gemini-2.5-pro", None)] {
        let server = Server::new([API.reply()]).await;
        (API.model)(name, &server.url).respond(&foreign_history(), &|_| {}).await.unwrap();
        let contents = &server.bodies()[0]["contents"];
        let call = &contents[1]["parts"][1];
        assert_eq!(call.get("thoughtSignature"), signature);
        assert_eq!(call["functionCall"]["id"], contents[2]["parts"][0]["functionResponse"]["id"]);
    }
}

#[tokio::test]
async fn calls_that_share_an_id_keep_their_own_arguments() {
    let call = |text| json!({"functionCall": {"id": "same", "name": "save", "args": parsed(text)}});
    let turn = API.turn(API.playing(&frames(ARGUMENTS.map(call)))).await;
    assert_eq!(turn.calls.iter().map(|it| &it.arguments).collect::<Vec<_>>(), ARGUMENTS);
}

#[tokio::test]
async fn a_thought_is_not_shown_but_goes_back() {
    let parts = [json!({"text": "음…", "thought": true}), json!({"text": "네."})];
    let asked = API.ask(&[API.playing(&frames(parts.clone()))], &request()).await;
    let turn = asked.outcome.unwrap();
    assert_eq!((&*turn.text, &*asked.shown), ("네.", "네."));
    let mut request = request();
    answer(&mut request, &turn);
    request.messages.push(crate::server::user("또"));
    assert_eq!(API.step(&mut request).await["contents"][1]["parts"], json!(parts));
}

#[tokio::test]
async fn each_finish_reason_has_its_outcome() {
    let stopped = |why: &str| Finish::Stopped(why.into());
    for (reason, finish) in [
        ("MAX_TOKENS", Finish::CutOff),
        ("CONTINUATION", Finish::CutOff),
        ("SAFETY", stopped("content_filter")),
        ("RECITATION", stopped("RECITATION")),
        ("MALFORMED_FUNCTION_CALL", stopped("MALFORMED_FUNCTION_CALL")),
    ] {
        assert_eq!(API.turn(API.ending(reason)).await.finish, finish);
    }
    let empty = API.turn(API.playing(&[json!({"candidates": [{"finishReason": "STOP"}]})])).await;
    assert_eq!((&*empty.text, empty.finish, empty.native), ("", Finish::Complete, None));
}

#[tokio::test]
async fn errors_are_judged_by_their_bodies() {
    let blocked = API.playing(&[json!({"promptFeedback": {"blockReason": "SAFETY"}})]);
    let daily = json!({"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}]});
    for (reply, advice) in [
        (blocked, "content filter"),
        (error(429, "Quota.", daily), "quota"),
        (error(429, "Quota.", json!({"retryDelay": "3600s"})), "busy"),
        (error(400, "Not valid.", json!({"reason": "API_KEY_INVALID"})), "GEMINI_API_KEY"),
        (error(404, "No such model.", json!({})), "its name and GOOGLE_GEMINI_BASE_URL."),
    ] {
        let (error, tries) = API.error(reply).await;
        assert!(error.contains(advice) && tries == 1, "{error}");
    }
    let long = error(400, "The input token count (9) exceeds the maximum (8).", json!({}));
    assert_eq!(API.ask(&[long], &request()).await.outcome, Err(ModelError::ContextOverflow));

    let late = API.playing(&[json!({"error": {"code": 503, "message": "Overloaded."}})]);
    let minute = error(429, "Quota.", json!({"retryDelay": "0s"}));
    assert!(API.ask(&[late, minute, API.reply()], &request()).await.outcome.is_ok());
}
