//! Cuts text into sentences, clauses and words.

use unicode_normalization::UnicodeNormalization;

/// Text that runs on for longer is cut here, which keeps the work on it linear.
const MOST_WORDS_IN_A_SENTENCE: usize = 120;
const LONGEST_QUOTATION: usize = 400;

#[derive(Default)]
pub(super) struct Sentence {
    pub clauses: Vec<Clause>,
}

#[derive(Default)]
pub(super) struct Clause {
    /// Lower case, with [`QUOTATION`] in place of each quoted passage.
    pub words: Vec<String>,
    /// The words of the quoted passages: they may name a record, but claim nothing.
    pub quoted: Vec<String>,
    /// The mark that ended it.
    pub end: char,
}

pub(super) const QUOTATION: &str = "\"";

impl Clause {
    pub(super) fn is_question(&self) -> bool {
        self.end == '?'
    }

    pub(super) fn has_any(&self, list: &str) -> bool {
        self.words.iter().any(|word| is_in(list, word))
    }
}

impl Sentence {
    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        self.clauses.iter().flat_map(|clause| &clause.words).map(String::as_str)
    }
}

/// Word lists are strings with spaces between the words.
pub(super) fn is_in(list: &str, word: &str) -> bool {
    // Most words are in no list, which a search shows far sooner than splitting.
    list.contains(word) && list.split(' ').any(|entry| entry == word)
}

pub(super) fn ends_with_any(word: &str, list: &str) -> bool {
    list.split(' ').any(|ending| word.ends_with(ending))
}

pub(super) fn is_hangul(c: char) -> bool {
    ('가'..='힣').contains(&c)
}

pub(super) fn folded(text: &str) -> String {
    text.nfkc().flat_map(char::to_lowercase).collect()
}

pub(super) fn sentences(text: &str) -> Vec<Sentence> {
    let text = folded(text);
    let mut cutter = Cutter::default();
    let mut in_code_block = false;
    for line in text.lines().map(str::trim) {
        if line.starts_with("```") {
            in_code_block = !in_code_block;
        } else if !in_code_block && !line.starts_with('>') {
            cutter.read_line(&line.chars().collect::<Vec<_>>());
        }
    }
    cutter.sentences
}

#[derive(Default)]
struct Cutter {
    sentences: Vec<Sentence>,
    sentence: Sentence,
    clause: Clause,
    word: String,
    words_in_sentence: usize,
}

impl Cutter {
    fn read_line(&mut self, line: &[char]) {
        let mut at = 0;
        while let Some(&c) = line.get(at) {
            let before = at.checked_sub(1).map_or(' ', |previous| line[previous]);
            let after = line.get(at + 1).copied().unwrap_or(' ');
            let is_inside = |test: fn(&char) -> bool| test(&before) && test(&after);
            if let Some(quoted) = quotation(before, &line[at..]) {
                self.quote(quoted);
                at += quoted.len() + 1;
            } else if is_hangul(c)
                || (c.is_alphanumeric() && !('\u{1100}'..='\u{11FF}').contains(&c))
            {
                self.word.push(c);
            } else if "'’".contains(c) && is_inside(char::is_ascii_alphabetic) {
                self.word.push('\'');
            } else if ":-/.".contains(c) && is_inside(char::is_ascii_digit) {
                self.word.push(c);
            } else if ".!?。".contains(c) && !is_inside(char::is_ascii_alphanumeric) {
                self.end_sentence(c);
            } else if ",;:—–|".contains(c) || (c == '-' && before == ' ') {
                self.end_clause(c);
            } else {
                self.end_word();
            }
            if self.words_in_sentence >= MOST_WORDS_IN_A_SENTENCE {
                self.end_sentence('.');
            }
            at += 1;
        }
        self.end_sentence('\n');
    }

    fn quote(&mut self, quoted: &[char]) {
        self.end_word();
        self.word.push_str(QUOTATION);
        self.end_word();
        let words = quoted.split(|c| !c.is_alphanumeric());
        self.clause.quoted.extend(words.filter(|word| !word.is_empty()).map(String::from_iter));
    }

    fn end_word(&mut self) {
        if !self.word.is_empty() {
            self.clause.words.push(std::mem::take(&mut self.word));
            self.words_in_sentence += 1;
        }
    }

    fn end_clause(&mut self, mark: char) {
        self.end_word();
        if !self.clause.words.is_empty() {
            self.clause.end = mark;
            self.sentence.clauses.push(std::mem::take(&mut self.clause));
        }
    }

    fn end_sentence(&mut self, mark: char) {
        self.end_clause(mark);
        self.words_in_sentence = 0;
        if !self.sentence.clauses.is_empty() {
            self.sentences.push(std::mem::take(&mut self.sentence));
        }
    }
}

/// The passage between the quotation mark that `text` starts with and its closing mark.
fn quotation(before: char, text: &[char]) -> Option<&[char]> {
    let (opening, rest) = text.split_first()?;
    let closing = match opening {
        '\'' if before.is_alphanumeric() => return None,
        '"' | '\'' | '`' => *opening,
        '“' => '”',
        '‘' => '’',
        '「' => '」',
        _ => return None,
    };
    let is_apostrophe = |at: usize| {
        "'’".contains(closing) && rest.get(at + 1).is_some_and(char::is_ascii_alphabetic)
    };
    let length = (0..rest.len().min(LONGEST_QUOTATION))
        .find(|&at| rest[at] == closing && !is_apostrophe(at))?;
    Some(&rest[..length])
}
