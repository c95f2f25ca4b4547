//! Text with its spelling variants folded away, and the way back to the original bytes.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::language::is_hangul;

struct Letter {
    value: char,
    bytes: Range<usize>,
    follows_space: bool,
}

/// Lower-case NFKC letters without white space. A position is an index of a letter.
pub struct Text<'a> {
    source: &'a str,
    letters: Vec<Letter>,
}

impl<'a> Text<'a> {
    pub fn new(source: &'a str) -> Self {
        let mut letters = Vec::new();
        let mut follows_space = true;
        let mut chars = source.char_indices().peekable();
        while let Some((start, _)) = chars.next() {
            while chars.next_if(|&(_, c)| continues_letter(c)).is_some() {}
            let end = chars.peek().map_or(source.len(), |&(end, _)| end);
            for value in source[start..end].nfkc().flat_map(char::to_lowercase).map(fold) {
                if value != ' ' {
                    letters.push(Letter { value, bytes: start..end, follows_space });
                }
                follows_space = value == ' ';
            }
        }
        Self { source, letters }
    }

    pub fn len(&self) -> usize {
        self.letters.len()
    }

    pub fn get(&self, at: usize) -> Option<char> {
        self.letters.get(at).map(|letter| letter.value)
    }

    /// The letter at `at`, if no space parts it from the one before.
    pub fn attached(&self, at: usize) -> Option<char> {
        self.letters.get(at).filter(|letter| !letter.follows_space).map(|letter| letter.value)
    }

    /// The letter before `at`, if no space parts the two.
    pub fn attached_before(&self, at: usize) -> Option<char> {
        self.attached(at).and(self.get(at.checked_sub(1)?))
    }

    /// Whether `at` lies between two letters of the given kind, with no space.
    pub fn splits(&self, at: usize, kind: fn(char) -> bool) -> bool {
        self.attached(at).is_some_and(kind) && self.attached_before(at).is_some_and(kind)
    }

    /// Where `word` ends if it stands at `at`. A `_` in it allows a space.
    ///
    /// English words match whole. With `any_spacing`, a Korean word may hold spaces anywhere.
    pub fn word(&self, at: usize, word: &str, any_spacing: bool) -> Option<usize> {
        let (mut end, mut may_space) = (at, true);
        for expected in word.chars() {
            if expected == '_' {
                // The underscore of "America/New_York" is a space too.
                end += usize::from(self.attached(end) == Some('_'));
                may_space = true;
                continue;
            }
            let letter = self.letters.get(end).filter(|letter| letter.value == expected)?;
            if letter.follows_space && !may_space && !(any_spacing && is_hangul(expected)) {
                return None;
            }
            (end, may_space) = (end + 1, false);
        }
        (!self.splits(at, is_latin) && !self.splits(end, is_latin)).then_some(end)
    }

    /// Where the longest of the `|`-separated `words` that stands at `at` ends.
    pub fn any_word(&self, at: usize, words: &str) -> Option<usize> {
        words.split('|').filter_map(|word| self.word(at, word, false)).max()
    }

    /// Where the longest of the `|`-separated `words` that ends at `end` starts.
    pub fn any_word_before(&self, end: usize, words: &str) -> Option<usize> {
        let start_of = |word: &str| {
            let start = end.checked_sub(word.chars().filter(|&c| c != '_').count())?;
            self.word(start, word, false).map(|_| start)
        };
        words.split('|').filter_map(start_of).min()
    }

    /// The run of letters between spaces that holds `at`, at most `reach` letters either way.
    pub fn word_around(&self, at: usize, reach: usize) -> Range<usize> {
        let (mut start, mut end) = (at, at + 1);
        while at - start < reach && self.attached_before(start).is_some() {
            start -= 1;
        }
        while end - at < reach && self.attached(end).is_some() {
            end += 1;
        }
        start..end
    }

    /// The original bytes of some letters.
    pub fn bytes(&self, letters: Range<usize>) -> Range<usize> {
        match self.letters.get(letters) {
            Some(all @ [first, ..]) => first.bytes.start..all[all.len() - 1].bytes.end,
            _ => 0..0,
        }
    }

    /// The original spelling of some letters.
    pub fn original(&self, letters: Range<usize>) -> &'a str {
        &self.source[self.bytes(letters)]
    }
}

pub fn is_latin(c: char) -> bool {
    c.is_ascii_alphabetic()
}

/// Accents, and the vowels and final consonants of decomposed Hangul.
fn continues_letter(c: char) -> bool {
    is_combining_mark(c) || matches!(c, '\u{1160}'..='\u{11FF}')
}

fn fold(c: char) -> char {
    match c {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '\u{301C}' | '\u{223C}' => '~',
        '\u{2018}' | '\u{2019}' => '\'',
        '\u{201C}' | '\u{201D}' => '"',
        '\u{200B}' | '\u{FEFF}' => ' ',
        _ if c.is_whitespace() => ' ',
        _ => c,
    }
}
