//! Sessions: their turns, events and state.

use aide::axum::ApiRouter;
use aide::axum::routing::{get_with, post_with};
use axum::Json;
use axum::extract::State;
use axum::response::NoContent;
use biseo::trace::Step;
use biseo::{Check, Error, Message, SessionInfo, Status, Turn, host};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::AgentPath;
use super::own_session::{Own, to_its_end};
use crate::app::App;
use crate::http::openapi::about;
use crate::http::{
    Body, Caller, Delivery, Key, List, Order, PageQuery, Path, Query, Streamable, follow_session,
    turn_answer,
};
use crate::problem::{Code, Result};

pub(super) fn routes() -> ApiRouter<App> {
    let at = |rest: &str| format!("/v1/agents/{{agent}}/sessions/{{session}}{rest}");
    ApiRouter::new()
        .api_route(
            "/v1/agents/{agent}/sessions",
            get_with(list, about("list_sessions", "List your sessions, newest first")),
        )
        .api_route(
            &at(""),
            get_with(get, about("get_session", "Describe a session"))
                .patch_with(rename, about("rename_session", "Rename a session"))
                .delete_with(
                    delete,
                    about("delete_session", "Delete a session; its receipts and records stay"),
                ),
        )
        .api_route(
            &at("/turns"),
            post_with(send, about("send_message", "Send a message; the first makes the session")),
        )
        .api_route(&at("/cancel"), post_with(cancel, about("cancel_turn", "Stop the running turn")))
        .api_route(
            &at("/events"),
            get_with(events, about("list_events", "List a session's steps, or follow them")),
        )
        .api_route(
            &at("/state"),
            get_with(state, about("get_state", "Read a session's state"))
                .put_with(set_state, about("set_state", "Replace a session's state")),
        )
}

/// What the user says.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewMessage {
    /// While one approval waits, a plain yes or no decides it.
    #[schemars(length(min = 1))]
    text: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewTitle {
    #[schemars(length(min = 1, max = 200))]
    title: String,
}

/// Whether a turn was running. It ends shortly, with the warning `cancelled`.
#[derive(Serialize, JsonSchema)]
struct Cancelled {
    cancelled: bool,
}

/// A session's state. Keys that start with `user:` or `app:` are shared with other sessions.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "State")]
struct SessionState(Map<String, Value>);

async fn list(
    State(app): State<App>,
    caller: Caller,
    Path(at): Path<AgentPath>,
    Query(page): Query<PageQuery>,
) -> Result<Json<List<SessionInfo>>> {
    let (agent, paging) = (&app.agent(&at.agent)?.name, page.paging(Order::Desc)?);
    Ok(List::of(app.runtime.sessions(agent, &caller.user, paging).await?))
}

async fn get(Own(_, session): Own) -> Result<Json<SessionInfo>> {
    Ok(Json(session.info().await?))
}

async fn rename(Own(_, session): Own, Body(new): Body<NewTitle>) -> Result<Json<SessionInfo>> {
    session.rename(&new.title).await?;
    Ok(Json(session.info().await?))
}

async fn delete(State(app): State<App>, Own(_, session): Own) -> Result<NoContent> {
    to_its_end(&app, async move { session.delete().await }).await.map(|()| NoContent)
}

async fn send(
    State(app): State<App>,
    Own(caller, session): Own,
    Key { key }: Key,
    delivery: Delivery,
    Body(NewMessage { text }): Body<NewMessage>,
) -> Result<Streamable<Turn>> {
    app.check_length(&text)?;
    let ticket = app.turns.admit(&caller, &session, key.as_deref()).await?;
    let (message, own) = (key.into_iter().fold(Message::new(text), Message::key), session.clone());
    let send = async move |on_start| own.send(message.on_start(on_start)).await;
    turn_answer(&app, &session, &caller, &delivery, || ticket.run(&app, send)).await
}

async fn cancel(State(app): State<App>, Own(_, session): Own) -> Result<Json<Cancelled>> {
    let cancelled = to_its_end(&app, async move { session.cancel().await }).await?;
    Ok(Json(Cancelled { cancelled }))
}

async fn events(
    State(app): State<App>,
    Own(caller, session): Own,
    delivery: Delivery,
    Query(page): Query<PageQuery>,
) -> Result<Streamable<List<Step>>> {
    let paging = page.paging(Order::Asc)?;
    if !delivery.streams {
        session.info().await?;
        let paging = paging.after(paging.after.or(delivery.last_event));
        return Ok(Streamable::Whole(List::of(session.steps(paging).await?).0));
    }
    // A page may listen before its first message has made the session.
    let last = match session.info().await {
        Err(Error::NotFound(_)) => 0,
        info => info?.last_seq,
    };
    // A browser that reconnects repeats its first cursor, so the header counts for more.
    let after = delivery.last_event.or(paging.after).unwrap_or(0);
    follow_session(app, &session, caller, after, after > last)
}

async fn state(Own(_, session): Own) -> Result<Json<SessionState>> {
    session.info().await?;
    Ok(Json(SessionState(session.state().await?)))
}

async fn set_state(
    State(app): State<App>,
    Own(caller, session): Own,
    Key { key }: Key,
    Body(SessionState(state)): Body<SessionState>,
) -> Result<Json<SessionState>> {
    let ticket = app.turns.admit(&caller, &session, key.as_deref()).await?;
    let own = host::keyed(session.clone(), key);
    let turn = ticket.run(&app, async move |_| own.set_state(state).await).ended().await?;
    if turn.status == Status::Failed {
        let call = turn.calls.last();
        let may_not =
            call.is_some_and(|it| matches!(it.refused_by, Some(Check::Access | Check::Allowlist)));
        let reason = call.and_then(|it| it.reason.clone()).unwrap_or(turn.reply);
        return Err(if may_not { Code::Forbidden } else { Code::InvalidInput }.because(reason));
    }
    Ok(Json(SessionState(session.state().await?)))
}
