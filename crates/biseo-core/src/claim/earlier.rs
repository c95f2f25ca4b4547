//! Tells talk about a real, earlier change from a false claim that only resembles one.

use super::moments::{Moments, is_time_word};
use super::text::{self, Clause, ends_with_any, is_hangul, is_in};
use super::{Act, ChangeKind, Claim, Deed, english, korean};
use crate::plain_answer::decision;

/// The reply itself says that the change is not new.
const EARLIER: &str = "이미 아까 앞서 전에 이전에 지난번에 저번에 어제 벌써 already earlier previously before yesterday ago";
const ASKS_ABOUT_THE_PAST: &str =
    "did didn't have haven't has was were is are what when which where why";

/// Words that name no particular record.
const ENGLISH_FILLERS: &str = "i i've we we've you you've your my me our it it's its that that's this these those \
    them they the a an and or but so as of for to at on in from by with up is are was were be been has have had \
    do did didn't haven't can could would will what when which where why how yes yeah no not ok okay sure please \
    thanks thank thx welcome you're great good nice perfect cool awesome much very lot just now also too again \
    really actually indeed successfully all both everything anything something one done right yet still there \
    here asked requested wanted request calendar event events entry item appointment am pm morning afternoon \
    evening week moment while show list tell check got get go went gone ahead hi hello bye";
const KOREAN_FILLERS: &str = "네 예 응 그 이 저 그거 이거 그것 그건 그걸 거 것 건 제 내 제가 내가 방금 조금 잘 다 모두 전부 \
    제대로 정말 진짜 혹시 좀 또 다시 분명히 확실히 정상적 성공적 일정 스케줄 캘린더 달력 내용 대로 님 뭐 뭘 무슨 어떤 언제 \
    몇 시 주 오전 오후 아침 그럼 그리고 근데 안 고마워 고맙다 감사 땡큐 수고 좋아 안녕 그래";
const PARTICLES: &str = "에서 으로 에게 한테 까지 부터 은 는 이 가 을 를 도 에 로 의 만";
const PREDICATE_ENDINGS: &str =
    "요 니다 줘 줘서 셔서 하신 했어 됐어 았어 었어 있어 맞지 맞아 했지 거지 거야 대로";

/// What the user's message wants.
pub(super) struct Message {
    /// The changes that it asks for.
    orders: Vec<Act>,
    /// It has no verb of change and asks nothing, so "내일 3시 치과" may well be an order.
    is_fragment: bool,
    answer: Option<bool>,
    subjects: Vec<String>,
    moments: Moments,
}

impl Message {
    pub(super) fn read(message: &str) -> Self {
        let sentences = text::sentences(message);
        let clauses = || sentences.iter().flat_map(|sentence| &sentence.clauses);
        let with_verb: Vec<&Clause> = clauses().filter(|clause| !acts(clause).is_empty()).collect();
        let is_fragment = with_verb.is_empty() && !clauses().any(is_inquiry);
        let topic = if is_fragment { clauses().collect() } else { with_verb };
        Self {
            orders: topic.iter().flat_map(|clause| orders(clause)).collect(),
            is_fragment,
            answer: decision(message),
            subjects: topic.iter().flat_map(|clause| subjects(clause)).collect(),
            moments: Moments::read(sentences.iter().flat_map(text::Sentence::words)),
        }
    }

    /// Whether a claim of this act, in answer to the message, needs a deed at all.
    pub(super) fn leaves_open(&self, act: Act) -> bool {
        match act {
            // "Cancelled" after a no is about the proposal.
            Act::Cancel => self.answer != Some(false),
            // "Done" after a question only says that it was looked up.
            Act::Finish => self.asks_for(act) || (self.is_fragment && !self.subjects.is_empty()),
            Act::Reassure => self.orders.contains(&Act::Save),
            _ => true,
        }
    }

    fn asks_for(&self, act: Act) -> bool {
        self.answer == Some(true)
            || self.orders.iter().any(|order| order.overlaps(act))
            || (self.is_fragment && !self.moments.is_empty())
    }
}

/// A deed, read once.
pub(super) struct KnownDeed<'a> {
    deed: &'a Deed,
    /// Its summary and values.
    text: String,
    is_korean: bool,
    /// The verbs of its summary.
    acts: Vec<Act>,
    moments: Moments,
}

impl<'a> KnownDeed<'a> {
    pub(super) fn new(deed: &'a Deed) -> Self {
        let summary = text::sentences(&deed.summary);
        let clauses = summary.iter().flat_map(|sentence| &sentence.clauses);
        let values = deed.values.iter().map(String::as_str);
        Self {
            deed,
            text: text::folded(&format!("{} {}", deed.summary, deed.values.join(" "))),
            is_korean: deed.summary.contains(is_hangul),
            acts: clauses.flat_map(acts).collect(),
            moments: Moments::read(values.chain(summary.iter().flat_map(text::Sentence::words))),
        }
    }

    /// An outside action may be anything, a deletion too, unless its summary says what it was.
    fn could_be(&self, act: Act) -> bool {
        self.deed.kinds.iter().any(|kind| match kind {
            ChangeKind::Other if !self.acts.is_empty() => {
                self.acts.iter().any(|own| own.overlaps(act))
            }
            ChangeKind::Other => true,
            _ => act.fits(*kind),
        })
    }

