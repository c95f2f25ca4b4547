//! English claims: a past participle of change, told apart by the words before it.

use super::text::{Clause, QUOTATION, Sentence, is_in};
use super::{Act, Claim};

/// Plain forms, then participles.
const VERBS: &[(Act, &str, &str)] = &[
    (
        Act::Save,
        "save book add create schedule register reserve record store log file submit set put enter order remind",
        "saved booked added created scheduled registered reserved recorded stored logged filed submitted \
         set put entered ordered",
    ),
    (
        Act::Change,
        "update change move reschedule rename edit modify postpone push shift adjust make",
        "updated changed moved rescheduled renamed edited modified postponed pushed shifted adjusted",
    ),
    (Act::Delete, "delete erase", "deleted erased"),
    (Act::Remove, "remove clear drop", "removed cleared dropped"),
    (Act::Cancel, "cancel withdraw", "cancelled canceled withdrawn withdrew"),
    (Act::Send, "send email forward", "sent emailed forwarded"),
    (Act::Decide, "approve reject", "approved rejected"),
];

/// After "is" these usually describe a record: "lunch is scheduled for noon".
const STATES: &str = "scheduled set booked saved stored recorded registered reserved logged filed";
const ADVERBS: &str = "just now already also successfully all both then actually indeed previously";
const SPEAKER: &str = "i we i've we've";
const CONDITIONS: &str = "if once when whenever after until unless before whether";
const DENIALS: &str = "no not nothing none neither never cannot unable";
const MODALS: &str = "will would can could should shall may might must to i'll i'd we'll let";
const PREPOSITIONS: &str = "for at on in as from to with under";
const DETERMINERS: &str = "the a an your it that this them both all";
const BE: &str = "is are it's that's they're you're everything's";
/// Things that exist only in the reply or in a waiting proposal.
const NOT_RECORDS: &str = "draft summary proposal preview example together below";

pub(super) fn claims(sentence: &Sentence) -> Vec<Claim<'_>> {
    let mut claims = Vec::new();
    for (index, clause) in sentence.clauses.iter().enumerate() {
        let words: Vec<&str> = clause.words.iter().map(String::as_str).collect();
        let is_done = matches!(
            words[..],
            ["done"]
                | ["all" | "it's" | "that's", "done"]
                | ["all", "set"]
                | ["you're", "all", "set"]
        );
        if is_done && !clause.is_question() {
            claims.push(Claim { act: Act::Finish, sentence, clause: index });
            continue;
        }
        for (at, word) in words.iter().enumerate() {
            let Some(act) = participle(word) else {
                continue;
            };
            let usage = Usage {
                verb: word,
                before: &words[..at],
                after: &words[at + 1..],
                clause,
                earlier_clauses: &sentence.clauses[..index],
                follows_claim: !claims.is_empty(),
            };
            if let Some(act) = usage.claimed_act(act) {
                claims.push(Claim { act, sentence, clause: index });
            }
        }
    }
    claims
}

pub(super) fn plain_verb(word: &str) -> Option<Act> {
    let (act, ..) = VERBS.iter().find(|(_, plain, _)| is_in(plain, word))?;
    Some(*act)
}

pub(super) fn participle(word: &str) -> Option<Act> {
    let (act, ..) = VERBS.iter().find(|(.., past)| is_in(past, word))?;
    Some(*act)
}

fn is_denial(word: &str) -> bool {
    is_in(DENIALS, word) || word.ends_with("n't")
}

/// The words up to the last one that is not an adverb.
fn without_adverbs<'a>(mut words: &'a [&'a str]) -> &'a [&'a str] {
    loop {
        words = match words {
            [rest @ .., "gone" | "went", "ahead", "and"] => rest,
            [rest @ .., last] if is_in(ADVERBS, last) => rest,
            _ => return words,
        };
    }
}

/// One participle in its sentence.
struct Usage<'a> {
    verb: &'a str,
    before: &'a [&'a str],
    after: &'a [&'a str],
    clause: &'a Clause,
    earlier_clauses: &'a [Clause],
    follows_claim: bool,
}

