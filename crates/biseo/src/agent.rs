//! An agent: an instruction, the tools that it may use, and the records that it keeps.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use biseo_core::example::ExampleError;
use biseo_core::guard::Offer;
use biseo_core::model::{Model, ModelRequest};
use biseo_core::schema::Schema;

use crate::about::About;
use crate::decide::{Decision, Job};
use crate::output::AnswerTool;
use crate::view::View;
use crate::{
    Collection, Documents, Effect, Error, Example, Limits, Output, Text, Tool, ToolSpec, handover,
    instruction,
};

/// The definition of an agent. [`RuntimeBuilder::build`](crate::RuntimeBuilder::build) checks it.
#[derive(Clone)]
pub struct Agent {
    name: String,
    about: About,
    instruction: String,
    tools: Vec<Tool>,
    collections: Vec<Collection>,
    examples: Vec<Arc<ExampleFile>>,
    output: Option<Output>,
    sub_agents: Vec<Agent>,
    pub(crate) model: Option<Arc<dyn Model>>,
    fills_from_state: bool,
    folder: Option<PathBuf>,
    limits: Limits,
    memory: bool,
    documents: Option<Documents>,
    views: Vec<View>,
    decisions: Vec<Decision>,
}

/// Read when first needed, and once for all clones of its agent.
type ExampleFile = LazyLock<Parsed, Box<dyn FnOnce() -> Parsed + Send>>;
type Parsed = Result<Vec<Example>, ExampleError>;

fn example_file(yaml: String) -> Arc<ExampleFile> {
    Arc::new(LazyLock::new(Box::new(move || Example::from_yaml(&yaml))))
}

impl Agent {
    /// An agent with no tools yet. Its name is also the namespace of its data.
    pub fn new(name: impl Into<String>, instruction: impl Into<String>) -> Self {
        let name = name.into();
        let (description, starters) = Default::default();
        Self {
            about: About { label: Text::new(&name, &name), description, starters },
            name,
            instruction: instruction.into(),
            tools: Vec::new(),
            collections: Vec::new(),
            examples: Vec::new(),
            output: None,
            sub_agents: Vec::new(),
            model: None,
            fills_from_state: false,
            folder: None,
            limits: Limits::default(),
            memory: false,
            documents: None,
            views: Vec::new(),
            decisions: Vec::new(),
        }
    }

    /// What the web UI calls it, instead of its name.
    pub fn label(mut self, korean: &str, english: &str) -> Self {
        self.about.label = Text::new(korean, english);
        self
    }

    /// What it is for, in a sentence for people.
    pub fn description(mut self, korean: &str, english: &str) -> Self {
        self.about.description = Text::new(korean, english);
        self
    }

    /// Adds a message that the web UI offers in an empty conversation.
    pub fn starter(mut self, korean: &str, english: &str) -> Self {
        self.about.starters.push(Text::new(korean, english));
        self
    }

    /// Adds a tool. Only tools that were added ever run (P1).
    pub fn tool(mut self, tool: Tool) -> Self {
        self.tools.push(tool);
        self
    }

    /// Adds a collection that the tools may use.
    pub fn collection(mut self, collection: Collection) -> Self {
        self.collections.push(collection);
        self
    }

    /// Adds example requests, as the text of an examples file. The local models learn from them.
    pub fn examples(mut self, yaml: impl Into<String>) -> Self {
        self.examples.push(example_file(yaml.into()));
        self
    }

    /// Adds the tools `remember`, `recall` and `forget` with their example requests, and makes each
    /// user's conversations with this agent searchable for that user.
    pub fn memory(mut self) -> Self {
        if !std::mem::replace(&mut self.memory, true) {
            self.tools.extend(crate::memory::tools::all());
        }
        self
    }

    /// Gives it documents to answer from, which are kept in the collection `documents`.
    pub fn documents(mut self, documents: Documents) -> Self {
        self.documents = Some(documents);
        self
    }

    /// Adds a page of its own to the web UI.
    pub fn view(mut self, view: View) -> Self {
        self.views.push(view);
        self
    }

