//! Records and tools as aligned lists.

use biseo::{Effect, Language, ToolSpec};
use serde_json::{Map, Value};

use super::text::{self, BOLD, CAUTION, DIM, NAME, padded, paint, widest};

/// One long cell does not widen its column past this.
const MAX_COLUMN: usize = 48;

pub fn records(records: &[Map<String, Value>], language: Language) -> String {
    if records.is_empty() {
        return language.pick("기록이 없어요.", "There are no records.").into();
    }
    let mut fields: Vec<&String> = Vec::new();
    // Records leave absent fields out, so a new column goes after the one before it in its record.
    for record in records {
        let mut place = 0;
        for field in record.keys() {
            place = 1 + fields.iter().position(|known| *known == field).unwrap_or_else(|| {
                fields.insert(place, field);
                place
            });
        }
    }
    let header = fields.iter().map(|field| text::line(field)).collect();
    let cells = |record: &Map<_, _>| {
        fields.iter().map(|field| record.get(*field).map(text::value).unwrap_or_default()).collect()
    };
    let rows: Vec<Vec<String>> = std::iter::once(header).chain(records.iter().map(cells)).collect();
    aligned(&rows)
}

/// Rows of equal length in columns, the first as their headings.
pub fn aligned(rows: &[Vec<String>]) -> String {
    let rows =
        Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.iter().map(|it| text::line(it)))));
    let width = |column: usize| widest(rows.iter().map(|row| row[column].as_str())).min(MAX_COLUMN);
    let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |(number, row): (usize, &Vec<String>)| {
        let cells: Vec<_> =
            row.iter().zip(&widths).map(|(cell, width)| padded(cell, *width)).collect();
        let line = cells.join("  ");
        if number == 0 { paint(BOLD, line.trim_end()) } else { line.trim_end().to_owned() }
    };
    rows.iter().enumerate().map(line).collect::<Vec<_>>().join("\n")
}

pub fn tools(tools: &[&ToolSpec], language: Language) -> String {
    let tool = |tool: &&ToolSpec| {
        let effect = match tool.effect {
            Effect::Read => paint(DIM, language.pick("읽기", "read")),
            Effect::Write => paint(CAUTION, language.pick("쓰기", "write")),
            Effect::Action => paint(CAUTION, language.pick("외부 작업", "action")),
        };
        let (name, parameters) = (paint(NAME, &tool.name), text::line(&shape(&tool.parameters)));
        format!(
            "{name} {parameters}  {effect}\n{}",
            text::indented(&text::lines(&tool.description), 4)
        )
    };
    tools.iter().map(tool).collect::<Vec<_>>().join("\n")
}

/// A schema in short: `{items: [{title, when?}]}`.
fn shape(schema: &Value) -> String {
    if let Some(properties) = schema["properties"].as_object() {
        let field = |(name, inner): (&String, &Value)| {
            let required = schema["required"]
                .as_array()
                .is_some_and(|names| names.iter().any(|it| it == name));
            let (mark, inner) = (if required { "" } else { "?" }, shape(inner));
            if inner.is_empty() {
                format!("{name}{mark}")
            } else {
                format!("{name}{mark}: {inner}")
            }
        };
        return format!("{{{}}}", properties.iter().map(field).collect::<Vec<_>>().join(", "));
    }
    schema
        .get("items")
        .map(shape)
        .filter(|inner| !inner.is_empty())
        .map(|inner| format!("[{inner}]"))
        .unwrap_or_default()
}
