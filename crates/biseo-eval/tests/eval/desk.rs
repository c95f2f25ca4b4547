//! An agent that keeps notes, a model that does as it is told, and short ways to grade them.

use biseo::model::{
    Message, Model, ModelError, ModelRequest, ModelTurn, OnText, ProposedCall, async_trait,
};
use biseo::{
    Action, Agent, Collection, Filter, Read, Record, Reply, Result, Stored, StubError, ToolError,
    Write, ensure, tool,
};
use biseo_eval::{Evaluation, Report, Suite, TrialResult};
use serde_json::{Value, json};

#[derive(Clone, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Note {
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    color: Option<String>,
}

impl Record for Note {
    const COLLECTION: &str = "notes";
}

/// Save a note.
#[tool]
fn save(cx: &Write, text: String, color: Option<String>) -> Result<Reply> {
    ensure!(text != "rude", "That cannot be noted.");
    cx.records().insert(&Note { text: text.clone(), color })?;
    Ok(Reply::say(format!("Saved {text}.")))
}

/// Reword notes.
#[tool]
async fn reword(cx: &Write, text: String, to: String) -> Result<Reply> {
    let change = |note: &mut Note| note.text = to.clone();
    cx.records().update(Filter::new().contains("text", text), change).await?;
    Ok(Reply::say("Reworded."))
}

/// Delete notes.
#[tool]
async fn remove(cx: &Write, text: Option<String>) -> Result<Reply> {
    let text = text.ok_or_else(|| ToolError::ask("Which note?"))?;
    cx.records::<Note>().delete(Filter::new().contains("text", text)).await?;
    Ok(Reply::say("Deleted."))
}

/// List the notes.
#[tool]
async fn list(cx: &Read) -> Result<Reply> {
    let notes: Vec<Stored<Note>> = cx.records().find(Filter::new()).await?;
    Ok(Reply::say(format!(
        "Notes: {}",
        Vec::from_iter(notes.iter().map(|it| it.text.clone())).join(", ")
    )))
}

/// Ask a service for a price.
#[tool]
async fn price(cx: &Read, item: String) -> Result<Reply> {
    let service = async { unreachable!("a trial has reached the outside") };
    let price = cx.outside::<StubError>("shop", json!({"item": item}), service).await;
    let price = price.map_err(|error| ToolError::failed(error.to_string()))?;
    cx.set_state("last_item", &item)?;
    Ok(Reply::say(format!("It costs {price}.")))
}

/// Send a mail.
#[tool]
async fn mail(_: &Action, to: String) -> Result<Reply> {
    unreachable!("a trial has sent a mail to {to}")
}

pub fn agent_told(instruction: &str) -> Agent {
    let agent = Agent::new("notes", instruction).collection(Collection::of::<Note>());
    [save(), reword(), remove(), list(), price(), mail()].into_iter().fold(agent, Agent::tool)
}

pub fn agent() -> Agent {
    agent_told("You keep notes.")
}

/// Reads `save text=milk` as that call, `tell WORDS` as a reply, `boast` as a false claim and `fail` as an outage.
pub struct Obedient(pub &'static str);

#[async_trait]
impl Model for Obedient {
    fn name(&self) -> &str {
        self.0
    }

    async fn respond(
        &self,
        request: &ModelRequest,
        _: OnText<'_>,
    ) -> Result<ModelTurn, ModelError> {
        let said = request.messages.iter().rev().find_map(|it| match it {
            Message::User { text, .. } => Some(text),
            _ => None,
        });
        let (said, is_new) =
            (said.unwrap(), matches!(request.messages.last(), Some(Message::User { .. })));
        let mut turn = match said.split_once(' ').unwrap_or((said, "")) {
            ("fail", _) => return Err(ModelError::Failed("the model is down".into())),
            ("boast", _) => ModelTurn::new(self.0, "I have saved the note.", Vec::new()),
            ("tell", words) => ModelTurn::new(self.0, words, Vec::new()),
            _ if !is_new || self.0 == "lazy" => ModelTurn::new(self.0, "I see.", Vec::new()),
            (tool, rest) => {
                let arguments =
                    Value::from_iter(rest.split(' ').filter_map(|it| it.split_once('=')));
                let call = ProposedCall::new("", tool, arguments.to_string());
                ModelTurn::new(self.0, "", vec![call])
            }
        };
        (turn.usage.input, turn.usage.output) = (10, 2);
        Ok(turn)
    }
}

const SETTING: &str = "
now: 2026-07-08T09:00+09:00
user: me
records:
  notes: [{id: milk, text: milk}, {id: theirs, by: minsu, text: secret}]
cases:
";

pub fn try_suite(cases: &[&str]) -> Result<Suite, biseo_eval::Error> {
    Suite::parse(
        "notes.yaml",
        &format!(
            "{SETTING}{}",
            String::from_iter(cases.iter().map(|it| format!("  - {{{it}}}\n")))
        ),
    )
}

pub fn suite(cases: &[&str]) -> Suite {
    try_suite(cases).unwrap()
}

pub fn evaluation() -> Evaluation {
    Evaluation::new(agent(), Obedient("obedient"))
}

pub async fn report(cases: &[&str]) -> Report {
    evaluation().run(&suite(cases)).await.unwrap()
}

pub async fn trial(case: &str) -> TrialResult {
    let mut report = evaluation().repeat(1).run(&suite(&[case])).await.unwrap();
    report.models.remove(0).cases.remove(0).trials.remove(0)
}

/// Each case with words of its first fault, or with none if it passes.
pub async fn check(cases: &[(&str, &str)]) {
    for (case, fault) in cases {
        let trial = trial(case).await;
        let actual = trial.faults.first().map_or("", |it| &it.message);
        assert!(
            actual.contains(fault) && actual.is_empty() == fault.is_empty(),
            "{case}\n{trial:#?}"
        );
    }
}
