//! Gets a chat model's converted weights onto the disk, once.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use biseo_when::Language;
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::config::Config;
use super::convert::{self, Checkpoint, Source};
use super::error::ChatError;
use super::vocabulary::Vocabulary;
use super::{Listener, PREFERRED_MODEL, SUBSTITUTE_MODEL};
use crate::hub::{self, Hub, HubError};
use crate::progress::{Bar, Task};

/// Part of the converted file's name. Raise it when conversion gives other bytes.
const FORMAT_VERSION: u32 = 1;
const CONFIG: &str = "config.json";
const TOKENIZER: &str = "tokenizer.json";
const SINGLE_FILE: &str = "model.safetensors";
const SHARD_INDEX: &str = "model.safetensors.index.json";
const LOCK: &str = ".lock";

/// The default model's name and converted file.
pub(super) fn obtain_default(
    hub: &Hub,
    language: Language,
    listener: &Listener,
) -> Result<(&'static str, PathBuf), ChatError> {
    let marker = substitute_marker(hub);
    if marker.exists() {
        return Ok((SUBSTITUTE_MODEL, obtain(hub, SUBSTITUTE_MODEL, listener)?));
    }
    match obtain(hub, PREFERRED_MODEL, listener) {
        Err(ChatError::Hub(HubError::Refused { .. } | HubError::Missing { .. })) => {}
        outcome => return Ok((PREFERRED_MODEL, outcome?)),
    }
    hub.progress().notice(&language.pick(
        format!("허브가 {PREFERRED_MODEL} 모델을 주지 않아서 {SUBSTITUTE_MODEL} 모델을 대신 써요. 이 모델은 한국어에 약해요."),
        format!("The hub refused {PREFERRED_MODEL}, so {SUBSTITUTE_MODEL} is used instead. It is weak in Korean."),
    ));
    let file = obtain(hub, SUBSTITUTE_MODEL, listener)?;
    hub::write_atomically(&marker, |file| {
        writeln!(file, "Delete this file to try {PREFERRED_MODEL} again.")
    })
    .map_err(HubError::disk(&marker))?;
    Ok((SUBSTITUTE_MODEL, file))
}

/// It is there once the hub has refused the preferred model.
pub(crate) fn substitute_marker(hub: &Hub) -> PathBuf {
    hub.cache_dir().join("chat").join("use-substitute")
}

/// What a model's folder must hold.
pub(crate) fn files_in_folder(folder: &str) -> [&'static str; 3] {
    let is_sharded = Path::new(folder).join(SHARD_INDEX).is_file();
    [CONFIG, TOKENIZER, if is_sharded { SHARD_INDEX } else { SINGLE_FILE }]
}

/// The converted file of `model`, after whatever download and conversion it still needs.
pub(super) fn obtain(hub: &Hub, model: &str, listener: &Listener) -> Result<PathBuf, ChatError> {
    let (home, file) = converted_path(hub, model)?;
    if file.is_file() {
        return Ok(file);
    }
    let _lock = hub::lock(&home.join(LOCK))?;
    if file.is_file() {
        return Ok(file);
    }

    // The small files come first, so that a model that cannot run costs no gigabytes.
    let read = |name| {
        let path = hub.fetch(model, &[name])?.join(name);
        fs::read_to_string(path).map_err(|error| ChatError::unusable(format!("{name}: {error}")))
    };
    let config_json = read(CONFIG)?;
    let config = Config::parse(&config_json)?;
    let tokenizer_json = read(TOKENIZER)?;
    Vocabulary::parse(&tokenizer_json, &config)?;
    let names = match read(SHARD_INDEX) {
        Ok(index) => shard_names(&index)?,
        Err(ChatError::Hub(HubError::Missing { .. } | HubError::Offline { .. })) => {
            [SINGLE_FILE.into()].into()
        }
        Err(error) => return Err(error),
    };
    let folder = hub.fetch(model, &Vec::from_iter(names.iter().map(String::as_str)))?;
    let shards: Vec<_> = names.iter().map(|name| folder.join(name)).collect();

    let sources = convert::locate(&config, &shards)?;
    let total = sources.iter().map(Source::numbers).sum::<usize>();
    let bar = Bar::start(hub.progress(), Task::Convert, model, total as u64);
    let mut tensors = HashMap::new();
    for source in sources {
        listener.check()?;
        let tensor = source.quantise(source.compact_type()).map_err(ChatError::unusable)?;
        bar.advance(source.numbers() as u64);
        tensors.insert(source.name, tensor);
    }

    // Older conversions and the drafts of killed ones. Failing to delete only wastes space.
    for stale in entries(&home).filter(|path| !path.ends_with(LOCK)) {
        let _ = fs::remove_file(stale);
    }
    Checkpoint { config_json, tokenizer_json, tensors }.save(&file)?;
    if !Hub::is_folder(model) {
        for download in shards {
            let _ = fs::remove_file(download);
        }
    }
    Ok(file)
}

fn shard_names(index: &str) -> Result<BTreeSet<String>, ChatError> {
    #[derive(Deserialize)]
    struct Index {
        weight_map: BTreeMap<String, String>,
    }
    let index: Index = serde_json::from_str(index)
        .map_err(|error| ChatError::unusable(format!("{SHARD_INDEX}: {error}")))?;
    Ok(index.weight_map.into_values().collect())
}

/// The model's own folder in the cache, and its converted file there.
pub(crate) fn converted_path(hub: &Hub, model: &str) -> Result<(PathBuf, PathBuf), HubError> {
    let (home, version) = if Hub::is_folder(model) {
        // A folder's files can be replaced, so their sizes and dates name the conversion.
        let folder = fs::canonicalize(model).map_err(HubError::disk(Path::new(model)))?;
        let is_input =
            |path: &PathBuf| path.extension().is_some_and(|e| e == "json" || e == "safetensors");
        let stamps: BTreeSet<_> =
            entries(&folder).filter(is_input).map(|path| stamp(&path)).collect();
        let home = format!("folder-{}", digest(folder.as_os_str().as_encoded_bytes()));
        (home, format!("{FORMAT_VERSION}-{}", digest(String::from_iter(stamps).as_bytes())))
    } else {
        (hub::repo_folder_name(model)?, FORMAT_VERSION.to_string())
    };
    let home = hub.cache_dir().join("chat").join(home);
    let file = home.join(format!("weights-{version}.gguf"));
    Ok((home, file))
}

/// Text that changes when the file does.
pub(super) fn stamp(path: &Path) -> String {
    let state = fs::metadata(path).ok().map(|file| (file.len(), file.modified().ok()));
    format!("{:?} {state:?}", path.file_name())
}

pub(super) fn digest(bytes: &[u8]) -> String {
    format!("{:.24x}", Sha256::digest(bytes))
}

pub(super) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
