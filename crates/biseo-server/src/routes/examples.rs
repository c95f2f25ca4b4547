//! Teaching the matcher from the trace.

use aide::axum::ApiRouter;
use aide::axum::routing::{get_with, post_with};
use axum::Json;
use axum::extract::State;
use biseo::host::{self, added_examples};
use biseo::model::Example;
use biseo::trace::{InputKind, Step, StepKind};
use biseo::{Call, Check, Paging, Verdict};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::AgentPath;
use crate::app::App;
use crate::http::openapi::about;
use crate::http::{Author, Body, Created, Path};
use crate::problem::{Code, Problem, Result};

/// How far after a message its correction is looked for.
const STEPS_READ: usize = 100;

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route(
            "/v1/agents/{agent}/sessions/{session}/events/{seq}/example",
            get_with(draft, about("draft_example", "Get a message as an example request")),
        )
        .api_route(
            "/v1/agents/{agent}/examples",
            post_with(add, about("add_example", "Add an example request to an agent")),
        )
}

#[derive(Deserialize, JsonSchema)]
struct StepPath {
    /// The agent's name.
    agent: String,
    /// The session's id.
    session: String,
    /// The step of the message.
    seq: u32,
}

/// An example request.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewExample {
    /// The tool that it calls, if any.
    tool: Option<String>,
    /// The request, with its arguments marked.
    #[schemars(length(min = 1, max = 2000))]
    sentence: String,
}

/// A message, marked with the call that it led to once the user had corrected it.
#[derive(Serialize, JsonSchema)]
struct ExampleDraft {
    #[serde(flatten)]
    example: NewExample,
    /// The arguments whose words are not in the message.
    unmarked: Vec<String>,
    /// Whether the user approved that call, or a model other than the matcher made a read.
    confirmed: bool,
}

async fn draft(
    State(app): State<App>,
    Author(caller): Author,
    Path(at): Path<StepPath>,
) -> Result<Json<ExampleDraft>> {
    let paging = Paging::oldest(STEPS_READ).after(Some(u64::from(at.seq).saturating_sub(1)));
    let steps = app.session(&caller, &at.agent, &at.session)?.steps(paging).await?.items;
    let Some(StepKind::Start { input: InputKind::Message, text: Some(text), .. }) =
        steps.first().map(|it| &it.kind)
    else {
        return Err(Code::NotFound.because("that step is no message"));
    };
    let tools = &app.agent(&at.agent)?.tools;
    let (call, confirmed) = final_call(&steps);
    let tool = call.and_then(|call| tools.iter().find(|it| it.name == call.tool));
    let (example, unmarked) = match tool.zip(call) {
        Some((tool, call)) => Example::of_call(text, tool, &call.args),
        None => (Example::new(None, text.clone(), Vec::new()), Vec::new()),
    };
    let example = NewExample { sentence: example.marked(), tool: example.tool };
    Ok(Json(ExampleDraft { example, unmarked, confirmed: confirmed && tool.is_some() }))
}

/// The first message's call or, if that was not understood, turned down or replaced, the next one's.
fn final_call(steps: &[Step]) -> (Option<&Call>, bool) {
    let (mut found, mut confirmed, mut messages) = (None::<&Call>, false, 0);
    let (mut own_tool, mut is_borrowed) = (None, false);
    for step in steps {
        match &step.kind {
            StepKind::Start { input: InputKind::Message, .. } => {
                messages += 1;
                let is_settled = found.is_some_and(|call| call.outcome == biseo::CallOutcome::Ok);
                if is_settled || messages > 2 {
                    break;
                }
            }
            StepKind::Start { input, .. }
                if !matches!(input, InputKind::Approve | InputKind::Reject) =>
            {
                confirmed &= *input != InputKind::Undo;
                break;
            }
            StepKind::Model { model, calls, .. } if let Some(call) = calls.last() => {
                confirmed = model != "matcher";
                // The next message may be a new request as well as a correction, so a person must look.
                is_borrowed = messages > 1 && own_tool != Some(&call.tool);
                own_tool = Some(&call.tool);
            }
            StepKind::Decision { verdict, .. } => confirmed = *verdict == Verdict::Approved,
            StepKind::Call(traced) if traced.call.refused_by != Some(Check::Approval) => {
                found = Some(&traced.call);
            }
            StepKind::Call(_) => found = None,
            _ => {}
        }
    }
    let is_ok = found.is_some_and(|call| call.outcome == biseo::CallOutcome::Ok);
    (found, confirmed && is_ok && !is_borrowed)
}

async fn add(
    State(app): State<App>,
    _: Author,
    Path(at): Path<AgentPath>,
    Body(example): Body<NewExample>,
) -> Result<Created<NewExample>> {
    let agent = app.agent(&at.agent)?;
    let named = |name: &String| {
        let tool = agent.tools.iter().find(|tool| tool.name == *name);
        tool.cloned().ok_or_else(|| Code::InvalidInput.because("the agent has no such tool"))
    };
    let tool = example.tool.as_ref().map(named).transpose()?;
    let in_folder = host::folder(&app.runtime, &agent.name).map(|it| it.join(added_examples::FILE));
    let file = in_folder.or(app.data.as_ref().map(|data| crate::added_examples(data, &agent.name)));
    let file =
        file.ok_or_else(|| Code::InvalidInput.because("this server has no folder for examples"))?;
    let sentence = example.sentence.clone();
    let appending = tokio::task::spawn_blocking(move || {
        added_examples::append(&file, tool.as_ref(), &sentence)
    });
    appending.await.map_err(Problem::internal)??;
    app.reload_wanted.notify_one();
    Ok(Created(example))
}
