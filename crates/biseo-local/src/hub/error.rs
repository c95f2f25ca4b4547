//! Why a model's files could not be had.

use std::io;
use std::path::{Path, PathBuf};

use biseo_when::Language;

/// Why a model's files could not be had. It displays in English; see [`message`](Self::message).
#[derive(Debug, thiserror::Error)]
#[error("{}", self.message(Language::English))]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are named by their variant's sentence")]
pub enum HubError {
    /// The name is neither a folder nor a repository.
    BadName { name: String },
    /// The folder or the repository has no such file.
    Missing { model: String, file: String },
    /// A download is needed, and `HF_HUB_OFFLINE` is set.
    Offline { model: String },
    /// The hub does not give this repository to this user.
    Refused { model: String, status: u16 },
    /// The user said no to the download.
    Declined { model: String },
    /// The hub could not be reached, or broke off.
    Network { model: String, cause: String },
    /// What arrived is not what the hub announced.
    Damaged { model: String, file: String },
    /// The cache could not be read or written.
    Disk { path: PathBuf, cause: io::Error },
}

impl HubError {
    /// For `map_err`: an I/O failure at `path`.
    pub(crate) fn disk(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Disk { path: path.to_owned(), cause }
    }

    /// What went wrong and what to do about it.
    pub fn message(&self, language: Language) -> String {
        let (korean, english) = match self {
            Self::BadName { name } => (
                format!(
                    "'{name}' 폴더가 없어요. 모델 폴더나 OWNER/NAME 꼴의 저장소 이름을 적어 주세요."
                ),
                format!(
                    "There is no folder '{name}'. Name a model's folder, or a repository as OWNER/NAME."
                ),
            ),
            Self::Missing { model, file } => (
                format!("{model}에 {file} 파일이 없어요. 모델 이름을 확인해 주세요."),
                format!("{model} has no {file}. Check the model's name."),
            ),
            Self::Offline { model } => (
                format!(
                    "{model} 모델을 아직 내려받지 않았는데 HF_HUB_OFFLINE이 켜져 있어요. 한 번만 끄고 실행하거나 모델 폴더를 지정해 주세요."
                ),
                format!(
                    "{model} is not downloaded yet, and HF_HUB_OFFLINE is set. Run once without it, or name a folder that holds the model."
                ),
            ),
            Self::Refused { model, status } => (
                format!(
                    "허브가 {model} 모델을 주지 않았어요(HTTP {status}). 이름을 확인하고, 권한이 필요한 모델이면 HF_TOKEN을 설정해 주세요."
                ),
                format!(
                    "The hub refused {model} (HTTP {status}). Check the name, and set HF_TOKEN if the model is gated."
                ),
            ),
            Self::Declined { model } => (
                format!(
                    "{model} 모델을 내려받지 않았어요. 다시 실행해 내려받기를 허락하거나 --model로 다른 모델을 골라 주세요."
                ),
                format!(
                    "{model} was not downloaded. Run again and allow the download, or choose another model with --model."
                ),
            ),
            Self::Network { model, cause } => (
                format!(
                    "{model} 모델을 내려받지 못했어요({cause}). 네트워크와 HF_ENDPOINT를 확인하고 다시 실행하면 이어서 받아요."
                ),
                format!(
                    "Could not download {model} ({cause}). Check the network and HF_ENDPOINT, and run again to resume."
                ),
            ),
            Self::Damaged { model, file } => (
                format!("{model}의 {file} 파일이 손상된 채 도착해서 버렸어요. 다시 실행해 주세요."),
                format!("{file} of {model} arrived damaged and was discarded. Run again."),
            ),
            Self::Disk { path, cause } => {
                let path = path.display();
                if cause.kind() == io::ErrorKind::StorageFull {
                    (
                        format!(
                            "디스크가 가득 차서 {path}에 쓰지 못했어요. 공간을 비우거나 BISEO_CACHE를 다른 디스크의 폴더로 설정해 주세요."
                        ),
                        format!(
                            "The disk is full at {path}. Free some space, or set BISEO_CACHE to a folder on another disk."
                        ),
                    )
                } else {
                    (
                        format!(
                            "{path}에 접근하지 못했어요({cause}). 권한을 확인하거나 BISEO_CACHE를 쓸 수 있는 폴더로 설정해 주세요."
                        ),
                        format!(
                            "Could not use {path} ({cause}). Check its permissions, or set BISEO_CACHE to a writable folder."
                        ),
                    )
                }
            }
        };
        language.pick(korean, english)
    }
}
