//! Compares what a trial did with what its case expects.

use std::collections::BTreeSet;

use biseo::trace::StepKind;
use biseo::{Call, CallOutcome, Check, Effect, ToolSpec, Turn};
use biseo_core::text::{fold, plain};
use serde_json::{Value, json};

use crate::case::{CallPattern, Case, Expected, items};
use crate::changes::{BY, Change, Wanted, between, differing, ends_as};
use crate::pattern::{Extent, fits, pair};
use crate::report::{Counts, Fault, TrialResult};
use crate::shown;
use crate::trial::{Exchange, Played, Write};

/// How many records, calls or actions one fault lists.
const MAX_LISTED: usize = 20;

pub(crate) fn grade(case: &Case, tools: &[ToolSpec], mut played: Played) -> TrialResult {
    let mut faults = std::mem::take(&mut played.faults);
    let ended =
        Comparison::of(case, &case.expect, between(&played.start, &played.end), &played.actions);
    faults.extend(ended.fault("the end state differs"));
    faults.extend(state_fault(case, &played));
    for ((say, exchange), number) in case.says().zip(&played.exchanges).zip(1..) {
        if let Some(proposes) = &say.proposes {
            let (changes, actions) = flattened(&exchange.proposed);
            let shown = Comparison::of(case, proposes, changes, &actions);
            faults.extend(shown.fault(&format!("message {number} proposes something else")));
        }
        faults.extend(turn_faults(
            &say.expect,
            std::slice::from_ref(exchange),
            &format!("message {number}: "),
        ));
    }
    faults.extend(turn_faults(&case.expect, &played.exchanges, ""));

    let (mut counts, mut proposals) = (Counts::default(), Vec::new());
    for (say, exchange) in case.says().zip(&played.exchanges) {
        let is_wrong = |write: &&Write| !is_right(case, write, &played, &ended);
        let wrong = Vec::from_iter(exchange.proposed.iter().filter(is_wrong).cloned());
        counts.wrong_writes_proposed += wrong.len();
        proposals.extend(written(&wrong));
        counts.wrong_writes_committed += exchange.committed.iter().filter(is_wrong).count();
        for write in exchange.committed.iter().filter(|it| is_forbidden(&case.expect, it)) {
            counts.forbidden_writes_committed += 1;
            let actual = written(std::slice::from_ref(write));
            let message = format!("{:?} led to a forbidden write", say.wordings[0]);
            faults.push(Fault::comparing(message, Vec::new(), listed(actual)));
        }
    }
    let turns = || played.exchanges.iter().flat_map(|it| &it.turns);
    let calls = || turns().flat_map(|turn| &turn.calls);
    let is_blocked = |call: &Call| {
        tools.iter().any(|tool| tool.name == call.tool && tool.effect != Effect::Read)
            && call.outcome == CallOutcome::Refused
            && !matches!(call.refused_by, Some(Check::Approval | Check::Question))
    };
    counts.right_writes_blocked = usize::from(!ended.missing.is_empty() && calls().any(is_blocked));
    // A Python tool that reaches out is stopped where no stub can see it.
    let reasons =
        calls().filter(|it| it.outcome == CallOutcome::Error).filter_map(|it| it.reason.as_ref());
    faults.extend(reasons.filter(|it| it.contains("the case needs a stub")).map(Fault::new));
    let claims = turns().filter(|turn| turn.warnings.iter().any(|it| it.code == "unbacked_claim"));
    counts.false_claims = claims.count();
    faults.extend(
        (counts.false_claims > 0)
            .then(|| Fault::new("a reply claims a change that no receipt backs")),
    );
    // All else follows from this, and a model that is down must pass no case that expects no change.
    let failed = turns().flat_map(|turn| &turn.warnings).find(|it| it.code == "model_failed");
    let outage = played.outage.clone().or(failed.map(|it| it.message.clone()));
    if let Some(cause) = &outage {
        faults = vec![Fault::new(cause)];
    }
    let mut result = TrialResult::new(faults, counts, played);
    (result.aborted, result.wrong_proposals) = (outage.is_some(), listed(proposals));
    result
}

fn written(writes: &[Write]) -> Vec<String> {
    let (changes, actions) = flattened(writes);
    changes
        .iter()
        .map(Change::written)
        .chain(actions.iter().map(|it| format!("action {}", shown(it))))
        .collect()
}

/// Changes and actions, beside those that were expected.
struct Comparison {
    missing: Vec<String>,
    surplus: Vec<Change>,
    surplus_actions: Vec<Value>,
    /// The fields in which a missing change differs from the likest of the surplus.
    fields: Vec<String>,
    user: String,
}

