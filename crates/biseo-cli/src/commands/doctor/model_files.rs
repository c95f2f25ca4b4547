//! What the embedded models have on disk, and what they would download. Nothing is fetched or loaded.

use biseo::host::Weights;
use biseo::worded;

use super::{Finding, Status, try_writing};
use crate::app::App;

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
    whereabouts(app, &Weights::of_encoder(&app.hub()))
}

/// The chat model behind the matcher. Most requests never reach it, so a default that cannot be
/// had is no fault.
pub(super) fn second_stage(app: &App) -> Finding {
    let weights = Weights::of_second_stage(&app.hub());
    let (status, message) = match whereabouts(app, &weights) {
        (Status::Fault, message) if weights.is_default => (Status::Warning, message),
        finding => finding,
    };
    let role = app.language().pick(
        "매처가 처리하지 못한 요청에만 써요.",
        "It is needed only for requests that the matcher leaves.",
    );
    (status, format!("{message} {role}"))
}

pub(super) fn chat_model(app: &App, name: &str) -> Finding {
    whereabouts(app, &Weights::of_chat_model(&app.hub(), name))
}

fn whereabouts(app: &App, weights: &Weights) -> Finding {
    let (language, name) = (app.language(), &weights.name);
    let size = weights.download_size().map(|size| format!(" ({size})")).unwrap_or_default();
    match &weights.on_disk {
        Err(error) => (Status::Fault, error.message(language)),
        Ok(true) => {
            (Status::Ok, worded!(language, "{name} 모델이 디스크에 있어요.", "{name} is on disk."))
        }
        Ok(false) => (
            Status::Warning,
            worded!(
                language,
                "{name}{size} 모델은 처음 필요할 때 내려받아요. 그때 네트워크가 있어야 해요.",
                "{name}{size} is not downloaded yet. That happens at its first use, which needs the network."
            ),
        ),
    }
}
