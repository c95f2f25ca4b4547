//! From a message to its calls, or to the reason for leaving it.

use std::collections::HashMap;
use std::ops::Range;

use biseo_core::example::Mark;
use biseo_core::model::{Effect, ModelError, ModelRequest, ProposedCall};
use serde_json::Value;

use super::call::{self, Caution};
use super::fit::Reading;
use super::labels::{After, leaf};
use super::library::Library;
use super::numbers::Plain;
use super::sentence::Sentence;
use super::{clauses, context};
use crate::mechanism::Mechanism;

/// From this confidence, a call is taken with no look at the message's parts.
const BEYOND_DOUBT: f64 = 0.9;
/// A clause that is this surely a request is never passed over as a remark.
const NO_REMARK: f64 = 0.7;
/// The same after a call, whose arguments it may hold.
const NO_AFTERWORD: f64 = 0.5;
const SURE_OF_NOTHING: f64 = 0.85;
/// What each remark leaves of a partition's score.
const PER_REMARK: f64 = 0.8;
/// The probability from which a tool is left open to the chat model.
const WORTH_A_LOOK: f64 = 0.05;

/// Calls, and how sure they are.
type Calls = (f64, Vec<ProposedCall>);

pub(super) fn calls(
    library: &Library,
    text: &str,
    request: &ModelRequest,
    caution: Caution,
) -> Result<Vec<ProposedCall>, ModelError> {
    let mut judge = Judge { library, request, caution, readings: HashMap::new() };
    let reading = judge.read(text, context::after(request))?;
    let whole = call::propose(&reading, request, caution);
    let sentence = Sentence::new(text);
    let answer = context::answer(&reading, whole.is_ok(), &sentence, request);
    if let Some(call) = answer.and_then(|it| call::call_of(it, request).ok()) {
        return Ok(vec![call]);
    }
    let is_settled = whole.is_ok() && reading.confidence >= BEYOND_DOUBT;
    let mut others = Vec::new();
    if !is_settled
        && Mechanism::Clauses.is_on()
        && request.answer_tool.is_none()
        && !clauses::has_reservation(text)
    {
        others.extend(judge.for_each_value(&reading)?);
        for clauses in clauses::partitions(&sentence) {
            others.extend(judge.of_clauses(&sentence, &clauses, &reading)?);
        }
    }
    // One call that has read the whole message is better than one that has not.
    others.retain(|(score, calls)| whole.is_err() || calls.len() > 1 && *score > BEYOND_DOUBT);
    match (others.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)), whole) {
        (Some((_, calls)), _) => Ok(merged(calls)),
        (None, Ok(call)) => Ok(vec![call]),
        (None, Err(doubt)) => Err(ModelError::Abstained(format!("read as {reading}: {doubt}"))),
    }
}

struct Judge<'a> {
    library: &'a Library,
    request: &'a ModelRequest,
    caution: Caution,
    readings: HashMap<(String, After<'a>), Reading>,
}

impl<'a> Judge<'a> {
    fn read(&mut self, text: &str, after: After<'a>) -> Result<Reading, ModelError> {
        if let Some(known) = self.readings.get(&(text.into(), after)) {
            return Ok(known.clone());
        }
        let reading = self.library.read(text, self.request, after)?;
        let mut reading = reading.ok_or_else(|| ModelError::Abstained("it has no words".into()))?;
        self.settle(&mut reading);
        let is_sure = call::propose(&reading, self.request, self.caution).is_ok();
        let plain = Plain::of(text).filter(|it| !(is_sure && it.is_marked_in(&reading.example)));
        if let Some(plain) = plain
            && let Some(other) = self.library.read(&plain.text, self.request, after)?
            && let Some(other) = plain.restored(other, self.request)
        {
            reading = other;
            self.settle(&mut reading);
        }
        self.readings.insert((text.into(), after), reading.clone());
        Ok(reading)
    }

