//! `/run` and `/run_sse`: a message, or answers to requests for confirmation, as turns.

use std::convert::Infallible;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use biseo::trace::{InputKind, StepKind};
use biseo::{CallOutcome, Command, Message, Session, Status, Turn, Update, User, host};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokio::sync::mpsc;

use super::events::{Translator, USER};
use super::request::Content;
use super::{Address, found, seconds, to_its_end};
use crate::app::App;
use crate::http::{Body, Caller, stream_place};
use crate::problem::{Code, Problem, Result};
use crate::turns::{Running, Ticket};

/// As many as a model may propose in one step.
const MAX_DECISIONS: usize = 32;

pub(super) fn routes() -> Router<App> {
    Router::new().route("/run", post(whole)).route("/run_sse", post(streamed))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RunRequest {
    #[serde(alias = "app_name")]
    app_name: String,
    #[serde(alias = "user_id")]
    user_id: String,
    #[serde(alias = "session_id")]
    session_id: String,
    #[serde(alias = "new_message")]
    new_message: Content,
    streaming: Option<bool>,
    #[serde(alias = "state_delta")]
    state_delta: Option<Map<String, Value>>,
}

/// A request that has been admitted.
struct Run {
    app: App,
    user: User,
    agent: String,
    session: Session,
    inputs: Vec<(Ticket, Input)>,
    streaming: bool,
}

enum Input {
    Decision(Command),
    Message(Message),
}

async fn whole(
    State(app): State<App>,
    caller: Caller,
    Body(request): Body<RunRequest>,
) -> Result<Response> {
    let run = Run::admit(app, &caller, RunRequest { streaming: None, ..request }).await?;
    let is_message = matches!(run.inputs[..], [(_, Input::Message(_))]);
    let (sender, mut receiver) = mpsc::channel(4);
    let collect = futures::stream::poll_fn(|context| receiver.poll_recv(context));
    let (turns, events): (_, Vec<_>) =
        tokio::join!(run.play(sender), futures::StreamExt::collect(collect));
    // A bare 500 would hide a change that was made, or may have been (P6, P9).
    let left_no_mark = |turn: &Turn| {
        let is_open = turn.calls.iter().any(|call| call.outcome == CallOutcome::Unknown);
        turn.status == Status::Failed && turn.receipts.is_empty() && !is_open
    };
    Ok(match &turns?[..] {
        [turn] if is_message && left_no_mark(turn) => {
            (StatusCode::INTERNAL_SERVER_ERROR, "Internal Server Error").into_response()
        }
        _ => Json(events).into_response(),
    })
}

async fn streamed(
    State(app): State<App>,
    caller: Caller,
    Body(request): Body<RunRequest>,
) -> Result<Response> {
    let place = stream_place(&app, &caller)?;
    let run = Run::admit(app, &caller, request).await?;
    let (sender, mut receiver) = mpsc::channel(4);
    tokio::spawn(async move {
        let failure = match run.play(sender.clone()).await {
            Ok(turns) => turns.into_iter().rfind(|it| it.status == Status::Failed).map(|turn| {
                (turn.warnings.last().map_or("turn_failed", |it| &it.code).to_owned(), turn.reply)
            }),
            Err(problem) => {
                let problem = problem.for_client();
                Some((biseo_core::text::plain(&json!(problem.code)), problem.to_string()))
            }
        };
        if let Some((kind, message)) = failure {
            let details = json!({"error_type": kind, "error_message": message, "timestamp": seconds(jiff::Timestamp::now())});
            drop(
                sender
                    .send(json!({"error": format!("{kind}: {message}"), "error_details": details}))
                    .await,
            );
        }
    });
    let frames = futures::stream::poll_fn(move |context| {
        let _held_while_open = &place;
        let frame = |data: Value| Ok::<_, Infallible>(Event::default().data(data.to_string()));
        receiver.poll_recv(context).map(|data| data.map(frame))
    });
    Ok(([("x-accel-buffering", "no")], Sse::new(frames).keep_alive(KeepAlive::default()))
        .into_response())
}

impl Run {
    /// Checks all of the request before any of it takes effect, and then sets its state.
    async fn admit(app: App, caller: &Caller, request: RunRequest) -> Result<Self> {
        let RunRequest { app_name, user_id, session_id, new_message, streaming, state_delta } =
            request;
        let at = Address { app: app_name, user: user_id, session: session_id };
        let missing = || Code::NotFound.because(format!("Session not found: {}", at.session));
        let session = at.stored(&app, caller).await?.ok_or_else(missing)?;
        let (decisions, text) = (new_message.decisions()?, new_message.text());
        app.check_length(&text)?;
        if decisions.len() > MAX_DECISIONS || decisions.is_empty() && text.trim().is_empty() {
            let advice = format!("newMessage needs text, or up to {MAX_DECISIONS} confirmations");
            return Err(Code::InvalidInput.because(advice));
        }

        let mut inputs = Vec::new();
        for (id, confirmed) in decisions {
            let approval = found(app.runtime.approval(&caller.user, id).await)?;
            if approval.is_none_or(|it| it.agent != at.app || it.session != at.session) {
                return Err(Code::NotFound.because("Confirmation request not found"));
            }
            let command = if confirmed { Command::approve(id) } else { Command::reject(id, None) };
            inputs.push((app.turns.admit_light(caller)?, Input::Decision(command)));
        }
        // A "yes" beside a confirmation means that one, and not whichever is left after it (P4).
        let only_repeats = !inputs.is_empty() && host::yes_or_no(&text).is_some();
        let has_text = !text.trim().is_empty() && !only_repeats;
        let delta = state_delta.filter(|it| !it.is_empty());
        if has_text {
            inputs.push((
                app.turns.admit(caller, &session, None).await?,
                Input::Message(text.into()),
            ));
        }
        if let Some(delta) = delta {
            // A message has counted against the user's limit already; a decision has not.
            let ticket =
                if has_text { None } else { Some(app.turns.admit(caller, &session, None).await?) };
            let own = session.clone();
            to_its_end(&app, ticket, async move { host::update_state(&own, delta).await })
                .await??;
        }
        let (user, streaming) = (caller.user.clone(), streaming.unwrap_or_default());
        Ok(Self { app, user, agent: at.app, session, inputs, streaming })
    }

    /// Runs the turns one after another, and sends their events but for the user's own.
    async fn play(mut self, out: mpsc::Sender<Value>) -> Result<Vec<Turn>> {
        let mut turns = Vec::new();
        for (ticket, input) in std::mem::take(&mut self.inputs) {
            let (runtime, user, session) =
                (self.app.runtime.clone(), self.user.clone(), self.session.clone());
            let follower = self.session.follow(0);
            let running = ticket.run(&self.app, async move |on_start| match input {
                Input::Decision(command) => {
                    runtime.carry_out(&user, command.on_start(on_start)).await
                }
                Input::Message(message) => session.send(message.on_start(on_start)).await,
            });
            match self.relay(running, follower, &out).await {
                Ok(turn) => turns.push(turn),
                Err(problem) if problem.code == Code::AlreadyDecided => {}
                Err(problem) => return Err(problem),
            }
        }
        Ok(turns)
    }

    async fn relay(
        &self,
        mut running: Running,
        mut follower: biseo::Follower,
        out: &mpsc::Sender<Value>,
    ) -> Result<Turn> {
        let Some(first) = running.started().await else { return running.ended().await };
        follower.skip_to(first - 1);
        let mut translator = Translator::new(&self.agent, self.session.id());
        let steps = async {
            loop {
                let step = match follower.next().await? {
                    Update::Step(step) => step,
                    Update::Text(text) if self.streaming => {
                        drop(out.send(translator.fragment(&text)).await);
                        continue;
                    }
                    Update::Deleted => return Ok::<(), Problem>(()),
                    _ => continue,
                };
                // A decision answers a call of an earlier turn, under that call's ids.
                if matches!(
                    step.kind,
                    StepKind::Start { input: InputKind::Approve | InputKind::Reject, .. }
                ) {
                    let earlier =
                        self.session.trace().await?.into_iter().take_while(|it| it.seq < first);
                    earlier.for_each(|step| drop(translator.read(step)));
                }
                let is_end = matches!(step.kind, StepKind::Reply { .. });
                for mut event in translator.read(step).into_iter().filter(|it| it["author"] != USER)
                {
                    if self.streaming {
                        event["partial"] = false.into();
                    }
                    // The turn goes on if the client has left.
                    drop(out.send(event).await);
                }
                if is_end {
                    return Ok(());
                }
            }
        };
        tokio::try_join!(steps, running.ended()).map(|((), turn)| turn)
    }
}