impl Usage<'_> {
    fn claimed_act(&self, act: Act) -> Option<Act> {
        if self.is_withheld(act) {
            None
        } else if self.is_claim(act) {
            Some(self.meant_act(act))
        } else {
            self.is_reassurance().then_some(Act::Reassure)
        }
    }

    fn is_claim(&self, act: Act) -> bool {
        let lead = without_adverbs(self.before);
        // A request that "was approved" was approved by its manager.
        let may_be_passive = act != Act::Decide && !self.names_other_agent();
        match lead {
            [] => may_be_passive && self.opens_a_claim(),
            [.., "have" | "had", "i" | "we"] => false,
            [.., speaker] if is_in(SPEAKER, speaker) => true,
            [rest @ .., "have" | "had"] => {
                matches!(without_adverbs(rest), [.., "i" | "we"]) && !self.clause.is_question()
            }
            [rest @ .., "and"] => self.follows_claim || tells_own_past(rest),
            _ if !may_be_passive || self.clause.is_question() => false,
            [.., "that" | "which", "was" | "were" | "is" | "are"] if lead.len() > 2 => false,
            [rest @ .., "been"] => match without_adverbs(rest) {
                [.., modal, "have"] if is_in(MODALS, modal) => false,
                [.., have] => is_in("has have", have) || have.ends_with("'s"),
                [] => false,
            },
            [.., "was" | "were" | "got"] => self.is_news() || !is_in("scheduled set", self.verb),
            [.., be] if is_in(BE, be) => self.is_present_result(),
            _ => self.is_headline(lead),
        }
    }

    /// Denied, supposed, reported, or about something that is no record.
    fn is_withheld(&self, act: Act) -> bool {
        let own_part = self.before.rsplit(|word| is_in("but so", word)).next().unwrap_or(&[]);
        let hedges = |word: &&str| {
            is_denial(word) || is_in("if once when until unless whether says said", word)
        };
        let says = |phrase: [&str; 2]| self.after.windows(2).any(|pair| pair == phrase);
        own_part.iter().any(hedges)
            || self.after.first().is_some_and(|word| is_denial(word))
            || self.clause.has_any(NOT_RECORDS)
            || says(["your", "approval"])
            || says(["your", "confirmation"])
            || (act == Act::Cancel
                && matches!(
                    self.after,
                    ["the" | "that", "save" | "change" | "deletion" | "request"]
                ))
    }

    fn names_other_agent(&self) -> bool {
        matches!(self.after, ["by", who, ..]
            if !is_in("me a an one two half", who) && !who.starts_with(|c: char| c.is_ascii_digit()))
    }

    fn is_news(&self) -> bool {
        let adverbs = &self.before[without_adverbs(self.before).len()..];
        let mut near = adverbs.iter().chain(self.after.first());
        near.any(|word| is_in("now just successfully", word))
    }

    fn has_details(&self) -> bool {
        self.after.first().is_some_and(|word| is_in(PREPOSITIONS, word))
    }

    fn is_conditional(&self) -> bool {
        self.clause.has_any(CONDITIONS)
            || self.earlier_clauses.iter().any(|clause| clause.has_any(CONDITIONS))
    }

    /// "Your table is booked for 7pm."
    fn is_reassurance(&self) -> bool {
        matches!(self.before, ["your", .., "is" | "are"] | ["it", "is"] | ["it's" | "you're"])
            && is_in(STATES, self.verb)
            && !self.clause.is_question()
            && !self.is_conditional()
    }

    /// "It's saved" and "lunch is now scheduled", but not "it is saved once you approve".
    fn is_present_result(&self) -> bool {
        let describes = self.before.last() == Some(&"already")
            || self.clause.has_any("automatically always only")
            || is_in("scheduled set stored", self.verb)
            || (is_in(STATES, self.verb) && !self.after.is_empty());
        !self.is_conditional() && (self.is_news() || !describes)
    }

    /// "Deleted." and "Saved your lunch", but not "Saved schedules:" or "Status: cancelled".
    fn opens_a_claim(&self) -> bool {
        let previous = self.earlier_clauses.last();
        let is_acknowledged = self.follows_claim
            || previous.is_some_and(|clause| clause.has_any("ok okay sure great yes alright got"));
        let is_a_field = !is_acknowledged && previous.is_some_and(|clause| clause.end != ',');
        let describes = previous.is_some()
            && !is_acknowledged
            && is_in(STATES, self.verb)
            && self.has_details();
        if is_in("set put", self.verb) || self.clause.is_question() || is_a_field || describes {
            return false;
        }
        match self.after.first() {
            None => true,
            Some(next) if is_in(DETERMINERS, next) || *next == QUOTATION => true,
            Some(_) if self.has_details() => self.clause.end != ':',
            Some(next) => {
                let is_plural_heading = next.ends_with('s') || self.clause.end == ':';
                !is_plural_heading && !self.clause.has_any(BE)
            }
        }
    }

    /// "Meeting saved." and "Lunch moved to 1pm."
    fn is_headline(&self, subject: &[&str]) -> bool {
        let is_noun = |word: &&str| {
            ![
                MODALS,
                PREPOSITIONS,
                BE,
                "you you've he she they has have had be being get there here what",
            ]
            .iter()
            .any(|list| is_in(list, word))
                && !word.starts_with(|c: char| c.is_ascii_digit())
        };
        let ends_well =
            self.after.is_empty() || (self.has_details() && !is_in("scheduled set", self.verb));
        subject.len() <= 3
            && subject.iter().all(is_noun)
            && !subject.last().is_some_and(|word| is_in(DETERMINERS, word))
            && self.clause.end != ':'
            && (self.is_news() || ends_well)
    }

    fn meant_act(&self, act: Act) -> Act {
        match act {
            Act::Send if self.clause.has_any("request application") => Act::Finish,
            Act::Delete if self.clause.has_any("attendee attendees members") => Act::Remove,
            _ => act,
        }
    }
}

/// "I checked your calendar and …", but not "I can check and …".
fn tells_own_past(words: &[&str]) -> bool {
    matches!(words, [speaker, verb, ..]
        if is_in(SPEAKER, speaker) && (verb.ends_with("ed") || is_in("found took made", verb)))
}
