//! Tells the lines of a business card (name, role, contact details) from the sender's words.

use super::line::Line;
use super::phrases::{EMAIL_ADDRESS, Phrases};

const MAX_CHARS: usize = 160;
const SURNAMES: &str = "김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남심노하곽성차주우구민진나지엄채원천방공현함변염여추도소석선설마길연위표명기반라왕금옥육인맹제모탁국어은편용예경봉사부복태목형피두감호동판";
const CONNECTORS: &[&str] = &["of", "and", "for", "at", "the", "de", "van", "von", "der", "da"];

/// Signs of a sentence, a postscript, a list or data, none of which a card has.
static MESSAGE: Phrases = Phrases::new(&[
    r"[?!:]$",
    r"^\(?(p\.? ?(p\.? ?)?s\b|n\.?b\b|btw\b|추신|덧|참고|추가|※)",
    r"^([-*•·] |\d{1,2}[.)] )",
    r"\b(i|we|you|me|my|our|your|it's|this|that|please|pls|is|are|was|were|has|have|needs?|not|no|don't|can't|cannot|also|still|now)( |,|$)",
    r"\b(new|backup|other) (number|phone|mobile|address|e-?mail|contact)",
    r"\b(call|send|cancel|refund|pay|ship|confirm|verify|click|reply|use|urgent|asap|deadline|due|today|tomorrow|until|order|invoice|ticket|error|failed|down|broken|steps?|items?|notes?|updates?|agenda|summary|option|attached|approved|rejected|(mon|tues|wednes|thurs|fri|satur|sun)day)( |[,.:]|$)",
    r"(니다|니까|[세어아해네에예데게까나고래]요|시오|[했한된있없었았이]다|죠)([ .,!~)]|$)",
    r"(바람|요망|부탁|필요|요청|불가|완료|예정|변경|취소|환불|긴급|오류|고장|없음|있음|됨|까지|주문 ?번호|계좌)([ .:]|$)",
]);

static SIGNED: Phrases = Phrases::new(&[
    r"^[가-힣a-z0-9()/|,. -]{2,30} (드림|올림|배상)\.?$",
    r"^[가-힣]{3}(드림|올림|배상)\.?$",
]);

static ROLE: Phrases = Phrases::new(&[
    r"\b(chief|manager|director|engineer|lead|head|officer|president|founder|partner|analyst|specialist|coordinator|consultant|assistant|associate|designer|developer|accountant|counsel|representative|executive|administrator|professor|ceo|cto|cfo|coo|vp)\b",
    r"\b(team|department|dept|sales|support|finance|marketing|operations|purchasing|procurement|accounts|desk|inc|ltd|llc|llp|corp|gmbh|group|university)\b",
    r"(팀|본부|사업부|[업무사획발리]부|센터|연구소|대학교|지점|파트|그룹|[원획략보]실|사원|주임|대리|과장|차장|부장|팀장|실장|이사|상무|전무|대표|사장|선임|책임|수석|매니저|연구원|교수|변호사|주무관|담당|프로|디자이너|엔지니어)([ |/,·)]|$)",
    r"\(주\)|㈜|주식회사",
]);

static CONTACT: Phrases = Phrases::new(&[
    r"\+\d[\d ().-]{6,}\d",
    r"\b\(?\d{2,4}[). -]+\d{3,4}[. -]\d{4}\b",
    r"\b(555|1[5-8]\d\d)[. -]\d{4}\b",
    r"(https?://|www\.)[^ ]+",
    r"\b[a-z0-9.-]+\.(com|net|org|io|kr)\b",
]);

static STREET: Phrases = Phrases::new(&[
    r"\d.*\b(street|st|avenue|ave|road|rd|blvd|lane|drive|way|suite|floor)\b",
    r"[a-z]-(ro|gil|daero|gu)\b|, [a-z]{2} \d{5}\b",
    r"[가-힣][시구군] .*[가-힣\d][로길동] ?\d",
]);

static ROOM: Phrases = Phrases::new(&[r"\b(room|building|floor) \d+$|\d+(호|층)$"]);

static CONTACT_LABEL: Phrases = Phrases::new(&[
    r"\b(tel|telephone|phone|mobile|mob|cell|office|direct|main|fax|e-?mail|mail|mailto|web|website|address|addr|linkedin|ext|hp|[tmfewpaodc])\b",
    r"전화(번호)?|휴대폰|휴대전화|핸드폰|연락처|팩스|이메일|메일|주소|홈페이지|직통|내선|사무실|모바일|대표(전화|번호)",
]);

