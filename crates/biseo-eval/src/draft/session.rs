//! A real session as a case. It holds nothing that its user may not read (P7).

use biseo::trace::StepKind;
use biseo::{Runtime, User, host};
use serde_json::{Map, Value, json};

use super::starting_records::starting_records;
use super::story::{Story, calls, expected};
use super::{filled, written};
use crate::Error;

/// The YAML of a case that tells this session and expects what it did.
///
/// Its starting records are those that the user sees now, with their own changes since then undone.
pub async fn case_from_session(
    runtime: &Runtime,
    agent: &str,
    user: &User,
    id: &str,
) -> Result<String, Error> {
    let session = runtime.session(agent, user, id)?;
    let title = session.info().await?.title;
    let trace = session.trace().await?;
    let mut story =
        Story::new(host::all_tools(runtime, agent)?, host::remote_tools(runtime, agent));
    let mut notes =
        vec![String::from("It expects what happened. Correct that where the agent was wrong.")];
    for turn in trace.chunk_by(|_, next| !matches!(next.kind, StepKind::Start { .. })) {
        if !story.add(turn) {
            notes.push(format!("It ends before step {}, which a case cannot tell.", turn[0].seq));
            break;
        }
    }
    let (began, now) =
        story.began.clone().ok_or(Error::Input("the session has no message".into()))?;
    let mut state = session.state().await?;
    // A wider key that the session has not set was there before it.
    let set = |key: &String| calls(&trace).any(|call| call.state.contains_key(key));
    state.retain(|key, _| key.contains(':') && !set(key));
    state.extend(story.first_state.clone());
    let records =
        starting_records(runtime, (agent, user, id), began, &story.changes, &mut notes).await?;

    // Also those whom the changes name, since a tool may treat a colleague and a stranger apart.
    let values = story.changes.values().flat_map(|it| it.after.iter().flat_map(Map::values));
    let names =
        values.flat_map(biseo_core::index::items).filter_map(Value::as_str).chain([user.name()]);
    let accounts = host::database(runtime).accounts();
    let people = accounts
        .people(Some(names.map(String::from).collect()))
        .await
        .map_err(biseo::Error::from)?;
    let accounts = Map::from_iter(people.into_iter().map(|it| {
        let roles = json!((it.user == user.name()).then_some(it.roles));
        (it.user, filled([("name", json!(it.name)), ("roles", roles)]).into())
    }));
    let mut expect = expected(story.changes.values());
    story.state.retain(|key, value| state.get(key).unwrap_or(&Value::Null) != value);
    expect.extend(filled([("state", json!(story.state)), ("actions", json!(story.actions))]));
    if expect.is_empty() {
        expect.insert("unchanged".into(), true.into());
    }
    let case = filled([
        ("name", json!(title)),
        ("now", json!(now.with().subsec_nanosecond(0).build().unwrap_or(now))),
        ("user", json!(user.name())),
        ("steps", story.told()),
        ("expect", json!(expect)),
        ("users", json!(accounts)),
        ("state", json!(state)),
        ("stubs", json!(story.stubs)),
        ("records", json!(records)),
    ]);
    written(&notes, &case)
}
