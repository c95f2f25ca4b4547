//! Documents that an agent answers from: split by article, kept as records, and cited.

mod change;
mod rank;
mod search;
mod synonyms;
mod vectors;

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use self::change::direct;
use crate::builtin::ADMIN;
use crate::{
    Collection, Error, Filter, Grant, Language, Read, Recall, Record, Result, Runtime, Scope, Tool,
    User, worded,
};

/// An article of a document, or a part of a long one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Passage {
    /// The file's name.
    pub document: String,
    /// Such as 제12조 or "Article 12".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub article: Option<String>,
    /// The article's title, or the heading above it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Its chapter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    /// Its words.
    pub text: String,
}

impl Record for Passage {
    const COLLECTION: &str = "documents";
}

impl Passage {
    /// Where it stands: "취업규칙 제12조(연차휴가)".
    pub fn citation(&self) -> String {
        let name = self.document.rsplit_once('.').map_or(&*self.document, |(stem, _)| stem);
        match (&self.article, &self.title) {
            (Some(article), Some(title)) if article.is_ascii() => {
                format!("{name}, {article} ({title})")
            }
            (Some(article), Some(title)) => format!("{name} {article}({title})"),
            (Some(place), None) | (None, Some(place)) => format!("{name}, {place}"),
            (None, None) => name.into(),
        }
    }

    fn all_of(name: &str, bytes: &[u8], language: Language) -> Result<Vec<Self>, String> {
        let document = change::stored_name(name);
        let read =
            biseo_docs::read(name, bytes).map_err(|it| it.message(language == Language::Korean));
        let passage = |biseo_docs::Passage { article, title, section, text }| Self {
            document: document.clone(),
            article,
            title,
            section,
            text,
        };
        let passages = Vec::from_iter(read?.into_iter().map(passage));
        match passages.is_empty() {
            true => {
                Err(worded!(language, "{document}에는 글이 없어요.", "{document} has no text."))
            }
            false => Ok(passages),
        }
    }
}

/// An agent's documents, for [`Agent::documents`](crate::Agent::documents). Everyone reads them.
#[derive(Clone, Default)]
pub struct Documents {
    roles: Vec<String>,
    bundled: Arc<Vec<Passage>>,
    synonyms: Vec<synonyms::Synonyms>,
}

/// One of an agent's documents.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct DocumentInfo {
    /// The file's name.
    pub name: String,
    /// How many passages it has.
    pub passages: usize,
    /// It comes with the agent, and cannot be removed.
    pub bundled: bool,
}

impl Documents {
    /// None yet. The role `admin` may add and remove them.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets another role add and remove them.
    pub fn writer(mut self, role: impl Into<String>) -> Self {
        self.roles.push(role.into());
        self
    }

    /// A Markdown, text, PDF, DOCX or HWPX file that comes with the agent. One of the same name
    /// that is added later takes its place.
    pub fn bundle(mut self, name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let passages =
            Passage::all_of(name, bytes, Language::English).map_err(Error::Definition)?;
        Arc::make_mut(&mut self.bundled).extend(passages);
        Ok(self)
    }

    /// Searches for `words` too whenever a query has one of the phrases that people say instead.
    pub fn synonyms<'a>(mut self, words: &str, said: impl IntoIterator<Item = &'a str>) -> Self {
        let said = said.into_iter().map(Into::into).collect();
        self.synonyms.push(synonyms::Synonyms { words: words.into(), said });
        self
    }

    /// A read tool that takes a `query`, and answers with the three best passages and where they
    /// stand, or says that nothing fits.
    pub fn tool(name: &str, description: &str) -> Tool {
        Tool::new(name, description, search::answer)
    }

    pub(crate) fn collection(&self) -> Collection {
        let roles = self.roles.iter().map(String::as_str).chain([ADMIN]);
        (roles.map(|role| Grant::Role(role.into())))
            .fold(Collection::of::<Passage>(), Collection::writer)
            .scope(Scope::Shared)
            .only_writers_write()
            .users_may_import()
            .index("document")
            .label("documents", "문서", "Documents")
            .label("document", "문서 이름", "Document")
            .label("article", "조항", "Article")
            .label("title", "제목", "Title")
            .label("section", "장", "Chapter")
            .label("text", "내용", "Text")
    }
}

impl Read {
    /// Every passage, and how many of the first are stored rather than bundled.
    async fn passages(&self) -> Result<(Vec<Passage>, usize)> {
        let stored = self.records::<Passage>().find(Filter::new()).await?;
        let mut all = Vec::from_iter(stored.into_iter().map(|it| it.record));
        let names: std::collections::HashSet<_> =
            all.iter().map(|it| it.document.clone()).collect();
        let (stored, bundled) = (all.len(), self.scene.agent.documents.iter());
        all.extend(
            bundled.flat_map(|it| &*it.bundled).filter(|it| !names.contains(&it.document)).cloned(),
        );
        Ok((all, stored))
    }
}

impl Runtime {
    /// An agent's documents, by name.
    pub async fn documents(&self, agent: &str, user: &User) -> Result<Vec<DocumentInfo>, Error> {
        let read = self.look_at_documents(agent, user)?.passages().await;
        let ((passages, stored), mut all) =
            (read.map_err(|it| it.outside_a_turn())?, BTreeMap::new());
        for (place, Passage { document: name, .. }) in passages.into_iter().enumerate() {
            let new = DocumentInfo { name: name.clone(), passages: 0, bundled: place >= stored };
            all.entry(name).or_insert(new).passages += 1;
        }
        Ok(all.into_values().collect())
    }

    /// As [`Read::search_documents`].
    pub async fn search_documents(
        &self,
        agent: &str,
        user: &User,
        query: &str,
        limit: usize,
    ) -> Result<Recall<Passage>, Error> {
        let cx = self.look_at_documents(agent, user)?;
        cx.search_documents(query, limit).await.map_err(|it| it.outside_a_turn())
    }

    fn look_at_documents(&self, agent: &str, user: &User) -> Result<Read, Error> {
        let advice = "add `documents: []` to its agent.yaml";
        match self.agent(agent)? {
            loaded if loaded.documents.is_some() => Ok(self.look(loaded, user, false)),
            _ => Err(Error::NotFound(format!("agent {agent} has no documents; {advice}"))),
        }
    }
}
