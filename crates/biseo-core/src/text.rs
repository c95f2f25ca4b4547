//! How stored text is normalised and compared.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use unicode_normalization::UnicodeNormalization;

use crate::Language;

/// The same words in both languages.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Text {
    /// In Korean.
    pub ko: String,
    /// In English.
    pub en: String,
}

impl Text {
    /// From both wordings.
    pub fn new(korean: &str, english: &str) -> Self {
        Self { ko: korean.into(), en: english.into() }
    }

    /// From a function that words it in each language.
    pub fn worded(word: impl Fn(Language) -> String) -> Self {
        Self { ko: word(Language::Korean), en: word(Language::English) }
    }

    /// The words in one language.
    pub fn get(&self, language: Language) -> &str {
        language.pick(&self.ko, &self.en)
    }
}

/// The form in which text is searched: compatibility-normalised, in lower case.
pub fn fold(text: &str) -> String {
    // Searches fold every row, and ASCII and Hangul syllables need no tables.
    if text.chars().all(|c| c.is_ascii() || ('가'..='힣').contains(&c)) {
        return text.to_ascii_lowercase();
    }
    text.nfkc().flat_map(char::to_lowercase).collect()
}

/// Whether a text, folded, contains one of these folded parts.
pub fn contains_any<'a>(text: &str, parts: impl IntoIterator<Item = &'a String>) -> bool {
    let text = fold(text);
    parts.into_iter().any(|part| text.contains(part))
}

/// Whether a text shows nothing.
pub fn is_blank(text: &str) -> bool {
    text.chars().all(|c| {
        c.is_whitespace() || matches!(c, '\u{200B}'..='\u{200D}' | '\u{2060}' | '\u{FEFF}')
    })
}

/// A value as it is stored: text in NFC, and no absent (null) fields.
pub fn stored_form(value: Value) -> Value {
    match value {
        Value::String(text) => Value::String(text.nfc().collect()),
        Value::Array(items) => items.into_iter().map(stored_form).collect(),
        Value::Object(fields) => Value::Object(stored_fields(fields)),
        other => other,
    }
}

/// [`stored_form`] for the fields of a record.
pub fn stored_fields(fields: Map<String, Value>) -> Map<String, Value> {
    fields
        .into_iter()
        .filter(|(_, value)| !value.is_null())
        .map(|(name, value)| (name, stored_form(value)))
        .collect()
}

/// A string as it is, and any other value as JSON.
pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The start of a text, if the text is longer than `chars`.
pub fn clipped(text: &str, chars: usize) -> Option<&str> {
    text.char_indices().nth(chars).map(|(end, _)| &text[..end])
}
