//! A real session as a case. It holds nothing that its user may not read (P7).

use std::collections::BTreeMap;

use biseo::trace::{InputKind, Step, StepKind, TracedCall};
use biseo::{Effect, Paging, Runtime, ToolSpec, User, Within, host};
use biseo_core::memory;
use biseo_core::record::Query;
use jiff::{SignedDuration, ZonedDateTime};
use serde_json::{Map, Value, json};

use super::{filled, written};
use crate::Error;
use crate::case::Fields;
use crate::changes::{BY, Change, FILES, MEMORY, differing};

/// Of each collection, beside the records that the session changed.
const MAX_RECORDS: usize = 200;
const MAX_MESSAGES: usize = 60;
const RECEIPTS_PER_PAGE: usize = 100;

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
    let mut story = Story {
        tools: host::all_tools(runtime, agent)?,
        remote: host::remote_tools(runtime, agent),
        ..Story::default()
    };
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

#[derive(Default)]
struct Story {
    tools: Vec<ToolSpec>,
    remote: Vec<String>,
    /// The first message's time, by the real clock and by the calendar's.
    began: Option<(jiff::Timestamp, ZonedDateTime)>,
    clock: jiff::Timestamp,
    /// Each step, with the changes of its previews.
    steps: Vec<(Value, Vec<Change>)>,
    /// Each record's first and last form.
    changes: BTreeMap<(String, String), Change>,
    first_state: Fields,
    state: Fields,
    actions: Vec<Value>,
    stubs: BTreeMap<String, Vec<Value>>,
}

impl Story {
    /// False for a turn that no case can tell, such as an undo.
    fn add(&mut self, turn: &[Step]) -> bool {
        let StepKind::Start { input, text, asked_at, .. } = &turn[0].kind else { return true };
        match (input, &self.began) {
            (InputKind::Message, _) if self.steps.len() < 2 * MAX_MESSAGES => {
                let gap = asked_at.timestamp().duration_since(self.clock).as_mins();
                if self.began.is_none() {
                    (self.began, self.clock) =
                        (Some((turn[0].at, asked_at.clone())), asked_at.timestamp());
                } else if gap > 0 {
                    self.steps.push((json!({"later": format!("{gap}m")}), Vec::new()));
                    self.clock = self
                        .clock
                        .checked_add(SignedDuration::from_mins(gap))
                        .unwrap_or(self.clock);
                }
                self.steps.push(self.message(text.as_deref().unwrap_or_default(), turn));
            }
            (InputKind::Approve | InputKind::Reject, Some(_)) => {
                let decision = if *input == InputKind::Approve { "approve" } else { "reject" };
                match self.steps.last_mut() {
                    Some((say, _)) if say["decide"] == "wait" => say["decide"] = decision.into(),
                    // One decision covers all that a message proposed.
                    Some((last, _)) if last.get("decide").unwrap_or(last) == decision => {}
                    _ => self.steps.push((decision.into(), Vec::new())),
                }
            }
            (_, None) => {
                self.first_state.extend(calls(turn).flat_map(|call| call.state.clone()));
                return true;
            }
            _ => return false,
        }
        calls(turn).for_each(|call| self.note(call));
        true
    }

    fn message(&self, text: &str, turn: &[Step]) -> (Value, Vec<Change>) {
        let mut say = json!({"say": text});
        let previews = Vec::from_iter(calls(turn).filter_map(|call| call.approval.as_ref()));
        if !previews.is_empty() {
            say["decide"] = "wait".into();
        }
        let is_read = |call: &&TracedCall| self.effect(call) == Some(Effect::Read);
        let reads = Vec::from_iter(
            calls(turn)
                .filter(is_read)
                .map(|it| json!({"tool": it.call.tool, "args": it.call.args})),
        );
        if !reads.is_empty() && calls(turn).all(|call| is_read(&call)) {
            say["expect"] = json!({"calls": reads});
        }
        say.as_object_mut().into_iter().for_each(|say| say.extend(self.reference(turn)));
        let receipts =
            calls(turn).filter_map(|call| call.receipt.as_ref()).flat_map(|it| &it.changes);
        (say, previews.iter().flat_map(|it| &it.changes).chain(receipts).map(change).collect())
    }

