//! Turns the options into a runtime, a user and a model.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail};
use biseo::decide::{Decider, Laya};
use biseo::host::is_url;
use biseo::model::{Embedder, Hub, Matcher, Model};
use biseo::{Agent, Clock, Language, Runtime, Session, Store, User};
use biseo_server::{Settings, UserInfo, Users};
use jiff::ZonedDateTime;
use jiff::tz::TimeZone;

use crate::agents::{Loaded, Loader};
use crate::args::{self, Engine, Options, RecordScope, SessionChoice};
use crate::models::ModelSpec;
use crate::terminal::Activity;

/// A mistake in the command line, which ends with status 2.
#[derive(Debug)]
pub struct WrongUsage(pub String);

impl std::fmt::Display for WrongUsage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for WrongUsage {}

/// For calls whose only input is the command line: what the runtime cannot accept is wrong usage.
pub fn from_arguments(error: biseo::Error) -> anyhow::Error {
    match error {
        biseo::Error::Input(message) => WrongUsage(message).into(),
        other => other.into(),
    }
}

pub struct App {
    pub options: Options,
    pub activity: Arc<Activity>,
    /// The user's account, known once the store is open.
    account: OnceLock<UserInfo>,
    loader: Loader,
    /// The agent that the command names.
    named: Option<Loaded>,
}

impl App {
    pub fn new(mut options: Options) -> Result<Self> {
        if let Some(file) = options.config.clone() {
            let settings = Settings::load(Some(&file), |_| None).map_err(WrongUsage)?;
            fill_in(&mut options, settings)
                .map_err(|fault| WrongUsage(format!("{}: {fault}", file.display())))?;
        }
        if options.engine == Some(Engine::Chat) && options.checkpoint.is_some() {
            bail!(WrongUsage(
                "--checkpoint is for the engine laya; leave out one of the two".into()
            ));
        }
        let language = options.lang.unwrap_or_else(system_language);
        let activity = Arc::new(Activity::new(language));
        let hub = Hub::from_env().with_progress(activity.clone());
        let loader = Loader::new(hub, options.model.clone(), language)
            .adding_from(data_folder(&options).ok());
        Ok(Self { options, activity, account: OnceLock::new(), loader, named: None })
    }

    /// The settings file with the environment's overrides.
    pub fn settings(&self) -> Result<Settings> {
        let settings =
            Settings::load(self.options.config.as_deref(), |name| std::env::var(name).ok());
        Ok(settings.map_err(WrongUsage)?)
    }

    pub fn store(&self) -> Result<Store> {
        Ok(Store::open(self.location()?)?)
    }

    /// The store for data care, where a mistyped folder or URL must not become a new, empty one.
    pub fn existing_store(&self) -> Result<Store> {
        Ok(Store::open_existing(self.location()?)?)
    }

    pub fn location(&self) -> Result<PathBuf> {
        self.options.data.clone().map_or_else(|| self.data_folder(), Ok)
    }

    pub fn loader(&self) -> &Loader {
        &self.loader
    }

    /// Loads what the command's AGENT names, and gives the agent's name.
    pub async fn load_agent(&mut self, word: &str, asks_a_model: bool) -> Result<String> {
        let mut loaded = self.loader.load(word).await?;
        loaded.lack_of_examples.take_if(|_| !asks_a_model);
        loaded.show_notices();
        Ok(self.named.insert(loaded).agent.name().into())
    }

    /// The agent that the command names.
    pub fn agent(&self, name: &str) -> Result<Agent> {
        Ok(self.named(name).context("the agent has not been loaded")?.agent.clone())
    }

    /// What a later command should call this agent.
    pub fn word_for<'a>(&'a self, name: &'a str) -> &'a str {
        self.named(name).map_or(name, |loaded| &loaded.word)
    }

    /// The folder of the agent that the command names. A shipped one has none.
    pub fn folder(&self, name: &str) -> Option<&Path> {
        self.named(name)?.folders.first().map(PathBuf::as_path)
    }

    fn named(&self, name: &str) -> Option<&Loaded> {
        self.named.as_ref().filter(|loaded| loaded.agent.name() == name)
    }

    /// A runtime for one agent.
    pub async fn runtime_of(&self, agent: &str) -> Result<Runtime> {
        self.runtime_with(vec![self.agent(agent)?], self.model()).await
    }