    /// Whether the subjects name this deed; `None` when they name nothing that could be compared.
    fn is_named_by(&self, subjects: &[String]) -> Option<bool> {
        let is_named = |subject: &String| {
            let singular = subject.strip_suffix('s').unwrap_or(subject);
            self.text.contains(singular)
        };
        if subjects.iter().any(is_named) {
            return Some(true);
        }
        // "the meeting" may be the record 회의.
        let is_comparable = |subject: &String| subject.contains(is_hangul) == self.is_korean;
        subjects.iter().any(is_comparable).then_some(false)
    }
}

pub(super) fn is_backed(claim: &Claim, message: &Message, deeds: &[KnownDeed]) -> bool {
    let mut fitting = deeds.iter().filter(|deed| deed.could_be(claim.act));
    if fitting.clone().any(|known| known.deed.this_request) {
        return true;
    }
    let says_earlier = claim.sentence.words().any(|word| is_in(EARLIER, word));
    if message.asks_for(claim.act) && !says_earlier {
        return false;
    }
    let clause = &claim.sentence.clauses[claim.clause];
    let own_subjects = subjects(clause);
    let own_moments = Moments::read(clause.words.iter().map(String::as_str));
    fitting.any(|deed| {
        let asked_about = deed.is_named_by(&message.subjects);
        let is_about_it = deed.is_named_by(&own_subjects).or(asked_about).unwrap_or(true);
        // The reply's own date outranks the user's, which it may be correcting.
        let takes_users_moments = own_moments.is_empty() && asked_about != Some(false);
        let moments = if takes_users_moments { &message.moments } else { &own_moments };
        is_about_it && !moments.contradicts(&deed.moments)
    })
}

/// The verbs of change in a clause, in any form.
fn acts(clause: &Clause) -> Vec<Act> {
    let english = clause
        .words
        .iter()
        .filter_map(|word| english::plain_verb(word).or_else(|| english::participle(word)));
    let text = clause.words.join(" ");
    english.chain(korean::mentions(&text).map(|(act, _)| act)).collect()
}

/// Whether it asks what is or was, unlike the question "Can you pencil in the dentist?"
fn is_inquiry(clause: &Clause) -> bool {
    let opens_a_question = |word: &String| word == "do" || is_in(ASKS_ABOUT_THE_PAST, word);
    let asks = clause.words.first().is_some_and(opens_a_question)
        || clause.words.iter().any(|word| word.contains(is_past));
    (clause.is_question() && asks)
        || clause.has_any("show list what what's which 보여 보여줘 뭐 뭐야 언제 언제야")
}

/// Whether a syllable closes with ㅆ, as the past tense and 있다 do.
fn is_past(c: char) -> bool {
    const FINAL_SSANG_SIOT: u32 = 20;
    is_hangul(c) && c != '겠' && (u32::from(c) - u32::from('가')) % 28 == FINAL_SSANG_SIOT
}

/// The changes that a clause asks for, as against those that it asks about or thanks for.
fn orders(clause: &Clause) -> Vec<Act> {
    let mut orders = Vec::new();
    let mut is_about_the_past = false;
    let mut previous = "";
    for word in &clause.words {
        let is_noun = is_in("my the your a this that", previous);
        if !is_about_the_past && !is_noun {
            orders.extend(english::plain_verb(word));
        }
        is_about_the_past = (is_about_the_past && !is_in("and then please", word))
            || (is_in(ASKS_ABOUT_THE_PAST, word) && !is_in("i we", previous));
        previous = word;
    }
    let text = clause.words.join(" ");
    let wanted = korean::mentions(&text).filter(|(_, verb)| !looks_back(verb));
    orders.extend(wanted.map(|(act, _)| act));
    orders
}

/// Whether a Korean verb, with what follows it, is past or descriptive: 저장했어, 저장한 거, 저장해 줘서.
fn looks_back(verb: &str) -> bool {
    let near = || verb.split(' ').take(3);
    let is_wish = near().any(|word| ends_with_any(word, "으면 수"));
    !is_wish
        && near().any(|word| word.contains(is_past) || ends_with_any(word, "한 된 둔 준 줘서 셔서"))
}

/// The words of a clause that may name a record. Companions are left out: "민수랑 치과" is not
/// about the meeting with 민수.
fn subjects(clause: &Clause) -> Vec<String> {
    let mut subjects = clause.quoted.clone();
    let mut previous = "";
    for word in &clause.words {
        let is_companion = previous == "with"
            || (word.chars().count() > 2 && ends_with_any(word, "랑 와 과 하고"));
        previous = word;
        let stem = PARTICLES
            .split(' ')
            .filter_map(|particle| word.strip_suffix(particle))
            .find(|stem| stem.chars().count() > 1 || is_in(KOREAN_FILLERS, stem))
            .unwrap_or(word);
        let is_filler = [word, stem].iter().any(|form| {
            [ENGLISH_FILLERS, KOREAN_FILLERS, EARLIER].iter().any(|list| is_in(list, form))
        });
        let is_verb = english::plain_verb(word).or(english::participle(word)).is_some()
            || word.ends_with("ing") && english::plain_verb(word.trim_end_matches("ing")).is_some()
            || is_in("saving moving deleting scheduling", word)
            || korean::mentions(word).any(|(_, verb)| verb.len() == word.len())
            || ends_with_any(word, PREDICATE_ENDINGS);
        if stem.chars().count() > 1 && !(is_companion || is_filler || is_verb || is_time_word(word))
        {
            subjects.push(stem.to_owned());
        }
    }
    subjects
}
