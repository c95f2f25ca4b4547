//! Marks legal notices. One has to open like a notice, keep to legal wording in every sentence and
//! use two stock formulas, so a sentence that merely says "confidential" stays.

use super::RemovedKind::Disclaimer;
use super::line::{Line, is_announced, next_written, previous_written, remove};
use super::phrases::Phrases;

const MAX_LINES: usize = 30;
const ABBREVIATIONS: &[&str] = &["inc", "ltd", "co", "corp", "no", "e.g", "i.e", "u.s", "u.s.c"];

static HEADING: Phrases = Phrases::new(&[
    r"^[-=*\[<(※■ ]*((e-?mail |legal )?disclaimer|(confidentiality|legal|privacy|important) (notice|note|statement|warning)|(privileged (and|&) )?confidential(ity)?|notice|important|warning|caution|면책 ?(조항|공고|고지)|(법적|보안|기밀|비밀 ?유지) ?(고지|안내|경고|공지)|주의|경고) ?([-=*\]>):.]+ ?|$)",
]);

static OPENING: Phrases = Phrases::new(&[
    r"^[*\[(※ ]*(this|the above) (e-?mail|mail|message|communication|transmission|electronic)",
    r"^[*\[(※ ]*(the )?(information|contents?) (contained |transmitted |included )?(in|of|by|is) ",
    r"^[*\[(※ ]*(if you (are not the|have received this|received this)|any (views|opinions|unauthori[sz]ed)|please consider the environment)",
    r"^[*\[(※■ -]*(본|이|위|상기) ?(전자 ?우편|전자 ?메일|이메일|메일|메시지|e-?mail)",
]);

/// People use these in their own sentences too, so even both together make no notice.
static COMMON_FORMULAS: [Phrases; 2] = [
    Phrases::new(&[r"confidential|privileged|proprietary", r"기밀|비밀(?:[^번]|$)|대외비"]),
    Phrases::new(&[
        r"prohibited|unauthori[sz]ed|unlawful|must not (copy|use|disclose)",
        r"무단|금지|금합니다",
    ]),
];

static FORMULAS: [Phrases; 6] = [
    Phrases::new(&[
        r"intended (solely|only|exclusively)|(solely|only|exclusively) for the|(intended|named|designated) (recipient|addressee|person)|intended for the (use|addressee|named|individual)|sole use",
        r"(지정|의도|명시)된 ?(수신|수취|받는)|수신[인자](만| 외| 이외)",
    ]),
    Phrases::new(&[
        r"if you\b.{0,60}(in error|by mistake)|if you are not (the|an) ",
        r"(잘못|착오로|오류로) ?(받|수신|전송|전달|발송|도착).{0,12}(경우|다면|으면|때)|수신[인자]이? ?(가 )?아[닌니]",
    ]),
    Phrases::new(&[r"(notify|contact|inform|advise) the sender", r"(발신|송신|발송)[인자]에게"]),
    Phrases::new(&[
        r"(no|any) (liability|responsibility)|applicable law",
        r"법률|법령|법적 ?(책임|보호)|책임을? ?지지",
    ]),
    Phrases::new(&[
        r"(views|opinions) (or opinions )?(expressed|presented)|(scanned|checked) for .{0,12}virus",
    ]),
    Phrases::new(&[r"not necessarily (represent|reflect)", r"공식 ?(입장|의견|견해)"]),
];

/// Notices that need no second formula.
static STOCK_NOTICE: Phrases = Phrases::new(&[
    r"consider the environment before printing",
    r"may (contain|be) (legally )?(confidential|privileged)",
    r"(기밀|비밀).{0,30}(포함|담고).{0,8}수 있",
    r"^[*※ -]*(본|이) ?(이메일|메일)은 발신 ?전용",
]);

/// Enough for a further sentence of a notice, though not for a notice.
static LEGAL_WORDING: Phrases = Phrases::new(&[
    r"\b(disclos|disseminat|distribut|liab|virus|addressee|warrant|legally|binding|intercept|registered (in|office))",
    r"from your (system|computer)|협조.{0,10}감사",
    r"\b(delete|destroy) (it|this|the (e-?mail|message|original)|all copies)|^thank you( for your cooperation)?\.?$",
    r"(배포|복제|복사|공개|유출).{0,30}(안 ?됩니다|수 없|마십시오|않)|즉시.{0,20}(삭제|폐기|파기)|회신.{0,8}않",
]);

/// The company's particulars, which go with a notice above them.
static IMPRINT: Phrases = Phrases::new(&[
    r"\bregistered (in [a-z ]+,? ?\(?(company )?(no|number)\b|office:)|^(copyright|©|ⓒ)|all rights reserved",
    r"\| ?(사업자 ?등록 ?번호|통신판매업)|^고객 ?센터:? [\d-]+",
]);

