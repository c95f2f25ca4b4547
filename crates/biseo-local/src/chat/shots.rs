//! Chooses the few examples that go into the prompt. The choice depends only on the agent and
//! the language, so the prompt's prefix can be cached.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use biseo_core::example::Example;
use biseo_core::model::{ModelRequest, ToolSpec};
use biseo_when::Language;
use serde_json::{Value, json};

/// About 55 tokens each. Every tool with examples gets one, even past this number.
const MOST_SHOTS: usize = 20;
/// Files begin their examples for no tool with small talk. Later ones include requests that are
/// merely too hard for the matcher, which the chat model must not learn to decline.
const SMALL_TALK: usize = 16;

pub(super) struct Shot<'a> {
    pub text: &'a str,
    /// `{"name", "arguments"}`, or `None` when no tool fits.
    pub call: Option<Value>,
}

/// The examples of one tool, or of no tool.
struct Group<'a> {
    /// Best first.
    shots: Vec<Shot<'a>>,
    /// Its share of the prompt, which grows with the root of its number of examples.
    weight: usize,
    quota: usize,
}

pub(super) fn choose(request: &ModelRequest) -> Vec<Shot<'_>> {
    let declining = request.answer_tool.is_none().then_some(None);
    let mut groups: Vec<_> = (request.tools.iter().map(Some).chain(declining))
        .map(|tool| group(request, tool))
        .filter(|group| !group.shots.is_empty())
        .collect();
    for _ in groups.len()..MOST_SHOTS {
        let open = groups
            .iter_mut()
            .filter(|group| group.quota < group.shots.len());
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
        !example.amends && example.tool.as_ref() == tool.map(|tool| &tool.name)
    };
    let mut examples: Vec<_> = request.examples.iter().filter(is_for_tool).collect();
    let is_in_language = |example: &&Example| Language::of(&example.text) == Some(request.language);
    if examples.iter().any(is_in_language) {
        examples.retain(is_in_language);
    }
    let weight = (examples.len() << 20).isqrt();
    if tool.is_none() {
        examples.truncate(SMALL_TALK);
    }

    let to_shot = |example: &'a Example| {
        let call = match tool {
            Some(tool) => Some(
                json!({"name": tool.name, "arguments": example.arguments(&tool.parameters).ok()?}),
            ),
            None => None,
        };
        Some(Shot {
            text: &example.text,
            call,
        })
    };
    let shots = most_varied_first(examples)
        .filter_map(to_shot)
        .take(MOST_SHOTS)
        .collect();
    Group {
        shots,
        weight,
        quota: 1,
    }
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
