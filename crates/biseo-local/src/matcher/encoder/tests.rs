//! The expected states come from transformers, through `scripts/matcher_fixture.py`.

use std::fs;

use serde::Deserialize;

use super::*;
use crate::Hub;
use crate::matcher::DEFAULT_ENCODER;
use crate::matcher::tests::fixture;

#[derive(Deserialize)]
struct Case {
    text: String,
    first_third: Vec<Vec<f32>>,
    second_third: Vec<Vec<f32>>,
    sentence: Vec<f32>,
}

fn assert_agrees(encoder: &Path, expected: &str) {
    let assert_close = |actual: &[f32], expected: &[f32]| {
        let is_close =
            expected.iter().enumerate().all(|(index, value)| (actual[index] - value).abs() < 1e-4);
        assert!(is_close, "{:?} is not {expected:?}", &actual[..expected.len()]);
    };
    let lines = fs::read_to_string(fixture(expected)).unwrap();
    let cases: Vec<Case> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let texts: Vec<_> = cases.iter().map(|case| &*case.text).collect();
    let encoded = Encoder::load(encoder).unwrap().encode(&texts).unwrap();
    assert_eq!(encoded.len(), 4);
    for (case, encoded) in cases.iter().zip(encoded) {
        assert_eq!(encoded.pieces.len(), case.first_third.len(), "{}", case.text);
        for (index, piece) in encoded.pieces.iter().enumerate() {
            let (first, second) = piece.vector.split_at(piece.vector.len() / 2);
            assert_close(first, &case.first_third[index]);
            assert_close(second, &case.second_third[index]);
        }
        assert_close(&encoded.sentence, &case.sentence);
    }
}

fn assert_cuts_like_the_whole_tokenizer(encoder: &Path) {
    let path = encoder.join("tokenizer.json");
    let pieces = Pieces::load(&path).unwrap();
    let whole = tokenizers::Tokenizer::from_file(&path).unwrap();
    let examples = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../biseo-agents/src/schedule/examples/saving.yaml");
    for example in
        biseo_core::example::Example::from_yaml(&fs::read_to_string(examples).unwrap()).unwrap()
    {
        let ours = pieces.cut(&example.text).unwrap();
        let theirs = whole.encode(&*example.text, true).unwrap();
        assert_eq!(ours.get_ids(), theirs.get_ids(), "{}", example.text);
        assert_eq!(ours.get_offsets(), theirs.get_offsets(), "{}", example.text);
    }
}

/// It is BERT with positions that are counted from after the padding token's id.
#[test]
fn xlm_roberta_skips_its_first_positions() {
    let (bert, folder) = (fixture("tiny-bert"), tempfile::tempdir().unwrap());
    let [config, tokenizer, weights] = FILES.map(|file| folder.path().join(file));
    fs::copy(bert.join(FILES[1]), tokenizer).unwrap();
    let mut settings: serde_json::Value =
        serde_json::from_slice(&fs::read(bert.join(FILES[0])).unwrap()).unwrap();
    (settings["model_type"], settings["pad_token_id"]) = ("xlm-roberta".into(), 1.into());
    fs::write(config, settings.to_string()).unwrap();
    let mut tensors =
        candle_core::safetensors::load(bert.join(FILES[2]), &candle_core::Device::Cpu).unwrap();
    let positions = tensors.get_mut("embeddings.position_embeddings.weight").unwrap();
    *positions = positions.pad_with_zeros(0, 2, 0).unwrap();
    candle_core::safetensors::save(&tensors, weights).unwrap();
    assert_agrees(folder.path(), "tiny-bert.jsonl");
}

#[test]
fn a_tiny_encoder_agrees_with_transformers() {
    assert_agrees(&fixture("tiny-bert"), "tiny-bert.jsonl");
    assert_cuts_like_the_whole_tokenizer(&fixture("tiny-bert"));
}

#[test]
#[ignore = "needs the default encoder (480 MB)"]
fn the_default_encoder_agrees_with_transformers() {
    let folder = Hub::from_env().fetch(DEFAULT_ENCODER, &FILES).unwrap();
    assert_agrees(&folder, "default-encoder.jsonl");
    assert_cuts_like_the_whole_tokenizer(&folder);
}

#[test]
fn a_damaged_file_is_an_error() {
    for damaged in FILES {
        let folder = tempfile::tempdir().unwrap();
        for file in FILES {
            let bytes = fs::read(fixture("tiny-bert").join(file)).unwrap();
            let length = if file == damaged { bytes.len() - 9 } else { bytes.len() };
            fs::write(folder.path().join(file), &bytes[..length]).unwrap();
        }
        assert!(Encoder::load(folder.path()).is_err(), "{damaged}");
    }
}
