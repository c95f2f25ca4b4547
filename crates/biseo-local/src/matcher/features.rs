//! What the learner sees of a sentence: a row for each unit, and a last row for the whole.

use std::ops::Range;

use super::encoder::Encoded;
use super::korean::ends_in_consonant;
use super::phrasing::Phrasing;
use super::sentence::{Sentence, Shape, Unit, overlap};

#[derive(Clone, Default)]
pub(super) struct Row {
    /// Hashes of the facts that hold here.
    pub facts: Vec<u64>,
    /// The encoder's vector, or nothing.
    pub vector: Vec<f32>,
}

/// A hashed part of a fact. `None` is a hidden word, and a fact with such a part is left out.
type Part = Option<u64>;

const EDGE: Part = Some(0);
const DATE: Part = Some(1);

/// FNV-1a, because stored fits need a hash that never changes.
fn hash(bytes: impl IntoIterator<Item = u8>) -> u64 {
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

fn letters(text: impl IntoIterator<Item = char>) -> Part {
    let folded = text.into_iter().map(|c| if c.is_numeric() { '0' } else { c });
    Some(hash(folded.flat_map(char::to_lowercase).flat_map(|c| u32::from(c).to_le_bytes())))
}

fn number(value: impl Into<usize>) -> Part {
    Some(value.into() as u64)
}

fn join(parts: &[Part]) -> Part {
    let is_known = parts.iter().all(Option::is_some);
    is_known.then(|| hash(parts.iter().flatten().flat_map(|part| part.to_le_bytes())))
}

impl Row {
    fn add(&mut self, name: &str, parts: &[Part]) {
        self.facts.extend(join(&[Some(hash(name.bytes())), join(parts)]));
    }
}

/// The units of each word. A date, a punctuation mark and a run of letters are words too.
pub(super) fn words(sentence: &Sentence) -> Vec<Range<usize>> {
    let words = sentence.units.chunk_by(|a, b| {
        a.range.end == b.range.start && a.shape == Shape::Syllable && b.shape == Shape::Syllable
    });
    let mut end = 0;
    let ranges = words.map(|word| {
        end += word.len();
        end - word.len()..end
    });
    ranges.collect()
}

/// Where each unit stands, and what it and its neighbours look like, and whether it is familiar.
pub(super) fn layout(sentence: &Sentence, phrasing: &Phrasing) -> Vec<Row> {
    let units = &sentence.units;
    let words = words(sentence);
    let shape =
        |index: usize| units.get(index).map_or(EDGE, |unit| number(unit.shape as usize + 1));
    let is_glued = |index: usize| {
        let pair = units.get(index.wrapping_sub(1)).zip(units.get(index));
        number(pair.is_some_and(|(before, unit)| before.range.end == unit.range.start))
    };
    let all_dates = units.iter().filter(|unit| unit.shape.is_date()).count();
    let mut dates_before = 0;
    let mut rows = Vec::new();
    for (place, word) in words.iter().enumerate() {
        for index in word.clone() {
            let (own, glued) = (shape(index), is_glued(index));
            let is_date = units[index].shape.is_date();
            let dates_after = all_dates - dates_before - usize::from(is_date);
            let mut row = Row::default();
            row.add("shape", &[own, glued, is_glued(index + 1)]);
            row.add("shape before", &[own, glued, shape(word.start.wrapping_sub(1))]);
            row.add("shape after", &[own, glued, shape(word.end)]);
            row.add(
                "in word",
                &[own, number((index - word.start).min(4)), number((word.end - index).min(4))],
            );
            row.add("from start", &[own, glued, number(place.min(2))]);
            row.add("from end", &[own, number((words.len() - place).min(4))]);
            row.add(
                "dates",
                &[number(is_date), number(dates_before.min(2)), number(dates_after.min(2))],
            );
            if !is_date && units[index].shape != Shape::Syllable {
                row.add("length", &[own, number(units[index].range.len().min(16))]);
            }
            let rest = &sentence.text[units[index].range.start..units[word.end - 1].range.end];
            if units[index].shape == Shape::Syllable && glued == number(true) {
                row.add(
                    "particle",
                    &[number(phrasing.is_particle(rest)), number(phrasing.starts(rest))],
                );
            } else if !is_date {
                row.add("common", &[own, number(phrasing.is_common(rest))]);
            }
            if units[index].shape != Shape::Syllable {
                let class = |index: usize| {
                    units
                        .get(index)
                        .map_or(EDGE, |it| number(1 + super::english::class(sentence.words_of(it))))
                };
                row.add("class", &[class(index)]);
                row.add("class before", &[class(index.wrapping_sub(1)), class(index)]);
                row.add("class after", &[class(index), class(index + 1)]);
            }
            dates_before += usize::from(is_date);
            rows.push(row);
        }
    }
    let mut whole = Row::default();
    whole.add("all dates", &[number(all_dates.min(3))]);
    whole.add("all words", &[number(words.len().min(5)), number(all_dates.min(1))]);
    whole.add("ends", &[shape(0), shape(units.len().wrapping_sub(1))]);
    rows.push(whole);
    rows
}

/// `hidden` units count as never seen.
fn keys(sentence: &Sentence, hidden: &[bool]) -> Vec<Part> {
    let units = sentence.units.iter().enumerate();
    let keys = units.map(|(index, unit)| match unit.shape {
        shape if shape.is_date() => DATE,
        _ if hidden.get(index) == Some(&true) => None,
        _ => letters(sentence.words_of(unit).chars()),
    });
    keys.collect()
}

/// Adds the characters and words around each unit.
pub(super) fn add_spelling(rows: &mut [Row], sentence: &Sentence, hidden: &[bool]) {
    let keys = keys(sentence, hidden);
    let key = |index: usize| keys.get(index).copied().unwrap_or(EDGE);
    let words = words(sentence);
    let word_keys = |place: usize| words.get(place).map_or(&[EDGE][..], |word| &keys[word.clone()]);
    let head = |word: &[Part], count: usize| join(&word[..count.min(word.len())]);
    let tail = |word: &[Part], count: usize| join(&word[word.len().saturating_sub(count)..]);

    for (place, word) in words.iter().enumerate() {
        let (before, own, after) =
            (word_keys(place.wrapping_sub(1)), word_keys(place), word_keys(place + 1));
        for index in word.clone() {
            let (row, unit) = (&mut rows[index], &sentence.units[index]);
            let around = [-2, -1, 0, 1, 2, 3].map(|step| key(index.wrapping_add_signed(step)));
            for (start, end) in [
                (2, 3),
                (1, 2),
                (3, 4),
                (0, 2),
                (1, 3),
                (2, 4),
                (3, 5),
                (0, 3),
                (1, 4),
                (2, 5),
                (3, 6),
            ] {
                row.add("gram", &[number(start), join(&around[start..end])]);
            }
            let (starts, ends) = (number(index == word.start), number(index + 1 == word.end));
            let shape = number(unit.shape as usize);
            row.add("own", &[key(index), starts, ends]);
            row.add("word before", &[join(before), starts, shape]);
            row.add("word after", &[join(after), ends, shape]);
            if unit.shape == Shape::Syllable {
                let previous = sentence.text[..unit.range.start].chars().next_back();
                let consonant = previous.and_then(ends_in_consonant).map_or(2, usize::from);
                let rest = join(&keys[index..word.end]);
                let to_end = number((word.end - index).min(4));
                row.add("rest of word", &[rest]);
                row.add("rest after consonant", &[rest, number(consonant)]);
                row.add("word so far", &[join(&keys[word.start..=index])]);
                row.add("word ends", &[tail(own, 1), starts, to_end]);
                row.add("word ends in", &[tail(own, 2), starts, to_end]);
                row.add("before ends", &[tail(before, 1), starts]);
                row.add("after starts", &[head(after, 2), to_end]);
                row.add("after ends", &[tail(after, 1), starts]);
                continue;
            }
            let text = sentence.words_of(unit);
            row.add("two words before", &[key(index.wrapping_sub(2)), shape]);
            row.add("two words after", &[key(index + 2), shape]);
            if unit.shape.is_date() {
                row.add("date starts", &[letters(text.chars().take_while(|c| *c != ' '))]);
                row.add("date ends", &[letters(text.chars().rev().take(1))]);
            } else if key(index).is_some() {
                row.add("prefix", &[letters(text.chars().take(4))]);
                row.add("suffix", &[letters(text.chars().rev().take(3))]);
            }
        }
    }

    let is_spoken = |(_, unit): &(&Part, &Unit)| unit.shape != Shape::Punctuation;
    let spoken: Vec<Part> =
        keys.iter().zip(&sentence.units).filter(is_spoken).map(|(key, _)| *key).collect();
    if let Some(whole) = rows.last_mut() {
        for count in 1..=3 {
            whole.add("opens with", &[head(&spoken, count)]);
            whole.add("closes with", &[tail(&spoken, count)]);
        }
        whole.add("last", &[tail(&keys, 1)]);
    }
}

/// Tells the last row which words occur, wherever they stand.
pub(super) fn add_gist(rows: &mut [Row], sentence: &Sentence, hidden: &[bool]) {
    let (keys, Some(whole)) = (keys(sentence, hidden), rows.last_mut()) else { return };
    for (index, unit) in sentence.units.iter().enumerate() {
        whole.add("has", &keys[index..=index]);
        whole.add("has two", &[keys[index], keys.get(index + 1).copied().unwrap_or(EDGE)]);
        if unit.shape.is_date() {
            whole.add("has date", &[number(unit.shape as usize)]);
        } else if unit.shape != Shape::Syllable && keys[index].is_some() {
            whole.add("has stem", &[letters(sentence.words_of(unit).chars().take(4))]);
        }
    }
}

/// Gives each unit the mean vector of the encoder's pieces that it overlaps.
pub(super) fn add_meaning(rows: &mut [Row], sentence: &Sentence, encoded: &Encoded) {
    for (row, unit) in rows.iter_mut().zip(&sentence.units) {
        let pieces: Vec<_> =
            encoded.pieces.iter().filter(|piece| overlap(&piece.range, &unit.range)).collect();
        for piece in &pieces {
            row.vector.resize(piece.vector.len(), 0.0);
            for (sum, value) in row.vector.iter_mut().zip(&piece.vector) {
                *sum += value / pieces.len() as f32;
            }
        }
        if unit.shape == Shape::Syllable {
            let starts = pieces.iter().all(|piece| {
                let inside = sentence.text.get(piece.range.start..unit.range.start);
                inside.is_none_or(|text| text.trim().is_empty())
            });
            let ends = pieces.iter().all(|piece| piece.range.end <= unit.range.end);
            row.add("in piece", &[number(starts), number(ends)]);
        }
    }
    if let Some(whole) = rows.last_mut() {
        // The mean blurs a long message, so the later layer's highest values come with it.
        let mut highest = vec![f32::MIN; encoded.sentence.len()];
        for piece in &encoded.pieces {
            highest
                .iter_mut()
                .zip(&piece.vector[encoded.sentence.len()..])
                .for_each(|(top, value)| *top = top.max(*value));
        }
        whole.vector = [&encoded.sentence[..], &highest].concat();
    }
}
