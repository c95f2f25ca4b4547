//! What can be said of a sentence (its intent) and of each unit (its tag), as the examples define it.
//!
//! Every label has a column of weights. A tag has two: its own, and one that it shares with the
//! arguments of the same name in other tools, so that what a `title` looks like is learnt once.

use biseo_core::example::{Example, Mark};

use super::sentence::{Sentence, overlap};

/// The tag of a unit outside every argument. Slot `n` begins with `2n + 1` and goes on with `2n + 2`.
pub(super) const OUTSIDE: usize = 0;

/// Calling one tool, amending a call of it, calling it for what was just talked about, or calling none.
pub(super) struct Intent {
    /// What its examples have in common, which is all but their words.
    pub kind: Example,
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
        // Intent by intent, so that the columns are the same when the labels are read back.
        let mut examples = Vec::from_iter(examples);
        examples.sort_by_key(|it| (&it.tool, it.amends, it.is_hard, &it.refers));
        for example in examples {
            let index = labels.intent_of(example);
            let mut take = |count: usize| {
                labels.columns += count;
                labels.columns - count
            };
            if index == labels.intents.len() {
                labels.intents.push(Intent {
                    kind: kind_of(example),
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

    /// The labels as a fit stores them: an example of each intent that has all its marks.
    pub(super) fn to_json(&self) -> String {
        let intent = |Intent { kind, slots, .. }: &Intent| {
            let slots = Vec::from_iter(slots.iter().map(|slot| (&slot.path, &slot.fixed)));
            serde_json::json!([kind.tool, kind.amends, kind.is_hard, kind.refers, slots])
        };
        serde_json::Value::from_iter(self.intents.iter().map(intent)).to_string()
    }

    pub(super) fn from_json(json: &[u8]) -> Option<Self> {
        type Stored = (Option<String>, bool, bool, Option<String>, Vec<(String, Option<String>)>);
        let example = |(tool, amends, is_hard, refers, slots): Stored| {
            let marks = slots.into_iter().map(|(path, fixed)| Mark::new(path, fixed, 0..0));
            let mut example = Example::new(tool, String::new(), marks.collect());
            (example.amends, example.is_hard, example.refers) = (amends, is_hard, refers);
            example
        };
        let stored: Vec<Stored> = serde_json::from_slice(json).ok()?;
        Some(Self::new(&Vec::from_iter(stored.into_iter().map(example))))
    }

    /// How many intents and arguments there are to tell apart.
    pub(super) fn count(&self) -> usize {
        self.intents.iter().map(|intent| 1 + intent.slots.len()).sum()
    }

    /// The index of the example's intent, or the next free index.
    pub(super) fn intent_of(&self, example: &Example) -> usize {
        let fits = |Intent { kind, .. }: &Intent| {
            (&kind.tool, kind.amends, kind.is_hard, &kind.refers)
                == (&example.tool, example.amends, example.is_hard, &example.refers)
        };
        self.intents.iter().position(fits).unwrap_or(self.intents.len())
    }

    /// The intents in the running. Amendments of different tools sound alike, and like a change to
    /// what has just been saved, so only those compete that the conversation allows. Where it is not
    /// clear which, all do, lest they be taken for new requests.
    pub(super) fn rivals(&self, after: After) -> Vec<usize> {
        let amends = |tool, it: &Intent| it.kind.amends && it.kind.tool.as_deref() == Some(tool);
        let is_amendable = |tool| self.intents.iter().any(|it| amends(tool, it));
        let can_refer = self.intents.iter().any(|it| it.kind.refers.is_some());
        let competes = |intent: &Intent| match after {
            After::Proposal(tool) if is_amendable(tool) => {
                amends(tool, intent) || !intent.kind.amends && intent.kind.refers.is_none()
            }
            After::Read(tool) if is_amendable(tool) => amends(tool, intent) || !intent.kind.amends,
            After::Read(_) | After::Change if can_refer => !intent.kind.amends,
            After::Nothing => !intent.kind.amends,
            _ => true,
        };
        (0..self.intents.len()).filter(|index| competes(&self.intents[*index])).collect()
    }
}

/// What came before a message.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum After<'a> {
    Nothing,
    /// Several calls that wait.
    Unclear,
    /// A write or an action of this tool that waits, or that did not happen.
    Proposal(&'a str),
    Read(&'a str),
    Change,
}

fn kind_of(example: &Example) -> Example {
    let mut kind = Example::new(example.tool.clone(), String::new(), Vec::new());
    (kind.amends, kind.is_hard) = (example.amends, example.is_hard);
    kind.refers.clone_from(&example.refers);
    kind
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
