//! Records as JSON, JSON Lines, CSV and Excel files, read as people and older programs write them.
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
mod table;
mod value;
mod workbook;

use serde_json::{Map, Value};

use crate::schema::Schema;
use calendar::DateOrder;
pub use error::FileError;
use error::Problem;
use fields::Fields;
use rows::RowReader;
pub use rows::{Drafts, ImportedRow};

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
    /// An Excel workbook with one sheet.
    Xlsx,
}

impl Format {
    /// Each format with its extension and its media type.
    pub const ALL: [(Self, &str, &str); 4] = [
        (Self::Json, "json", "application/json"),
        (Self::JsonLines, "jsonl", "application/jsonl"),
        (Self::Csv, "csv", "text/csv; charset=utf-8"),
        (Self::Xlsx, "xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    ];
}

/// Completes a row, or says what is wrong with it.
pub type Normalise<'a> = dyn Fn(&mut Map<String, Value>) -> Result<(), String> + 'a;

/// What a collection's rows look like.
pub struct Layout<'a> {
    /// The schema of one row, without its `id`.
    pub schema: &'a Schema,
    /// Other names of fields and of their keywords, as (other name, own name).
    pub aliases: &'a [(String, String)],
    /// The collection's own step for each row. It sees a row without its `id`, before the schema check.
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

/// Reads a file's rows, which may still have faults. The content decides the format.
pub fn read(bytes: &[u8], layout: &Layout) -> Result<Drafts, FileError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(FileError::of_file(Problem::FileTooLarge));
    }
    let fields = Fields::new(layout.schema, layout.aliases);
    if workbook::is_workbook(bytes) {
        let sheet = workbook::read(bytes, &fields)?;
        return read_rows(layout, &fields, |reader| sheet.read(&fields, reader));
    }
    // Korean Excel saves CSV as CP949. A byte-order mark overrides either.
    let usual =
        if str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::EUC_KR };
    let (text, _, is_malformed) = usual.decode(bytes);
    if is_malformed {
        return Err(FileError::of_file(Problem::NotText));
    }
    if ["//", "/*", "```"].iter().any(|mark| text.trim_start().starts_with(mark)) {
        return Err(FileError::of_file(Problem::CommentOrFence));
    }
    read_rows(layout, &fields, |reader| match text.trim() {
        "" => Ok(()),
        text_only if json_file::is_json(text_only) => json_file::read(&text, &fields, reader),
        _ => csv_file::read(&text, &fields, reader),
    })
}

/// A late date may show how to read an early one, so a file with faults is read a second time.
fn read_rows(
    layout: &Layout,
    fields: &Fields,
    fill: impl Fn(&mut RowReader) -> Result<(), FileError>,
) -> Result<Drafts, FileError> {
    let order = DateOrder::default();
    let read = || {
        let mut reader = RowReader::new(layout, fields, &order);
        fill(&mut reader).map(|()| reader.finish())
    };
    let drafts = read()?;
    order.complete.set(true);
    if drafts.has_faults() && order.is_clear() { read() } else { Ok(drafts) }
}

/// Writes rows so that [`read`] gives them back.
pub fn write(
    rows: &[Map<String, Value>],
    schema: &Schema,
    format: Format,
) -> Result<Vec<u8>, String> {
    let (objects, fields) = (rows.iter().cloned().map(Value::Object), Fields::new(schema, &[]));
    Ok(match format {
        Format::Json => format!("{:#}\n", Value::from_iter(objects)).into_bytes(),
        Format::JsonLines => String::from_iter(objects.map(|row| format!("{row}\n"))).into_bytes(),
        Format::Csv => csv_file::write(rows, &fields),
        Format::Xlsx => workbook::write(rows, &fields).map_err(|error| {
            format!("Excel cannot hold these records ({error}); export them as CSV")
        })?,
    })
}

#[cfg(test)]
mod tests;
