//! Examples that every agent gets besides its own: what must not lead to one call.

use std::collections::BTreeMap;

use biseo_core::example::{Example, Mark};
use fastrand::Rng;

use super::parts::{Part, Parts};
use super::sentence::Sentence;
use super::undated::without_dates;
use super::vary::{conjugate, is_command, one_of, open_with};
use crate::mechanism::Mechanism;

const SMALL_TALK: &str = include_str!("small-talk.txt");
/// In English, and in Korean.
const NEGATIONS: [&str; 2] = [
    "Don't |don't |dont |Do not |Please don't |Please do not |No need to |Whatever you do, don't |I don't want you to |Wait, don't ",
    "지 마|지마|지 마세요|지 말아줘|지 말아 주세요|지 말고|지 말고 그대로 둬|지 말고 그냥 놔둬|면 안 돼|지 않아도 돼|지는 마",
];
const JOINTS: [&str; 2] =
    [" and | and |, and |, then | and then | and also |. Also |, also ", " | |, | 그리고 "];

/// The agent's examples with those that follow from them.
pub(super) fn completed(own: &[Example]) -> Vec<Example> {
    let mut all = [own, &without_dates(own)].concat();
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for example in own.iter().filter(|it| it.tool.is_some() && !it.amends) {
        let parts = Parts::of(&Sentence::new(&example.text), example);
        groups.entry((parts.is_korean, &example.tool)).or_default().push(parts);
    }
    let mut rng = Rng::with_seed(3);
    groups.values_mut().for_each(|group| rng.shuffle(group));
    for ((is_korean, tool), group) in &groups {
        // Enough to be learnt, and never so many that they drown a tool with few examples.
        let share = group.len().isqrt().div_ceil(2) + group.len() / 25;
        if Mechanism::Negatives.is_on() {
            all.extend(group.iter().filter_map(|it| negated(it.clone(), &mut rng)).take(share));
        }
        let others =
            groups.iter().filter(|((korean, other), _)| korean == is_korean && other != tool);
        let others = Vec::from_iter(others.flat_map(|(_, group)| group));
        let pairs = group.iter().rev().filter_map(|first| {
            let second = *rng.choice(&others)?;
            joined(first.clone(), second.clone(), &mut rng)
        });
        all.extend(pairs.take(if Mechanism::Clauses.is_on() { share } else { 0 }));
    }
    let talk = SMALL_TALK.lines().filter(|it| !it.starts_with('#') && Mechanism::Negatives.is_on());
    let talk = talk.filter(|text| own.iter().all(|it| it.text != *text));
    all.extend(talk.take(own.len() / 2).map(|text| Example::new(None, text.into(), Vec::new())));
    all
}

fn negated(mut request: Parts, rng: &mut Rng) -> Option<Example> {
    let negation = one_of(NEGATIONS[usize::from(request.is_korean)], rng);
    match request.is_korean {
        true => conjugate(&mut request, negation)?,
        false => is_command(&request).then(|| open_with(&mut request, negation))?,
    }
    Some(without_tool(&request))
}

fn joined<'a>(mut first: Parts<'a>, mut second: Parts<'a>, rng: &mut Rng) -> Option<Example> {
    match first.is_korean {
        true => conjugate(&mut first, "고")?,
        false => is_command(&first).then_some(())?,
    }
    // A mark of all the words says nothing of how a request is put.
    second.parts.iter().find(|part: &&Part| part.mark.is_none())?;
    open_with(&mut second, one_of(JOINTS[usize::from(first.is_korean)], rng));
    first.parts.extend(second.parts);
    let mut example = without_tool(&first);
    example.is_hard = true;
    (example.text.chars().count() <= Example::MAX_CHARS).then_some(example)
}

/// The values stay marked, so that none of them is learnt as the reason.
fn without_tool(parts: &Parts) -> Example {
    let (example, _) = parts.joined();
    let values = example.marks.iter().filter(|mark| mark.fixed.is_none());
    let marks = values.map(|it| Mark::new(super::labels::leaf(&it.path), None, it.range.clone()));
    Example::new(None, example.text.clone(), marks.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_negated_and_joined_in_both_languages() {
        let yaml = "order: ['[item 펜] 주문해줘', 'Order a [item pen]']\ncancel: ['[item 자] 취소해 줘', 'Cancel the [item ruler]']";
        let all = completed(&Example::from_yaml(yaml).unwrap());
        let has = |is_hard: bool, words: &[&str]| {
            let mut untooled = all.iter().filter(|it| it.tool.is_none() && it.is_hard == is_hard);
            untooled.any(|it| words.iter().all(|word| it.marked().contains(word)))
        };
        assert!(has(false, &["[item 펜] 주문하"]) && has(false, &[" order a [item pen]"]));
        assert!(
            has(true, &["주문하고", "[item 자]"])
                && has(true, &["Order a", "cancel the [item ruler]"])
        );
    }
}
