//! What the embedded models have on disk, and what they would download. Nothing is fetched or loaded.
//!
//! The names follow `biseo-local`, and the tests of `doctor` compare them with what it asks for.

use std::path::Path;

use biseo::worded;

use super::{Finding, Status, try_writing};
use crate::app::App;

const ENCODER: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
const ENCODER_FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];
const CHAT_MODEL: &str = "Qwen/Qwen3-1.7B";
const SUBSTITUTE: &str = "HuggingFaceTB/SmolLM2-1.7B-Instruct";
const SIZES: [(&str, &str); 3] =
    [(ENCODER, "480 MB"), (CHAT_MODEL, "4 GB"), (SUBSTITUTE, "3.4 GB")];

pub(super) fn cache(app: &App) -> Finding {
    let (hub, language) = (app.hub(), app.language());
    let path = hub.cache_dir().display();
    match try_writing(hub.cache_dir()) {
        Ok(()) => (
            Status::Ok,
            worded!(language, "캐시 {path}에 쓸 수 있어요.", "The cache {path} is writable."),
        ),
        Err(cause) => (
            Status::Fault,
            worded!(
                language,
                "캐시 {path}에 쓸 수 없어요({cause}). BISEO_CACHE를 쓸 수 있는 폴더로 설정해 주세요.",
                "The cache {path} is not writable ({cause}). Set BISEO_CACHE to a writable folder."
            ),
        ),
    }
}

pub(super) fn encoder(app: &App) -> Finding {
    let name = variable("BISEO_MATCHER").unwrap_or(ENCODER.into());
    let is_cached = app.hub().cached(&name, &ENCODER_FILES).is_some();
    whereabouts(app, &name, &ENCODER_FILES, is_cached)
}

/// The chat model behind the matcher. Most requests never reach it, so a default that cannot be
/// had is no fault.
pub(super) fn second_stage(app: &App) -> Finding {
    let is_refused = app.hub().cache_dir().join("chat/use-substitute").exists();
    let (status, message) = match variable("BISEO_CHAT_MODEL") {
        Some(name) => chat_model(app, &name),
        None => match chat_model(app, if is_refused { SUBSTITUTE } else { CHAT_MODEL }) {
            (Status::Fault, message) => (Status::Warning, message),
            finding => finding,
        },
    };
    let role = app.language().pick(
        "매처가 처리하지 못한 요청에만 써요.",
        "It is needed only for requests that the matcher leaves.",
    );
    (status, format!("{message} {role}"))
}

/// Its download is deleted once it is converted, so the converted file is what counts.
pub(super) fn chat_model(app: &App, name: &str) -> Finding {
    let home = app.hub().cache_dir().join("chat").join(name.replace('/', "--"));
    let mut files = std::fs::read_dir(home).into_iter().flatten().flatten();
    let is_converted = files.any(|file| file.path().extension().is_some_and(|it| it == "gguf"));
    let is_sharded = Path::new(name).join("model.safetensors.index.json").is_file();
    let weights = if is_sharded { "model.safetensors.index.json" } else { "model.safetensors" };
    whereabouts(app, name, &["config.json", "tokenizer.json", weights], is_converted)
}

fn whereabouts(app: &App, name: &str, files: &[&str], is_cached: bool) -> Finding {
    let (language, is_folder) = (app.language(), Path::new(name).is_dir());
    // A folder is only looked at. With no file to fetch, a repository only has its name checked.
    if let Err(error) = app.hub().fetch(name, if is_folder { files } else { &[] }) {
        return (Status::Fault, error.message(language));
    }
    if is_cached || is_folder {
        return (
            Status::Ok,
            worded!(language, "{name} 모델이 디스크에 있어요.", "{name} is on disk."),
        );
    }
    let is_on = |value: String| matches!(&*value.to_lowercase(), "1" | "on" | "yes" | "true");
    if variable("HF_HUB_OFFLINE").is_some_and(is_on) {
        let words = worded!(
            language,
            "{name} 모델을 아직 내려받지 않았는데 HF_HUB_OFFLINE이 켜져 있어요. 한 번만 끄고 실행하거나 모델 폴더를 지정해 주세요.",
            "{name} is not downloaded yet, and HF_HUB_OFFLINE is set. Run once without it, or name a folder that holds the model."
        );
        return (Status::Fault, words);
    }
    let size = SIZES.iter().find(|it| it.0 == name).map(|it| format!(" ({})", it.1));
    let size = size.unwrap_or_default();
    let words = worded!(
        language,
        "{name}{size} 모델은 처음 필요할 때 내려받아요. 그때 네트워크가 있어야 해요.",
        "{name}{size} is not downloaded yet. That happens at its first use, which needs the network."
    );
    (Status::Warning, words)
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
