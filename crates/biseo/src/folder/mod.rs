//! An agent from a folder: `agent.yaml`, or the `agent.py` of Google's ADK, or both.

pub mod added_examples;
mod adk;
mod collections;
mod decisions;
mod documents;
mod examples;
mod file;
mod settings;
mod tools;
mod yaml;

use std::path::{Path, PathBuf};

use futures::future::BoxFuture;

use self::file::AgentFile;
use self::yaml::Yaml;
use crate::{Agent, Error};

const AGENT_FILES: [&str; 2] = ["agent.yaml", "agent.yml"];
const MAX_DEPTH: usize = 8;

/// Turns folders into agents. Loading one runs its Python code and starts its MCP servers.
#[derive(Default)]
pub struct Folders<'a> {
    known: Vec<Agent>,
    models: Option<Box<ModelMaker<'a>>>,
}

type ModelMaker<'a> =
    dyn Fn(&str) -> Result<std::sync::Arc<dyn crate::model::Model>, String> + Send + Sync + 'a;

/// What a folder holds.
#[non_exhaustive]
pub struct LoadedFolder {
    /// The agent.
    pub agent: Agent,
    /// What its author should know, such as a feature that is not supported.
    pub notices: Vec<String>,
    /// The folder, and those of its sub-agents.
    pub folders: Vec<PathBuf>,
}

impl<'a> Folders<'a> {
    /// A loader that knows no other agents, and leaves every agent to the runtime's model.
    pub fn new() -> Self {
        Self::default()
    }

    /// Agents that a folder may name under `sub_agents`.
    pub fn known_agents(mut self, agents: Vec<Agent>) -> Self {
        self.known = agents;
        self
    }

    /// Makes the model that a folder names, or says what is wrong with that name.
    pub fn models(
        mut self,
        make: impl Fn(&str) -> Result<std::sync::Arc<dyn crate::model::Model>, String>
        + Send
        + Sync
        + 'a,
    ) -> Self {
        self.models = Some(Box::new(make));
        self
    }

    /// Whether a path is an agent's folder.
    pub fn is_agent(folder: &Path) -> bool {
        agent_file(folder).is_some() || adk::is_in(folder)
    }

    /// Loads a folder. An [`Error::Definition`] gives the file, the line and a fix.
    pub async fn load(&self, folder: impl AsRef<Path>) -> Result<LoadedFolder, Error> {
        self.load_within(folder.as_ref().to_owned(), Vec::new()).await
    }

