//! Tests on real models. They download them, and take minutes.

use std::time::Instant;

use biseo_when::Language;
use candle_core::quantized::GgmlDType;
use serde::Deserialize;

use super::logits::{Reference, decoder};
use super::*;
use crate::chat::convert::Checkpoint;
use crate::chat::decoder::Decoder;
use crate::chat::kv_cache::KvCache;
use crate::chat::{ChatModel, Listener, SUBSTITUTE_MODEL, weights};
use crate::hub::Hub;

const SMALL_MODEL: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";

fn schedule_request(text: &str) -> ModelRequest {
    let (string, when) = (
        json!({"type": "string"}),
        json!({"type": "string", "format": "when"}),
    );
    let members = json!({"type": "array", "items": string});
    let kind = json!({"type": "string", "enum": ["personal_schedule", "group_schedule", "todo", "reminder"]});
    let item = object(
        json!({"title": string, "when": when, "members": members, "kind": kind}),
        &["title"],
    );
    let set = object(
        json!({"title": string, "when": when, "members": members}),
        &[],
    );
    let tools = vec![
        tool(
            "save_schedules",
            "Save new schedules, to-dos or reminders.",
            object(
                json!({"items": {"type": "array", "items": item}}),
                &["items"],
            ),
        ),
        tool(
            "list_schedules",
            "List the saved schedules.",
            object(json!({"when": when, "title": string}), &[]),
        ),
        tool(
            "get_schedule",
            "Get one schedule by its id.",
            object(json!({"id": string}), &["id"]),
        ),
        tool(
            "update_schedule",
            "Change one saved schedule.",
            object(
                json!({"id": string, "title": string, "when": when, "set": set}),
                &["set"],
            ),
        ),
        tool(
            "delete_schedules",
            "Delete the schedules that match.",
            object(json!({"id": string, "title": string, "when": when}), &[]),
        ),
    ];
    let examples =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../biseo-agents/src/schedule/examples.yaml");
    let mut request = request(tools, text);
    request.instruction =
        "You are a secretary who keeps the user's schedules. Answer briefly.".into();
    request.examples = Example::from_yaml(&fs::read_to_string(examples).unwrap())
        .unwrap()
        .into();
    request.language = Language::of(text).unwrap();
    request.messages = vec![Message::User {
        text: text.into(),
        context: "Now: Wednesday 2026-07-08 09:00, Asia/Seoul. Reply in English.".into(),
    }];
    request
}

fn calls_of(turn: &ModelTurn) -> Value {
    let pair = |call: &ProposedCall| {
        json!([
            call.tool,
            serde_json::from_str::<Value>(&call.arguments).unwrap()
        ])
    };
    turn.calls.iter().map(pair).collect()
}

#[tokio::test]
#[ignore = "needs SmolLM2-1.7B-Instruct from the hub"]
async fn smollm2_saves_lists_and_chats() {
    let model = ChatModel::new(Hub::from_env(), SUBSTITUTE_MODEL);
    let turn = ask(
        &model,
        &schedule_request("Book a team lunch on Friday at noon with Alice"),
    )
    .await
    .unwrap();
    let item = &calls_of(&turn)[0][1]["items"][0];
    assert_eq!(
        (&item["title"], &item["members"]),
        (&json!("team lunch"), &json!(["Alice"]))
    );
    assert!(
        item["when"].as_str().unwrap().ends_with("Friday at noon"),
        "{item}"
    );

    let mut request = schedule_request("Show me my schedule");
    let turn = ask(&model, &request).await.unwrap();
    assert_eq!(calls_of(&turn), json!([["list_schedules", {}]]));
    let rows = json!({
        "rows": [{"id": "a81kz5vd3o7s", "title": "team lunch", "date": "2026-07-10", "start_time": "12:00"}],
        "text": "Fri, Jul 10, 12:00: team lunch",
    });
    request.messages.extend([
        Message::Assistant(turn),
        result("list_schedules", &rows.to_string()),
    ]);
    let turn = ask(&model, &request).await.unwrap();
    println!("{}", turn.text);
    assert!(turn.text.to_lowercase().contains("team lunch"), "{turn:?}");

    let turn = ask(&model, &schedule_request("thanks")).await.unwrap();
    println!("{}", turn.text);
    assert!(turn.calls.is_empty() && !turn.text.is_empty(), "{turn:?}");
}

