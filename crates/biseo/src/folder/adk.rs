//! A folder that was written for Google's ADK: an `agent.py` with a `root_agent`.

use std::path::Path;
use std::sync::Arc;

use super::file::AgentFile;
use super::tools::with_policy;
use crate::source::python::AdkAgent;
use crate::source::{Python, Toolbox};
use crate::{Agent, Effect, Error, Output, Tool};

pub(super) const FILE: &str = "agent.py";

pub(super) struct Module {
    python: Arc<Python>,
    root: AdkAgent,
}

/// By the text alone, since a script that happens to have this name must not be run.
pub(super) fn is_in(folder: &Path) -> bool {
    std::fs::read(folder.join(FILE))
        .is_ok_and(|code| String::from_utf8_lossy(&code).contains("root_agent"))
}

impl Module {
    pub async fn load(folder: &Path) -> Result<Option<Self>, Error> {
        if !is_in(folder) {
            return Ok(None);
        }
        let python = Arc::new(Python::load(folder, FILE).await?);
        let advice =
            "it defines no root_agent; write root_agent = Agent(name=…, instruction=…, tools=[…])";
        let missing = || Error::Definition(format!("{}: {advice}", folder.join(FILE).display()));
        Ok(Some(Self { root: python.adk_agent().ok_or_else(missing)?.clone(), python }))
    }

    pub fn root(&self) -> &AdkAgent {
        &self.root
    }

    pub fn toolbox(&self) -> Arc<dyn Toolbox> {
        self.python.clone()
    }

    /// The tools of all of its agents.
    pub fn tool_names(&self) -> Vec<&str> {
        family(&self.root).into_iter().flat_map(|agent| &agent.tools).map(String::as_str).collect()
    }

    /// Our spec for the root's model, if we have its provider.
    pub fn model(&self) -> Option<String> {
        spec(self.root.model.as_deref()?)
    }

    /// What does not carry over. `marked` are the tools that `agent.yaml` lists.
    pub fn notices(&self, marked: &[Tool]) -> Vec<String> {
        let mut notices = Vec::new();
        for agent in family(&self.root) {
            let name = &agent.name;
            notices.extend(agent.unsupported.iter().cloned());
            notices.extend(agent.output_key.iter().map(|key| {
                format!("{name}: output_key is not supported, so its answer is not stored in {key}")
            }));
            match &agent.model {
                Some(model) if agent.model != self.root.model => {
                    notices.push(format!("{name}: a sub-agent's own model ({model}) is not supported; it uses its parent's"));
                }
                Some(model) if spec(model).is_none() && *name == self.root.name => {
                    notices.push(format!("{name}: the model {model} is of no provider that we know; name one with --model"));
                }
                _ => {}
            }
        }
        let mut unmarked = self.tool_names();
        unmarked.retain(|name| !marked.iter().any(|tool| tool.spec().name == *name));
        notices.extend(unmarked.iter().filter_map(|name| self.python.notice(name)));
        if !unmarked.is_empty() {
            notices.push(format!(
                "these tools count as actions, so each call waits for a yes: {}. List those that change \
                 nothing as `tools: [{{python: agent.py, read: [NAME]}}]` in an agent.yaml beside agent.py",
                unmarked.join(", ")
            ));
        }
        notices
    }

    /// Gives `agent` the root's tools and sub-agents. It takes from `marked` the tools that it uses.
    pub fn complete(
        &self,
        agent: Agent,
        marked: &mut Vec<Tool>,
        file: &AgentFile,
    ) -> Result<Agent, Error> {
        let agent = self.filled(agent, &self.root, marked, file)?;
        let used = self.tool_names();
        marked.retain(|tool| !used.contains(&tool.spec().name.as_str()));
        Ok(agent)
    }

    fn filled(
        &self,
        mut agent: Agent,
        from: &AdkAgent,
        marked: &[Tool],
        file: &AgentFile,
    ) -> Result<Agent, Error> {
        agent = agent.description(&from.description, &from.description);
        agent = from
            .output_schema
            .clone()
            .map(Output::from_schema)
            .into_iter()
            .fold(agent, Agent::output);
        for name in &from.tools {
            agent = agent.tool(match marked.iter().find(|tool| tool.spec().name == *name) {
                Some(tool) => tool.clone(),
                // Nothing says what it does, so it is given the most care.
                None => with_policy(self.python.tool(name, Effect::Action)?, file),
            });
        }
        for sub in &from.sub_agents {
            let bare = Agent::new(&sub.name, &sub.instruction).fill_from_state();
            agent = agent.sub_agent(self.filled(bare, sub, marked, file)?);
        }
        Ok(agent)
    }
}

fn family(agent: &AdkAgent) -> Vec<&AdkAgent> {
    std::iter::once(agent).chain(agent.sub_agents.iter().flat_map(family)).collect()
}

/// ADK takes a bare name, or LiteLLM's `provider/name`.
fn spec(model: &str) -> Option<String> {
    let (provider, name) = match model.split_once('/') {
        Some(("gemini" | "models", name)) => ("gemini", name),
        Some(("anthropic", name)) => ("anthropic", name),
        Some(("openai", name)) => ("openai-chat", name),
        Some(("ollama" | "ollama_chat", name)) => ("ollama", name),
        None if model.starts_with("gemini-") => ("gemini", model),
        None if model.starts_with("claude-") => ("anthropic", model),
        None if model.starts_with("gpt-") => ("openai-chat", model),
        _ => return None,
    };
    Some(format!("{provider}/{name}"))
}
