//! JSON as Python reads and writes it, since Laya's checkpoints were trained on that spelling.
//!
//! `serde_json::Value` would round large integers, and writes other floats and no spaces.

use std::fmt::{self, Display, Write};

use indexmap::IndexMap;
use serde_json::Value;
use serde_json::value::RawValue;

const MAX_NESTING: usize = 64;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Json {
    #[default]
    Null,
    Bool(bool),
    /// As Python spells it.
    Number(String),
    Text(String),
    List(Vec<Json>),
    Object(IndexMap<String, Json>),
}

impl Json {
    pub fn parse(text: &str) -> Result<Self, String> {
        let whole = serde_json::from_str(text).map_err(|error| error.to_string())?;
        Self::read(whole, MAX_NESTING)
    }

    fn read(raw: &RawValue, room: usize) -> Result<Self, String> {
        fn part<'a, T: serde::Deserialize<'a>>(text: &'a str) -> Result<T, String> {
            // The whole has passed as JSON, and this is all that such a check leaves.
            serde_json::from_str(text).map_err(|_| "a \\u escape is half of a character".into())
        }
        let text = raw.get();
        Ok(match text.as_bytes().first() {
            Some(b'[' | b'{') if room == 0 => {
                return Err(format!("it nests more than {MAX_NESTING} levels"));
            }
            Some(b'[') => {
                let items =
                    part::<Vec<_>>(text)?.into_iter().map(|item| Self::read(item, room - 1));
                Self::List(items.collect::<Result<_, _>>()?)
            }
            Some(b'{') => {
                let fields = part::<IndexMap<_, _>>(text)?.into_iter();
                let fields = fields.map(|(key, value)| Ok((key, Self::read(value, room - 1)?)));
                Self::Object(fields.collect::<Result<_, String>>()?)
            }
            Some(b'"') => Self::Text(part(text)?),
            Some(b'n') => Self::Null,
            Some(b't' | b'f') => Self::Bool(text == "true"),
            _ => Self::number(text),
        })
    }

    fn number(literal: &str) -> Self {
        Self::Number(match literal.parse::<f64>() {
            Ok(float) if literal.contains(['.', 'e', 'E']) => spelled(float),
            _ if literal == "-0" => "0".into(),
            _ => literal.into(),
        })
    }

    /// A string as it is, and anything else as JSON.
    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            other => other.to_string(),
        }
    }

    /// An object's field, unless it is absent or null.
    pub fn field(&self, name: &str) -> Option<&Self> {
        match self {
            Self::Object(fields) => fields.get(name).filter(|value| **value != Self::Null),
            _ => None,
        }
    }

    /// A whole number that is not negative.
    pub fn count(&self) -> Option<usize> {
        match self {
            Self::Number(number) => number.parse().ok(),
            _ => None,
        }
    }

    /// Every string value, at any depth.
    pub fn strings(&self) -> Vec<&str> {
        match self {
            Self::Text(text) => vec![text],
            Self::List(items) => items.iter().flat_map(Self::strings).collect(),
            Self::Object(fields) => fields.values().flat_map(Self::strings).collect(),
            _ => Vec::new(),
        }
    }
}

/// Rust's shortest digits are Python's, and both take an exponent below 1e-4 and from 1e16.
fn spelled(float: f64) -> String {
    let shortest = format!("{float:?}").replace("inf", "Infinity");
    match shortest
        .split_once('e')
        .and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?)))
    {
        Some((digits, power)) => format!("{digits}e{power:+03}"),
        None => shortest,
    }
}

impl From<Value> for Json {
    fn from(value: Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(truth) => Self::Bool(truth),
            Value::Number(number) => Self::number(&number.to_string()),
            Value::String(text) => Self::Text(text),
            Value::Array(items) => Self::List(items.into_iter().map(Self::from).collect()),
            Value::Object(fields) => {
                Self::Object(fields.into_iter().map(|(key, it)| (key, it.into())).collect())
            }
        }
    }
}

/// As `json.dumps(value, ensure_ascii=False)`, whose escapes are those of `serde_json`.
impl Display for Json {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |place: usize| if place == 0 { "" } else { ", " };
        match self {
            Self::Null => out.write_str("null"),
            Self::Bool(truth) => write!(out, "{truth}"),
            Self::Number(number) => out.write_str(number),
            Self::Text(text) => write!(out, "{}", Value::from(&**text)),
            Self::List(items) => {
                out.write_char('[')?;
                for (place, item) in items.iter().enumerate() {
                    write!(out, "{}{item}", comma(place))?;
                }
                out.write_char(']')
            }
            Self::Object(fields) => {
                out.write_char('{')?;
                for (place, (key, value)) in fields.iter().enumerate() {
                    write!(out, "{}{}: {value}", comma(place), Value::from(&**key))?;
                }
                out.write_char('}')
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn values_are_spelled_as_python_spells_them() {
        let sent = r#"{"z":[129.0,1e-5,0.0001,1E16,9999999999999998.0,-1.5e300,-0,-0.0,1e999],
            "a":123456789012345678901234567890,"t":"\u0007\u007f\/é\n","z2":{},"a2":1,"a2":[]}"#;
        let python = "{\"z\": [129.0, 1e-05, 0.0001, 1e+16, 9999999999999998.0, -1.5e+300, 0, -0.0, Infinity], \
            \"a\": 123456789012345678901234567890, \"t\": \"\\u0007\u{7f}/é\\n\", \"z2\": {}, \"a2\": []}";
        assert_eq!(Json::parse(sent).unwrap().to_string(), python);
    }

    #[test]
    fn deep_nesting_and_half_a_character_are_refused() {
        let deep = "[".repeat(200_000) + &"]".repeat(200_000);
        assert!(Json::parse(&deep).unwrap_err().contains("64 levels"));
        assert!(Json::parse(r#"["\ud800"]"#).unwrap_err().contains("half"));
    }

    fn values() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![
            any::<f64>().prop_map(Value::from),
            any::<i64>().prop_map(Value::from),
            any::<bool>().prop_map(Value::from),
            "(?s).{0,6}".prop_map(Value::from),
        ];
        leaf.prop_recursive(4, 24, 4, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
                prop::collection::vec((".{0,3}", inner), 0..4).prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 256, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn text_and_value_give_one_spelling_that_loses_nothing(value in values()) {
            let spelled = Json::parse(&format!("{value:#}")).unwrap().to_string();
            prop_assert_eq!(&spelled, &Json::from(value.clone()).to_string());
            prop_assert_eq!(serde_json::from_str::<Value>(&spelled).unwrap(), value);
        }
    }
}
