//! An agent as the runtime uses it.

use std::path::PathBuf;
use std::sync::Arc;

use biseo_core::guard::Offer;
use biseo_core::schema::Schema;

use crate::about::About;
use crate::decide::Decision;
use crate::model::{Example, Model, ModelRequest};
use crate::output::AnswerTool;
use crate::view::View;
use crate::{Collection, Documents, Effect, Error, Limits, Tool, ToolSpec};

/// An agent whose definition has been checked and whose schemas are compiled.
pub(crate) struct LoadedAgent {
    pub name: String,
    pub about: About,
    pub instruction: String,
    pub fills_from_state: bool,
    pub sub_agents: Vec<Arc<LoadedAgent>>,
    pub model: Option<Arc<dyn Model>>,
    pub folder: Option<PathBuf>,
    pub(super) tools: Vec<(Tool, Schema)>,
    pub collections: Vec<Collection>,
    pub examples: Arc<[Example]>,
    pub answer: Option<AnswerTool>,
    pub limits: Limits,
    /// Whether conversations go into memory.
    pub memory: bool,
    pub documents: Option<Documents>,
    pub views: Vec<View>,
    pub decisions: Vec<Decision>,
}

impl LoadedAgent {
    /// This agent, and then its sub-agents at any depth.
    pub fn family(self: &Arc<Self>) -> Vec<&Arc<Self>> {
        std::iter::once(self).chain(self.sub_agents.iter().flat_map(Self::family)).collect()
    }

    pub fn member<'a>(self: &'a Arc<Self>, name: &str) -> Option<&'a Arc<Self>> {
        self.family().into_iter().find(|agent| agent.name == name)
    }

    /// How the records of a member name a session with this agent. The member may have a session
    /// of its own with the same id, and no id has a control character.
    pub fn session_for(&self, member: &Self, id: &str) -> String {
        if member.name == self.name { id.into() } else { format!("{}\n{id}", self.name) }
    }

    /// The first of the family that has a collection of this name, or else this one.
    pub fn keeper<'a>(self: &'a Arc<Self>, collection: &str) -> &'a Arc<Self> {
        let keeps = |agent: &&Arc<Self>| agent.collections.iter().any(|it| it.name == collection);
        self.family().into_iter().find(keeps).unwrap_or(self)
    }

    /// The tools that a model may call, the one for the structured answer included.
    pub fn offers(&self, read_only: bool) -> Vec<Offer<'_>> {
        let tools = self.tools.iter().map(|(tool, schema)| Offer {
            spec: tool.spec(),
            schema,
            calls_per_request: tool.calls_per_request,
        });
        let answer = self.answer.iter().map(|it| Offer {
            spec: &it.spec,
            schema: &it.arguments,
            calls_per_request: 1,
        });
        tools
            .chain(answer)
            .filter(|offer| !read_only || offer.spec.effect == Effect::Read)
            .collect()
    }

    pub fn specs(&self, read_only: bool) -> Vec<ToolSpec> {
        self.offers(read_only).iter().map(|offer| offer.spec.clone()).collect()
    }

    /// Fills in the parts of a model's request that come from the agent.
    pub fn describe(&self, request: &mut ModelRequest, read_only: bool) {
        request.instruction = self.instruction.clone();
        request.tools = self.specs(read_only);
        request.examples = self.examples.clone();
        request.answer_tool = self.answer.as_ref().map(|it| it.spec.name.clone());
    }

    pub fn tool(&self, name: &str) -> Option<&Tool> {
        self.tools.iter().map(|(tool, _)| tool).find(|tool| tool.spec().name == name)
    }

    pub fn collection(&self, name: &str) -> Result<&Collection, Error> {
        self.collections.iter().find(|it| it.name == name).ok_or_else(|| {
            let names: Vec<_> = self.collections.iter().map(|it| it.name.as_str()).collect();
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            Error::NotFound(format!(
                "agent {} has no collection {name:?}; it has: {known}",
                self.name
            ))
        })
    }
}