    /// A runtime with no agent, to look up approvals and receipts.
    pub async fn bare_runtime(&self) -> Result<Runtime> {
        self.runtime_with(Vec::new(), self.model()).await
    }

    /// A runtime for the shipped agents. Looking at what others have stored runs none of their code.
    pub async fn runtime_of_all(&self) -> Result<Runtime> {
        self.runtime_with(biseo_agents::all(), self.model()).await
    }

    /// A runtime for the agent that a stored request was made to. It goes on with the model that
    /// it was made with, unless another is named.
    pub async fn runtime_from(
        &self,
        agent: &str,
        folder: Option<&Path>,
        model: Option<&str>,
    ) -> Result<Runtime> {
        let stored = model.filter(|_| self.options.model.is_none());
        // Unless `--model` overrode the folder then, its sub-agents keep their own models.
        if let (Some(stored), Some(folder)) = (stored, folder)
            && let Ok(own) = self.loader.load(&folder.to_string_lossy()).await
            && own.agent.name() == agent
            && biseo::host::own_model(&own.agent).map_or(self.model().name(), |it| it.name())
                == stored
        {
            return self.runtime_with(vec![own.agent], self.model()).await;
        }
        let chosen = self.options.model.clone().or_else(|| stored?.parse().ok());
        let loader = Loader::new(self.hub(), chosen, self.language());
        let found = match folder {
            Some(folder) => {
                let loaded = loader.load(&folder.to_string_lossy()).await;
                Some(
                    loaded
                        .map_err(|error| {
                            anyhow!("nothing was done, since {agent} cannot be loaded: {error:#}")
                        })?
                        .agent,
                )
            }
            None => biseo_agents::all().into_iter().find(|shipped| shipped.name() == agent),
        };
        let found = found.filter(|found| found.name() == agent);
        let found = found
            .with_context(|| format!("nothing was done, since there is no agent {agent} here"))?;
        self.runtime_with(vec![found], loader.usual_model()).await
    }

    pub async fn runtime_with(&self, agents: Vec<Agent>, model: Arc<dyn Model>) -> Result<Runtime> {
        self.runtime_on(self.hub(), agents, model).await
    }

    /// The same, with the hub that Laya's checkpoints come from.
    pub async fn runtime_on(
        &self,
        hub: Hub,
        agents: Vec<Agent>,
        model: Arc<dyn Model>,
    ) -> Result<Runtime> {
        let store = self.store()?;
        if let Some(account) = Users::new(store.clone()).find(self.user().name()).await? {
            self.account.get_or_init(|| account);
        }
        let embedder = self.embedder(&model);
        let builder = Runtime::builder(store, model)
            .embedder(embedder)
            .decider(self.decider(hub))
            .clock(self.clock())
            .read_only(self.options.read_only)
            .records_per_session(self.options.record_scope == RecordScope::Session);
        Ok(agents.into_iter().fold(builder, |builder, agent| builder.agent(agent)).build().await?)
    }

    pub fn data_folder(&self) -> Result<PathBuf> {
        data_folder(&self.options)
    }

    pub fn model(&self) -> Arc<dyn Model> {
        self.loader.usual_model()
    }

    pub fn model_of(&self, spec: &ModelSpec) -> Arc<dyn Model> {
        self.loader.shared(spec)
    }

    /// The model's own, or else the matcher's encoder.
    pub fn embedder(&self, model: &dyn Model) -> Arc<dyn Embedder> {
        model.embedder().unwrap_or_else(|| Arc::new(Matcher::new(self.hub().giving_way())))
    }

    /// It has no chat model yet, since that is each agent's own.
    pub fn decider(&self, hub: Hub) -> Decider {
        let laya = match (self.options.engine, &self.options.checkpoint) {
            (Some(Engine::Chat), _) => return Decider::default(),
            (_, Some(named)) => Laya::at(hub, named),
            (_, None) => Laya::published(hub),
        };
        Decider::laya(if self.options.quantised { laya.quantised() } else { laya })
    }

    pub fn hub(&self) -> Hub {
        Hub::from_env().with_progress(self.activity.clone())
    }

    pub fn clock(&self) -> Clock {
        self.options.now.map_or_else(Clock::system, |now| Clock::fixed(now.instant))
    }

