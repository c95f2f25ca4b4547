//! The commands that only look: `approvals`, `actions`, `trace` and `tools`.

use anyhow::{Context, Result, ensure};
use biseo::{Effect, Paging, Runtime, Session};

use crate::app::{App, from_arguments};
use crate::show::text::{self, CAUTION, DIM, paint};
use crate::show::turn::Changes;
use crate::{show, terminal};

pub async fn approvals(app: &App) -> Result<()> {
    let runtime = app.runtime_of_all().await?;
    let pending = runtime.pending(&app.user()).await?;
    if app.options.json {
        return terminal::print_json(&pending);
    }
    if pending.is_empty() {
        return terminal::print(
            app.language().pick("승인을 기다리는 변경이 없어요.", "Nothing waits for approval."),
        );
    }
    pending.iter().try_for_each(|it| {
        let changes = Changes {
            runtime: &runtime,
            agent: &it.agent,
            language: app.language_for(&it.approval.summary),
        };
        let at = it.at.to_zoned_datetime(app.zone()).strftime("%F %H:%M").to_string();
        let origin = text::line(&format!("{at}  {}: {}", it.agent, it.approval.tool));
        terminal::print(&format!("{}\n  {}", changes.approval(&it.approval), paint(DIM, &origin)))
    })
}

pub async fn actions(app: &App) -> Result<()> {
    let (runtime, language) = (app.bare_runtime().await?, app.language());
    let (mut actions, mut paging) = (Vec::new(), Paging::oldest(1000));
    loop {
        let page = runtime.unknown_actions(&app.user(), paging).await?;
        actions.extend(page.items);
        if page.next.is_none() {
            break;
        }
        paging = paging.after(page.next);
    }
    if app.options.json {
        return terminal::print_json(&actions);
    }
    if actions.is_empty() {
        return terminal::print(
            language.pick("결과를 알 수 없는 작업이 없어요.", "No action has an unknown outcome."),
        );
    }
    actions.iter().try_for_each(|it| {
        let at = it.at.to_zoned_datetime(app.zone()).strftime("%F %H:%M").to_string();
        let what = text::line(&format!("? {} {}", it.tool, it.args));
        let why = text::line(&format!(
            "{at}  {}: {}",
            it.agent,
            it.reason.as_deref().unwrap_or_default()
        ));
        let hint = paint(DIM, &super::turns::settle_hint(&it.id, language));
        terminal::print(&format!("{}\n  {why}\n  {hint}", paint(CAUTION, &what)))
    })
}

pub async fn trace(app: &App, agent: &str, session: Option<&str>) -> Result<()> {
    let (runtime, user) = (app.runtime_of(agent).await?, app.user());
    let session = match session {
        Some(id) => runtime.session(agent, &user, id).map_err(from_arguments)?,
        None => {
            let latest = runtime.latest_session(agent, &user).await?;
            latest.with_context(|| {
                format!("user {:?} has no session with {agent} yet", user.name())
            })?
        }
    };
    print_trace(app, &runtime, agent, &session).await
}

pub async fn print_trace(
    app: &App,
    runtime: &Runtime,
    agent: &str,
    session: &Session,
) -> Result<()> {
    let steps = session.trace().await?;
    ensure!(
        !steps.is_empty(),
        "user {:?} has no session {:?} with {agent}",
        app.user().name(),
        session.id()
    );
    match app.options.json {
        true => terminal::print_json(&steps),
        false => terminal::print(&show::trace::trace(runtime, agent, &steps, app.options.lang)),
    }
}

pub fn tools(app: &App, agent: &str) -> Result<()> {
    let offered = biseo::host::offered_tools(&app.agent(agent)?)?;
    let tools: Vec<_> = offered
        .iter()
        .filter(|tool| !app.options.read_only || tool.effect == Effect::Read)
        .collect();
    match app.options.json {
        true => terminal::print_json(&tools),
        false => terminal::print(&show::table::tools(&tools, app.language())),
    }
}