/// A person speaks, asks or gives a deadline.
static PERSONAL: Phrases = Phrases::new(&[
    r"\?|\b(i|i'm|me|my|yesterday|today|tomorrow|(mon|tues|wednes|thurs|fri)day|password)\b|^p\.? ?s\b",
    r"(^| )(제가|저는|저희|저한테|제 )|어제|오늘|내일|까지|추신|비밀번호|[어아해네데]요",
]);

/// The sender is about to show a notice, as the matter of the mail.
static ABOUT_WORDING: Phrases = Phrases::new(&[r"\b(disclaimer|footer|wording)\b", r"문구|문안"]);

pub(super) fn mark(lines: &mut [Line]) {
    let mut at = 0;
    while at < lines.len() {
        let Some(end) = notice_end(lines, at) else {
            at += 1;
            continue;
        };
        // The rules that frame a notice go with it.
        let is_frame = |&it: &usize| lines[it].is_rule() && lines[it].removed.is_none();
        let start = previous_written(lines, at).filter(is_frame).unwrap_or(at);
        at = Some(end)
            .filter(|&end| end < lines.len())
            .filter(is_frame)
            .map_or(end, |rule| rule + 1);
        remove(&mut lines[start..at], Disclaimer);
    }
}

/// Where the notice that begins at line `at` ends.
fn notice_end(lines: &[Line], at: usize) -> Option<usize> {
    if !lines[at].is_kept_words() || lines[at].quoted {
        return None;
    }
    let above = previous_written(lines, at).map(|above| &lines[above]);
    let continues = above.is_some_and(|above| above.removed == Some(Disclaimer));
    if continues && IMPRINT.matches(&lines[at].lower) && !PERSONAL.matches(&lines[at].lower) {
        return Some(at + 1);
    }
    let after_heading = HEADING.regex().replace(&lines[at].lower, "");
    let first = if after_heading.is_empty() { next_written(lines, at + 1)? } else { at };
    let opening = if first == at { &after_heading } else { lines[first].lower.as_str() };
    let shown =
        above.is_some_and(|above| above.removed.is_none() && ABOUT_WORDING.matches(&above.lower));
    if !(OPENING.matches(opening) || continues && count(&FORMULAS, opening) > 0)
        || shown
        || is_announced(lines, at)
    {
        return None;
    }

    // Lines are taken up to each full stop, since a notice is often wrapped.
    let (mut notice, mut pending, mut end) = (String::new(), String::new(), None);
    let is_text = |line: &Line| line.is_kept_words() && !line.quoted;
    for (index, line) in
        lines.iter().enumerate().skip(first).take(MAX_LINES).take_while(|(_, line)| is_text(line))
    {
        pending.push_str(if index == at { opening } else { &line.lower });
        pending.push(' ');
        let stops = line.lower.trim_end_matches(['*', ')', ']']).ends_with(['.', '!', '?'])
            || line.lower.ends_with("니다");
        if stops || !lines.get(index + 1).is_some_and(is_text) {
            if !sentences(&pending).all(is_legal) {
                break;
            }
            notice.push_str(&std::mem::take(&mut pending));
            end = Some(index + 1);
        }
    }
    let formulas = count(&FORMULAS, &notice) + usize::from(continues);
    let support = count(&COMMON_FORMULAS, &notice);
    let headed = opening.len() != lines[at].lower.len() || first != at;
    end.filter(|_| {
        (formulas > 0 || headed) && formulas + support >= 2 || STOCK_NOTICE.matches(&notice)
    })
}

fn count(formulas: &[Phrases], text: &str) -> usize {
    formulas.iter().filter(|formula| formula.matches(text)).count()
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let is_abbreviation =
        |before: &str| before.rsplit(' ').next().is_some_and(|word| ABBREVIATIONS.contains(&word));
    let stops = text
        .match_indices(". ")
        .filter(move |&(at, _)| !is_abbreviation(&text[..at]))
        .map(|(at, _)| at + 1);
    let mut start = 0;
    stops
        .chain([text.len()])
        .map(move |end| text[std::mem::replace(&mut start, end)..end].trim())
        .filter(|sentence| !sentence.is_empty())
}

fn is_legal(sentence: &str) -> bool {
    let legal = FORMULAS
        .iter()
        .chain(&COMMON_FORMULAS)
        .chain([&STOCK_NOTICE, &LEGAL_WORDING])
        .any(|phrases| phrases.matches(sentence));
    legal && !PERSONAL.matches(sentence)
}