#[tokio::test]
#[ignore = "needs SmolLM2-135M-Instruct from the hub"]
async fn a_model_too_narrow_for_q4k_still_answers() {
    let model = ChatModel::new(Hub::from_env(), SMALL_MODEL);
    let turn = ask(
        &model,
        &request(Vec::new(), "What is the capital of France?"),
    )
    .await
    .unwrap();
    assert!(turn.text.contains("Paris"), "{turn:?}");
}

/// The figures of `docs/local-model.md`, which gives the commands. They are too slow for CI.
#[cfg(feature = "measure")]
mod measure {
    use super::*;

    fn variable(name: &str) -> String {
        std::env::var(name).unwrap_or_else(|_| panic!("set {name}"))
    }

    #[tokio::test]
    async fn requests() {
        #[derive(Deserialize)]
        struct Case {
            text: String,
            calls: Value,
        }
        let model = ChatModel::new(Hub::from_env(), variable("BISEO_CHAT_MODEL"));
        let cases = fs::read_to_string(fixture("requests.jsonl")).unwrap();
        for case in cases
            .lines()
            .map(|line| serde_json::from_str::<Case>(line).unwrap())
        {
            let started = Instant::now();
            let turn = ask(&model, &schedule_request(&case.text)).await.unwrap();
            let verdict = if calls_of(&turn) == case.calls {
                "right"
            } else {
                "WRONG"
            };
            println!(
                "{verdict} {:.1?} {:?} {} => {} {:?}",
                started.elapsed(),
                turn.usage,
                case.text,
                calls_of(&turn),
                turn.text
            );
        }
    }

    #[test]
    fn unquantised_logits() {
        let reference = Reference::load(variable("BISEO_CHAT_REFERENCE").as_ref());
        let files = ["config.json", "model.safetensors"];
        let folder = Hub::from_env()
            .fetch(&variable("BISEO_CHAT_MODEL"), &files)
            .unwrap();
        let (decoder, mut cache) = decoder(&folder, |_| GgmlDType::F32);
        let error = reference.largest_error(&decoder, &mut cache, 4);
        println!("largest error: {error}");
        assert!(error < 0.01);
    }

    #[test]
    fn quantised_top_tokens() {
        let reference = Reference::load(variable("BISEO_CHAT_REFERENCE").as_ref());
        let (sender, _caller) = tokio::sync::mpsc::unbounded_channel();
        let file = weights::obtain(
            &Hub::from_env(),
            &variable("BISEO_CHAT_MODEL"),
            &Listener(sender),
        )
        .unwrap();
        let checkpoint = Checkpoint::load(&file).unwrap();
        let decoder = Decoder::new(
            Config::parse(&checkpoint.config_json).unwrap(),
            checkpoint.tensors,
        )
        .unwrap();
        let mut cache = KvCache::new(&decoder.config).unwrap();
        let top =
            |logits: &[f32]| (0..logits.len()).max_by(|&a, &b| logits[a].total_cmp(&logits[b]));
        let agrees = |(token, expected): &(&u32, &Vec<f32>)| {
            top(&decoder
                .logits(&decoder.read(&[**token], &mut cache).unwrap())
                .unwrap())
                == top(expected)
        };
        let same = reference
            .tokens
            .iter()
            .zip(&reference.logits)
            .filter(agrees)
            .count();
        println!(
            "the same top token at {same} of {} positions",
            reference.tokens.len()
        );
        assert!(same * 4 >= reference.tokens.len() * 3);
    }
}