    /// Makes every answer a structured value.
    pub fn output(mut self, output: Output) -> Self {
        self.output = Some(output);
        self
    }

    /// Adds an agent that this one may hand a request to, with the tool `transfer_to_NAME`.
    ///
    /// It answers the rest of that request with its own instruction, tools and records. The user,
    /// the session with its trace and state, the write budget and the turn's limits stay the same.
    pub fn sub_agent(mut self, agent: Agent) -> Self {
        self.sub_agents.push(agent);
        self
    }

    /// Adds a decision that routes its messages, watches its conversations or guards its calls.
    pub fn decision(mut self, decision: Decision) -> Self {
        self.decisions.push(decision);
        self
    }

    /// A model of its own, instead of the runtime's or its parent's.
    pub fn model(mut self, model: impl Model + 'static) -> Self {
        self.model = Some(Arc::new(model));
        self
    }

    /// Replaces each `{key}` in the instruction with that state key's value as each turn begins.
    /// An unset one reads "(not set)", or nothing if it is written `{key?}`.
    pub fn fill_from_state(mut self) -> Self {
        self.fills_from_state = true;
        self
    }

    /// Replaces the default limits.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// The agent's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its tools, as models see them.
    pub fn tools(&self) -> impl Iterator<Item = &ToolSpec> {
        self.tools.iter().map(Tool::spec)
    }

    /// The spec of its own model, if it has one.
    pub fn model_name(&self) -> Option<&str> {
        self.model.as_ref().map(|model| model.name())
    }

    /// Its tools and its sub-agents' that have no example requests, which the default model needs.
    pub fn tools_without_examples(&self) -> Vec<&str> {
        let files = self.example_files().flat_map(|file| file.as_ref().ok());
        let taught: HashSet<_> = files.flatten().filter_map(|it| it.tool.as_deref()).collect();
        let own = self.tools().map(|it| it.name.as_str()).filter(|name| !taught.contains(*name));
        own.chain(self.sub_agents.iter().flat_map(Self::tools_without_examples)).collect()
    }

    /// All that a model may call: its own tools, the handovers, and the structured answer.
    pub fn offered_tools(&self) -> Result<Vec<ToolSpec>, Error> {
        Ok(self.clone().load()?.specs(false))
    }

    /// Its requests note the folder, so that another process can load it to carry one on.
    pub(crate) fn home(mut self, folder: &Path) -> Self {
        self.folder = folder.to_str().map(Into::into);
        self
    }

    pub(crate) fn map_tools(mut self, change: impl FnMut(Tool) -> Tool) -> Self {
        self.tools = self.tools.into_iter().map(change).collect();
        self
    }

    pub(crate) fn map_models(
        mut self,
        change: &dyn Fn(Arc<dyn Model>) -> Option<Arc<dyn Model>>,
    ) -> Self {
        self.model = self.model.and_then(change);
        self.sub_agents = self.sub_agents.into_iter().map(|it| it.map_models(change)).collect();
        self
    }

    pub(crate) fn load(self) -> Result<LoadedAgent, Error> {
        let name = self.name.clone();
        self.checked().map_err(|fault| Error::Definition(format!("agent {name}: {fault}")))
    }

    fn example_files(&self) -> impl Iterator<Item = &ExampleFile> {
        static OF_MEMORY: LazyLock<Arc<ExampleFile>> =
            LazyLock::new(|| example_file(crate::memory::tools::EXAMPLES.into()));
        self.examples.iter().chain(self.memory.then(|| &*OF_MEMORY)).map(|file| &**file)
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

/// An agent whose definition has been checked and whose schemas are compiled.
pub(crate) struct LoadedAgent {
    pub name: String,
    pub about: About,
    pub instruction: String,
    pub fills_from_state: bool,
    pub sub_agents: Vec<Arc<LoadedAgent>>,
    pub model: Option<Arc<dyn Model>>,
    pub folder: Option<PathBuf>,
    tools: Vec<(Tool, Schema)>,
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