    /// The model's calls, if it made them all at once and they name no id that a trial would change.
    fn reference(&self, turn: &[Step]) -> Option<(String, Value)> {
        let replies = Vec::from_iter(turn.iter().filter_map(|step| match &step.kind {
            StepKind::Model { model, calls, .. } if model != biseo_core::history::CODE => {
                Some(calls.len())
            }
            _ => None,
        }));
        let made = Value::from_iter(
            calls(turn).map(|it| json!({"tool": it.call.tool, "args": it.call.args})),
        );
        let names_a_new_record = self
            .changes
            .values()
            .any(|it| it.before.is_none() && made.to_string().contains(&it.id));
        (replies.first() == Some(&calls(turn).count()) && !names_a_new_record)
            .then(|| ("reference".into(), made))
    }

    fn effect(&self, call: &TracedCall) -> Option<Effect> {
        self.tools.iter().find(|tool| tool.name == call.call.tool).map(|tool| tool.effect)
    }

    fn note(&mut self, traced: &TracedCall) {
        let biseo::Call { tool, args, result, .. } = &traced.call;
        let is_action = self.effect(traced) == Some(Effect::Action);
        if let Some(result) = result.as_ref().filter(|_| is_action || self.remote.contains(tool)) {
            self.stubs
                .entry(tool.clone())
                .or_default()
                .push(json!({"when": args, "result": result}));
            self.actions.extend(is_action.then(|| json!({"tool": tool, "args": args})));
        }
        if is_action && traced.call.outcome == biseo::CallOutcome::Error {
            self.stubs
                .entry(tool.clone())
                .or_default()
                .push(json!({"when": args, "error": traced.call.reason}));
            self.actions.push(json!({"tool": tool, "args": args}));
        }
        for service in &traced.services {
            let stub = match &service.answer {
                Some(answer) => json!({"when": service.request, "result": answer}),
                None => {
                    json!({"when": service.request, "error": "it failed, or its answer was not kept"})
                }
            };
            self.stubs.entry(service.name.clone()).or_default().push(stub);
        }
        // A stub sets no state.
        self.state.extend(traced.state.clone().into_iter().filter(|_| !is_action));
        let files = traced.artifacts.iter().map(|file| Change {
            collection: FILES.into(),
            id: file.name.clone(),
            before: None,
            after: Some(Fields::from_iter([("name".into(), json!(file.name))])),
        });
        for new in traced.receipt.iter().flat_map(|it| &it.changes).map(change).chain(files) {
            let key = (new.collection.clone(), new.id.clone());
            self.changes.entry(key).or_insert(new.clone()).after = new.after.clone();
        }
    }

    fn told(&self) -> Value {
        let step = |(step, shown): &(Value, Vec<Change>)| {
            let mut step = step.clone();
            let lasts = |it: &Change| {
                self.changes
                    .get(&(it.collection.clone(), it.id.clone()))
                    .is_some_and(|end| end.after == it.after)
            };
            // A record that the session made has another id in a trial.
            let is_nameable = |it: &Change| {
                let first = self.changes.get(&(it.collection.clone(), it.id.clone()));
                it.before.is_none() || first.is_none_or(|it| it.before.is_some())
            };
            if !shown.iter().all(lasts) && shown.iter().all(is_nameable) {
                step["proposes"] = expected(shown.iter()).into();
            }
            if let Some(say) =
                step.as_object_mut().filter(|it| it.get("decide") == Some(&json!("approve")))
            {
                say.shift_remove("decide");
            }
            step
        };
        self.steps.iter().map(step).collect()
    }
}

fn calls(steps: &[Step]) -> impl Iterator<Item = &TracedCall> {
    steps.iter().filter_map(|step| match &step.kind {
        StepKind::Call(call) => Some(&**call),
        _ => None,
    })
}

fn change(shown: &biseo::Change) -> Change {
    let biseo::Change { mut collection, id, mut before, mut after, .. } = shown.clone();
    if collection == memory::COLLECTION {
        collection = MEMORY.into();
        before
            .iter_mut()
            .chain(&mut after)
            .for_each(|fields| fields.retain(|name, _| name == "text"));
    }
    Change { collection, id, before, after }
}

