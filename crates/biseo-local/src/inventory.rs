//! Whether a model's weights are on disk. Nothing is fetched or loaded.

use crate::chat::{PREFERRED_MODEL, SUBSTITUTE_MODEL, weights};
use crate::hub::{Hub, HubError};
use crate::matcher::{self, DEFAULT_ENCODER, encoder};

/// What a model would need at its next use.
pub struct Weights {
    /// Its repository or folder.
    pub name: String,
    /// Whether they are on disk, or else can be downloaded; or why they cannot be had.
    pub on_disk: Result<bool, HubError>,
    /// No variable and no option has chosen it.
    pub is_default: bool,
}

impl Weights {
    /// The matcher's.
    pub fn of_encoder(hub: &Hub) -> Self {
        let name = matcher::named_encoder();
        let is_default = name == DEFAULT_ENCODER;
        let is_cached = hub.cached(&name, &encoder::FILES).is_some();
        Self { is_default, ..Self::find(hub, &name, &encoder::FILES, is_cached) }
    }

    /// Those of the chat model behind the matcher.
    pub fn of_second_stage(hub: &Hub) -> Self {
        let usual = match weights::substitute_marker(hub).exists() {
            true => SUBSTITUTE_MODEL,
            false => PREFERRED_MODEL,
        };
        match crate::local::named_chat_model() {
            Some(name) => Self::of_chat_model(hub, &name),
            None => Self { is_default: true, ..Self::of_chat_model(hub, usual) },
        }
    }

    /// A chat model's. Its download is deleted once it is converted, so that file is what counts.
    pub fn of_chat_model(hub: &Hub, name: &str) -> Self {
        let is_converted = weights::converted_path(hub, name).is_ok_and(|(_, file)| file.is_file());
        Self::find(hub, name, &weights::files_in_folder(name), is_converted)
    }

    /// The size of the download, for the default models.
    pub fn download_size(&self) -> Option<&'static str> {
        match self.name.as_str() {
            DEFAULT_ENCODER => Some("480 MB"),
            PREFERRED_MODEL => Some("4 GB"),
            SUBSTITUTE_MODEL => Some("3.4 GB"),
            _ => None,
        }
    }

    fn find(hub: &Hub, name: &str, files: &[&str], is_cached: bool) -> Self {
        let is_folder = Hub::is_folder(name);
        // A folder is only looked at. With no file to fetch, a repository has its name checked.
        let on_disk = hub.fetch(name, if is_folder { files } else { &[] }).and_then(|_| {
            match is_cached || is_folder {
                false if hub.offline => Err(HubError::Offline { model: name.into() }),
                on_disk => Ok(on_disk),
            }
        });
        Self { name: name.into(), on_disk, is_default: false }
    }
}
