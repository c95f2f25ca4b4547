//! Whether a model can be used: an embedded one by its files, and a remote one by a small request.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use biseo::model::Model;
use biseo::{Agent, CallOutcome, Limits, Read, Reply, Runtime, Store, User, tool};

use super::{Finding, Status, fault, model_files};
use crate::app::App;
use crate::models::ModelSpec;

pub(super) async fn check(app: &App, model: &Arc<dyn Model>) -> Vec<Finding> {
    let (has_matcher, spec) = match model.name().parse() {
        Ok(ModelSpec::MatcherThen(next)) => (true, *next),
        Ok(spec) => (matches!(spec, ModelSpec::Local | ModelSpec::Matcher), spec),
        Err(advice) => return vec![fault(anyhow!(advice))],
    };
    let uses_the_cache = has_matcher || matches!(spec, ModelSpec::LocalChat(_));
    let mut findings = Vec::from_iter(uses_the_cache.then(|| model_files::cache(app)));
    findings.extend(has_matcher.then(|| model_files::encoder(app)));
    match &spec {
        ModelSpec::Matcher => {}
        ModelSpec::Local => findings.push(model_files::second_stage(app)),
        ModelSpec::LocalChat(name) => findings.push(model_files::chat_model(app, name)),
        remote => findings.push(ask(app, app.model_of(remote)).await.unwrap_or_else(fault)),
    }
    findings
}

/// Report that you are ready.
#[tool]
fn report_ready(_: &Read) -> biseo::Result<Reply> {
    Ok(Reply::say("Ready."))
}

/// One step of a real turn, so a call counts in every form that the runtime understands.
async fn ask(app: &App, model: Arc<dyn Model>) -> Result<Finding> {
    let (language, mut limits) = (app.language(), Limits::default());
    limits.steps = 1;
    let agent = Agent::new("doctor", "Answer by calling the tool.").tool(report_ready());
    let runtime = Runtime::builder(Store::in_memory()?, model).agent(agent.limits(limits));
    let user = User::new("doctor").language(language);
    let session = runtime.build().await?.new_session("doctor", &user)?;
    let turn = session.send("Call report_ready.").await?;

    if turn.calls.iter().any(|call| call.outcome == CallOutcome::Ok) {
        let words = language.pick(
            "서버가 응답하고, 이 모델을 알고, 도구를 호출했어요.",
            "Its server answers and knows it, and it has called a tool.",
        );
        return Ok((Status::Ok, words.into()));
    }
    if turn.warnings.iter().any(|it| matches!(&*it.code, "model_failed" | "time_limit")) {
        bail!(turn.reply);
    }
    bail!(language.pick(
        "응답은 하지만 요청한 도구를 호출하지 않았어요. 도구를 쓸 수 있는 모델을 고르거나, 서버의 도구 호출 기능을 켜 주세요.",
        "It answers, but did not call the tool that it was asked to. Choose a model that supports tools, or turn on tool calling in its server.",
    ))
}
