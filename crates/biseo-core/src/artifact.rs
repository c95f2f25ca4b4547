//! Artifacts: named files that gain a version each time they are saved.

use std::fmt;
use std::sync::Arc;

use async_trait::async_trait;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use unicode_normalization::UnicodeNormalization;

use crate::guard::is_shallow;
use crate::page::{Page, Paging};
use crate::store::{Result, SessionKey};
use crate::text::is_blank;
use crate::view::Time;
use crate::{Language, worded};

/// The direct call that stores a user's file.
pub const UPLOAD: &str = "upload_artifact";
/// The direct call that deletes a file with all its versions.
pub const DELETE: &str = "delete_artifact";

/// The size of one version.
pub const MAX_BYTES: usize = 32 << 20;
/// All the versions that one user keeps with one agent.
const MAX_USER_BYTES: u64 = 2 << 30;
const MAX_USER_VERSIONS: u64 = 50_000;
const MAX_VERSIONS: u64 = 1000;
const MAX_NAME_CHARS: usize = 200;
const MAX_METADATA_BYTES: usize = 16 << 10;

/// One version of a file, without its content.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ArtifactInfo {
    /// Its name. One that starts with `user:` is seen from all of the user's sessions.
    pub name: String,
    /// Counts from 0.
    pub version: u64,
    /// Such as `text/csv`, as whoever saved it said.
    pub media_type: String,
    /// In bytes.
    pub size: u64,
    /// When it was saved, by the real clock.
    #[schemars(with = "Time")]
    pub at: Timestamp,
    /// What whoever saved it noted about it.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub metadata: Map<String, Value>,
}

/// One version of a file.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct Artifact {
    /// Its name, version and the like.
    pub info: ArtifactInfo,
    /// Its content.
    pub bytes: Arc<[u8]>,
}

impl fmt::Debug for Artifact {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Artifact").field("info", &self.info).finish_non_exhaustive()
    }
}

impl Artifact {
    /// A version as the store holds it.
    #[doc(hidden)]
    pub fn stored(info: ArtifactInfo, bytes: Arc<[u8]>) -> Self {
        Self { info, bytes }
    }

    /// Version 0 of a file, or the reason why it cannot be saved, worded for the user.
    #[doc(hidden)]
    pub fn checked(
        name: &str,
        media_type: &str,
        bytes: Vec<u8>,
        metadata: Map<String, Value>,
        language: Language,
    ) -> std::result::Result<Self, String> {
        let (name, media_type) = (stored_name(name), media_type.trim().to_owned());
        if !is_name(&name) {
            return Err(worded!(
                language,
                "파일 이름은 1~{MAX_NAME_CHARS}자여야 하고, 제어 문자나 . 또는 .. 경로는 쓸 수 없어요.",
                "A file's name must have 1 to {MAX_NAME_CHARS} characters, with no control characters and no . or .. part."
            ));
        }
        if !is_media_type(&media_type) {
            return Err(worded!(
                language,
                "미디어 형식은 text/csv처럼 적어 주세요.",
                "A media type must look like text/csv."
            ));
        }
        let (most, notes) = (MAX_BYTES >> 20, MAX_METADATA_BYTES >> 10);
        let noted = Value::Object(metadata.clone());
        if bytes.len() > MAX_BYTES
            || !is_shallow(&noted)
            || noted.to_string().len() > MAX_METADATA_BYTES
        {
            return Err(worded!(
                language,
                "파일은 {most} MB까지, 메타데이터는 {notes} kB까지만 저장할 수 있어요.",
                "A file may have {most} MB at most, and its metadata {notes} kB."
            ));
        }
        let (size, at) = (bytes.len() as u64, Timestamp::now());
        let info = ArtifactInfo { name, version: 0, media_type, size, at, metadata };
        Ok(Self { info, bytes: bytes.into() })
    }
}

/// How much a user keeps with an agent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Used {
    /// The versions of all files.
    pub versions: u64,
    /// Their sizes together.
    pub bytes: u64,
}