    pub fn now(&self) -> ZonedDateTime {
        self.clock().now().to_zoned_datetime(self.zone())
    }

    /// Someone who writes `09:00+09:00` means nine in the morning, wherever the machine stands.
    pub fn zone(&self) -> TimeZone {
        self.options.tz.clone().unwrap_or_else(|| {
            let system = TimeZone::system();
            let other = self
                .options
                .now
                .and_then(|now| now.offset.filter(|it| *it != system.to_offset(now.instant)));
            other.map_or(system, TimeZone::fixed)
        })
    }

    /// The user, with their account's roles, zone and language if they have one. Options come first.
    pub fn user(&self) -> User {
        let login = || {
            ["USER", "USERNAME"]
                .into_iter()
                .find_map(|name| std::env::var(name).ok().filter(|it| !it.is_empty()))
        };
        let name = self.options.user.clone().or_else(login).unwrap_or_else(|| "me".into());
        let user = match self.account.get() {
            Some(account) => account.to_user(self.zone(), None),
            None => User::new(name).zone(self.zone()),
        };
        let user = self.options.tz.clone().into_iter().fold(user, User::zone);
        self.options.lang.into_iter().fold(user, User::language)
    }

    /// `--lang`, or else the account's language, that of `text`, or the system's.
    pub fn language_for(&self, text: &str) -> Language {
        let chosen = self.options.lang.or_else(|| self.account.get()?.language);
        chosen.or_else(|| Language::of(text)).unwrap_or_else(system_language)
    }

    pub fn language(&self) -> Language {
        self.language_for("")
    }

    /// The chosen session. A retry with `key` finds the session of its first try.
    pub async fn session(
        &self,
        runtime: &Runtime,
        agent: &str,
        choice: &SessionChoice,
        key: Option<&str>,
    ) -> Result<Session> {
        let user = self.user();
        let latest =
            if choice.continue_latest { runtime.latest_session(agent, &user).await? } else { None };
        match (&choice.session, key, latest) {
            (Some(id), ..) => runtime.session(agent, &user, id),
            (None, Some(key), latest) => {
                biseo::host::session_for_key(runtime, agent, &user, key, latest).await
            }
            (None, None, Some(latest)) => Ok(latest),
            (None, None, None) => runtime.new_session(agent, &user),
        }
        .map_err(from_arguments)
    }
}

/// Beside a PostgreSQL store, the usual folder still has what authors leave there.
fn data_folder(options: &Options) -> Result<PathBuf> {
    let usual = || Some(dirs::data_local_dir()?.join("biseo"));
    match &options.data {
        Some(url) if is_url(url) => Ok(usual().unwrap_or_else(|| "biseo-data".into())),
        Some(folder) => Ok(folder.clone()),
        None => usual().context("there is no home folder; give --data DIR"),
    }
}

/// Takes from the settings file what neither an option nor its variable has given.
fn fill_in(options: &mut Options, file: Settings) -> Result<(), String> {
    fn or_parsed<T, E: std::fmt::Display>(
        given: &mut Option<T>,
        (key, text): (&str, Option<String>),
        parse: fn(&str) -> Result<T, E>,
    ) -> Result<(), String> {
        let parsed = text.as_deref().map(parse).transpose();
        *given = given.take().or(parsed.map_err(|fault| format!("{key}: {fault}"))?);
        Ok(())
    }
    options.data = options.data.take().or(file.data);
    or_parsed(&mut options.model, ("model", file.model), str::parse)?;
    options.checkpoint = options.checkpoint.take().or(file.checkpoint);
    options.quantised |= file.quantised;
    or_parsed(&mut options.engine, ("engine", file.engine), |it| {
        clap::ValueEnum::from_str(it, true)
    })?;
    or_parsed(&mut options.tz, ("tz", file.tz), args::zone)?;
    or_parsed(&mut options.lang, ("lang", file.lang), args::language)
}

fn system_language() -> Language {
    let locale = ["LC_ALL", "LC_MESSAGES", "LANG"]
        .into_iter()
        .find_map(|name| std::env::var(name).ok().filter(|it| !it.is_empty()));
    if locale.is_some_and(|locale| locale.starts_with("ko")) {
        Language::Korean
    } else {
        Language::English
    }
}