    fn settle(&self, reading: &mut Reading) {
        // Two values for one argument are two calls, and no reason to drop one.
        if Mechanism::Schemas.is_on() && self.one_for_each_value(reading).is_none() {
            call::settle(reading, self.request);
        }
    }

    /// None where one call can take both values, as a list does.
    fn one_for_each_value(&self, whole: &Reading) -> Option<[String; 2]> {
        let texts = clauses::for_each_value(&whole.example)?;
        call::call_of(whole.example.clone(), self.request).is_err().then_some(texts)
    }

    fn for_each_value(&mut self, whole: &Reading) -> Result<Option<Calls>, ModelError> {
        let (mut score, mut calls) = (1.0, Vec::new());
        for text in self.one_for_each_value(whole).into_iter().flatten() {
            let reading = self.read(&text, context::after(self.request))?;
            calls.extend(
                call::propose(&reading, self.request, self.caution)
                    .ok()
                    .filter(|_| !reading.example.amends),
            );
            score *= reading.confidence;
        }
        Ok(matches!(&calls[..], [first, second] if first.tool == second.tool)
            .then_some((score, calls)))
    }

    /// The calls of some clauses, if the others are remarks that change nothing about them.
    fn of_clauses(
        &mut self,
        sentence: &Sentence,
        clauses: &[Range<usize>],
        whole: &Reading,
    ) -> Result<Option<Calls>, ModelError> {
        let (mut score, mut calls, mut mentioned) = (1.0, Vec::new(), None);
        let (mut skips_date, mut lacks_date, mut least) = (false, false, 1.0);
        for clause in clauses {
            let after = if calls.is_empty() { context::after(self.request) } else { After::Change };
            let text = &sentence.text[clause.clone()];
            if let Some(last) = calls.last_mut()
                && let Some((confidence, fuller)) = self.afterthought(text, last)?
            {
                (score, *last) = (score * confidence, fuller);
                continue;
            }
            let (mut reading, has_date) = (
                self.read(&clauses::on_its_own(text), after)?,
                sentence.dates().any(|date| clause.contains(&date.start)),
            );
            let (read, confidence) = (reading.example.clone(), reading.confidence);
            let is_understood = read.refers.as_ref().is_none_or(|path| {
                self.refer(&mut reading, mentioned.as_ref())
                    || calls.is_empty() && context::referent(path, self.request).is_some()
            });
            match call::propose(&reading, self.request, self.caution) {
                Ok(call)
                    if is_understood
                        && call::is_complete(&call, self.request)
                        && (calls.is_empty() || !read.amends) =>
                {
                    least = confidence.min(least);
                    lacks_date |= !has_date && read.refers.is_none();
                    calls.push(call);
                    score *= confidence;
                }
                _ => {
                    let as_request =
                        if read.tool.is_some() || read.is_hard { confidence } else { 0.0 };
                    let follows_call = !calls.is_empty();
                    // "I was going to book it and cancel the other" is all musing.
                    let joint = sentence.text[clause.end..].trim_start();
                    let governs_next = chance_of_none(whole) > SURE_OF_NOTHING
                        && !follows_call
                        && (joint.starts_with("and ")
                            || text.ends_with('고') && !text.ends_with("말고"));
                    let may_alter_call = has_date
                        || as_request >= NO_AFTERWORD
                        || chance_of_none(whole) > SURE_OF_NOTHING
                        || clauses::has_retraction(text);
                    if as_request >= NO_REMARK || governs_next || follows_call && may_alter_call {
                        return Ok(None);
                    }
                    skips_date |= has_date;
                    score *= PER_REMARK * (1.0 - as_request);
                }
            }
            mentioned = Some(reading).filter(|it| !it.example.marks.is_empty()).or(mentioned);
        }
        let is_sure = !calls.is_empty() && least >= NO_REMARK;
        Ok((is_sure && !(skips_date && lacks_date)).then_some((score, calls)))
    }