    fn load_within(
        &self,
        given: PathBuf,
        parents: Vec<PathBuf>,
    ) -> BoxFuture<'_, Result<LoadedFolder, Error>> {
        Box::pin(async move {
            let advice = "it has no agent.yaml, and no agent.py with a root_agent; `biseo new DIR` makes one";
            let not_an_agent = || {
                Error::Definition(format!("{} is not an agent's folder: {advice}", given.display()))
            };
            let folder = given
                .canonicalize()
                .ok()
                .filter(|it| Self::is_agent(it))
                .ok_or_else(not_an_agent)?;
            let yaml = Yaml::read(&agent_file(&given).unwrap_or(given.join(AGENT_FILES[0])))?;
            let file: AgentFile = yaml.parse()?;

            let adk = adk::Module::load(&folder).await?;
            let (mut tools, notices) = tools::load(&file, &yaml, &folder, adk.as_ref()).await?;
            let name = name(&file, &yaml, &folder, adk.as_ref())?;
            let root = adk.as_ref().map(adk::Module::root);
            let instruction = file.instruction.as_ref().or(root.map(|it| &it.instruction));
            let no_instruction = || {
                yaml.fault(&[], "there is no instruction; add a line such as `instruction: You report the weather.`")
            };
            let agent = Agent::new(name, instruction.ok_or_else(no_instruction)?).fill_from_state();
            let mut loaded = LoadedFolder { agent, notices, folders: vec![folder.clone()] };
            if let Some(adk) = &adk {
                loaded.notices.extend(adk.notices(&tools));
                loaded.agent = adk.complete(loaded.agent, &mut tools, &file)?;
            }
            let agent = tools.into_iter().fold(loaded.agent, Agent::tool);
            let agent = collections::add(agent, &file, &yaml)?;
            let agent = documents::add(agent, &file, &yaml, &folder)?;
            let agent = settings::add(agent, &file, &yaml)?.home(&folder);
            loaded.agent = self.with_model(agent, &file, &yaml, adk.as_ref())?;

            let (parents, mut sub_agents) = ([parents, vec![folder]].concat(), Vec::new());
            for (position, name) in file.sub_agents.iter().enumerate() {
                let fault =
                    |fault: String| yaml.fault(&["sub_agents", &position.to_string()], fault);
                let sub = self.sub_agent(name, &given, &parents, fault).await?;
                sub_agents.push(sub.agent.name().to_owned());
                loaded.agent = loaded.agent.sub_agent(sub.agent);
                loaded.notices.extend(sub.notices);
                loaded.folders.extend(sub.folders);
            }
            let sub_agents = Vec::from_iter(sub_agents.iter().map(String::as_str));
            loaded.agent = decisions::add(loaded.agent, &file, &yaml, &sub_agents)?;
            // A notice may name the cause, such as a context that is taken for an argument.
            let with_notices = |fault: Error| {
                let notes = loaded.notices.iter().map(|notice| format!("\nnote: {notice}"));
                Error::Definition(format!("{fault}{}", String::from_iter(notes)))
            };
            loaded.agent =
                examples::add(loaded.agent, &file, &yaml, &given).map_err(with_notices)?;
            loaded.agent = added_examples::load(loaded.agent, &given.join(added_examples::FILE))?;
            // Whatever is left to be wrong still names the file.
            loaded.agent.clone().load().map_err(|fault| yaml.fault(&[], fault))?;
            Ok(loaded)
        })
    }

    async fn sub_agent(
        &self,
        name: &str,
        parent: &Path,
        parents: &[PathBuf],
        fault: impl Fn(String) -> Error,
    ) -> Result<LoadedFolder, Error> {
        let folder = parent.join(name);
        if folder.canonicalize().is_ok_and(|it| parents.contains(&it)) || parents.len() >= MAX_DEPTH
        {
            return Err(fault(format!(
                "sub-agents may nest {MAX_DEPTH} deep, and none may lead back to its parent"
            )));
        }
        if Self::is_agent(&folder) {
            return self.load_within(folder, parents.into()).await;
        }
        let known = self.known.iter().find(|agent| agent.name() == name).cloned();
        let names = self.known.iter().map(Agent::name);
        let agent = known.ok_or_else(|| {
            fault(format!(
                "{name} is no agent's folder, counted from this one, and no known agent{}",
                yaml::choices(names)
            ))
        })?;
        Ok(LoadedFolder { agent, notices: Vec::new(), folders: Vec::new() })
    }

    fn with_model(
        &self,
        agent: Agent,
        file: &AgentFile,
        yaml: &Yaml,
        adk: Option<&adk::Module>,
    ) -> Result<Agent, Error> {
        let spec = file.model.clone().or_else(|| adk?.model());
        match (&self.models, spec) {
            (Some(make), Some(spec)) => {
                Ok(agent.model(make(&spec).map_err(|fault| yaml.fault(&["model"], fault))?))
            }
            _ => Ok(agent),
        }
    }
}

fn agent_file(folder: &Path) -> Option<PathBuf> {
    AGENT_FILES.iter().map(|name| folder.join(name)).find(|path| path.is_file())
}

/// The folder's name is the default, as it is in ADK's routes.
fn name(
    file: &AgentFile,
    yaml: &Yaml,
    folder: &Path,
    adk: Option<&adk::Module>,
) -> Result<String, Error> {
    let check = |name: &String| crate::agent::check_names("agent", [name].into_iter());
    let own = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let name = match (&file.name, adk) {
        (Some(name), _) => name.clone(),
        (None, Some(adk)) if check(&own).is_err() => adk.root().name.clone(),
        (None, _) => own,
    };
    check(&name)
        .map_err(|fault| yaml.fault(&["name"], format!("{fault}; set one with `name:`")))?;
    Ok(name)
}

/// The JSON Schema of `agent.yaml`, for editors.
pub fn agent_file_schema() -> serde_json::Value {
    let settings = schemars::generate::SchemaSettings::draft07();
    settings.into_generator().into_root_schema_for::<AgentFile>().to_value()
}
