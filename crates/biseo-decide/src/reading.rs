//! Which tokens of a state each question sees.

use std::ops::Range;

use crate::asked::Asked;
use crate::{DecideError, Overflow, Part, Request};

/// The most tokens that one request may have an engine read, over all its questions and windows.
const MAX_WORK: usize = 1_000_000;
/// A narrower window holds too little to judge.
const LEAST_WINDOW: usize = 8;

/// A state's text, as an engine has cut it.
pub(crate) struct CutText<'a> {
    pub text: &'a str,
    /// The bytes of each token. Tokens that share a character each have all of it.
    pub places: &'a [Range<usize>],
}

/// What a question leaves for the state.
pub(crate) struct Room {
    pub for_state: usize,
    /// The tokens that it takes itself.
    pub taken: usize,
}

/// What one question sees.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reading {
    Whole(Range<usize>),
    Truncated { kept: Range<usize>, dropped: Range<usize> },
    Windows(Vec<Range<usize>>),
}

impl Reading {
    /// The tokens of each pass that it takes.
    pub fn passes(&self) -> &[Range<usize>] {
        match self {
            Self::Whole(tokens) | Self::Truncated { kept: tokens, .. } => {
                std::slice::from_ref(tokens)
            }
            Self::Windows(windows) => windows,
        }
    }
}

impl CutText<'_> {
    /// A reading for each question. Those that need windows share them.
    pub fn plan(
        &self,
        request: &Request,
        questions: &[Asked],
        rooms: &[Room],
    ) -> Result<Vec<Reading>, DecideError> {
        let length = self.places.len();
        let tightest = questions.iter().zip(rooms).min_by_key(|(_, room)| room.for_state);
        let mut windows = Vec::new();
        if let Some((Asked { id, .. }, &Room { for_state: room, .. })) =
            tightest.filter(|it| it.1.for_state < length)
        {
            let fault = format!("the state has {length} tokens, and there is room for {room}");
            match request.overflow {
                Overflow::Truncate => {}
                Overflow::Refuse => {
                    return Err(DecideError::DoesNotFit(format!(
                        "question {id:?}: {fault}; shorten it, or let overflow be windows"
                    )));
                }
                Overflow::Windows if room < LEAST_WINDOW => {
                    return Err(DecideError::in_question(
                        id,
                        format!("{fault}; raise max_len, or shorten the question"),
                    ));
                }
                Overflow::Windows => windows = self.windows(room),
            }
        }
        let reading = |&Room { for_state: room, .. }: &Room| match request.overflow {
            _ if length <= room => Reading::Whole(0..length),
            Overflow::Windows => Reading::Windows(windows.clone()),
            _ if request.state.keeps_end() => {
                Reading::Truncated { kept: length - room..length, dropped: 0..length - room }
            }
            _ => Reading::Truncated { kept: 0..room, dropped: room..length },
        };
        let readings = Vec::from_iter(rooms.iter().map(reading));
        let passes = readings
            .iter()
            .zip(rooms)
            .flat_map(|(it, room)| it.passes().iter().map(|pass| pass.len() + room.taken));
        match passes.sum::<usize>() {
            ..=MAX_WORK => Ok(readings),
            work => Err(DecideError::TooLarge(format!(
                "these questions would have {work} tokens read, and the limit is {MAX_WORK}; ask fewer, or shorten the state"
            ))),
        }
    }

    /// Windows that overlap by a quarter and, where they can, start and end between characters.
    fn windows(&self, room: usize) -> Vec<Range<usize>> {
        let (length, overlap) = (self.places.len(), room / 4);
        let is_between =
            |at: &usize| *at == length || self.places[*at].start >= self.places[at - 1].end;
        let (mut windows, mut start) = (Vec::new(), 0);
        loop {
            let furthest = length.min(start + room);
            let end = (furthest - overlap..=furthest).rfind(is_between).unwrap_or(furthest);
            windows.push(start..end);
            if end == length {
                return windows;
            }
            // The last one reaches back, so that it is as full as the others.
            let earliest = (end - overlap).min(length - room);
            start = (earliest..=earliest + overlap).find(is_between).unwrap_or(earliest);
        }
    }

    /// The text of some tokens, with all of any character that they have a share in.
    pub fn bytes(&self, tokens: &Range<usize>) -> Range<usize> {
        let start_of =
            |token: usize| self.places.get(token).map_or(self.text.len(), |place| place.start);
        let start = if tokens.start == 0 { 0 } else { start_of(tokens.start) };
        let end = self.places[tokens.clone()]
            .last()
            .map_or(start, |last| last.end.max(start_of(tokens.end)));
        self.text.floor_char_boundary(start)..self.text.ceil_char_boundary(end.max(start))
    }

    pub fn part(&self, tokens: &Range<usize>) -> Part {
        let bytes = self.bytes(tokens);
        let (start, text) = (self.text[..bytes.start].chars().count(), &self.text[bytes]);
        Part {
            token_start: tokens.start,
            token_end: tokens.end,
            start,
            end: start + text.chars().count(),
            text: text.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 256, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn windows_fit_cover_everything_and_split_no_character(text in "[a가😀 ]{70,300}", room in 16_usize..64) {
            // A token for each byte, as a tokenizer makes of a script that it does not know.
            let each_byte = |(at, c): (usize, char)| vec![at..at + c.len_utf8(); c.len_utf8()];
            let places = Vec::from_iter(text.char_indices().flat_map(each_byte));
            let cut = CutText { text: &text, places: &places };
            let windows = cut.windows(room);
            prop_assert_eq!((windows[0].start, windows[windows.len() - 1].end), (0, text.len()));
            prop_assert!(windows.windows(2).all(|pair| pair[0].start < pair[1].start && pair[1].start <= pair[0].end));
            for window in windows {
                prop_assert!(window.len() <= room);
                prop_assert_eq!(Some(&*cut.part(&window).text), text.get(window));
            }
        }
    }
}