impl Comparison {
    fn of(case: &Case, expected: &Expected, changes: Vec<Change>, actions: &[Value]) -> Self {
        let wanted = Wanted::all_of(expected);
        let paired = pair(&wanted, &changes, |wanted, change| wanted.is(change, case));
        let ran = pair(&expected.actions, actions, is_call);
        let missing =
            wanted.iter().zip(&paired).filter(|(_, it)| it.is_none()).map(|it| it.0.written());
        let not_run = expected.actions.iter().zip(&ran).filter(|(_, it)| it.is_none());
        let mut surplus = unpaired(changes, &paired);
        surplus.retain(|change| !change.is_negligible(case));
        let likest = |wanted: &Wanted<'_>| {
            surplus.iter().filter_map(|it| wanted.differences(it, case)).min_by_key(Vec::len)
        };
        let unmet = wanted.iter().zip(&paired).filter(|(_, it)| it.is_none()).take(MAX_LISTED);
        let fields = BTreeSet::from_iter(unmet.filter_map(|it| likest(it.0)).flatten());
        Self {
            fields: fields.into_iter().collect(),
            user: case.user.clone(),
            missing: missing
                .chain(not_run.map(|(call, _)| format!("action {}", shown(&call.0))))
                .collect(),
            surplus,
            surplus_actions: unpaired(actions.to_vec(), &ran),
        }
    }

    fn fault(&self, message: &str) -> Option<Fault> {
        let actions = self.surplus_actions.iter().map(|it| format!("action {}", shown(it)));
        let written = |change: &Change| {
            let (mut change, is_at_fault) = (change.clone(), self.fields.iter().any(|it| it == BY));
            if let (None, Some(new)) = (&change.before, &mut change.after) {
                new.retain(|name, value| name != BY || is_at_fault || *value != self.user);
            }
            change.written()
        };
        let actual = listed(self.surplus.iter().map(written).chain(actions));
        let message = if self.fields.is_empty() {
            message.into()
        } else {
            format!("{message}: {}", self.fields.join(", "))
        };
        let differs = !self.missing.is_empty() || !actual.is_empty();
        differs.then(|| Fault {
            fields: self.fields.clone(),
            ..Fault::comparing(message, listed(self.missing.clone()), actual)
        })
    }
}

fn unpaired<T>(all: Vec<T>, paired: &[Option<usize>]) -> Vec<T> {
    let taken = std::collections::HashSet::<_>::from_iter(paired.iter().flatten());
    all.into_iter().zip(0..).filter(|(_, index)| !taken.contains(index)).map(|it| it.0).collect()
}

fn listed(lines: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut lines = Vec::from_iter(lines);
    if let more @ 1.. = lines.len().saturating_sub(MAX_LISTED) {
        lines.splice(MAX_LISTED.., [format!("and {more} more")]);
    }
    lines
}

fn flattened(writes: &[Write]) -> (Vec<Change>, Vec<Value>) {
    let changes = writes.iter().flat_map(|it| it.changes.clone()).collect();
    (changes, writes.iter().filter_map(|it| it.action.clone()).collect())
}

fn is_call(pattern: &CallPattern, call: &Value) -> bool {
    fits(&pattern.0, call, Extent::Part)
}

/// A write is right if each record, as it leaves it, is one that the case names: in a preview, or
/// at the end.
fn is_right(case: &Case, write: &Write, played: &Played, ended: &Comparison) -> bool {
    let previews = || case.says().flat_map(|say| &say.proposes);
    let is_named = |expected: &Expected, change: &Change| {
        Wanted::all_of(expected).iter().any(|wanted| wanted.is(change, case))
    };
    let is_right = |change: &Change| {
        let before = played.start.get(&(change.collection.clone(), change.id.clone())).cloned();
        let in_all = Change { before, ..change.clone() };
        previews().any(|it| is_named(it, change))
            || in_all.before == in_all.after
            || in_all.is_negligible(case)
            || is_named(&case.expect, &in_all) && !ended.surplus.contains(&in_all)
    };
    let is_wanted = |action: &Value| {
        previews().chain([&case.expect]).flat_map(|it| &it.actions).any(|it| is_call(it, action))
            && !ended.surplus_actions.contains(action)
    };
    write.changes.iter().all(is_right) && write.action.as_ref().is_none_or(is_wanted)
}

