//! What can be said of a sentence (its intent) and of each unit (its tag), as the examples define it.
//!
//! Every label has a column of weights. A tag has two: its own, and one that it shares with the
//! arguments of the same name in other tools, so that what a `title` looks like is learnt once.

use biseo_core::example::{Example, Mark};

use super::sentence::{Sentence, overlap};

/// The tag of a unit outside every argument. Slot `n` begins with `2n + 1` and goes on with `2n + 2`.
pub(super) const OUTSIDE: usize = 0;

/// Calling one tool, amending a call of one tool, or calling none.
pub(super) struct Intent {
    pub tool: Option<String>,
    pub amends: bool,
    slots: Vec<Slot>,
    /// The column that scores the whole sentence.
    pub column: usize,
    /// Each tag's own and shared column.
    pub tags: Vec<[usize; 2]>,
}

#[derive(PartialEq)]
struct Slot {
    path: String,
    fixed: Option<String>,
}

impl Slot {
    fn holds(&self, mark: &Mark) -> bool {
        self.path == mark.path && self.fixed == mark.fixed
    }
}

pub(super) struct Labels {
    pub intents: Vec<Intent>,
    pub columns: usize,
}

/// The last name of a path.
pub(super) fn leaf(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

impl Labels {
    pub(super) fn new(examples: &[Example]) -> Self {
        let shared_outside = 0;
        let mut labels = Self { intents: Vec::new(), columns: 1 };
        let mut shared = std::collections::HashMap::new();
        for example in examples {
            let index = labels.intent_of(example);
            let mut take = |count: usize| {
                labels.columns += count;
                labels.columns - count
            };
            if index == labels.intents.len() {
                labels.intents.push(Intent {
                    tool: example.tool.clone(),
                    amends: example.amends,
                    slots: Vec::new(),
                    column: take(1),
                    tags: vec![[take(1), shared_outside]],
                });
            }
            let intent = &mut labels.intents[index];
            for mark in &example.marks {
                if !intent.slots.iter().any(|slot| slot.holds(mark)) {
                    let shared =
                        *shared.entry((leaf(&mark.path), &mark.fixed)).or_insert_with(|| take(2));
                    let own = take(2);
                    intent.tags.extend([[own, shared], [own + 1, shared + 1]]);
                    intent.slots.push(Slot { path: mark.path.clone(), fixed: mark.fixed.clone() });
                }
            }
        }
        labels
    }

    /// How many intents and arguments there are to tell apart.
    pub(super) fn count(&self) -> usize {
        self.intents.iter().map(|intent| 1 + intent.slots.len()).sum()
    }

    /// The index of the example's intent, or the next free index.
    pub(super) fn intent_of(&self, example: &Example) -> usize {
        let fits = |intent: &Intent| intent.tool == example.tool && intent.amends == example.amends;
        self.intents.iter().position(fits).unwrap_or(self.intents.len())
    }

    /// The intents in the running. Amendments of different tools sound alike, so only those of
    /// the `waiting` tool compete. If it has none, all do, lest they be taken for new requests.
    pub(super) fn rivals(&self, waiting: Option<&str>) -> Vec<usize> {
        let amends_waiting = |intent: &Intent| intent.amends && intent.tool.as_deref() == waiting;
        let is_amendable = self.intents.iter().any(amends_waiting);
        let competes = |intent: &Intent| !intent.amends || !is_amendable || amends_waiting(intent);
        (0..self.intents.len()).filter(|index| competes(&self.intents[*index])).collect()
    }
}

fn continues(tag: usize) -> bool {
    tag != OUTSIDE && tag.is_multiple_of(2)
}

pub(super) fn may_follow(previous: usize, tag: usize) -> bool {
    !continues(tag) || previous == tag || previous + 1 == tag
}

impl Intent {
    pub(super) fn tags_of(&self, sentence: &Sentence, marks: &[Mark]) -> Vec<usize> {
        let mut previous = None;
        let tags = sentence.units.iter().map(|unit| {
            let mark = marks.iter().find(|mark| overlap(&mark.range, &unit.range));
            let goes_on = std::mem::replace(&mut previous, mark) == mark;
            let slot = mark.and_then(|mark| self.slots.iter().position(|slot| slot.holds(mark)));
            slot.map_or(OUTSIDE, |slot| 2 * slot + 1 + usize::from(goes_on))
        });
        tags.collect()
    }

    pub(super) fn marks_of(&self, sentence: &Sentence, tags: &[usize]) -> Vec<Mark> {
        let mut marks: Vec<Mark> = Vec::new();
        for (unit, &tag) in sentence.units.iter().zip(tags).filter(|(_, tag)| **tag != OUTSIDE) {
            match marks.last_mut() {
                Some(mark) if continues(tag) => mark.range.end = unit.range.end,
                _ => {
                    let slot = &self.slots[(tag - 1) / 2];
                    marks.push(Mark::new(&slot.path, slot.fixed.clone(), unit.range.clone()));
                }
            }
        }
        marks
    }
}
