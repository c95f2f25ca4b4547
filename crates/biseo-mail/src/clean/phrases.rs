//! The wording that the rules look for. Each list holds regular expressions over a line in lower
//! case, and matches when any of them does.

use std::sync::OnceLock;

use regex::Regex;

pub(super) struct Phrases {
    patterns: &'static [&'static str],
    compiled: OnceLock<Regex>,
}

impl Phrases {
    pub const fn new(patterns: &'static [&'static str]) -> Self {
        Phrases { patterns, compiled: OnceLock::new() }
    }

    pub fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            // In ASCII, a boundary also falls between a Latin word and its Korean particle.
            let source =
                self.patterns.join("|").replace(r"\b", r"(?-u:\b)").replace(r"\d", "[0-9]");
            Regex::new(&source).expect("the phrases are valid patterns")
        })
    }

    pub fn matches(&self, text: &str) -> bool {
        self.regex().is_match(text)
    }
}

pub(super) static EMAIL_ADDRESS: Phrases =
    Phrases::new(&[r"[a-z0-9._%+-]+@[a-z0-9-]+(\.[a-z0-9-]+)+"]);

pub(super) static FORWARD_SUBJECT: Phrases = Phrases::new(&[
    r"^(\[[^\]]*\] ?)*((fwd?|forward|전달|전송) ?(\[\d+\]|\(\d+\))? ?:|\[(fwd?|전달)[\]:])",
    r"\(fwd\)$",
]);

pub(super) static REPLY_SUBJECT: Phrases = Phrases::new(&[
    r"^(\[[^\]]*\] ?)*((re|회신|답장|답변) ?(\[\d+\]|\(\d+\))? ?:|\[(re|회신|답장)\])",
]);

/// The sender says that the answers stand inside the earlier mail.
pub(super) static ANSWERS_INLINE: Phrases = Phrases::new(&[
    r"\b(inline|in-line|interleaved)\b",
    r"\b(answer|repl|respon|comment|note|remark|feedback)[a-z]*\b[^.]{0,40}\b(below|underneath|in line\b[.,]|(under|next to|after|beside) (each|your))",
    r"\b(answer|repl|respon|comment)[a-z]*\b[^.]{0,40}\b(in|into|within) (the (text|body|original)|your (e-?mail|mail|message|text))",
    r"\bbelow\b.{0,20}\bmy (answer|repl|respon|comment|note)",
    r"\bin (red|blue|green|purple|orange|yellow|bold|caps|capitals|italics|brackets|colou?r)\b",
    r"(빨간|파란|붉은|푸른|초록|녹|적|청|노란|빨강|파랑) ?(색|글씨|글자)(상| ?글씨| ?글자)?(으로|로)",
    r"(아래|하단|하기|밑|본문|원문|질문|항목)( ?(메일|본문|내용|질문|문의))?( ?(옆|사이|마다|별|안))?(에|로|마다).{0,25}(답|회신|의견|코멘트|적었|적어|기재|표시|달았|달아)",
    r"\bfilled (it |them |these )?(in|out)\b|(양식|빈칸|항목).{0,12}(채워|채웠|기입)",
    r"인라인|굵은 글씨|(아래|하단|하기) ?(답변|코멘트)",
]);

/// The sender says that the mail below is passed on.
pub(super) static PASSES_ON: Phrases = Phrases::new(&[
    r"\b(forwarding|fwd|fyi|fya|passing (this|it) (on|along))\b",
    r"\bforward(ed)? (you )?(this|the (e-?mail|mail|message|note))\b",
    r"\b(e-?mail|mail|message|thread|note|request|complaint|notice) below\b",
    r"\b(handle|deal with|take) this( one)?[?.]|\b(got|received) this\b",
    r"(이런|이) ?(메일|문의|공문|안내)[이가을를]? ?(왔|받았|와서|들어왔)",
    r"(보낸|받은|온) (메일|문의)(인데|입니다|이에요)|^(이거|이것|이 ?메일)[ ,은는이].*(\?|처리|확인)",
    r"\bbelow (e-?mail|mail|message|thread|request)\b",
    r"(아래|하기|하단)의? ?([가-힣]+ )?(메일|이메일|건|문의|요청)",
    r"(메일|건)(을|도)? ?(그대로 )?(전달|공유|토스)|포워[딩드]|^전달 ?(드립|합)니다",
]);

