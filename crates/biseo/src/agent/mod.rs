//! An agent: an instruction, the tools that it may use, and the records that it keeps.

mod checking;
mod loaded;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

pub(crate) use self::checking::check_names;
pub(crate) use self::loaded::LoadedAgent;
use crate::about::About;
use crate::decide::Decision;
use crate::model::{Example, ExampleError, Model};
use crate::view::View;
use crate::{Collection, Documents, Limits, Output, Text, Tool, ToolSpec};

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

    /// Its tools and its sub-agents' that have no example requests, which the default model needs.
    pub(crate) fn tools_without_examples(&self) -> Vec<&str> {
        let files = self.example_files().flat_map(|file| file.as_ref().ok());
        let taught: HashSet<_> = files.flatten().filter_map(|it| it.tool.as_deref()).collect();
        let own = self.tools().map(|it| it.name.as_str()).filter(|name| !taught.contains(*name));
        own.chain(self.sub_agents.iter().flat_map(Self::tools_without_examples)).collect()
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

    fn example_files(&self) -> impl Iterator<Item = &ExampleFile> {
        static OF_MEMORY: LazyLock<Arc<ExampleFile>> =
            LazyLock::new(|| example_file(crate::memory::tools::EXAMPLES.into()));
        self.examples.iter().chain(self.memory.then(|| &*OF_MEMORY)).map(|file| &**file)
    }
}