/// Changes as a case names them.
fn expected<'a>(changes: impl Iterator<Item = &'a Change>) -> Map<String, Value> {
    let (mut added, mut deleted) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    let mut changed = BTreeMap::<_, Map<_, _>>::new();
    for Change { collection, id, before, after } in changes.filter(|it| it.before != it.after) {
        match (before, after) {
            (None, Some(after)) => added.entry(collection).or_default().push(after),
            (Some(before), Some(after)) => {
                changed
                    .entry(collection)
                    .or_default()
                    .insert(id.clone(), differing(before, after).into());
            }
            _ => deleted.entry(collection).or_default().push(id),
        }
    }
    filled([("added", json!(added)), ("changed", json!(changed)), ("deleted", json!(deleted))])
}

async fn starting_records(
    runtime: &Runtime,
    (agent, user, session): (&str, &User, &str),
    began: jiff::Timestamp,
    touched: &BTreeMap<(String, String), Change>,
    notes: &mut Vec<String>,
) -> Result<Map<String, Value>, biseo::Error> {
    let (mut later, mut paging) = (Vec::new(), Some(Paging::newest(RECEIPTS_PER_PAGE)));
    while let Some(part) = paging {
        let page = runtime.receipts(user, &Within::default(), part).await?;
        let goes_on = page.items.iter().all(|it| it.at >= began);
        later.extend(page.items.into_iter().filter(|it| it.at >= began));
        paging = page.next.filter(|_| goes_on).map(|next| part.after(Some(next)));
    }
    let (database, mut records) = (host::database(runtime), Map::new());
    let (mut collections, mut strangers) = (host::collections(runtime), BTreeMap::new());
    // Another agent's come first, since this one's checks may read them.
    collections.sort_by_key(|kept| kept.agent == agent);
    for kept in collections {
        let is_own = kept.agent == agent;
        let opened = database.opened_to(&kept.keeper, &kept.name).await?.unwrap_or_default();
        if !is_own && !opened.iter().any(|it| it == agent) {
            continue;
        }
        let mut rows = runtime.session(&kept.agent, user, session)?.records(&kept.name).await?;
        let changes = later.iter().filter(|it| [&kept.agent, &kept.keeper].contains(&&it.agent));
        for change in changes
            .flat_map(|it| &it.receipt.changes)
            .filter(|it| it.collection == kept.name && !it.hidden)
        {
            rows.retain(|row| row["id"] != change.id);
            let id = [("id".to_owned(), json!(change.id))];
            rows.extend(change.before.clone().map(|fields| id.into_iter().chain(fields).collect()));
        }
        let (all, mut room) = (rows.len(), MAX_RECORDS);
        rows.reverse();
        rows.retain(|row| {
            let id = row["id"].as_str().unwrap_or_default().to_owned();
            touched.contains_key(&(kept.name.clone(), id))
                || room.checked_sub(1).inspect(|left| room = *left).is_some()
        });
        rows.reverse();
        notes
            .extend((rows.len() < all).then(|| {
                format!("Only the newest {MAX_RECORDS} of {all} {} are here.", kept.name)
            }));

        let ids = biseo::Filter::new().ids(rows.iter().filter_map(|row| row["id"].as_str()));
        let query = Query {
            agent: kept.keeper.clone(),
            collection: kept.name.clone(),
            conditions: ids.into(),
        };
        for stored in database.rows(&query).await?.into_iter().filter(|it| it.owner != user.name())
        {
            // Who made a record is not the user's to know, unless it names them anyway.
            let (number, owner) = (strangers.len() + 1, json!(stored.owner));
            let Some(row) = rows.iter_mut().find(|row| row["id"] == stored.id) else { continue };
            let by = match row.values().any(|value| *value == owner) {
                true => owner,
                false => strangers
                    .entry(stored.owner)
                    .or_insert(json!(format!("other-{number}")))
                    .clone(),
            };
            row.insert(BY.into(), by);
        }
        let name = if is_own { kept.name } else { format!("{}.{}", kept.keeper, kept.name) };
        notes.extend(
            (!is_own && !rows.is_empty())
                .then(|| format!("Of {name}, it has only what the user may read.")),
        );
        records.extend(filled([(&name, json!(rows))]));
    }
    Ok(records)
}
