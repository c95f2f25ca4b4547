//! What `--model` names.

use std::str::FromStr;
use std::sync::Arc;

use biseo::model::{
    Anthropic, ChatModel, Gemini, Hub, Local, Matcher, Model, Ollama, OpenAi, OpenAiChat,
};

#[derive(Clone, Default)]
pub enum ModelSpec {
    #[default]
    Local,
    Matcher,
    /// The matcher, and this one for what it leaves.
    MatcherThen(Box<ModelSpec>),
    LocalChat(String),
    OpenAiChat(String),
    OpenAi(String),
    Anthropic(String),
    Gemini(String),
    Ollama(String),
}

impl FromStr for ModelSpec {
    type Err = &'static str;

    fn from_str(spec: &str) -> Result<Self, Self::Err> {
        if let Some(next) = spec.strip_prefix("matcher+").filter(|next| next.contains('/')) {
            return Ok(Self::MatcherThen(Box::new(next.trim_start_matches("matcher+").parse()?)));
        }
        match (spec, spec.split_once('/').filter(|(_, name)| !name.is_empty())) {
            ("local", _) => Ok(Self::Local),
            ("matcher", _) => Ok(Self::Matcher),
            (_, Some(("local", name))) => Ok(Self::LocalChat(name.into())),
            (_, Some(("openai-chat", name))) => Ok(Self::OpenAiChat(name.into())),
            (_, Some(("openai", name))) => Ok(Self::OpenAi(name.into())),
            (_, Some(("anthropic", name))) => Ok(Self::Anthropic(name.into())),
            (_, Some(("gemini", name))) => Ok(Self::Gemini(name.into())),
            (_, Some(("ollama", name))) => Ok(Self::Ollama(name.into())),
            _ => Err("use local, matcher, local/REPO_OR_PATH, openai/NAME, anthropic/NAME, \
                      gemini/NAME, ollama/NAME, or openai-chat/NAME for any Chat Completions \
                      server at OPENAI_BASE_URL; with matcher+ in front, the matcher is asked first"),
        }
    }
}

impl ModelSpec {
    /// The model. Nothing is loaded or contacted until it is asked something.
    pub fn build(&self, hub: Hub) -> Arc<dyn Model> {
        match self {
            Self::Local => Arc::new(Local::new(hub)),
            Self::Matcher => Arc::new(Matcher::new(hub)),
            Self::MatcherThen(next) => Arc::new(Matcher::new(hub.clone()).then(next.build(hub))),
            Self::LocalChat(name) => Arc::new(ChatModel::new(hub, name)),
            Self::OpenAiChat(name) => Arc::new(OpenAiChat::from_env(name)),
            Self::OpenAi(name) => Arc::new(OpenAi::from_env(name)),
            Self::Anthropic(name) => Arc::new(Anthropic::from_env(name)),
            Self::Gemini(name) => Arc::new(Gemini::from_env(name)),
            Self::Ollama(name) => Arc::new(Ollama::from_env(name)),
        }
    }
}
