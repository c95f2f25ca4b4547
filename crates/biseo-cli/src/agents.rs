//! What AGENT names: a shipped agent, or a folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, bail};
use biseo::model::{Hub, Model};
use biseo::{Agent, Folders, Language, worded};

use crate::app::WrongUsage;
use crate::models::ModelSpec;
use crate::show::text::{self, CAUTION, paint};
use crate::terminal;

/// Loads agents. Those that name the same model share it.
pub struct Loader {
    hub: Hub,
    /// `--model`, which overrides what a folder names.
    chosen: Option<ModelSpec>,
    language: Language,
    /// The data folder, which has the examples that were added to shipped agents.
    data: Option<PathBuf>,
    models: Mutex<HashMap<String, Arc<dyn Model>>>,
}

/// An agent, and what its author should know of it.
#[derive(Clone)]
pub struct Loaded {
    pub agent: Agent,
    /// What the command line called it.
    pub word: String,
    /// Where its files are. A shipped agent has none.
    pub folders: Vec<PathBuf>,
    notices: Vec<String>,
    pub lack_of_examples: Option<String>,
}

impl Loader {
    pub fn new(hub: Hub, chosen: Option<ModelSpec>, language: Language) -> Self {
        Self { hub, chosen, language, data: None, models: Mutex::default() }
    }

    pub fn adding_from(self, data: Option<PathBuf>) -> Self {
        Self { data, ..self }
    }

    pub fn load_shipped(&self, word: &str) -> Result<Loaded> {
        let shipped = biseo_agents::all();
        let known = shipped.iter().map(Agent::name).collect::<Vec<_>>().join(", ");
        let Some(agent) = shipped.iter().find(|agent| agent.name() == word).cloned() else {
            let advice = "name a folder with an agent.yaml (`biseo new DIR` makes one)";
            bail!(WrongUsage(format!(
                "there is no agent {word:?}; the agents are: {known}; or {advice}"
            )));
        };
        let word = agent.name().to_owned();
        let added = self.data.as_ref().map(|data| biseo_server::added_examples(data, &word));
        let agent = match added.filter(|file| file.exists()) {
            Some(file) => biseo::host::added_examples::load(agent, &file)?,
            None => agent,
        };
        Ok(Loaded { agent, word, folders: Vec::new(), notices: Vec::new(), lack_of_examples: None })
    }

    /// The model of agents that name none.
    pub fn usual_model(&self) -> Arc<dyn Model> {
        self.shared(&self.chosen.clone().unwrap_or_default())
    }

    /// A folder comes first: whoever has made `./weather` means that one.
    pub async fn load(&self, word: &str) -> Result<Loaded> {
        let path = Path::new(word);
        let is_agent_file = path.is_file() && path.file_stem().is_some_and(|name| name == "agent");
        let folder = path
            .parent()
            .filter(|_| is_agent_file)
            .map_or(path, |it| if it == "" { Path::new(".") } else { it });
        if !Folders::is_agent(folder) {
            return self.load_shipped(word);
        }
        let mut folders = Folders::new().known_agents(biseo_agents::all());
        if self.chosen.is_none() {
            folders = folders.models(|spec| Ok(self.shared(&spec.parse()?)));
        }
        let biseo::LoadedFolder { agent, notices, folders, .. } = folders.load(folder).await?;
        let lack_of_examples = self.lack_of_examples(&agent);
        Ok(Loaded { agent, word: word.into(), folders, notices, lack_of_examples })
    }

    /// Several agents; see [`each_named`].
    pub async fn load_all(&self, words: &[String]) -> Result<Vec<Loaded>> {
        let mut loaded = Vec::new();
        for word in each_named(words) {
            let is_shipped = words.is_empty();
            loaded.push(if is_shipped {
                self.load_shipped(&word)
            } else {
                self.load(&word).await
            }?);
        }
        Ok(loaded)
    }

    pub fn shared(&self, spec: &ModelSpec) -> Arc<dyn Model> {
        let model = spec.build(self.hub.clone());
        let mut models = self.models.lock().unwrap_or_else(PoisonError::into_inner);
        models.entry(model.name().into()).or_insert(model).clone()
    }

    fn lack_of_examples(&self, agent: &Agent) -> Option<String> {
        let (usual, name) = (self.usual_model(), agent.name());
        let needs_them = matches!(
            biseo::host::own_model(agent).map_or(usual.name(), |it| it.name()),
            "local" | "matcher"
        );
        let tools = needs_them.then(|| biseo::host::tools_without_examples(agent).join(", "));
        tools.filter(|it| !it.is_empty()).map(|tools| {
            worded!(
                self.language,
                "{name}의 이 도구에는 예문이 없어요: {tools}. 기본 모델은 예문으로 도구를 배우니, examples.yaml에 도구마다 예문을 적거나 --model로 다른 모델을 골라 주세요.",
                "{name} has no example requests for {tools}. The default model needs them, or it may take a request for another tool. Put some for each tool in examples.yaml, or choose another model with --model."
            )
        })
    }
}

/// A word for each agent. A folder of agents' folders stands for all of them, as it does for ADK,
/// and no word for the shipped ones.
pub fn each_named(words: &[String]) -> Vec<String> {
    if words.is_empty() {
        return biseo_agents::all().iter().map(|agent| agent.name().into()).collect();
    }
    let within = |word: &String| {
        let inner = std::fs::read_dir(word).into_iter().flatten().flatten().map(|it| it.path());
        let inner = inner.filter(|it| Folders::is_agent(it)).map(|it| it.display().to_string());
        let mut inner = Vec::from_iter(inner);
        inner.sort();
        if inner.is_empty() || Folders::is_agent(Path::new(word)) {
            vec![word.clone()]
        } else {
            inner
        }
    };
    words.iter().flat_map(within).collect()
}

impl Loaded {
    pub fn notices(&self) -> impl Iterator<Item = &String> {
        self.notices.iter().chain(&self.lack_of_examples)
    }

    pub fn show_notices(&self) {
        for notice in self.notices() {
            terminal::note(&format!("{} {}", paint(CAUTION, "note:"), text::lines(notice)));
        }
    }
}