    /// The call with what a later clause adds to it: "…, and the place is Room 4".
    fn afterthought(
        &self,
        text: &str,
        call: &ProposedCall,
    ) -> Result<Option<(f64, ProposedCall)>, ModelError> {
        let mut request = self.request.clone();
        request.waiting = vec![call.clone()];
        let Some(mut reading) = self.library.read(text, &request, After::Proposal(&call.tool))?
        else {
            return Ok(None);
        };
        call::settle(&mut reading, &request);
        let is_new = |mark: &Mark| !call.arguments.contains(&format!("\"{}\":", leaf(&mark.path)));
        let adds = reading.example.amends && reading.example.marks.iter().all(is_new);
        Ok(call::propose(&reading, &request, self.caution)
            .ok()
            .filter(|_| adds)
            .map(|it| (reading.confidence, it)))
    }

    /// Makes "it" mean what an earlier clause has named, by the arguments that the tool has too.
    fn refer(&self, reading: &mut Reading, mentioned: Option<&Reading>) -> bool {
        let tool = self
            .request
            .tools
            .iter()
            .find(|tool| reading.example.tool.as_ref() == Some(&tool.name));
        let Some((tool, Reading { example: earlier, .. })) = tool.zip(mentioned) else {
            return false;
        };
        let names = earlier.marks.iter().filter(|mark| mark.fixed.is_none() && !mark.is_ignored());
        let names = names.map(|mark| {
            Mark::new(leaf(&mark.path), Some(earlier.text[mark.range.clone()].into()), 0..0)
        });
        let is_free = |mark: &Mark| reading.example.marks.iter().all(|own| own.path != mark.path);
        let names = Vec::from_iter(names.filter(|mark| {
            tool.parameters["properties"].get(&mark.path).is_some() && is_free(mark)
        }));
        // A date alone would mean all that is on that day.
        let is_named = names.iter().any(|mark| !mark.is_date(&tool.parameters));
        reading.example.marks.extend(names.into_iter().filter(|_| is_named));
        reading.example.refers.take_if(|_| is_named).is_some()
    }
}

/// Two calls of a tool that takes only a list are one call, since it may take effect only once.
fn merged(mut calls: Vec<ProposedCall>) -> Vec<ProposedCall> {
    let list = |call: &ProposedCall| {
        let arguments: serde_json::Map<String, Value> =
            serde_json::from_str(&call.arguments).ok()?;
        let (name, items) = arguments.iter().next().filter(|_| arguments.len() == 1)?;
        Some((
            name.clone(),
            items.as_array().filter(|all| all.iter().all(Value::is_object))?.clone(),
        ))
    };
    if let [first, second] = &mut calls[..]
        && first.tool == second.tool
        && let Some(((name, earlier), (other, later))) = list(first).zip(list(second))
        && name == other
    {
        first.arguments = serde_json::json!({name: ([earlier, later].concat())}).to_string();
        calls.pop();
    }
    calls
}

fn chance_of_none(reading: &Reading) -> f64 {
    reading.rivals.iter().filter(|(it, _)| it.tool.is_none() && !it.is_hard).map(|it| it.1).sum()
}

/// The tools that a message may be for. One that has no examples always may.
pub(super) fn shortlist(
    library: &Library,
    text: &str,
    request: &ModelRequest,
) -> Option<Vec<String>> {
    let reading = library.read(text, request, context::after(request)).ok()??;
    if reading.example.is_hard {
        return Some(request.tools.iter().map(|tool| tool.name.clone()).collect());
    }
    let chance = |name: &String| {
        let own = reading.rivals.iter().filter(|(it, _)| it.tool.as_ref() == Some(name));
        own.map(|(_, probability)| *probability).reduce(|a, b| a + b).unwrap_or(1.0)
    };
    let is_talk = chance_of_none(&reading) > 0.5;
    let possible = request.tools.iter().filter(|tool| {
        chance(&tool.name)
            >= if is_talk && tool.effect != Effect::Read { 1.0 } else { WORTH_A_LOOK }
    });
    Some(possible.map(|tool| tool.name.clone()).collect())
}
