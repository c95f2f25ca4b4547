//! Chooses the few examples that go into the prompt.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use biseo_core::example::Example;
use biseo_core::model::{ModelRequest, ToolSpec};
use biseo_when::Language;
use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;

use super::prompt::is_shortlisted;

/// About 55 tokens each. Every tool with examples gets one, even past this number.
const MOST_SHOTS: usize = 14;
/// These are read anew for every request, at about a second each on two cores.
const SIMILAR_SHOTS: usize = 3;

pub(super) struct Shot<'a> {
    pub text: &'a str,
    /// `{"name", "arguments"}`, or `None` when no tool fits.
    pub call: Option<Value>,
}

impl<'a> Shot<'a> {
    /// `None` for an example that this request cannot use.
    fn new(example: &'a Example, request: &ModelRequest) -> Option<Self> {
        let call = match &example.tool {
            _ if !example.stands_alone() => return None,
            None if request.answer_tool.is_some() => return None,
            None => None,
            Some(name) => {
                let tool = request.tools.iter().find(|tool| tool.name == *name)?;
                Some(json!({"name": name, "arguments": example.arguments(&tool.parameters).ok()?}))
            }
        };
        Some(Self { text: &example.text, call })
    }
}

/// The examples of one tool, or of no tool.
struct Group<'a> {
    /// Best first.
    shots: Vec<Shot<'a>>,
    /// Its share of the prompt, which grows with the root of its number of examples.
    weight: usize,
    quota: usize,
}

/// A choice that depends only on the agent and the language, so that the prefix can be cached.
pub(super) fn varied(request: &ModelRequest) -> Vec<Shot<'_>> {
    let mut groups: Vec<_> = (request.tools.iter().map(Some).chain([None]))
        .map(|tool| group(request, tool))
        .filter(|group| !group.shots.is_empty())
        .collect();
    for _ in groups.len()..MOST_SHOTS {
        let open = groups.iter_mut().filter(|group| group.quota < group.shots.len());
        if let Some(group) = open.max_by_key(|group| group.weight / (group.quota + 1)) {
            group.quota += 1;
        }
    }
    // Each tool's shots are spread evenly, since a small model imitates whatever came last.
    let spread = |Group { shots, quota, .. }| {
        let places = (0..quota).map(move |index| (2 * index + 1) * 1000 / quota);
        places.zip::<Vec<Shot>>(shots)
    };
    let mut shots: Vec<_> = groups.into_iter().flat_map(spread).collect();
    shots.sort_by_key(|(place, _)| *place);
    shots.into_iter().map(|(_, shot)| shot).collect()
}

fn group<'a>(request: &'a ModelRequest, tool: Option<&ToolSpec>) -> Group<'a> {
    let is_for_tool = |example: &&Example| {
        example.stands_alone() && example.tool.as_ref() == tool.map(|tool| &tool.name)
    };
    let mut examples: Vec<_> = request.examples.iter().filter(is_for_tool).collect();
    let is_in_language = |example: &&Example| Language::of(&example.text) == Some(request.language);
    if examples.iter().any(is_in_language) {
        examples.retain(is_in_language);
    }
    let weight = (examples.len() << 20).isqrt();

    let shots = most_varied_first(examples)
        .filter_map(|example| Shot::new(example, request))
        .take(MOST_SHOTS)
        .collect();
    Group { shots, weight, quota: 1 }
}

/// One example of each combination of arguments, the commonest first, then a second of each.
fn most_varied_first(examples: Vec<&Example>) -> impl Iterator<Item = &Example> {
    let mut by_arguments = BTreeMap::<_, Vec<_>>::new();
    for example in examples {
        let mut paths: Vec<_> = example.marks.iter().map(|mark| &mark.path).collect();
        paths.sort();
        by_arguments.entry(paths).or_default().push(example);
    }
    let mut ranked = Vec::new();
    for alike in by_arguments.values() {
        // Neighbours in a file are alike, so jump about, starting in the middle.
        let mut order: Vec<usize> = (0..alike.len()).collect();
        order.sort_by_key(|index| ((index + alike.len() / 2) % alike.len()).reverse_bits());
        let rounds = order.into_iter().enumerate();
        ranked.extend(rounds.map(|(round, index)| ((round, Reverse(alike.len())), alike[index])));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, example)| example)
}

/// The examples that are spelled most like `text`, the closest last.
pub(super) fn similar<'a>(request: &'a ModelRequest, text: &str) -> Vec<Shot<'a>> {
    let wanted = trigrams(text);
    let closeness = |example: &Example| {
        let own = trigrams(&example.text);
        let shared = own.intersection(&wanted).count();
        shared * shared * 1000 / own.len().max(1)
    };
    let mut ranked =
        Vec::from_iter(request.examples.iter().map(|example| (closeness(example), example)));
    ranked.sort_by_key(|(closeness, _)| Reverse(*closeness));
    let related = ranked.into_iter().take_while(|(closeness, _)| *closeness > 0);
    let related =
        related.filter(|(_, it)| it.tool.as_ref().is_none_or(|tool| is_shortlisted(request, tool)));
    let shots = related.filter_map(|(_, example)| Shot::new(example, request));
    // Examples for no tool are often near misses, and several would talk the model out of a call.
    let mut may_decline = true;
    let shots = shots.filter(|shot| shot.call.is_some() || std::mem::take(&mut may_decline));
    let mut shots = Vec::from_iter(shots.take(SIMILAR_SHOTS));
    shots.reverse();
    shots
}

/// Leaves dates out, since any kind of request may have one.
fn trigrams(text: &str) -> BTreeSet<[char; 3]> {
    let mut text: String = text.nfc().take(Example::MAX_CHARS).collect();
    for date in biseo_when::find(&text).into_iter().rev() {
        text.replace_range(date, "#");
    }
    let characters = Vec::from_iter(format!(" {} ", text.to_lowercase()).chars());
    characters.array_windows().copied().collect()
}
