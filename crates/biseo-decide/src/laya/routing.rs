//! Which checkpoint reads a request. The English one is better at English, and lost in anything else.

use crate::{DecideError, Request};

const ENGLISH: &str = "english";
const MULTILINGUAL: &str = "multilingual";
const TYPED: &str = "typed-decisions";

/// Words that are common in English and rare in other languages of its script.
const COMMON_ENGLISH: &str = "the and of to is are were be been have has had it this that my our your you we \
    they not for with from on at can will would please what when how why i but or if there does did thanks";

pub(super) struct Route {
    pub model: &'static str,
    pub reason: String,
}

impl Route {
    pub fn of(request: &Request) -> Result<Self, DecideError> {
        for (control, value) in &request.hints {
            if let Some(model) = hinted(control, &value.trim().to_lowercase())? {
                return Ok(Self { model, reason: format!("the request's {control} is {value}") });
            }
        }
        let state = request.state.0.strings();
        let questions = request.questions.0.values().map(|it| it.0.to_string());
        let (model, reason) = if state.iter().flat_map(|text| text.lines()).any(is_foreign) {
            (MULTILINGUAL, "the state has text that is not English")
        } else if questions.into_iter().any(|question| is_foreign(&question)) {
            (MULTILINGUAL, "a question is not in English")
        } else if reads_as_english(&state) {
            (ENGLISH, "the state reads as English")
        } else {
            (MULTILINGUAL, "the state's language is not certain")
        };
        Ok(Self { model, reason: reason.into() })
    }

    pub fn subfolder(&self) -> &'static str {
        if self.model == ENGLISH { "" } else { self.model }
    }
}

/// The checkpoint that a control names, by the names that Laya's clients use.
fn hinted(control: &str, value: &str) -> Result<Option<&'static str>, DecideError> {
    if control.starts_with("lang") {
        return Ok(match value.split(['-', '_', '.']).next().unwrap_or_default() {
            "" | "auto" | "und" | "c" | "posix" => None,
            "en" | "eng" | "english" => Some(ENGLISH),
            _ => Some(MULTILINGUAL),
        });
    }
    let name = value
        .strip_prefix("convaiinnovations/laya-")
        .or(value.strip_prefix("laya-"))
        .unwrap_or(value);
    match name {
        "english" | "en" | "laya" | "default" => Ok(Some(ENGLISH)),
        "multilingual" | "multi" | "ml" => Ok(Some(MULTILINGUAL)),
        "typed-decisions" | "typed_decisions" | "typed" | "decisions" => Ok(Some(TYPED)),
        biseo_local::laya::PUBLISHED => Ok(None),
        // Clients of the protocol that Laya's follows send their own model's name.
        _ if control == "model" && !value.contains(['/', '\\']) => Ok(None),
        _ => Err(DecideError::Invalid(format!(
            "{control} must be {ENGLISH}, {MULTILINGUAL} or {TYPED}, or be left out"
        ))),
    }
}

/// Whether a tenth of a line's letters, and more than a café's, are not those of English.
fn is_foreign(line: &str) -> bool {
    let letters = || line.chars().filter(|c| c.is_alphabetic());
    let others = letters().filter(|c| !c.is_ascii()).count();
    others >= 2 && others * 10 >= letters().count()
}

fn reads_as_english(texts: &[&str]) -> bool {
    let words = texts
        .iter()
        .flat_map(|text| text.split(|c: char| !c.is_alphabetic()))
        .filter(|it| !it.is_empty());
    let is_common =
        |word: &str| COMMON_ENGLISH.split(' ').any(|common| common.eq_ignore_ascii_case(word));
    let (all, common) =
        words.fold((0, 0), |(all, common), word| (all + 1, common + usize::from(is_common(word))));
    common > 0 && common * 8 >= all
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::Overflow;

    fn routed(mut request: Value) -> Result<&'static str, DecideError> {
        let usual = json!({"q": {"type": "noul", "instructions": "Is it urgent?"}});
        request.as_object_mut().unwrap().entry("questions").or_insert(usual);
        Route::of(&Request::from_json(&request.to_string(), Overflow::Windows)?).map(|it| it.model)
    }

    #[test]
    fn only_what_reads_as_english_goes_to_the_english_checkpoint() {
        let english = "My card was charged twice at the café. Please send it back.";
        let late_korean = format!("{}\n환불해 주세요", english.repeat(200));
        assert_eq!(routed(json!({"state": {"본문": english}})), Ok(ENGLISH));
        for state in [
            "두 번 결제됐어요",
            "ok",
            "",
            "Me cobraron dos veces por el plan de mayo",
            &late_korean,
        ] {
            assert_eq!(routed(json!({"state": state})), Ok(MULTILINGUAL), "{state}");
        }
        let korean = json!({"q": {"type": "noul", "instructions": "급한 요청입니까?"}});
        assert_eq!(routed(json!({"state": english, "questions": korean})), Ok(MULTILINGUAL));
    }

    #[test]
    fn controls_overrule_the_text_in_their_order() {
        assert_eq!(routed(json!({"state": "안녕하세요", "lang": "en-US"})), Ok(ENGLISH));
        assert_eq!(routed(json!({"state": "", "lang": "en", "model": "typed"})), Ok(TYPED));
        assert_eq!(routed(json!({"state": "안녕하세요", "model": "jev-latest"})), Ok(MULTILINGUAL));
        assert!(routed(json!({"state": "", "model": "../weights"})).is_err());
    }
}
