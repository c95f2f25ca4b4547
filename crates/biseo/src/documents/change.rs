//! Adding, replacing and removing a document, as a plan like any other.

use std::collections::{HashMap, HashSet};

use biseo_core::event::SET_DOCUMENT;
use biseo_core::id::derive;
use biseo_core::phrases;
use biseo_core::text::{plain, stored_form};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Passage;
use crate::error::check_name;
use crate::tool::fields;
use crate::{
    Error, Filter, Record, Reply, Result, Session, Tool, ToolError, Turn, Write, ensure, worded,
};

/// A search reads them all.
const MAX_PASSAGES: usize = 20_000;

#[derive(Serialize, Deserialize, JsonSchema)]
struct SetDocument {
    name: String,
    /// With none, the document is removed.
    passages: Vec<Passage>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    own_rights: bool,
}

/// A file's name without its folders.
pub(super) fn stored_name(name: &str) -> String {
    plain(&stored_form(name.rsplit(['/', '\\']).next().unwrap_or(name).trim().into()))
}

pub(crate) fn direct() -> Tool {
    Tool::new(SET_DOCUMENT, "Add, replace or remove a document.", plan)
}

async fn plan(cx: Write, SetDocument { name, passages, .. }: SetDocument) -> Result<Reply> {
    let (language, count) = (cx.language(), passages.len());
    let had = cx.stage_document(&name, passages).await?;
    let is_unchanged = cx.draft().plan.edits.is_empty();
    ensure!(
        had + count > 0,
        "{}",
        worded!(language, "{name} 문서는 없어요.", "There is no document {name}.")
    );
    let (summary, sentence) = match (had, count) {
        _ if is_unchanged => {
            return Ok(Reply::say(worded!(
                language,
                "이미 같은 내용이에요: {name}",
                "{name} has not changed."
            )));
        }
        (_, 0) => (
            worded!(language, "문서 삭제: {name}", "Remove the document {name}"),
            worded!(language, "문서를 지웠어요: {name}", "Removed {name}."),
        ),
        (0, _) => (
            worded!(
                language,
                "문서 추가: {name} ({count}개 조각)",
                "Add {name} ({count} passages)"
            ),
            worded!(
                language,
                "문서를 추가했어요: {name} ({count}개 조각)",
                "Added {name}: {count} passages."
            ),
        ),
        _ => (
            worded!(
                language,
                "문서 교체: {name} ({count}개 조각)",
                "Replace {name} ({count} passages)"
            ),
            worded!(
                language,
                "문서를 바꿨어요: {name} ({count}개 조각)",
                "Replaced {name}: {count} passages."
            ),
        ),
    };
    Ok(Reply::say(sentence).summary(summary).data(json!({"document": name, "passages": count})))
}

impl Write {
    /// Stages a document, in place of any of the same name.
    pub async fn set_document(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let passages = Passage::all_of(name, bytes, self.language()).map_err(ToolError::refuse)?;
        self.stage_document(&stored_name(name), passages).await.map(drop)
    }

    /// Gives the number of passages that it had. Those that are the same stay as they are.
    async fn stage_document(&self, name: &str, passages: Vec<Passage>) -> Result<usize> {
        let collection = Passage::COLLECTION;
        let all = self.rows(collection, Filter::new().has("document")).await?;
        let old = Vec::from_iter(all.iter().filter(|row| row.fields["document"] == name));
        ensure!(
            all.len() - old.len() + passages.len() <= MAX_PASSAGES,
            "{}",
            worded!(
                self.language(),
                "문서는 모두 합해 {MAX_PASSAGES}개 조각까지만 둘 수 있어요. 필요 없는 문서를 먼저 지워 주세요.",
                "An agent's documents may have {MAX_PASSAGES} passages in all. Remove some first."
            )
        );
        let (mut outdated, mut seen): (HashMap<_, _>, _) =
            (old.iter().map(|row| (&row.id, *row)).collect(), HashSet::new());
        for passage in &passages {
            let id = derive(&[&json!(passage).to_string()]);
            if outdated.remove(&id).is_none() && !seen.contains(&id) {
                self.stage_new(collection, id.clone(), fields(passage)?)?;
            }
            seen.insert(id);
        }
        for row in old.iter().filter(|row| outdated.contains_key(&row.id)) {
            self.stage(collection, row, Some(&row.fields), None)?;
        }
        Ok(old.len())
    }
}

impl Session {
    /// Proposes to add a Markdown, text, PDF, DOCX or HWPX file to the agent's documents, in place
    /// of any of the same name. With `approved`, it is stored at once. Only the documents' writers may,
    /// and [the administrator](Self::as_administrator).
    pub async fn add_document(
        &self,
        name: &str,
        file: &[u8],
        approved: bool,
    ) -> Result<Turn, Error> {
        let cx = self.runtime.look_at_documents(&self.key.agent, &self.user)?;
        let (language, access) =
            (cx.language(), &cx.scene.agent.collection(Passage::COLLECTION)?.access);
        // Reading a file is work, which is not done for someone who may not store it.
        if self.own_rights && access.shuts_out(&self.user.identity) {
            return Err(Error::Forbidden(phrases::no_access(Passage::COLLECTION, language)));
        }
        let (own_name, bytes) = (name.to_owned(), file.to_vec());
        let read =
            tokio::task::spawn_blocking(move || Passage::all_of(&own_name, &bytes, language));
        let read =
            read.await.map_err(|error| Error::Definition(format!("reading it broke: {error}")));
        self.set_document(name, read?.map_err(Error::Input)?, approved).await
    }

    /// Proposes to remove a document.
    pub async fn remove_document(&self, name: &str, approved: bool) -> Result<Turn, Error> {
        self.runtime.look_at_documents(&self.key.agent, &self.user)?;
        self.set_document(name, Vec::new(), approved).await
    }

    async fn set_document(
        &self,
        name: &str,
        passages: Vec<Passage>,
        approved: bool,
    ) -> Result<Turn, Error> {
        let name = stored_name(name);
        check_name("document name", &name)?;
        let args = SetDocument { name, passages, own_rights: self.own_rights };
        self.call(SET_DOCUMENT, json!(args), approved).await
    }
}
