//! Models' replies with what they were asked, to be played again with no key.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;
use std::sync::Arc;

use biseo::ToolSpec;
use biseo::model::{Message, ModelError, ModelRequest, ModelTurn};
use biseo_core::id::derive;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::Error;
use crate::case::read_at_most;

const MAX_BYTES: usize = 256 << 20;
/// How much is quoted around the first difference.
const QUOTED_CHARS: usize = 120;

/// The replies of an evaluation's models, from [`Evaluation::record`](crate::Evaluation::record).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Recording {
    pub(crate) prompts: Arc<BTreeMap<String, Prompt>>,
    pub(crate) models: Vec<Recorded>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Recorded {
    pub name: String,
    pub history_tokens: Option<usize>,
    /// Each case's trials.
    pub cases: BTreeMap<String, Vec<Take>>,
}

/// What the models said in one trial.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Take {
    pub exchanges: Vec<Exchange>,
    /// What decisions found, by their requests' digests.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub predictions: BTreeMap<String, serde_json::Value>,
}

/// The part of a request that comes from the agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Prompt {
    instruction: String,
    tools: Vec<ToolSpec>,
    /// A digest. Only a local model reads them.
    examples: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Exchange {
    /// The digest of its [`Prompt`].
    pub prompt: String,
    messages: Vec<String>,
    #[serde(flatten)]
    answer: Answer,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Answer {
    Reply(Box<ModelTurn>),
    Abstained(String),
    Overflow(()),
    Failed(String),
}

impl Recording {
    /// Reads a file that holds [`to_json`](Self::to_json).
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let read = read_at_most(path, MAX_BYTES).and_then(|bytes| {
            serde_json::from_slice(&bytes).map_err(|error| format!("it is no recording ({error})"))
        });
        read.map_err(|fault| Error::Input(format!("cannot read {}: {fault}", path.display())))
    }

    /// Adds the cases of an earlier recording by the same models that this one does not have.
    pub fn keeping(mut self, earlier: &Recording) -> Self {
        for model in &mut self.models {
            let same = earlier.models.iter().filter(|it| it.name == model.name);
            for (case, takes) in same.flat_map(|it| &it.cases) {
                if let Entry::Vacant(place) = model.cases.entry(case.clone()) {
                    let used = place.insert(takes.clone()).iter().flat_map(|it| &it.exchanges);
                    let prompts = used.filter_map(|it| {
                        Some((it.prompt.clone(), earlier.prompts.get(&it.prompt)?.clone()))
                    });
                    Arc::make_mut(&mut self.prompts).extend(prompts);
                }
            }
        }
        self
    }

    /// The recording as a file's text, which is the same for the same replies.
    pub fn to_json(&self) -> String {
        format!("{:#}\n", json!(self))
    }
}

impl Prompt {
    fn of(request: &ModelRequest, with_examples: bool) -> Self {
        let written = request
            .examples
            .iter()
            .map(|it| format!("{:?} {} {}\n", it.tool, it.amends, it.marked()));
        Self {
            instruction: request.instruction.clone(),
            tools: request.tools.clone(),
            examples: with_examples.then(|| derive(&[&String::from_iter(written)])),
        }
    }

    fn difference(&self, now: &Self) -> Option<String> {
        let tools = |it: &Self| Vec::from_iter(it.tools.iter().map(|tool| json!(tool).to_string()));
        let tool = first_difference(&tools(self), &tools(now)).map(|(index, quoted)| {
            let name = now.tools.get(index).or(self.tools.get(index)).map(|it| &*it.name);
            format!("the tool {}{quoted}", name.unwrap_or_default())
        });
        (self.instruction != now.instruction)
            .then(|| format!("the instruction{}", quoted(&self.instruction, &now.instruction)))
            .or(tool)
            .or((self.examples != now.examples).then(|| "the examples".into()))
    }
}

impl Exchange {
    pub fn of(request: &ModelRequest, reply: &Result<ModelTurn, ModelError>) -> (Self, Prompt) {
        let answer = match reply.clone() {
            // A provider's own form of a turn is bulky, and only that provider reads it.
            Ok(mut turn) => {
                turn.native = None;
                Answer::Reply(Box::new(turn))
            }
            Err(ModelError::Abstained(doubt)) => Answer::Abstained(doubt),
            Err(ModelError::ContextOverflow) => Answer::Overflow(()),
            Err(other) => Answer::Failed(other.to_string()),
        };
        let reads_examples = match &answer {
            Answer::Reply(turn) => turn.wordless || turn.model.starts_with("local/"),
            other => matches!(other, Answer::Abstained(_)),
        };
        let prompt = Prompt::of(request, reads_examples);
        let digest = derive(&[&json!(prompt).to_string()]);
        (Self { prompt: digest, messages: lines(request), answer }, prompt)
    }

    /// The recorded answer, or what differs in the request.
    pub fn replayed(
        self,
        request: &ModelRequest,
        prompts: &BTreeMap<String, Prompt>,
    ) -> Result<Result<ModelTurn, ModelError>, String> {
        let then = prompts.get(&self.prompt).ok_or("the recording is damaged; record it again")?;
        let message = first_difference(&self.messages, &lines(request));
        let message = message.map(|(index, quoted)| format!("message {}{quoted}", index + 1));
        if let Some(part) =
            then.difference(&Prompt::of(request, then.examples.is_some())).or(message)
        {
            return Err(format!("the prompt has changed since it was recorded, in {part}"));
        }
        Ok(match self.answer {
            Answer::Reply(turn) => Ok(*turn),
            Answer::Abstained(doubt) => Err(ModelError::Abstained(doubt)),
            Answer::Overflow(()) => Err(ModelError::ContextOverflow),
            Answer::Failed(cause) => Err(ModelError::Failed(cause)),
        })
    }
}

fn lines(request: &ModelRequest) -> Vec<String> {
    let line = |message: &Message| match message {
        Message::User { text, context, .. } => format!("user ({context}): {text}"),
        Message::Assistant(turn) => {
            let calls = turn.calls.iter().map(|call| format!(" {} {}", call.tool, call.arguments));
            format!("assistant: {}{}", turn.text, String::from_iter(calls))
        }
        Message::Result { tool, content, .. } => format!("result of {tool}: {content}"),
        Message::Notice(text) => format!("notice: {text}"),
        other => format!("{other:?}"),
    };
    request.messages.iter().map(line).collect()
}

fn first_difference(then: &[String], now: &[String]) -> Option<(usize, String)> {
    let index = (0..then.len().max(now.len())).find(|index| then.get(*index) != now.get(*index))?;
    let [then, now] = [then, now].map(|all| all.get(index).map_or("", String::as_str));
    Some((index, quoted(then, now)))
}

fn quoted(then: &str, now: &str) -> String {
    let same = then.chars().zip(now.chars()).take_while(|(a, b)| a == b).count();
    let around = |text: &str| {
        String::from_iter(
            text.chars().skip(same.saturating_sub(QUOTED_CHARS / 3)).take(QUOTED_CHARS),
        )
        .replace('\n', "\\n")
    };
    format!(":\n  was  {}\n  is   {}", around(then), around(now))
}
