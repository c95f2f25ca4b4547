//! A chat model as the engine. The embedded one is read for its own probabilities, and any other
//! is asked to state them.

mod ballots;
mod ratings;

use std::ops::Range;

use biseo_core::model::Model;

use crate::asked::Asked;
use crate::conclusion::{Examined, Scored};
use crate::reading::{CutText, Room};
use crate::{DecideError, Prediction, Request, Usage};

/// The tokens of state that each kind reads at once. A small model loses its way in more.
const EMBEDDED_ROOM: usize = 512;
const REMOTE_ROOM: usize = 8000;

/// What a model made of one part of the state.
#[derive(Default)]
struct Verdicts {
    model: String,
    /// For each question, one for each slot.
    logits: Vec<Vec<f64>>,
    input_tokens: usize,
    output_tokens: usize,
}

pub(crate) async fn answer(
    model: &dyn Model,
    request: &Request,
    text: &str,
    questions: &[Asked],
) -> Result<Prediction, DecideError> {
    let (scorer, places) = (model.scorer(), estimated_tokens(text));
    let usual = if scorer.is_some() { EMBEDDED_ROOM } else { REMOTE_ROOM };
    let for_state = request.max_len.unwrap_or(usual.min(model.history_tokens().unwrap_or(usual)));
    let room = |asked: &Asked| Room {
        for_state,
        taken: asked.texts().map(|it| estimated_tokens(it).len()).sum(),
    };
    let state = CutText { text, places: &places };
    let readings = state.plan(request, questions, &Vec::from_iter(questions.iter().map(room)))?;

    // Every question has the same room, and so the same passes.
    let (mut engine, mut usage) = (model.name().to_owned(), Usage::default());
    let mut passes = Vec::from_iter(questions.iter().map(|_| Vec::new()));
    for tokens in readings.first().map_or(&[][..], |reading| reading.passes()) {
        let part = &text[state.bytes(tokens)];
        let verdicts = match &scorer {
            Some(scorer) => ballots::score(&**scorer, part, questions, request.language).await?,
            None => ratings::ask(model, part, questions, request.language).await?,
        };
        engine = verdicts.model;
        usage.input_tokens += verdicts.input_tokens;
        usage.output_tokens += verdicts.output_tokens;
        passes
            .iter_mut()
            .zip(verdicts.logits)
            .for_each(|(all, logits)| all.push(Scored { logits, ..Scored::default() }));
    }
    let examined = questions.iter().zip(readings).zip(passes);
    let examined =
        examined.map(|((asked, reading), passes)| Examined { asked, reading, passes, cut: None });
    Ok(Prediction::new(engine, false, usage).conclude(request, &state, examined.collect()))
}

/// A token for four ASCII characters, and one for each other character.
fn estimated_tokens(text: &str) -> Vec<Range<usize>> {
    let mut tokens = Vec::<Range<usize>>::new();
    for (at, character) in text.char_indices() {
        match tokens.last_mut() {
            Some(last)
                if character.is_ascii() && last.len() < 4 && text[last.clone()].is_ascii() =>
            {
                last.end += 1
            }
            _ => tokens.push(at..at + character.len_utf8()),
        }
    }
    tokens
}