impl Used {
    /// The amount with one more version, or the reason why there is no room for it.
    pub fn with(
        self,
        info: &ArtifactInfo,
        language: Language,
    ) -> std::result::Result<Self, String> {
        let used = Self { versions: self.versions + 1, bytes: self.bytes + info.size };
        let most = MAX_USER_BYTES >> 30;
        if info.version >= MAX_VERSIONS {
            Err(worded!(
                language,
                "파일 하나에 버전은 {MAX_VERSIONS}개까지예요. 파일을 지우거나 다른 이름으로 저장해 주세요.",
                "A file may have {MAX_VERSIONS} versions at most. Delete it, or use another name."
            ))
        } else if used.versions > MAX_USER_VERSIONS || used.bytes > MAX_USER_BYTES {
            Err(worded!(
                language,
                "파일은 버전을 모두 합쳐 {MAX_USER_VERSIONS}개, {most} GB까지만 둘 수 있어요. 필요 없는 파일을 지워 주세요.",
                "Your files may have {MAX_USER_VERSIONS} versions and {most} GB in all. Delete some first."
            ))
        } else {
            Ok(used)
        }
    }
}

/// The files that a session sees: its own and its user's. They change only through a commit.
#[async_trait]
pub trait ArtifactStore: Send + Sync {
    /// The newest version of each file, by when it was saved.
    async fn newest(&self, session: &SessionKey, paging: Paging) -> Result<Page<ArtifactInfo>>;

    /// The versions of one file.
    async fn versions(
        &self,
        session: &SessionKey,
        name: &str,
        paging: Paging,
    ) -> Result<Page<ArtifactInfo>>;

    /// One version, or the newest.
    async fn load(
        &self,
        session: &SessionKey,
        name: &str,
        version: Option<u64>,
    ) -> Result<Option<Artifact>>;

    /// How much the session's user keeps with its agent.
    async fn used(&self, session: &SessionKey) -> Result<Used>;

    /// The version that a file gets when it is next saved.
    async fn next_version(&self, session: &SessionKey, name: &str) -> Result<u64> {
        let newest = self.versions(session, name, Paging::newest(1)).await?;
        Ok(newest.items.first().map_or(0, |info| info.version + 1))
    }
}

/// A name as it is stored. macOS hands over Hangul file names decomposed.
pub fn stored_name(name: &str) -> String {
    name.trim().nfc().collect()
}

/// Whether all of the user's sessions see a file.
pub fn is_user_wide(name: &str) -> bool {
    name.starts_with("user:")
}

/// A name to save a download under: the last part, with nothing that a file system reads.
pub fn file_name(name: &str) -> String {
    let last = name.strip_prefix("user:").unwrap_or(name).rsplit(['/', '\\']).next();
    let plain =
        last.unwrap_or_default().trim_start_matches('.').replace(|c| ":*?\"<>|".contains(c), "_");
    if plain.is_empty() { "download".into() } else { plain }
}

fn is_name(name: &str) -> bool {
    // The direction marks can make `exe.txt` of `txt.exe`.
    let misleads =
        |c: char| c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    let own = name.strip_prefix("user:").unwrap_or(name);
    !is_blank(own)
        && name.chars().nth(MAX_NAME_CHARS).is_none()
        && !name.contains(misleads)
        && !own.split(['/', '\\']).any(|part| matches!(part, "." | ".."))
}

fn is_media_type(text: &str) -> bool {
    let is_token = |part: &str| {
        !part.is_empty()
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "!#$&^_.+-".contains(c))
    };
    let essence = text.split(';').next().unwrap_or_default().trim_end();
    text.len() <= MAX_NAME_CHARS
        && text.chars().all(|c| matches!(c, ' '..='~'))
        && essence.split_once('/').is_some_and(|(kind, sub)| is_token(kind) && is_token(sub))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_is_room_up_to_each_limit_and_not_past_it() {
        let saved = Artifact::checked("a", "text/plain", vec![0; 2], Map::new(), Language::English);
        let info = saved.unwrap().info;
        let fits = |versions, bytes, version| {
            let info = ArtifactInfo { version, ..info.clone() };
            Used { versions, bytes }.with(&info, Language::English).is_ok()
        };
        assert!(fits(MAX_USER_VERSIONS - 1, MAX_USER_BYTES - 2, MAX_VERSIONS - 1));
        assert!(!fits(MAX_USER_VERSIONS, 0, 0));
        assert!(!fits(0, MAX_USER_BYTES - 1, 0));
        assert!(!fits(0, 0, MAX_VERSIONS));
    }

    #[test]
    fn a_download_is_named_by_its_last_part() {
        let names = ["user:out/보고서.csv", "C:\\a\\b?.txt", ".bashrc", "a/"].map(file_name);
        assert_eq!(names, ["보고서.csv", "b_.txt", "bashrc", "download"]);
    }
}
