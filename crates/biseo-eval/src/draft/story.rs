//! A session's turns as the steps of a case, and what they changed.

use std::collections::BTreeMap;

use biseo::trace::{InputKind, Step, StepKind, TracedCall};
use biseo::{Effect, ToolSpec};
use biseo_core::memory;
use jiff::{SignedDuration, ZonedDateTime};
use serde_json::{Map, Value, json};

use super::filled;
use crate::case::Fields;
use crate::changes::{Change, FILES, MEMORY, differing};

const MAX_MESSAGES: usize = 60;

#[derive(Default)]
pub(super) struct Story {
    tools: Vec<ToolSpec>,
    remote: Vec<String>,
    /// The first message's time, by the real clock and by the calendar's.
    pub began: Option<(jiff::Timestamp, ZonedDateTime)>,
    clock: jiff::Timestamp,
    /// Each step, with the changes of its previews.
    steps: Vec<(Value, Vec<Change>)>,
    /// Each record's first and last form.
    pub changes: BTreeMap<(String, String), Change>,
    pub first_state: Fields,
    pub state: Fields,
    pub actions: Vec<Value>,
    pub stubs: BTreeMap<String, Vec<Value>>,
}

impl Story {
    pub fn new(tools: Vec<ToolSpec>, remote: Vec<String>) -> Self {
        Self { tools, remote, ..Self::default() }
    }

    /// False for a turn that no case can tell, such as an undo.
    pub fn add(&mut self, turn: &[Step]) -> bool {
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

    pub fn told(&self) -> Value {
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

pub(super) fn calls(steps: &[Step]) -> impl Iterator<Item = &TracedCall> {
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
pub(super) fn expected<'a>(changes: impl Iterator<Item = &'a Change>) -> Map<String, Value> {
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
