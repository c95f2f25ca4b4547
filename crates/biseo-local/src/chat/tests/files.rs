//! Getting, choosing and refusing models.

use std::sync::Arc;

use biseo_when::Language;
use tempfile::TempDir;

use super::*;
use crate::chat::weights::entries;
use crate::chat::{ChatModel, PREFERRED_MODEL, SUBSTITUTE_MODEL};
use crate::hub::Hub;
use crate::hub::test_server::{Recorder, TestServer};

pub fn copy_of(family: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    for file in entries(&fixture(family)) {
        fs::copy(&file, folder.path().join(file.file_name().unwrap())).unwrap();
    }
    folder
}

pub fn edit_config(folder: &TempDir, key: &str, value: Value) {
    let path = folder.path().join("config.json");
    let mut config: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    config[key] = value;
    fs::write(path, config.to_string()).unwrap();
}

fn serve(repo: &str, family: &str) -> TestServer {
    let served = |file: PathBuf| {
        (format!("{repo}/{}", file.file_name().unwrap().display()), fs::read(file).unwrap())
    };
    TestServer::start(entries(&fixture(family)).map(served))
}

/// Who answers when the default model is asked.
async fn speaker(hub: &Hub) -> Result<String, ModelError> {
    let mut request = request(vec![tool("ping", "", object(json!({}), &[]))], "Ping");
    request.answer_tool = Some("ping".into());
    Ok(ask(&ChatModel::default_model(hub.clone()), &request).await?.model)
}

async fn prepare(folder: &TempDir, cache: &TempDir) -> Result<(), ModelError> {
    let model = ChatModel::new(Hub::new(cache.path()), folder.path().to_str().unwrap());
    model.prepare(&request(Vec::new(), "Hi")).await
}

fn assert_says<T: std::fmt::Debug>(outcome: Result<T, ModelError>, words: &str) {
    assert!(
        matches!(&outcome, Err(ModelError::Failed(text)) if text.contains(words)),
        "{words}: {outcome:?}"
    );
}

#[tokio::test]
async fn the_default_is_qwen_or_else_smollm_and_then_works_offline() {
    for (repo, family, notices) in [(PREFERRED_MODEL, "qwen3", 0), (SUBSTITUTE_MODEL, "llama", 1)] {
        let (server, cache) = (serve(repo, family), TempDir::new().unwrap());
        let recorder = Arc::new(Recorder::default());
        let hub = Hub::new(cache.path()).with_endpoint(&server.url).with_progress(recorder.clone());
        assert_eq!(speaker(&hub).await, Ok(format!("local/{repo}")));
        assert_eq!(
            recorder.take().iter().filter(|event| event.starts_with("notice")).count(),
            notices
        );
        let downloads = hub.cached(repo, &["config.json"]).unwrap();
        assert!(entries(&downloads).all(|file| file.extension().is_none_or(|end| end == "json")));

        server.state().requests.clear();
        assert_eq!(speaker(&hub).await, Ok(format!("local/{repo}")));
        assert_eq!((&server.state().requests, recorder.take()), (&Vec::new(), Vec::new()));
    }
}

#[tokio::test]
async fn a_broken_connection_is_no_reason_to_change_models() {
    let (server, cache) = (serve(PREFERRED_MODEL, "qwen3"), TempDir::new().unwrap());
    let hub = Hub::new(cache.path()).with_endpoint(&server.url);
    server.state().cut_after = Some(5000);
    assert_says(speaker(&hub).await, "run again to resume");
    server.state().cut_after = None;
    assert_eq!(speaker(&hub).await, Ok(format!("local/{PREFERRED_MODEL}")));
}

#[tokio::test]
async fn a_changed_folder_is_converted_again_and_never_written_to() {
    let (folder, cache) = (copy_of("llama"), TempDir::new().unwrap());
    let converted = || {
        let files = entries(&cache.path().join("chat")).flat_map(|home| entries(&home));
        Vec::from_iter(files.filter(|file| !file.ends_with(".lock")))
    };
    prepare(&folder, &cache).await.unwrap();
    let before = converted();
    fs::write(before[0].with_file_name(".tmp-of-a-killed-conversion"), "").unwrap();
    edit_config(&folder, "rms_norm_eps", json!(0.001));
    prepare(&folder, &cache).await.unwrap();
    assert!(converted().len() == 1 && converted() != before);
    assert_eq!(entries(folder.path()).count(), 3);

    fs::write(&converted()[0], "damaged").unwrap();
    assert_says(prepare(&folder, &cache).await, "Delete that file");
}

#[tokio::test]
async fn a_model_that_cannot_run_is_refused_with_the_reason() {
    let cache = TempDir::new().unwrap();
    for (key, value, reason) in [
        ("model_type", json!("gpt2"), "model_type is \"gpt2\""),
        ("rope_scaling", json!({"rope_type": "llama3"}), "rope_scaling"),
        ("attention_bias", json!(true), "attention_bias"),
        ("num_attention_heads", json!(0), "out of range"),
        ("num_hidden_layers", json!(1u64 << 40), "out of range"),
        ("num_hidden_layers", json!(3), "lack model.layers.2"),
        ("hidden_size", json!(64), "not floats of shape"),
        ("vocab_size", json!(10), "more tokens than the model"),
        ("tie_word_embeddings", json!(false), "lack lm_head"),
    ] {
        let folder = copy_of("llama");
        edit_config(&folder, key, value);
        assert_says(prepare(&folder, &cache).await, reason);
    }
    for file in [
        "config.json",
        "tokenizer.json",
        "model.safetensors.index.json",
        "model-00002-of-00002.safetensors",
    ] {
        let folder = copy_of("qwen3");
        let (path, whole) =
            (folder.path().join(file), fs::read(fixture("qwen3").join(file)).unwrap());
        for broken in [&whole[..whole.len() / 2], b"[]", b""] {
            fs::write(&path, broken).unwrap();
            assert_says(prepare(&folder, &cache).await, file);
        }
    }

    let mut request = request(Vec::new(), "안녕");
    request.language = Language::Korean;
    assert_says(
        ChatModel::new(Hub::new(cache.path()), "./none").prepare(&request).await,
        "폴더가 없어요",
    );
}
