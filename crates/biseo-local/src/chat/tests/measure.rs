//! The figures of `docs/local-model.md`, which gives the commands. They are too slow for CI.

use std::time::Instant;

use candle_core::quantized::GgmlDType;

use super::llama_server::LlamaServer;
use super::logits::{Reference, decoder};
use super::real::{calls_of, schedule_request};
use super::*;
use crate::chat::convert::Checkpoint;
use crate::chat::decoder::Decoder;
use crate::chat::kv_cache::KvCache;
use crate::chat::prompt::{Format, Stage};
use crate::chat::script::{CALL_END, CALL_START, spaced_json};
use crate::chat::{ChatModel, Listener, weights};
use crate::hub::Hub;

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("set {name}"))
}

/// Both engines start from the same cached prefix, read the same tokens and write the same call.
#[tokio::test]
async fn calls_beside_llama_server() {
    let (hub, name) = (Hub::from_env(), variable("BISEO_CHAT_MODEL"));
    let (sender, _caller) = tokio::sync::mpsc::unbounded_channel();
    let checkpoint =
        Checkpoint::load(&weights::obtain(&hub, &name, &Listener(sender)).unwrap()).unwrap();
    let config = Config::parse(&checkpoint.config_json).unwrap();
    let vocabulary = Vocabulary::parse(&checkpoint.tokenizer_json, &config).unwrap();
    let prompt = |request: &ModelRequest| {
        let conversation = Format::SmolLm.conversation(request, Stage::Tools, &vocabulary);
        let parts = [Format::SmolLm.prefix(request, Stage::Tools), conversation];
        parts.map(|it| vocabulary.encode(&it).unwrap()).concat()
    };
    let (theirs, ours) = (
        LlamaServer::start(&variable("LLAMA_SERVER"), &checkpoint).await,
        ChatModel::new(hub, name),
    );
    drop(checkpoint);
    let warm_up = schedule_request("What is on my calendar?");
    ask(&ours, &warm_up).await.unwrap();
    let unforced = theirs.complete(&prompt(&warm_up), None, 40).await;
    assert!(unforced["content"].as_str().unwrap().contains("list_schedules"), "{unforced}");

    let mut totals = [0.0; 2];
    for text in fs::read_to_string(fixture("requests.txt")).unwrap().lines() {
        let (request, started) = (schedule_request(text), Instant::now());
        let turn = ask(&ours, &request).await.unwrap();
        let our_time = started.elapsed().as_secs_f64();
        let [(name, arguments)]: [(String, Value); 1] =
            match serde_json::from_value(calls_of(&turn)) {
                Ok(call) => call,
                Err(_) => continue,
            };
        let call = format!(
            "{CALL_START}{}{CALL_END}",
            spaced_json(&json!([{"name": name, "arguments": arguments}]))
        );
        let (prompt, started) = (prompt(&request), Instant::now());
        let reply = theirs.complete(&prompt, Some(&call), 768).await;
        let their_time = started.elapsed().as_secs_f64();
        assert_eq!(reply["content"], call);
        let rate = |name: &str| reply["timings"][name].as_f64().unwrap();
        println!(
            "{our_time:.2} s beside {their_time:.2} s ({} of {} tokens read at {:.0} a second, {} written at {:.1}): {text}",
            rate("prompt_n"),
            prompt.len(),
            rate("prompt_per_second"),
            rate("predicted_n"),
            rate("predicted_per_second")
        );
        totals = [totals[0] + our_time, totals[1] + their_time];
    }
    println!(
        "{:.1} s beside {:.1} s: {:.2} times as fast",
        totals[0],
        totals[1],
        totals[1] / totals[0]
    );
}

#[test]
fn unquantised_logits() {
    let reference = Reference::load(variable("BISEO_CHAT_REFERENCE").as_ref());
    let files = ["config.json", "model.safetensors"];
    let folder = Hub::from_env().fetch(&variable("BISEO_CHAT_MODEL"), &files).unwrap();
    let (decoder, mut cache) = decoder(&folder, |_| GgmlDType::F32);
    let error = reference.largest_error(&decoder, &mut cache, 4);
    println!("largest error: {error}");
    assert!(error < 0.01);
}

#[test]
fn quantised_top_tokens() {
    let reference = Reference::load(variable("BISEO_CHAT_REFERENCE").as_ref());
    let (sender, _caller) = tokio::sync::mpsc::unbounded_channel();
    let file = weights::obtain(&Hub::from_env(), &variable("BISEO_CHAT_MODEL"), &Listener(sender))
        .unwrap();
    let checkpoint = Checkpoint::load(&file).unwrap();
    let decoder =
        Decoder::new(Config::parse(&checkpoint.config_json).unwrap(), checkpoint.tensors).unwrap();
    let mut cache = KvCache::new(&decoder.config).unwrap();
    let top = |logits: &[f32]| (0..logits.len()).max_by(|&a, &b| logits[a].total_cmp(&logits[b]));
    let agrees = |(token, expected): &(&u32, &Vec<f32>)| {
        top(&decoder.logits(&decoder.read(&[**token], &mut cache).unwrap()).unwrap())
            == top(expected)
    };
    let same = reference.tokens.iter().zip(&reference.logits).filter(agrees).count();
    println!("the same top token at {same} of {} positions", reference.tokens.len());
    assert!(same * 4 >= reference.tokens.len() * 3);
}
