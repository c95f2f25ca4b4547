//! Makes new examples from the written ones, so that a phrasing is learnt apart from its values and
//! from how it was typed. It knows Korean and English, and nothing of any agent.

use std::collections::HashMap;

use biseo_core::example::Mark;
use fastrand::Rng;

use super::korean::{self, ends_in_consonant};
use super::labels::leaf;
use super::parts::{Part, Parts, Run};
use super::sentence::{Shape, is_syllable};
use crate::mechanism::Mechanism;

/// What people put around any request: in English, and in Korean.
const OPENINGS: [&str; 2] = [
    "hey |Hey, |hi, |Hi! |Hello, |ok |OK, |oh and |also |Also, |so |um |quick one: |Good morning, |sorry, |thanks. |great, |btw |Hi there, |now |oh, |then ",
    "아 |음 |저기 |혹시 |아 맞다 |아참 |안녕하세요, |안녕하세요. |그리고 |참 |일단 |미안한데 |죄송한데 |죄송하지만 |오케이 |고마워. |야 |저기요 |그럼 |아 그리고 |근데 ",
];
const CLOSINGS: [&str; 2] = [
    " please|, please| pls| plz|, thanks|. Thanks!| thx|. Thank you.| for me|!| asap",
    " ㅎㅎ|~|!!| ㅠㅠ| ㅋㅋ|^^|. 감사합니다|. 고마워| 부탁해| 좀|. 부탁드립니다| ㅇㅇ",
];
const COURTESIES: &str = "Please |please |Can you |can you |Could you |Could you please |Would you |pls |can u |I'd like to |I need to |I want to |Would you mind to |Just |Go ahead and |Kindly |I need you to |Let's ";
const FAVOURS: &str = "줘| 줘| 주세요|주세요| 줄래?|줄래| 주실래요?| 주시겠어요?| 주실 수 있나요?| 주실 수 있을까요?| 줄 수 있어?| 주시면 감사하겠습니다|주라|줘요|줘라|주셈|주삼|줭|죠|주세여|주세용| 놔|놔줘| 둬| 봐||요| 주십시오| 주면 좋겠어";
const REMARKS: &str = include_str!("remarks.txt");
/// An English sentence that starts with one of these is no command.
const NO_VERBS: &str = "i i'd i'm i've i'll im my me we we're let's lets you your it it's its this that the a an any am is are was were do does did don't dont can could will would should shall may have has what what's whats when when's where which who who's whos why how how's and or but no not never yes ok okay hey hi hello please pls on in at for from to with new next actually sorry wait oh so also just there";

/// Values can stand in for each other when their arguments have the same name and language.
type Kind<'a> = (&'a str, Option<&'a str>, bool, Option<Shape>);

pub(super) struct Varier<'a> {
    values: HashMap<Kind<'a>, Vec<&'a Part<'a>>>,
}

fn kind<'a>(parts: &Parts, part: &Part, mark: &'a Mark) -> Kind<'a> {
    (leaf(&mark.path), mark.fixed.as_deref(), parts.is_korean, part.special_date())
}

/// Every word that variation adds, which so is no stranger in a request.
pub(super) fn fillers() -> impl Iterator<Item = &'static str> {
    OPENINGS.into_iter().chain(CLOSINGS).chain([COURTESIES, FAVOURS])
}

