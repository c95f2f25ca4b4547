//! Records as JSON, JSON Lines and CSV files, read as people and older programs write them.
//!
//! Everything here follows a collection's schema; nothing knows a particular collection.

mod calendar;
mod cell;
mod csv_file;
mod error;
mod fields;
mod json_file;
mod lines;
mod rows;
mod value;

use serde_json::{Map, Value};

use crate::schema::Schema;
use calendar::DateOrder;
pub use error::FileError;
use error::Problem;
use fields::Fields;
use rows::RowReader;

/// The largest file that [`read`] takes.
pub const MAX_FILE_BYTES: usize = 32 * 1024 * 1024;
/// The most rows that [`read`] takes.
pub const MAX_ROWS: usize = 100_000;

/// A format that [`write()`] produces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One indented array.
    Json,
    /// One object a line.
    JsonLines,
    /// A header and one row a record, in UTF-8 with the byte-order mark that Excel needs.
    Csv,
}

/// Completes a row, or says what is wrong with it.
pub type Normalise<'a> = dyn Fn(&mut Map<String, Value>) -> Result<(), String> + 'a;

/// What a collection's rows look like.
pub struct Layout<'a> {
    /// The schema of one row, without its `id`.
    pub schema: &'a Schema,
    /// Other names of fields, as (other name, field).
    pub aliases: &'a [(String, String)],
    /// The collection's own last step. It sees a row without its `id`, before the schema check.
    pub normalise: &'a Normalise<'a>,
}

/// What a file holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rows {
    /// The records, each valid, with its `id` if the file gave one.
    pub rows: Vec<Map<String, Value>>,
    /// Columns and keys that held data and were left out.
    pub ignored_fields: Vec<String>,
}

/// Reads all of a file's rows, or names what is wrong with it. The content decides the format.
pub fn read(bytes: &[u8], layout: &Layout) -> Result<Rows, FileError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(FileError::of_file(Problem::FileTooLarge));
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        return Err(FileError::of_file(Problem::NotUtf8));
    }
    if ["//", "/*", "```"].iter().any(|mark| text.trim_start().starts_with(mark)) {
        return Err(FileError::of_file(Problem::CommentOrFence));
    }
    let fields = Fields::new(layout.schema, layout.aliases);
    let order = DateOrder::default();
    let read_rows = || {
        let mut reader = RowReader::new(layout, &fields, &order);
        if json_file::is_json(&text) {
            json_file::read(&text, &fields, &mut reader)?;
        } else if !text.trim().is_empty() {
            csv_file::read(&text, &fields, &mut reader)?;
        }
        reader.finish()
    };
    read_rows().or_else(|faults| {
        order.complete.set(true);
        if order.is_clear() { read_rows() } else { Err(faults) }
    })
}

/// Writes rows so that [`read`] gives them back.
pub fn write(rows: &[Map<String, Value>], schema: &Schema, format: Format) -> Vec<u8> {
    let objects = rows.iter().cloned().map(Value::Object);
    match format {
        Format::Json => format!("{:#}\n", Value::from_iter(objects)).into_bytes(),
        Format::JsonLines => String::from_iter(objects.map(|row| format!("{row}\n"))).into_bytes(),
        Format::Csv => csv_file::write(rows, &Fields::new(schema, &[])),
    }
}

#[cfg(test)]
mod tests;
