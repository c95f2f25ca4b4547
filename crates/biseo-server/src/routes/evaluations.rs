//! The reports of `biseo eval`, and a session as a case.

use aide::axum::ApiRouter;
use aide::axum::routing::get_with;
use axum::Json;
use axum::extract::State;
use biseo::{Language, Page};
use biseo_eval::{Rate, Report};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::own_session::SessionPath;
use super::{AgentPath, LanguageQuery};
use crate::app::App;
use crate::data_folder;
use crate::http::openapi::about;
use crate::http::{Author, Caller, List, Path, Query};
use crate::problem::{Code, Problem, Result};

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route(
            "/v1/agents/{agent}/evaluations",
            get_with(list, about("list_evaluations", "List the newest runs of `biseo eval`")),
        )
        .api_route(
            "/v1/agents/{agent}/evaluations/{id}",
            get_with(one, about("get_evaluation", "Get a run's report")),
        )
        .api_route(
            "/v1/agents/{agent}/sessions/{session}/case",
            get_with(case, about("get_case", "Get a session as a case for `biseo eval`")),
        )
}

#[derive(Deserialize, JsonSchema)]
struct RunPath {
    /// The agent's name.
    agent: String,
    /// The run's id.
    id: String,
}

/// One run of `biseo eval`.
#[derive(Serialize, JsonSchema)]
struct Run {
    /// Its id.
    id: String,
    /// When it ended.
    #[schemars(with = "biseo_core::view::Time")]
    at: jiff::Timestamp,
    /// Whether every case passed or, beside a baseline, none regressed.
    passed: bool,
    /// Whether the model failed in any trial, or a recording did not fit.
    aborted: bool,
    /// Whether it was compared with a baseline.
    has_baseline: bool,
    /// What was run, if not all of the agent's own cases on a live model.
    title: Option<String>,
    /// Its models.
    models: Vec<String>,
    /// How many cases it had.
    cases: usize,
    /// The first model's pass^1.
    pass: Option<Rate>,
}

/// A run's report, with notes on it.
#[derive(Serialize, JsonSchema)]
struct Evaluation {
    /// The report.
    report: Report,
    /// What a reader of the figures should know.
    notes: Vec<String>,
}

/// A case.
#[derive(Serialize, JsonSchema)]
struct Case {
    /// Its file's text.
    yaml: String,
}

fn kept(app: &App, agent: &str) -> Result<Vec<(String, std::path::PathBuf)>> {
    let name = &app.agent(agent)?.name;
    Ok(app.data.iter().flat_map(|data| data_folder::reports(data, name)).collect())
}

async fn list(
    State(app): State<App>,
    _: Author,
    Path(at): Path<AgentPath>,
) -> Result<Json<List<Run>>> {
    let run = |(id, file)| {
        let report = Report::read(file).ok()?;
        let (passed, first, has_baseline) =
            (report.passed(), report.models.first()?, report.baseline.is_some());
        let models = report.models.iter().map(|it| it.model.clone()).collect();
        let (cases, pass) = (first.summary.cases, first.summary.pass.first().copied());
        Some(Run {
            id,
            at: report.at,
            passed,
            aborted: report.is_aborted(),
            has_baseline,
            title: report.title,
            models,
            cases,
            pass,
        })
    };
    let files = kept(&app, &at.agent)?;
    let items = tokio::task::spawn_blocking(move || files.into_iter().filter_map(run).collect());
    Ok(List::of(Page { items: items.await.map_err(Problem::internal)?, next: None }))
}

async fn one(
    State(app): State<App>,
    _: Author,
    Path(at): Path<RunPath>,
    Query(query): Query<LanguageQuery>,
) -> Result<Json<Evaluation>> {
    let found = kept(&app, &at.agent)?.into_iter().find(|(id, _)| *id == at.id);
    let (_, file) = found.ok_or_else(|| Code::NotFound.because("there is no such run"))?;
    let report = tokio::task::spawn_blocking(move || Report::read(file)).await;
    let report = report.map_err(Problem::internal)?.map_err(Problem::internal)?;
    let language = query.language.unwrap_or(Language::English);
    Ok(Json(Evaluation { notes: report.notes(language), report }))
}

async fn case(
    State(app): State<App>,
    caller: Caller,
    Path(at): Path<SessionPath>,
) -> Result<Json<Case>> {
    let (_place, agent) = (app.turns.admit_search(&caller)?, &app.agent(&at.agent)?.name);
    match biseo_eval::case_from_session(&app.runtime, agent, &caller.user, &at.session).await {
        Ok(yaml) => Ok(Json(Case { yaml })),
        Err(biseo_eval::Error::Runtime(error)) => Err(error.into()),
        Err(other) => Err(Code::InvalidInput.because(other.to_string())),
    }
}
