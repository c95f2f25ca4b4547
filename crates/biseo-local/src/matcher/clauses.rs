//! Where a message may be several things: two requests, or one with remarks around it.

use std::ops::Range;

use biseo_core::example::Example;

use super::sentence::Sentence;

/// Longer ones come first.
const JOINTS: [&str; 18] = [
    " and then ",
    " and also ",
    " and ",
    " then ",
    " also ",
    " plus ",
    " but ",
    " so ",
    " 그리고 ",
    " 나서 ",
    ", ",
    ". ",
    "? ",
    "! ",
    "; ",
    " - ",
    " — ",
    "\n",
];
/// The Korean endings that join clauses. They belong to the verb before them.
const ENDINGS: [&str; 10] =
    ["고", "는데", "은데", "한데", "니까", "어서", "아서", "해서", "져서", "거든"];
/// What stands between the two values of "Seoul and Busan".
const CONJUNCTIONS: [&str; 11] =
    [",", "and", ", and", "and the", "and my", "&", "랑", "이랑", "하고", "와", "과"];
/// Words with which a remark takes back the request before it.
const RETRACTIONS: &str =
    "don't|don t |dont|do not|not yet|never mind|nevermind|kidding|지 마|지마|지 말|아직|농담";
/// Words with which a clause narrows another, so that neither can be read alone.
const RESERVATIONS: &str = " if | unless | except | apart from | other than | keep |but leave |빼고|제외하|남기|남겨|으면|다면|되면|오면";
/// The readings grow with the square of this.
const MAX_CUTS: usize = 3;
const MAX_CLAUSES: usize = 3;

/// Each way to cut a message, outside its dates, as the ranges of its clauses.
pub(super) fn partitions(sentence: &Sentence) -> Vec<Vec<Range<usize>>> {
    let cuts = cuts(sentence);
    let partition = |chosen: usize| {
        let cuts =
            cuts.iter().enumerate().filter(|(index, _)| chosen >> index & 1 == 1).map(|it| it.1);
        let starts = [0].into_iter().chain(cuts.clone().map(|cut| cut.end));
        Vec::from_iter(
            starts
                .zip(cuts.map(|cut| cut.start).chain([sentence.text.len()]))
                .map(|(start, end)| start..end),
        )
    };
    let is_clause = |it: &Range<usize>| {
        sentence
            .text
            .get(it.clone())
            .is_some_and(|it| it.chars().filter(|it| it.is_alphanumeric()).count() > 1)
    };
    let all = (1..1 << cuts.len()).map(partition);
    all.filter(|clauses| clauses.len() <= MAX_CLAUSES && clauses.iter().all(is_clause)).collect()
}

/// Whether two places are in different clauses, with more than a comma between them.
pub(super) fn are_apart(sentence: &Sentence, a: usize, b: usize) -> bool {
    let is_long = a.abs_diff(b) > 20;
    is_long && cuts(sentence).iter().any(|cut| a.min(b) < cut.start && cut.start < a.max(b))
}

/// What lies between two clauses.
fn cuts(sentence: &Sentence) -> Vec<Range<usize>> {
    let (text, mut cuts) = (sentence.text, Vec::<Range<usize>>::new());
    for (at, character) in text.char_indices() {
        let (before, rest) = text.split_at(at);
        let is_joint = JOINTS.iter().any(|joint| starts_with(rest, joint));
        let ends_verb = ENDINGS.iter().any(|it| before.ends_with(it))
            && (character == ' ' || before.ends_with('고') && !text.contains(' '));
        if !(is_joint || ends_verb) || cuts.last().is_some_and(|last| at < last.end) {
            continue;
        }
        let cut = at + usize::from(character == '?')..text.len() - without_joint(rest).len();
        if !sentence.dates().any(|date| date.start < cut.end && at < date.end) {
            cuts.push(cut);
        }
    }
    // The longest clauses are kept apart, and an "oh," stays with its neighbour.
    cuts.sort_by_key(|cut| std::cmp::Reverse(cut.start.min(text.len() - cut.end)));
    cuts.truncate(MAX_CUTS);
    cuts.sort_by_key(|cut| cut.start);
    cuts
}

fn starts_with(text: &str, words: &str) -> bool {
    text.get(..words.len()).is_some_and(|it| it.eq_ignore_ascii_case(words))
}

fn without_joint(rest: &str) -> &str {
    let rest = rest.trim_start_matches(|c: char| c.is_whitespace() || ",.?!;-—".contains(c));
    let joint =
        JOINTS.iter().filter_map(|it| it.strip_prefix(' ')).find(|it| starts_with(rest, it));
    &rest[joint.map_or(0, str::len)..]
}

/// A Korean clause that ends in "do this, and" as a request of its own.
pub(super) fn on_its_own(clause: &str) -> String {
    let stem = clause.strip_suffix('고').filter(|stem| {
        !stem.ends_with(['말', '라', '려', '다', '니', '했', '었', '았', '있', '없'])
    });
    stem.map_or(clause.into(), |stem| {
        stem.strip_suffix('하').map_or(format!("{stem}자"), |noun| format!("{noun}해줘"))
    })
}

pub(super) fn has_retraction(remark: &str) -> bool {
    has_any(remark, RETRACTIONS)
}

pub(super) fn has_reservation(message: &str) -> bool {
    has_any(message, RESERVATIONS)
}

fn has_any(text: &str, phrases: &str) -> bool {
    let text = format!(" {} ", text.to_lowercase().replace('’', "'"));
    phrases.split('|').any(|phrase| text.contains(phrase))
}

/// "Weather in Seoul and Busan" as one message for each value.
pub(super) fn for_each_value(read: &Example) -> Option<[String; 2]> {
    read.marks.array_windows().find_map(|[first, second]| {
        let between = read.text[first.range.end..second.range.start].trim();
        let without =
            |words: Range<usize>| [&read.text[..words.start], &read.text[words.end..]].concat();
        (first.path == second.path
            && CONJUNCTIONS.iter().any(|it| it.eq_ignore_ascii_case(between)))
        .then(|| {
            [
                without(first.range.end..second.range.end),
                without(first.range.start..second.range.start),
            ]
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_is_cut_at_its_joints_and_never_in_a_date() {
        let of = |text: &'static str| {
            let words = |clauses: Vec<Range<usize>>| {
                Vec::from_iter(clauses.into_iter().map(|it| &text[it])).join("|")
            };
            Vec::from_iter(partitions(&Sentence::new(text)).into_iter().map(words))
        };
        assert_eq!(of("수영 지우고, 그리고 헬스 넣어줘"), ["수영 지우고|헬스 넣어줘"]);
        assert_eq!(of("Drop yoga, and then list Friday"), ["Drop yoga|list Friday"]);
        assert_eq!(
            of("Oh! Drop it, sorry"),
            ["Oh|Drop it, sorry", "Oh! Drop it|sorry", "Oh|Drop it|sorry"]
        );
        assert!(of("Lunch on July 3, 2026").is_empty());
    }

    #[test]
    fn two_values_make_two_messages() {
        let read = Example::parse(None, "내일 [city 서울]이랑 [city 부산] 날씨").unwrap();
        assert_eq!(for_each_value(&read).unwrap(), ["내일 서울 날씨", "내일 부산 날씨"]);
    }
}
