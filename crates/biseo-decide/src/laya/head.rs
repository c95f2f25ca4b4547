//! The tokens in front of the state: `CLS instructions SEP (MASK option)… SEP`, cut as Laya cuts them.

use std::collections::HashSet;

use biseo_local::laya::{Sequence, Tokenizer, Tokens};

use super::Settings;
use crate::asked::{Alternative, Asked, Kind};
use crate::reading::Room;
use crate::{Collapse, DecideError, Overflow, QuestionCut, Request};

/// Each of these counts an option's marker too.
const MOST_FOR_OPTION: usize = 49;
const LEAST_FOR_OPTION: usize = 4;
/// Options that leave less than this for the instructions are cut.
const WANTED_FOR_INSTRUCTIONS: usize = 16;
const LEAST_FOR_INSTRUCTIONS: usize = 8;

pub(super) struct Head {
    sequence: Sequence,
    sep: u32,
    max_len: usize,
    pub cut: Option<QuestionCut>,
    pub collapse: Option<Collapse>,
}

/// A text with its tokens.
struct Piece(String, Tokens);

impl Piece {
    /// Its first tokens, and the text that they leave out.
    fn first(&self, count: usize) -> (&[u32], Option<String>) {
        let Self(text, Tokens { ids, places }) = self;
        let rest =
            places.get(count).map(|place| text[text.floor_char_boundary(place.start)..].to_owned());
        (&ids[..count.min(ids.len())], rest)
    }
}

impl Head {
    pub fn new(
        asked: &Asked,
        tokenizer: &Tokenizer,
        &Settings { max_len, head_max_len, .. }: &Settings<'_>,
        cut: impl Fn(&str) -> Result<Tokens, DecideError>,
    ) -> Result<Self, DecideError> {
        let piece = |text: String| cut(&text).map(|tokens| Piece(text, tokens));
        let instructions =
            piece(format!("{} question: {}", asked.kind.name(), asked.instructions))?;
        let options = asked
            .slots()
            .map(|it| piece(wording(asked.kind, it)))
            .collect::<Result<Vec<_>, _>>()?;
        let taken =
            |most: usize| options.iter().map(|it| most.min(it.1.ids.len() + 1)).sum::<usize>();
        let share = (taken(MOST_FOR_OPTION) + WANTED_FOR_INSTRUCTIONS > head_max_len).then(|| {
            (head_max_len.saturating_sub(WANTED_FOR_INSTRUCTIONS) / options.len())
                .max(LEAST_FOR_OPTION)
        });
        let most = share.unwrap_or(MOST_FOR_OPTION).min(MOST_FOR_OPTION);

        let (kept, rest) = instructions
            .first(head_max_len.saturating_sub(taken(most)).max(LEAST_FOR_INSTRUCTIONS));
        let mut cut = QuestionCut { instructions: rest, ..QuestionCut::default() };
        let mut tokens = [&[tokenizer.cls], kept, &[tokenizer.sep]].concat();
        let (mut markers, mut distinct) = (Vec::new(), HashSet::new());
        for (option, piece) in asked.slots().zip(&options) {
            let (kept, rest) = piece.first(most - 1);
            markers.push(tokens.len());
            tokens.extend([&[tokenizer.mask], kept].concat());
            cut.options.extend(rest.map(|rest| (option.key.clone(), rest)));
            distinct.insert(kept);
        }
        tokens.push(tokenizer.sep);
        let collapse =
            Collapse { total: options.len(), distinct: distinct.len(), tokens_per_option: share };
        Ok(Self {
            sequence: Sequence { tokens, markers, kind: asked.kind as usize },
            sep: tokenizer.sep,
            max_len,
            cut: Some(cut).filter(|cut| *cut != QuestionCut::default()),
            collapse: (collapse.distinct < collapse.total).then_some(collapse),
        })
    }

    /// Itself, if the request can be answered with it.
    pub fn checked(self, asked: &Asked, request: &Request) -> Result<Self, DecideError> {
        let (Sequence { markers, .. }, max_len) = (&self.sequence, self.max_len);
        let (fitting, all, id) =
            (markers.partition_point(|at| *at < max_len), markers.len(), &asked.id);
        if fitting < all {
            let fault = format!(
                "only {fitting} of its {all} options fit in max_len {max_len}; raise that, or use fewer options"
            );
            return Err(DecideError::in_question(id, fault));
        }
        if self.cut.is_some() && request.overflow == Overflow::Refuse {
            let advice = "shorten its instructions or options, use fewer, or raise head_max_len";
            return Err(DecideError::DoesNotFit(format!(
                "question {id:?}: it would not be read whole; {advice}"
            )));
        }
        Ok(self)
    }

    pub fn room(&self) -> Room {
        let taken = self.sequence.tokens.len() + 1;
        Room { for_state: self.max_len.saturating_sub(taken), taken }
    }

    pub fn with_state(&self, state: &[u32]) -> Sequence {
        let mut sequence = self.sequence.clone();
        sequence.tokens.extend(state.iter().chain([&self.sep]));
        sequence.tokens.truncate(self.max_len);
        sequence
    }
}

fn wording(kind: Kind, Alternative { key, label, description, .. }: &Alternative) -> String {
    match (description, kind) {
        (Some(description), _) => format!(" {label}: {description}"),
        (None, Kind::Noul) if key == "true" => format!(" {label}: yes, the statement holds"),
        (None, Kind::Noul) => format!(" {label}: no, the statement does not hold"),
        (None, _) => format!(" {label}"),
    }
}
