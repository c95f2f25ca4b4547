//! The commands that print a turn, and ask about its approvals on a terminal.

use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use biseo::{
    Agent, ApprovalInfo, CallOutcome, Check, Command, Language, Limits, Message, ReceiptInfo,
    Runtime, Session, Status, Turn, worded,
};

use crate::app::{App, from_arguments};
use crate::args::Run;
use crate::show::text::{DIM, paint, shell_word};
use crate::{show, terminal};

pub async fn run(app: &App, run: Run) -> Result<ExitCode> {
    let runtime = app.runtime_of(&run.agent).await?;
    let session =
        app.session(&runtime, &run.agent, &run.session, run.request_id.as_deref()).await?;
    let mut message = Message::new(&run.message).approved(run.yes);
    if let Some(key) = run.request_id {
        message = message.key(key);
    }
    let turn = send(app, &session, message, app.language_for(&run.message)).await?;
    conclude(app, &runtime, turn).await
}

pub async fn approve(app: &App, id: &str) -> Result<ExitCode> {
    let ApprovalInfo { agent, folder, model, .. } =
        app.bare_runtime().await?.approval(&app.user(), id).await?;
    let runtime = app.runtime_from(&agent, folder.as_deref(), Some(&model)).await?;
    let turn = app.activity.during(app.language(), runtime.approve(&app.user(), id)).await?;
    conclude(app, &runtime, turn).await
}

pub async fn reject(app: &App, id: &str, reason: Option<&str>) -> Result<ExitCode> {
    let runtime = app.bare_runtime().await?;
    let agent = stand_in(runtime.approval(&app.user(), id).await?.agent);
    let runtime = runtime.with_agents(vec![agent]).await?;
    let turn = runtime.reject(&app.user(), id, reason).await.map_err(from_arguments)?;
    conclude(app, &runtime, turn).await
}

pub async fn settle(app: &App, id: &str, done: bool, note: Option<&str>) -> Result<ExitCode> {
    let runtime = app.bare_runtime().await?;
    let agent = stand_in(runtime.unknown_action(&app.user(), id).await?.agent);
    let runtime = runtime.with_agents(vec![agent]).await?;
    let turn = runtime.carry_out(&app.user(), Command::settle(id, done, note)).await;
    conclude(app, &runtime, turn.map_err(from_arguments)?).await
}

/// For what runs no tool, and so works also when the agent's folder is broken or gone.
fn stand_in(name: String) -> Agent {
    let mut limits = Limits::default();
    // Only the real agent knows when its other approvals expire.
    limits.approval_time = Duration::MAX;
    Agent::new(name, "").limits(limits)
}

/// How to settle an action.
pub fn settle_hint(id: &str, language: Language) -> String {
    worded!(
        language,
        "처리됐으면: biseo settle {id} done   아니면: biseo settle {id} not-done",
        "If it was done: biseo settle {id} done   If not: biseo settle {id} not-done"
    )
}

pub async fn undo(app: &App, receipt: &str) -> Result<ExitCode> {
    let ReceiptInfo { agent, folder, .. } =
        app.bare_runtime().await?.receipt(&app.user(), receipt).await?;
    let runtime = app.runtime_from(&agent, folder.as_deref(), None).await?;
    let turn = runtime.undo(&app.user(), receipt).await?;
    conclude(app, &runtime, turn).await
}

pub async fn send(
    app: &App,
    session: &Session,
    message: Message,
    language: Language,
) -> Result<Turn> {
    let activity = app.activity.clone();
    let message = message.on_text(move |piece| activity.stream(piece));
    app.activity.during(language, session.send(message)).await.map_err(from_arguments)
}