pub(super) fn one_of(choices: &'static str, rng: &mut Rng) -> &'static str {
    choices.split('|').nth(rng.usize(..choices.split('|').count())).unwrap_or_default()
}

impl<'a> Varier<'a> {
    pub(super) fn new(examples: &'a [Parts<'a>]) -> Self {
        let mut values: HashMap<_, Vec<_>> = HashMap::new();
        for example in examples {
            for part in &example.parts {
                part.mark
                    .iter()
                    .for_each(|it| values.entry(kind(example, part, it)).or_default().push(part));
            }
        }
        Self { values }
    }

    /// The example with other values, and now and then said or typed another way.
    pub(super) fn vary(&self, example: &Parts<'a>, rng: &mut Rng) -> Parts<'a> {
        let mut varied = example.clone();
        if Mechanism::Recombination.is_on() {
            for (index, part) in varied.parts.iter_mut().enumerate() {
                if let Some(other) = self.other_value(example, index, rng) {
                    part.runs.clone_from(&other.runs);
                }
            }
        }
        if Mechanism::Retyping.is_on() {
            rephrase(&mut varied, rng);
            retype(&mut varied, rng);
        }
        varied
    }

    fn other_value(&self, example: &Parts<'a>, index: usize, rng: &mut Rng) -> Option<&Part<'a>> {
        let (own, mark) = (&example.parts[index], example.parts[index].mark?);
        let next = example.parts.get(index + 1).and_then(|it| it.runs.first());
        let has_particle = next.is_some_and(|run| run.text.starts_with(is_syllable));
        let consonant = |part: &Part| part.last_char().and_then(ends_in_consonant);
        let fits = |other: &&Part| {
            !has_particle || consonant(other).is_none_or(|c| consonant(own) != Some(!c))
        };
        // Cue words and separators belong to the phrasing, not to the values.
        let is_phrasing = mark.fixed.is_some()
            || example.example.marks.iter().any(|other| {
                other.path.strip_prefix(&mark.path).is_some_and(|rest| rest.starts_with('.'))
            });
        let pool = self.values.get(&kind(example, own, mark)).filter(|_| !is_phrasing)?;
        (0..8).filter_map(|_| rng.choice(pool).copied()).find(fits)
    }
}

/// Whether an English sentence starts with a verb, as far as can be told without a dictionary.
pub(super) fn is_command(example: &Parts) -> bool {
    let first = example.parts.first().filter(|part| part.mark.is_none_or(|it| it.fixed.is_some()));
    let run = first.and_then(|part| part.runs.first()).filter(|run| run.date.is_none());
    let word = run.and_then(|run| run.text.split([' ', ',']).next()).unwrap_or_default();
    !example.is_korean
        && example.example.tool.is_some()
        && example.example.text.contains(' ')
        && !example.example.text.ends_with('?')
        && word.starts_with(char::is_alphabetic)
        && !NO_VERBS.split(' ').any(|it| it.eq_ignore_ascii_case(word))
}

/// Puts words in front, and so ends the first word's capital letter.
pub(super) fn open_with(example: &mut Parts, words: &str) {
    let first =
        example.parts.first_mut().filter(|part| part.mark.is_none_or(|it| it.fixed.is_some()));
    if let Some(run) =
        first.and_then(|part| part.runs.first_mut()).filter(|it| !it.text.starts_with("I "))
    {
        run.text.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
    }
    example.parts.insert(0, Part::plain(words));
}

/// Ends a Korean request with its verb's stem and `ending`, if it has such a verb.
pub(super) fn conjugate(example: &mut Parts, ending: &str) -> Option<()> {
    let words = example.ending()?;
    *words = korean::with_stem(words)? + ending;
    Some(())
}

fn rephrase(example: &mut Parts, rng: &mut Rng) {
    // A mark of all the words, such as a question to look up, would have to take these in too.
    let (language, is_framed) =
        (usize::from(example.is_korean), example.parts.iter().any(|it| it.mark.is_none()));
    if !is_framed {
        return;
    }
    match rng.f32() {
        ..0.08 if Mechanism::Clauses.is_on() => {
            _ = conjugate(example, one_of("고|고|고 나서", rng))
        }
        ..0.4 => {
            if let Some(words) = example.ending()
                && let Some(verb) = korean::before_favour(words)
            {
                *words = format!("{verb}{}", one_of(FAVOURS, rng));
            }
        }
        _ => {}
    }
    if let Some(words) = example.ending().filter(|_| rng.f32() < 0.3) {
        words.truncate(words.trim_end_matches(['.', '!', '?']).len());
    }
    if is_command(example) && rng.f32() < 0.3 {
        let courtesy = one_of(COURTESIES, rng);
        open_with(example, courtesy);
        example.parts.extend((courtesy.contains("you ") && rng.bool()).then(|| Part::plain("?")));
    }
    match rng.f32() {
        ..0.1 => open_with(example, one_of(OPENINGS[language], rng)),
        ..0.25 => add_remark(example, rng),
        _ => {}
    }
    let is_closed =
        example.parts.last().and_then(Part::last_char).is_some_and(|it| ".?!".contains(it));
    match rng.f32() {
        _ if is_closed => {}
        ..0.1 => example.parts.push(Part::plain(one_of(CLOSINGS[language], rng))),
        ..0.22 => example.parts.push(Part::plain(".")),
        _ => {}
    }
}

fn add_remark(example: &mut Parts, rng: &mut Rng) {
    let remarks =
        REMARKS.lines().skip(1).filter(|it| it.contains(is_syllable) == example.is_korean);
    let remark = rng.choice(Vec::from_iter(remarks)).unwrap_or_default();
    let joint = one_of(if example.is_korean { " | |, |. " } else { ", |, |. | - " }, rng);
    let is_closed =
        example.parts.last().and_then(Part::last_char).is_some_and(|it| ".?!".contains(it));
    match remark.strip_suffix('…') {
        Some(cause) => open_with(example, &format!("{cause} ")),
        None if rng.f32() < 0.6 => open_with(example, &format!("{remark}{joint}")),
        None => example
            .parts
            .push(Part::plain(format!("{}{remark}", if is_closed { " " } else { joint }))),
    }
}

fn retype(example: &mut Parts, rng: &mut Rng) {
    let (is_unspaced, is_lower_case) = (example.is_korean && rng.f32() < 0.12, rng.f32() < 0.3);
    let has_slips = rng.f32() < 0.12;
    for Run { text, date } in example.parts.iter_mut().flat_map(|part| &mut part.runs) {
        if is_unspaced && date.is_none() {
            text.retain(|character| character != ' ');
        }
        if is_lower_case {
            text.make_ascii_lowercase();
        }
        if has_slips && date.is_none() && rng.bool() {
            *text = with_slip(text, rng);
        }
    }
}

/// Drops, doubles or swaps a letter, or changes one of a syllable's.
fn with_slip(text: &str, rng: &mut Rng) -> String {
    let mut characters = Vec::from_iter(text.chars());
    let is_inside = |at: &usize| characters[at - 1..=*at].iter().all(|it| it.is_alphabetic());
    if let Some(at) = rng.choice(Vec::from_iter((1..characters.len()).filter(is_inside))) {
        match (korean::letters(characters[at]), rng.u8(..3)) {
            (Some([first, vowel, _]), 0) => {
                characters[at] = korean::syllable([first, vowel, rng.u32(..22)]).unwrap_or('가')
            }
            (Some([first, _, last]), _) => {
                characters[at] = korean::syllable([first, rng.u32(..21), last]).unwrap_or('가')
            }
            (None, 0) => _ = characters.remove(at),
            (None, 1) => characters.insert(at, characters[at]),
            (None, _) => characters.swap(at - 1, at),
        }
    }
    String::from_iter(characters)
}
