//! Marks signatures. A signature ends at the first line that would not fit on a business card,
//! so whatever the sender adds below it stays.

use super::RemovedKind::Signature;
use super::card::{self, CardLine};
use super::line::{Line, is_announced, next_written, previous_written, remove};
use super::phrases::{DEVICE_FOOTER, FAREWELL, GREETING, Phrases, THANKS};

const MAX_CARD_LINES: usize = 12;

/// The sender says that a name or an address below is part of the message.
static GIVES_DETAILS: Phrases = Phrases::new(&[
    r"\b(address|number|details|contact|person|people|names?)\b.{0,30}\b(below|follows?)\b",
    r"\b(following|below|this|these|new) (address|number|details|contact|person|people)\b",
    r"\b(address|number) (has )?changed|(주소|연락처|번호)[가이] (바뀌|변경)",
    r"(아래|다음|하기|하단|새|변경된|바뀐)의? ?(주소|연락처|번호|담당자|배송지|명단|분)",
    r"(주소|연락처|번호|담당자|배송지|명단|참석자)[은는가이을를].{0,10}(아래|다음)",
]);
/// Weaker signs of the same, which count where no sign-off stands between.
static MENTIONS_DETAILS: Phrases = Phrases::new(&[
    r"\b(address|contact|reach|ship|deliver|invite|add|here is|here's|details)\b",
    r"주소|연락처|담당자|배송지|명단|참석자|아래|다음과",
]);
static MOTTO: Phrases = Phrases::new(&[r#"^["“][^"“”?]{4,60}["”]$"#]);
static POSTSCRIPT: Phrases = Phrases::new(&[r"^(p\.? ?s\b|추신)"]);

pub(super) fn mark_device_footers(lines: &mut [Line]) {
    for at in 0..lines.len() {
        let line = &lines[at];
        if line.removed.is_none()
            && !line.quoted
            && DEVICE_FOOTER.matches(&line.lower)
            && !is_announced(lines, at)
        {
            lines[at].removed = Some(Signature);
        }
    }
}

pub(super) fn mark(lines: &mut [Line]) {
    mark_device_footers(lines);
    let mut has_message = false;
    for at in 0..lines.len() {
        if lines[at].removed.is_some() || lines[at].is_blank() {
            continue;
        }
        if let Some(end) = signature_end(lines, at) {
            // Where nothing else was said, "Thanks!" is the message.
            let start = if !has_message && THANKS.matches(&lines[at].lower) { at + 1 } else { at };
            remove(&mut lines[start..end], Signature);
        }
        has_message |= lines[at].is_kept_words() && !GREETING.matches(&lines[at].lower);
    }
}

/// Where the signature that begins at line `at` ends.
fn signature_end(lines: &[Line], at: usize) -> Option<usize> {
    let line = &lines[at];
    // A sign-off that has stayed does not part the details from the sentence that announces them.
    let is_kept_sign_off = |it: &Line| {
        it.removed.is_none() && (THANKS.matches(&it.lower) || FAREWELL.matches(&it.lower))
    };
    let announcement = lines[..at]
        .iter()
        .rev()
        .filter(|it| !it.is_blank())
        .take(2)
        .find(|it| !is_kept_sign_off(it));
    if announcement.is_some_and(|it| it.removed.is_none() && GIVES_DETAILS.matches(&it.lower)) {
        return None;
    }
    let above = previous_written(lines, at).map(|above| &lines[above]);
    let above_says = |phrases: &Phrases| {
        above.is_some_and(|it| it.removed.is_none() && phrases.matches(&it.lower))
    };
    if line.quoted || is_announced(lines, at) {
        return None;
    }
    if THANKS.matches(&line.lower) || FAREWELL.matches(&line.lower) {
        let card = Card::read(lines, next_written(lines, at + 1)?, false)?;
        // Below a lone "Thanks!", a heading looks like a name.
        let signs =
            card.start == at + 1 || card.has(CardLine::Contact) || card.has(CardLine::Signed);
        let is_list = line.text.ends_with('!')
            && card.kinds.len() > 1
            && card.kinds.iter().all(|&it| it == CardLine::Name);
        return (!is_list && (signs || card.is_last(lines))).then_some(card.end);
    }
    if is_sign_off_with_name(line) {
        let card = Card::read(lines, next_written(lines, at + 1)?, false)?;
        return (card.is_complete() && card.is_last(lines)).then_some(card.end);
    }
    if line.is_rule() {
        let delimiter = line.text == "--";
        let card = Card::read(lines, next_written(lines, at + 1)?, delimiter)?;
        let sure = line.raw == "-- " || card.is_complete();
        let likely = delimiter && (card.has(CardLine::Contact) || card.is_last(lines));
        return (sure || likely).then_some(card.end);
    }
    let below_signature = above.is_some_and(|above| above.removed == Some(Signature));
    if card::classify(line)? == CardLine::Signed {
        return Card::read(lines, at, false).map(|card| card.end);
    }
    let stands_apart = at == 0 || lines[at - 1].is_blank();
    if !stands_apart || above_says(&MENTIONS_DETAILS) {
        return None;
    }
    let card = Card::read(lines, at, false)?;
    (card.is_complete() && (below_signature || card.is_last(lines))).then_some(card.end)
}

/// As in "Thanks, Nora".
fn is_sign_off_with_name(line: &Line) -> bool {
    line.text.split_once(", ").is_some_and(|(words, name)| {
        let words = words.to_lowercase();
        (THANKS.matches(&words) || FAREWELL.matches(&words))
            && name.split(' ').all(|word| {
                word.starts_with(char::is_uppercase) && word.ends_with(char::is_alphabetic)
            })
    })
}

/// Lines that read like a business card.
struct Card {
    start: usize,
    end: usize,
    kinds: Vec<CardLine>,
}

impl Card {
    /// Below the `--` delimiter, fragments count too. Elsewhere they count only above a role or a contact.
    fn read(lines: &[Line], start: usize, below_delimiter: bool) -> Option<Card> {
        let mut kinds = vec![card::classify(&lines[start])?];
        let mut end = start + 1;
        let mut accepted = usize::from(!matches!(kinds[0], CardLine::Fragment | CardLine::Contact));
        // A number or a link that stands alone is a message.
        if kinds[0] == CardLine::Contact && !below_delimiter {
            return None;
        }
        let mut after_gap = false;
        for (at, line) in lines.iter().enumerate().skip(end).take(2 * MAX_CARD_LINES) {
            if line.is_blank() || line.is_rule() && line.removed.is_none() && !line.quoted {
                after_gap = true;
                if line.is_rule() && at == end {
                    end += 1;
                }
                continue;
            }
            let is_motto =
                !after_gap && kinds.contains(&CardLine::Contact) && MOTTO.matches(&line.lower);
            let Some(kind) = is_motto.then_some(CardLine::Name).or(card::classify(line)) else {
                break;
            };
            if kind == CardLine::Fragment
                && after_gap
                && accepted > 0
                && kinds.contains(&CardLine::Contact)
            {
                break;
            }
            kinds.push(kind);
            let fits = match kind {
                CardLine::Signed | CardLine::Role | CardLine::Contact => true,
                CardLine::Name => !after_gap && accepted > 0,
                CardLine::Fragment => !after_gap && accepted > 0 && below_delimiter,
            };
            if fits {
                (end, accepted, after_gap) = (at + 1, kinds.len(), false);
            }
        }
        kinds.truncate(accepted);
        (1..=MAX_CARD_LINES).contains(&accepted).then_some(Card { start, end, kinds })
    }

    fn has(&self, kind: CardLine) -> bool {
        self.kinds.contains(&kind)
    }

    /// Whether it is a card even without a sign-off.
    fn is_complete(&self) -> bool {
        self.has(CardLine::Contact) && self.has(CardLine::Role)
    }

    /// Whether none of the sender's words follow it directly.
    fn is_last(&self, lines: &[Line]) -> bool {
        next_written(lines, self.end).is_none_or(|next| {
            lines[next].removed.is_some() || POSTSCRIPT.matches(&lines[next].lower)
        })
    }
}
