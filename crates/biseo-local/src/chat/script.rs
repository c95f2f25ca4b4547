//! A prompt before it is tokens: anybody's text, kept apart from the markers that we place.

use std::io;

use serde::Serialize;
use serde_json::Value;

pub(super) const TURN_START: &str = "<|im_start|>";
pub(super) const TURN_END: &str = "<|im_end|>";
pub(super) const CALL_START: &str = "<tool_call>";
pub(super) const CALL_END: &str = "</tool_call>";
pub(super) const RESULT_START: &str = "<tool_response>";
pub(super) const RESULT_END: &str = "</tool_response>";
pub(super) const THOUGHT_START: &str = "<think>";
pub(super) const THOUGHT_END: &str = "</think>";

pub(super) enum Piece {
    Text(String),
    Marker(&'static str),
}

#[derive(Default)]
pub(super) struct Script(Vec<Piece>);

impl Script {
    pub fn text(&mut self, text: impl Into<String>) -> &mut Self {
        self.0.push(Piece::Text(text.into()));
        self
    }

    pub fn marker(&mut self, marker: &'static str) -> &mut Self {
        self.0.push(Piece::Marker(marker));
        self
    }

    /// Begins a ChatML turn.
    pub fn open(&mut self, role: &str) -> &mut Self {
        self.marker(TURN_START).text(role).text("\n")
    }

    pub fn close(&mut self) -> &mut Self {
        self.marker(TURN_END).text("\n")
    }

    pub fn turn(&mut self, role: &str, text: impl Into<String>) -> &mut Self {
        self.open(role).text(text).close()
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.0
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|piece| piece.as_str().len()).sum()
    }
}

impl Piece {
    pub fn as_str(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Marker(marker) => marker,
        }
    }
}

/// JSON with a space after each comma and colon, as these models saw it in training.
pub(super) fn spaced_json(value: &Value) -> String {
    struct Spaced;

    impl serde_json::ser::Formatter for Spaced {
        fn begin_array_value<W: ?Sized + io::Write>(
            &mut self,
            out: &mut W,
            first: bool,
        ) -> io::Result<()> {
            out.write_all(if first { b"" } else { b", " })
        }

        fn begin_object_key<W: ?Sized + io::Write>(
            &mut self,
            out: &mut W,
            first: bool,
        ) -> io::Result<()> {
            self.begin_array_value(out, first)
        }

        fn begin_object_value<W: ?Sized + io::Write>(&mut self, out: &mut W) -> io::Result<()> {
            out.write_all(b": ")
        }
    }

    let mut bytes = Vec::new();
    let mut serializer = serde_json::Serializer::with_formatter(&mut bytes, Spaced);
    value.serialize(&mut serializer).expect("a JSON value can be written to memory");
    String::from_utf8_lossy(&bytes).into_owned()
}
