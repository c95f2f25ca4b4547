//! Parses JSON and the notations that models mistake for it.
//!
//! Beyond JSON it reads single quotes, `True`, `False` and `None`, bare keys, trailing commas,
//! comments, and line breaks inside strings. It never closes or skips anything.

use serde_json::{Map, Value};

use super::number;
use crate::schema::shorten;

pub(super) const MAX_DEPTH: usize = 64;

/// Why text is not one value. The messages are written for the model.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum Fault {
    #[error("The JSON is cut off. Send all of it.")]
    CutOff,
    #[error("The JSON is broken at `{0}`. Send valid JSON, with \" and \\ escaped in strings.")]
    Syntax(String),
    #[error("The JSON nests more than {MAX_DEPTH} levels deep. Send a flatter value.")]
    TooDeep,
    #[error("The key {0:?} has two values. Send it once.")]
    DuplicateKey(String),
    #[error("The number {0} has more digits than can be kept exactly.")]
    Inexact(String),
    #[error("A \\u escape is not a whole character. Write the character itself.")]
    HalfCharacter,
}

/// The value that is all of `text`.
pub(super) fn whole(text: &str) -> Result<Value, Fault> {
    whole_at_depth(text, 0)
}

/// The value that is all of `text`, to be placed inside `depth` arrays and objects.
pub(super) fn whole_at_depth(text: &str, depth: usize) -> Result<Value, Fault> {
    let mut parser = Parser { rest: text };
    let value = parser.value(depth)?;
    if parser.rest.trim().is_empty() { Ok(value) } else { Err(parser.unexpected()) }
}

/// The value that `text` starts with, and how many bytes were read up to its end or its fault.
pub(super) fn prefix(text: &str) -> (Result<Value, Fault>, usize) {
    let mut parser = Parser { rest: text };
    let value = parser.value(0);
    (value, text.len() - parser.rest.len())
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn value(&mut self, depth: usize) -> Result<Value, Fault> {
        match self.peek()? {
            '{' | '[' if depth >= MAX_DEPTH => Err(Fault::TooDeep),
            '{' => self.object(depth + 1),
            '[' => self.array(depth + 1),
            '"' | '\'' => self.string().map(Value::String),
            _ => self.word(),
        }
    }

    fn object(&mut self, depth: usize) -> Result<Value, Fault> {
        let mut fields = Map::new();
        self.expect('{')?;
        while !self.eat('}')? {
            let key = self.key()?;
            self.expect(':')?;
            let value = self.value(depth)?;
            if fields.get(&key).is_some_and(|earlier| *earlier != value) {
                return Err(Fault::DuplicateKey(shorten(&key, 60)));
            }
            fields.insert(key, value);
            if self.peek()? != '}' {
                self.expect(',')?;
            }
        }
        Ok(Value::Object(fields))
    }

    fn array(&mut self, depth: usize) -> Result<Value, Fault> {
        let mut items = Vec::new();
        self.expect('[')?;
        while !self.eat(']')? {
            items.push(self.value(depth)?);
            if self.peek()? != ']' {
                self.expect(',')?;
            }
        }
        Ok(Value::Array(items))
    }

    fn key(&mut self) -> Result<String, Fault> {
        match self.peek()? {
            '"' | '\'' => self.string(),
            first if first.is_alphabetic() || first == '_' => {
                let key = self.leading(|c| c.is_alphanumeric() || c == '_');
                self.rest = &self.rest[key.len()..];
                Ok(key.to_owned())
            }
            _ => Err(self.unexpected()),
        }
    }

    fn word(&mut self) -> Result<Value, Fault> {
        let word = self.leading(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
        let value = match word {
            "true" | "True" => Value::Bool(true),
            "false" | "False" => Value::Bool(false),
            "null" | "None" => Value::Null,
            _ => match number::read(word) {
                Some(number) => Value::Number(number),
                None if word.parse::<serde_json::Number>().is_ok() => {
                    return Err(Fault::Inexact(shorten(word, 60)));
                }
                None => return Err(self.unexpected()),
            },
        };
        self.rest = &self.rest[word.len()..];
        Ok(value)
    }

    fn string(&mut self) -> Result<String, Fault> {
        let quote = self.next()?;
        let mut string = String::new();
        // A fault is reported only at the closing quote, so that nothing inside is read as prose.
        let mut fault = None;
        loop {
            match self.next()? {
                '\\' => match self.escape(quote) {
                    Ok(character) => string.push(character),
                    Err(found) => fault = fault.or(Some(found)),
                },
                character if character == quote => return fault.map_or(Ok(string), Err),
                character => string.push(character),
            }
        }
    }

    fn escape(&mut self, quote: char) -> Result<char, Fault> {
        let code = match self.next()? {
            same @ ('"' | '\'' | '\\' | '/') => return Ok(same),
            'b' => 0x08,
            't' => 0x09,
            'n' => 0x0a,
            'f' => 0x0c,
            'r' => 0x0d,
            'x' if quote == '\'' => self.hex(2)?,
            'U' if quote == '\'' => self.hex(8)?,
            'u' => match self.hex(4)? {
                high @ 0xd800..0xdc00 => {
                    self.rest = self.rest.strip_prefix("\\u").ok_or(Fault::HalfCharacter)?;
                    match self.hex(4)? {
                        low @ 0xdc00..0xe000 => 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00),
                        _ => return Err(Fault::HalfCharacter),
                    }
                }
                code => code,
            },
            other => return Err(Fault::Syntax(format!("\\{other}"))),
        };
        char::from_u32(code).ok_or(Fault::HalfCharacter)
    }

    fn hex(&mut self, digits: usize) -> Result<u32, Fault> {
        let code = (self.rest.get(..digits))
            .filter(|hex| hex.bytes().all(|digit| digit.is_ascii_hexdigit()))
            .and_then(|hex| u32::from_str_radix(hex, 16).ok())
            .ok_or_else(|| self.unexpected())?;
        self.rest = &self.rest[digits..];
        Ok(code)
    }

    /// The next character that is neither space nor comment.
    fn peek(&mut self) -> Result<char, Fault> {
        loop {
            self.rest = self.rest.trim_start();
            let end = match self.rest.get(..2) {
                Some("//") => "\n",
                Some("/*") => "*/",
                _ => return self.rest.chars().next().ok_or(Fault::CutOff),
            };
            self.rest = self.rest[2..].split_once(end).map_or("", |(_, rest)| rest);
        }
    }

    fn next(&mut self) -> Result<char, Fault> {
        let mut characters = self.rest.chars();
        let next = characters.next().ok_or(Fault::CutOff)?;
        self.rest = characters.as_str();
        Ok(next)
    }

    fn eat(&mut self, wanted: char) -> Result<bool, Fault> {
        Ok(self.peek()? == wanted && self.next().is_ok())
    }

    fn expect(&mut self, wanted: char) -> Result<(), Fault> {
        if self.eat(wanted)? { Ok(()) } else { Err(self.unexpected()) }
    }

    fn leading(&self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest;
        &rest[..rest.find(|c| !belongs(c)).unwrap_or(rest.len())]
    }

    fn unexpected(&self) -> Fault {
        Fault::Syntax(shorten(self.rest, 20))
    }
}
