//! The figures of `docs/local-model.md`, which gives the commands. They are too slow for CI.

use std::time::Instant;

use candle_core::quantized::GgmlDType;
use serde::Deserialize;

use super::logits::{Reference, decoder};
use super::real::{calls_of, schedule_request};
use super::*;
use crate::chat::convert::Checkpoint;
use crate::chat::decoder::Decoder;
use crate::chat::kv_cache::KvCache;
use crate::chat::{ChatModel, Listener, weights};
use crate::hub::Hub;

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
    for case in cases.lines().map(|line| serde_json::from_str::<Case>(line).unwrap()) {
        let started = Instant::now();
        let turn = ask(&model, &schedule_request(&case.text)).await.unwrap();
        let verdict = if calls_of(&turn) == case.calls { "right" } else { "WRONG" };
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
