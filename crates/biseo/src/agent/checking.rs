//! Checks an agent's definition, and compiles its schemas.

use std::collections::HashSet;
use std::sync::Arc;

use biseo_core::schema::Schema;

use super::{Agent, LoadedAgent};
use crate::decide::{Decision, Job};
use crate::{Collection, Documents, Error, Output, Tool, ToolSpec, handover, instruction};

impl Agent {
    pub(crate) fn load(self) -> Result<LoadedAgent, Error> {
        let name = self.name.clone();
        self.checked().map_err(|fault| Error::Definition(format!("agent {name}: {fault}")))
    }

    fn checked(mut self) -> Result<LoadedAgent, String> {
        let mut examples = Vec::new();
        for file in self.example_files() {
            examples
                .extend_from_slice(file.as_ref().map_err(|error| format!("examples: {error}"))?);
        }
        let load = |agent: Agent| {
            let model = agent.model.clone().or(self.model.clone());
            Agent { model, ..agent }.load().map(Arc::new).map_err(|fault| fault.to_string())
        };
        let sub_agents = self.sub_agents.into_iter().map(load).collect::<Result<Vec<_>, _>>()?;
        // Sub-agents share the session, and so the memory of the agent that it is with.
        self.memory |= sub_agents.iter().any(|agent| agent.memory);
        self.tools.extend(sub_agents.iter().map(|agent| handover::tool(agent)));
        self.collections.extend(self.documents.as_ref().map(Documents::collection));
        let answer = self.output.map(Output::compile).transpose()?;
        let specs = self.tools.iter().map(Tool::spec).chain(answer.iter().map(|it| &it.spec));
        let members = sub_agents.iter().flat_map(LoadedAgent::family).map(|agent| &agent.name);
        check_names("agent", members.chain([&self.name]))?;
        check_names("tool", specs.map(|spec| &spec.name))?;
        check_names("view", self.views.iter().map(|it| &it.info.name))?;
        check_names("collection", self.collections.iter().map(|it| &it.name))?;
        self.collections.iter().try_for_each(Collection::check_definition)?;

        let decisions = checked_decisions(self.decisions, &sub_agents, &self.tools)?;

        let mut tools = Vec::new();
        for tool in self.tools {
            tool.fault.clone().map_or(Ok(()), Err)?;
            let schema = Schema::new(tool.spec().parameters.clone());
            let schema =
                schema.map_err(|error| format!("the schema of {}: {error}", tool.spec().name))?;
            tools.push((tool, schema));
        }
        for (tool, _) in &tools {
            let ToolSpec { name, parameters, .. } = tool.spec();
            for example in examples.iter().filter(|it| it.tool.as_ref() == Some(name)) {
                example.arguments(parameters).map_err(|error| format!("examples: {error}"))?;
            }
        }
        examples.extend(sub_agents.iter().flat_map(|agent| handover::examples(agent)));
        let (specs, answer_tool) =
            (tools.iter().map(|it| it.0.spec()), answer.as_ref().map(|it| &*it.spec.name));
        Ok(LoadedAgent {
            instruction: instruction::system_prompt(&self.instruction, specs, answer_tool),
            fills_from_state: self.fills_from_state,
            sub_agents,
            model: self.model,
            folder: self.folder,
            name: self.name,
            about: self.about,
            tools,
            collections: self.collections,
            examples: examples.into(),
            answer,
            limits: self.limits,
            memory: self.memory,
            documents: self.documents,
            views: self.views,
            decisions,
        })
    }
}

fn checked_decisions(
    all: Vec<Decision>,
    sub_agents: &[Arc<LoadedAgent>],
    tools: &[Tool],
) -> Result<Vec<Decision>, String> {
    check_names("decision", all.iter().map(|it| &it.name))?;
    if all.iter().filter(|it| matches!(it.job, Job::Route(_))).count() > 1 {
        return Err("only one decision may route; give it all the options".into());
    }
    let sub_agents = Vec::from_iter(sub_agents.iter().map(|it| &*it.name));
    let tools = Vec::from_iter(tools.iter().map(Tool::spec));
    let check = |decision: Decision| {
        let name = decision.name.clone();
        decision
            .checked(&sub_agents, &tools)
            .map_err(|fault| format!("the decision {name}: {fault}"))
    };
    all.into_iter().map(check).collect()
}

/// Names must be unique, and of the form that every provider accepts for a tool.
pub(crate) fn check_names<'a>(
    what: &str,
    names: impl Iterator<Item = &'a String>,
) -> Result<(), String> {
    let mut seen = HashSet::new();
    for name in names {
        let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        let plain = name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
        if !starts_well || !plain || name.len() > 64 {
            return Err(format!(
                "the {what} name {name:?} must start with a letter, and have up to 64 ASCII letters, digits, _ and -"
            ));
        }
        if !seen.insert(name) {
            return Err(format!("there are two {what}s named {name}"));
        }
    }
    Ok(())
}