/// As the sender's last words, these can only mean the mail below.
pub(super) static POINTS_BELOW: Phrases = Phrases::new(&[
    r"\b(see|read|check|review|find|handle|at|to) (the )?below\b",
    r"(아래|하기|하단)(와 같이|의? ?내용|를? ?(참고|참조|확인))",
]);

pub(super) static GREETING: Phrases = Phrases::new(&[
    r"^(hi|hello|hey|dear|good (morning|afternoon|evening))( [a-z.]+){0,2}[,.!]?$",
    r"^([가-힣 ]{1,12}님[,.]? ?)?안녕하(세요|십니까)[,.!?]?( [가-힣 ]{1,12}님[,.]?)?$",
]);

/// A sign-off that can also be the whole answer.
pub(super) static THANKS: Phrases = Phrases::new(&[
    r"^(many )?(thanks|thank you|thx)( (again|so much|very much|a lot|in advance|for your (help|time)))?[,.!]*$",
    r"^(그럼 |항상 |늘 )?(감사합니다|고맙습니다|감사드립니다|감사해요)[,.!~^ ]*$",
]);

pub(super) static FAREWELL: Phrases = Phrases::new(&[
    r"^((many )?(thanks|thank you) ?(and|&|,) )?(with )?((very )?best |kind(est)? |warm(est)? )?(regards|rgds|wishes)[,.!]*$",
    r"^(best|all the best|cheers|warmly|br|take care|talk soon|cordially|with (thanks|gratitude))[,.!]*$",
    r"^(yours|(yours )?(sincerely|faithfully|truly|respectfully)( yours)?)[,.]?$",
    r"^(그럼 )?(수고하(세요|십시오)|안녕히 계(세요|십시오)|좋은 하루 (되|보내)(세요|십시오))[,.!~^ ]*$",
]);

pub(super) static DEVICE_FOOTER: Phrases = Phrases::new(&[
    r"^sent (from|via|with|using) (my |the |a )?((verizon|t-mobile|at&t),? )?(iphone|ipad|android|galaxy|samsung|pixel|blackberry|mobile|phone|smartphone|outlook|mail for|yahoo mail|gmail|proton ?mail|naver|daum|kakao)(,? (galaxy|mobile|mail|app|device|phone|smartphone|tablet|for|on|ios|android|iphone|ipad|mac|windows|secure|email|pro|ultra|note|tab|[a-z]?\d+[a-z+]?))*\.?( ?<[^ ]+>)?([ ,-]*(please )?(excuse|pardon|forgive) (any |the |my )?(typos|brevity)( and (typos|brevity))?\.?)?$",
    r"^(get|download) outlook for (ios|android|mac)( ?<[^ ]+>)?$",
    r"^(나의 |내 )?(삼성 |samsung )?(iphone|ipad|아이폰|아이패드|galaxy|갤럭시|android|안드로이드|모바일|(windows( 10)?용 |네이버 ?|다음 ?|daum ?|카카오 ?)메일)( ?(스마트폰|휴대폰|기기|앱|탭|[a-z]\d+))*( ?<[^ ]+>)? ?에서 (보냄|보냈습니다|보낸 메일(입니다)?|발송(됨|되었습니다)?|전송(됨|되었습니다)?|작성(됨|되었습니다)?)\.?$",
    r"^(ios|android)용 outlook( ?<[^ ]+>)? ?(다운로드|받기|가져오기|에서 보냄)( ?<[^ ]+>)?$",
]);