/// Prints a turn. On a terminal, it first follows the turn up until nothing waits for the person.
pub async fn conclude(app: &App, runtime: &Runtime, mut turn: Turn) -> Result<ExitCode> {
    let (user, interactive) = (app.user(), terminal::is_interactive());
    let show = |turn: &Turn, previewed: bool| match app.options.json {
        false => terminal::print(&show::turn::turn(runtime, turn, previewed)),
        true if interactive && (asks(turn) || !turn.approvals.is_empty()) => {
            terminal::note(&show::turn::turn(runtime, turn, previewed));
            Ok(())
        }
        true => Ok(()),
    };
    show(&turn, false)?;
    let mut question_open = asks(&turn);
    while interactive && (question_open || !turn.approvals.is_empty()) {
        let (language, waiting) = (turn.language, turn.approvals.first().map(|it| it.id.clone()));
        let prompt = match &waiting {
            Some(id) if turn.approvals.len() > 1 => {
                worded!(language, "{id} (응/아니) ›", "{id} (y/n) ›")
            }
            Some(_) => worded!(language, "(응/아니) ›", "(y/n) ›"),
            None => "›".into(),
        };
        let Some(answer) = terminal::ask(&prompt) else {
            break;
        };
        let decision = waiting.as_ref().zip(biseo::host::yes_or_no(&answer));
        let next = match decision {
            Some((id, true)) => app.activity.during(language, runtime.approve(&user, id)).await?,
            Some((id, false)) => runtime.reject(&user, id, None).await?,
            None => {
                send(
                    app,
                    &runtime.session(&turn.agent, &user, &turn.session)?,
                    answer.into(),
                    language,
                )
                .await?
            }
        };
        show(&next, decision.is_some())?;
        question_open = asks(&next);
        turn = joined(turn, next);
        let pending = runtime.pending(&user).await?;
        turn.approvals.retain(|it| pending.iter().any(|open| open.approval.id == it.id));
    }
    if !turn.approvals.is_empty() {
        turn.status = Status::Waiting;
    }
    if app.options.json {
        terminal::print_json(&turn)?;
    } else {
        next_steps(app, &turn, question_open)
            .iter()
            .for_each(|hint| terminal::note(&paint(DIM, hint)));
    }
    Ok(if turn.status == Status::Failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn asks(turn: &Turn) -> bool {
    turn.calls.iter().any(|call| call.refused_by == Some(Check::Question))
}

/// The later turn, with the lists of the earlier one in front of its own.
fn joined(earlier: Turn, mut later: Turn) -> Turn {
    later.approvals.retain(|it| !earlier.approvals.contains(it));
    later.warnings.retain(|it| !earlier.warnings.contains(it));
    later.calls.splice(..0, earlier.calls);
    later.approvals.splice(..0, earlier.approvals);
    later.receipts.splice(..0, earlier.receipts);
    later.warnings.splice(..0, earlier.warnings);
    later
}

fn next_steps(app: &App, turn: &Turn, question_open: bool) -> Vec<String> {
    let (language, agent, session) =
        (turn.language, shell_word(app.word_for(&turn.agent)), shell_word(&turn.session));
    let decide = turn.approvals.iter().map(|it| &it.id).map(|id| {
        worded!(
            language,
            "승인: biseo approve {id}   거절: biseo reject {id}",
            "Yes: biseo approve {id}   No: biseo reject {id}"
        )
    });
    let undo = turn.receipts.iter().filter(|it| !it.changes.is_empty()).map(|it| &it.id);
    let undo =
        undo.map(|id| worded!(language, "되돌리기: biseo undo {id}", "Undo: biseo undo {id}"));
    let answer = question_open.then(|| {
        worded!(
            language,
            "답하기: biseo run {agent} --session {session} \"…\"",
            "Answer: biseo run {agent} --session {session} \"…\""
        )
    });
    let unknown = turn.calls.iter().filter(|call| call.outcome == CallOutcome::Unknown);
    let settle = unknown.flat_map(|call| &call.action).map(|id| settle_hint(id, language));
    decide.chain(undo).chain(settle).chain(answer).collect()
}
