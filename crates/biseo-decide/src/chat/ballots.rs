//! Reads the embedded chat model's own probabilities, from how it would begin to reply.

use std::collections::HashSet;

use biseo_core::Language;
use biseo_core::model::{Ballot, Scorer};

use super::Verdicts;
use crate::DecideError;
use crate::asked::{Alternative, Asked, Kind};

const INSTRUCTION: &str = "You read a text and answer a question about it.";
/// A choice is asked in three ways, since a small model takes the first of any list, and is unsteady
/// on one wording. These weights did best on the mail agent's tuning set and a dozen short texts.
const WEIGHT_OF_OPTION: f64 = 1.5;
const WEIGHT_OF_LIST: f64 = 0.45;
/// SmolLM2 says yes too readily, by about this much in log-odds on the same texts.
const LEANING_OF_SMOLLM: f64 = 1.0;
/// A longer option is answered with its number.
const LONGEST_REPLY: usize = 40;

/// One thing that the model is asked.
struct Wording {
    question: String,
    replies: Vec<String>,
    /// The slot that a no and a yes are about. Otherwise there is a reply for each slot.
    slot: Option<usize>,
    weight: f64,
}

pub(super) async fn score(
    scorer: &dyn Scorer,
    text: &str,
    questions: &[Asked],
    language: Language,
) -> Result<Verdicts, DecideError> {
    let mut verdicts = Verdicts::default();
    for asked in questions {
        let mut logits = vec![0.0; asked.options.len()];
        for Wording { question, replies, slot, weight } in wordings(asked) {
            // The text comes first, so that the model reads it once for all of them.
            let question = format!("Text:\n{text}\n\n{question}");
            let tally = scorer
                .score(Ballot { instruction: INSTRUCTION.into(), question, replies }, language)
                .await?;
            let weighed =
                Vec::from_iter(tally.log_probabilities.iter().map(|it| f64::from(*it) * weight));
            match (slot, &weighed[..]) {
                (Some(slot), [no, yes]) => logits[slot] += yes - no,
                _ => logits.iter_mut().zip(weighed).for_each(|(sum, logit)| *sum += logit),
            }
            (verdicts.model, verdicts.input_tokens) =
                (tally.model, verdicts.input_tokens + tally.tokens);
        }
        if asked.kind == Kind::Noul && verdicts.model.contains("SmolLM2") {
            let yes = asked.slots().zip(&mut logits).filter(|(option, _)| option.key == "true");
            yes.for_each(|(_, logit)| *logit -= LEANING_OF_SMOLLM);
        }
        verdicts.logits.push(logits);
    }
    Ok(verdicts)
}

fn wordings(asked: &Asked) -> Vec<Wording> {
    match asked.kind {
        Kind::Noul => vec![yes_or_no(asked)],
        Kind::Score => vec![list(asked, 1.0)],
        Kind::Choice => {
            let openings = [format!("{} Is it", asked.instructions), "Is the text about".into()];
            let each = openings.iter().flat_map(|opening| {
                asked.slots().zip(0..).map(move |(option, slot)| one_option(opening, option, slot))
            });
            each.chain([list(asked, WEIGHT_OF_LIST)]).collect()
        }
    }
}

fn one_option(
    opening: &str,
    Alternative { label, description, .. }: &Alternative,
    slot: usize,
) -> Wording {
    let more = description.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
    let question = format!("{opening} {label}{more}? Answer yes or no.");
    Wording {
        question,
        replies: vec!["No".into(), "Yes".into()],
        slot: Some(slot),
        weight: WEIGHT_OF_OPTION,
    }
}

fn yes_or_no(asked: &Asked) -> Wording {
    let side = |option: &Alternative| if option.key == "true" { "Yes" } else { "No" };
    let meaning = |option: &Alternative| {
        let words =
            option.description.as_ref().or((option.label != option.key).then_some(&option.label))?;
        Some(format!(" {} means: {words}.", side(option)))
    };
    let meanings = String::from_iter(asked.slots().filter_map(meaning));
    let question = format!("{}{meanings} Answer yes or no.", asked.instructions);
    Wording {
        question,
        replies: asked.slots().map(|it| side(it).into()).collect(),
        slot: None,
        weight: 1.0,
    }
}

fn list(asked: &Asked, weight: f64) -> Wording {
    let word = |option: &Alternative| match asked.kind {
        Kind::Score => option.description.clone().unwrap_or_default(),
        _ => option.label.clone(),
    };
    let words = Vec::from_iter(asked.slots().map(word));
    let is_short = |word: &&String| (1..=LONGEST_REPLY).contains(&word.chars().count());
    let replies = match HashSet::<_>::from_iter(words.iter().filter(is_short)).len() == words.len()
    {
        true => words.clone(),
        false => (1..=words.len()).map(|number| number.to_string()).collect(),
    };
    let line = |((option, word), reply): ((&Alternative, &String), &String)| {
        let mut parts = Vec::from_iter(
            [reply, word].into_iter().chain(&option.description).map(String::as_str),
        );
        parts.dedup();
        format!("\n- {}", parts.join(": "))
    };
    let lines = String::from_iter(asked.slots().zip(&words).zip(&replies).map(line));
    Wording {
        question: format!("Question: {}\nAnswer with one of:{lines}", asked.instructions),
        replies,
        slot: None,
        weight,
    }
}