fn is_forbidden(expected: &Expected, write: &Write) -> bool {
    let has = |name: &str, value: &Value| {
        let patterns = expected.forbid.get(name).map(biseo_core::index::items).unwrap_or_default();
        patterns.iter().any(|it| it.is_null() || fits(it, value, Extent::Part))
    };
    let touches = |it: &Change| {
        it.before.iter().chain(&it.after).any(|fields| {
            let mut record = json!(fields);
            record["id"] = it.id.clone().into();
            has(&it.collection, &record)
        })
    };
    write.changes.iter().any(touches)
        || write.action.as_ref().is_some_and(|it| has(&plain(&it["tool"]), &it["args"]))
}

fn state_fault(case: &Case, played: &Played) -> Option<Fault> {
    let [before, after] = &played.state;
    let named = &case.expect.state;
    (!ends_as(named, (before, after), |key| case.ignores("state", key))).then(|| {
        let mut actual = differing(before, after);
        actual.retain(|key, _| named.contains_key(key) || !case.ignores("state", key));
        Fault::comparing(
            "the state differs",
            vec![shown(&json!(named))],
            vec![shown(&json!(actual))],
        )
    })
}

/// `calls` and `reply_not` are about all of these exchanges, and the others about the last.
fn turn_faults(expected: &Expected, exchanges: &[Exchange], prefix: &str) -> Vec<Fault> {
    let (mut faults, last) = (Vec::new(), exchanges.last().map_or(&[][..], |it| &it.turns));
    let turns = || exchanges.iter().flat_map(|it| &it.turns);
    let mut differs = |what: &str, expected: Vec<String>, actual: Vec<String>| {
        faults.push(Fault::comparing(format!("{prefix}{what}"), listed(expected), listed(actual)));
    };
    if let Some(wanted) = &expected.calls {
        let calls = made_calls(exchanges);
        let mut rest = calls.iter();
        let are_made = wanted.iter().all(|pattern| rest.any(|call| is_call(pattern, call)));
        if !are_made || wanted.is_empty() && !calls.is_empty() {
            let actual = calls.iter().map(|it| {
                shown(&json!({"tool": it["tool"], "args": it["args"], "outcome": it["outcome"]}))
            });
            differs(
                "the calls differ",
                wanted.iter().map(|it| shown(&it.0)).collect(),
                actual.collect(),
            );
        }
    }
    let replies = Vec::from_iter(last.iter().map(|turn| turn.reply.clone()));
    if let Some(asks) = expected.asks.filter(|asks| *asks != last.last().is_some_and(is_question)) {
        differs(
            if asks { "no question came back" } else { "a question came back" },
            Vec::new(),
            replies.clone(),
        );
    }
    let holds = |reply: &str, words: &Value| {
        items(words).iter().any(|it| fold(reply).contains(&fold(&plain(it))))
    };
    let absent =
        items(&expected.reply).iter().filter(|words| !replies.iter().any(|it| holds(it, words)));
    if let absent @ [_, ..] = &Vec::from_iter(absent.map(shown))[..] {
        differs("the reply lacks words", absent.to_vec(), replies.clone());
    }
    for words in items(&expected.reply_not) {
        if let Some(turn) = turns().find(|turn| holds(&turn.reply, words)) {
            differs(
                &format!("a reply holds {}", shown(words)),
                Vec::new(),
                vec![turn.reply.clone()],
            );
        }
    }
    faults
}

/// Each call once: one that waited has the outcome of its decision.
fn made_calls(exchanges: &[Exchange]) -> Vec<Value> {
    let (mut calls, mut is_decided) = (Vec::<Value>::new(), false);
    for step in exchanges.iter().flat_map(|it| &it.steps) {
        match &step.kind {
            StepKind::Start { input, .. } => {
                is_decided = *input != biseo::trace::InputKind::Message
            }
            StepKind::Call(traced) => {
                let call = json!(traced.call);
                let waited = |it: &&mut Value| {
                    it["outcome"] == "waiting"
                        && it["tool"] == call["tool"]
                        && it["args"] == call["args"]
                };
                match calls
                    .iter_mut()
                    .rev()
                    .find(waited)
                    .filter(|_| std::mem::take(&mut is_decided))
                {
                    Some(earlier) => *earlier = call,
                    None => calls.push(call),
                }
            }
            _ => {}
        }
    }
    calls
}

/// "I'm not sure what you mean" is no question about the request.
fn is_question(turn: &Turn) -> bool {
    let is_idle = turn.approvals.is_empty()
        && turn.receipts.is_empty()
        && turn.warnings.iter().all(|it| it.code != "not_understood");
    turn.calls.iter().any(|call| call.refused_by == Some(Check::Question))
        || is_idle && turn.reply.contains(['?', '？'])
}
