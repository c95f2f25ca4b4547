//! An agent as a user interface presents it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::view::ViewInfo;
use crate::{Collection, Runtime, Text, ToolSpec};

/// What an agent is and offers, from [`Runtime::agents`].
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct AgentInfo {
    /// Its name.
    pub name: String,
    /// What people call it.
    pub label: Text,
    /// What it is for.
    pub description: Text,
    /// Messages that a newcomer can begin with.
    pub starters: Vec<Text>,
    /// The tools on offer.
    pub tools: Vec<ToolSpec>,
    /// The kinds of record that it and its sub-agents keep.
    pub collections: Vec<CollectionInfo>,
    /// Whether it remembers facts and conversations.
    pub memory: bool,
    /// Whether it answers from documents.
    pub documents: bool,
    /// Its own pages.
    pub views: Vec<ViewInfo>,
}

/// One of an agent's collections.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CollectionInfo {
    /// Its name.
    pub name: String,
    /// The JSON Schema of a record, without its `id`.
    pub schema: Value,
    /// The wording of its own name, of its fields, and of the values of its enum fields.
    pub labels: BTreeMap<String, Text>,
    /// The extensions of the files that it is imported from and exported to.
    pub formats: Vec<String>,
    /// Those of them that are its own, which other programs may subscribe to.
    pub feeds: Vec<String>,
    /// The roles that may import into it. It is `null` if every user may.
    pub importers: Option<Vec<String>>,
}

/// The part of an agent's definition that only people read.
#[derive(Clone)]
pub(crate) struct About {
    pub label: Text,
    pub description: Text,
    pub starters: Vec<Text>,
}

impl Runtime {
    /// The agents, in the order in which they were added.
    pub fn agents(&self) -> Vec<AgentInfo> {
        self.loaded_agents()
            .map(|agent| {
                let About { label, description, starters } = agent.about.clone();
                let collections = agent.family().into_iter().flat_map(|member| {
                    member
                        .collections
                        .iter()
                        .filter(move |it| agent.keeper(&it.name).name == member.name)
                });
                AgentInfo {
                    name: agent.name.clone(),
                    label,
                    description,
                    starters,
                    tools: agent.specs(self.settings().read_only),
                    collections: collections.map(collection_info).collect(),
                    memory: agent.memory,
                    documents: agent.documents.is_some(),
                    views: agent.views.iter().map(|view| view.info.clone()).collect(),
                }
            })
            .collect()
    }
}

fn collection_info(collection: &Collection) -> CollectionInfo {
    let label = |[name, korean, english]: &[String; 3]| (name.clone(), Text::new(korean, english));
    CollectionInfo {
        name: collection.name.clone(),
        schema: collection.json_schema.clone(),
        labels: collection.labels.iter().map(label).collect(),
        formats: collection.formats().map(Into::into).collect(),
        feeds: collection.own_formats().map(Into::into).collect(),
        importers: collection.importers(),
    }
}