/// A link to a particular page may be the point of the mail, as in phishing.
static DEEP_LINK: Phrases = Phrases::new(&[r"(https?://|www\.)[^ /?]+[/?][a-z0-9?]"]);
static PROFILE_LINK: Phrases = Phrases::new(&[
    r"(^|[ </])(www\.)?((linkedin|instagram|facebook)\.com/|blog\.[a-z.]+/[a-z0-9_-]+/?$)",
]);

/// What people add to a card, though it has a sentence's words.
static TRIMMING: Phrases = Phrases::new(&[
    r"^(book|schedule|find|grab) (a |some )?(time|meeting|call|demo)( with me| here)?:? ?<?https?://[^ ]+$",
    r"^(my )?(pgp|gpg)( key)?:? [^ ]+$",
]);
static PRONOUNS: Phrases =
    Phrases::new(&[r"^[^(]{3,40}\((he|she|they)( ?/ ?(him|his|hers?|them|theirs|they))+\)$"]);

/// What a line would be on a card.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum CardLine {
    /// "배지호 드림", which is a sign-off by itself.
    Signed,
    /// A person's or a company's name.
    Name,
    Role,
    Contact,
    /// A few words that are no sentence. Only their place can make them part of a card.
    Fragment,
}

/// `None` for the sender's words.
pub(super) fn classify(line: &Line) -> Option<CardLine> {
    let lower = line.lower.as_str();
    if line.is_kept_words() && !line.quoted {
        if TRIMMING.matches(lower) {
            return Some(CardLine::Contact);
        } else if PRONOUNS.matches(lower)
            && is_title(line.text.split('(').next()?)
            && !MESSAGE.matches(lower)
        {
            return Some(CardLine::Name);
        }
    }
    if line.quoted
        || !line.is_kept_words()
        || lower.chars().count() > MAX_CHARS
        || MESSAGE.matches(lower)
    {
        return None;
    }
    if DEEP_LINK.matches(lower) && !PROFILE_LINK.matches(lower) {
        return None;
    }
    if is_signed(lower) {
        return Some(CardLine::Signed);
    }
    if CONTACT.matches(lower) || EMAIL_ADDRESS.matches(lower) || STREET.matches(lower) {
        return is_only_contact(line).then_some(CardLine::Contact);
    }
    if lower.contains(':') {
        return None;
    }
    let words = lower.split(' ').filter(|word| word.chars().any(char::is_alphanumeric)).count();
    if ROLE.matches(lower) && is_title(&ROLE.regex().replace_all(&line.text, "")) && words <= 10 {
        return Some(CardLine::Role);
    }
    if lower.chars().any(|c| c.is_ascii_digit()) {
        return (words <= 6 && ROOM.matches(lower)).then_some(CardLine::Fragment);
    }
    let named = if lower.chars().any(is_hangul) {
        is_korean_name(lower)
    } else {
        is_title(&line.text) && words <= 5
    };
    if named {
        return Some(CardLine::Name);
    }
    (words <= 8 && !lower.ends_with('.')).then_some(CardLine::Fragment)
}

fn is_hangul(c: char) -> bool {
    ('가'..='힣').contains(&c)
}

/// "자료 드림" hands something over, and "배지호 드림" signs.
fn is_signed(lower: &str) -> bool {
    let signer = lower.trim_end_matches('.').trim_end_matches("드림");
    SIGNED.matches(lower)
        && (ROLE.matches(signer)
            || lower.split(' ').any(|word| word.starts_with(|c| SURNAMES.contains(c))))
}

/// A surname and two syllables, perhaps with the name in Latin letters beside it.
fn is_korean_name(text: &str) -> bool {
    let syllables: Vec<char> = text.chars().filter(|&c| is_hangul(c)).collect();
    syllables.len() == 3 && SURNAMES.contains(syllables[0])
}

/// Whether no word but a connector begins in lower case.
fn is_title(text: &str) -> bool {
    text.split(' ').all(|word| !word.starts_with(char::is_lowercase) || CONNECTORS.contains(&word))
}

/// Whether only labels, names and roles stand beside the number or address.
fn is_only_contact(line: &Line) -> bool {
    let labels_are_known = line.lower.split(['|', '/']).all(|part| match part.split_once(':') {
        Some((label, _)) => {
            label.ends_with("http") || label.ends_with("https") || CONTACT_LABEL.matches(label)
        }
        None => true,
    });
    let words_fit = line.text.split(' ').all(|word| {
        is_title(word)
            || [&CONTACT, &CONTACT_LABEL, &EMAIL_ADDRESS].iter().any(|known| known.matches(word))
    });
    labels_are_known && words_fit
}
