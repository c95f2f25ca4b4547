//! Turns the named values of one row, from any format, into a checked record.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use serde_json::{Map, Value};

use super::calendar::DateOrder;
use super::error::{FileError, Place, Problem, printable, quote};
use super::fields::{Fields, ID, Kind, loose};
use super::{Layout, MAX_ROWS, Rows, value};
use crate::schema::Schema;

/// A file's rows before their last check, which a collection may still complete or refuse.
#[derive(Debug, Default)]
pub struct Drafts {
    /// The rows.
    pub rows: Vec<ImportedRow>,
    /// Columns and keys that held data and were left out.
    pub ignored: BTreeSet<String>,
    faults: FileError,
}

/// One row of a file.
#[derive(Debug)]
pub struct ImportedRow {
    /// Its values that could be read, with its `id` if the file gave one.
    pub fields: Map<String, Value>,
    place: Place,
    refusals: Vec<String>,
    /// A fault in it has been named, and may be the cause of others.
    is_faulty: bool,
    named_in_file: Arc<[String]>,
}

impl ImportedRow {
    /// A row that stands on this line of its file.
    pub fn new(line: usize, fields: Map<String, Value>) -> Self {
        Self {
            fields,
            place: Place::line(line),
            refusals: Vec::new(),
            is_faulty: false,
            named_in_file: Arc::default(),
        }
    }

    /// Its line in the file.
    pub fn line(&self) -> usize {
        self.place.line
    }

    /// The value of a field, if it is text.
    pub fn text(&self, field: &str) -> Option<&str> {
        self.fields.get(field)?.as_str()
    }

    /// Whether its file has a column or a key for a field, even one that is blank throughout.
    pub fn file_has(&self, field: &str) -> bool {
        self.fields.contains_key(field) || self.named_in_file.iter().any(|it| it == field)
    }

    /// Names what is wrong with it. Nothing of the file is then stored.
    pub fn refuse(&mut self, reason: impl Into<String>) {
        self.refusals.push(reason.into());
    }
}

impl Drafts {
    /// The rows of a format that is read elsewhere.
    pub fn of(rows: Vec<ImportedRow>, ignored: Vec<String>) -> Result<Self, FileError> {
        if rows.len() > MAX_ROWS {
            return Err(FileError::of_file(Problem::TooManyRows));
        }
        let ignored = ignored.iter().map(|name| printable(name)).collect();
        Ok(Self { rows, ignored, faults: FileError::default() })
    }

    pub(super) fn has_faults(&self) -> bool {
        self.faults.count() > 0
    }

    /// The rows if each passes the schema, and otherwise all that is wrong with the file.
    pub fn finish(self, schema: &Schema) -> Result<Rows, FileError> {
        let (Self { rows: drafts, ignored, mut faults }, mut rows) = (self, Vec::new());
        let fields = Fields::new(schema, &[]);
        for ImportedRow { fields: mut record, place, refusals, is_faulty, .. } in drafts {
            let is_refused = is_faulty || !refusals.is_empty();
            refusals
                .into_iter()
                .for_each(|reason| faults.add(place, None, Problem::Own { reason }));
            if is_refused {
                continue;
            }
            let id = record.get(ID).cloned().map(|id| (ID.to_owned(), id));
            if !fields.schema_has_id {
                record.shift_remove(ID);
            }
            let faults_before = faults.count();
            for field in
                fields.all.iter().filter(|it| it.is_required && !record.contains_key(&it.name))
            {
                faults.add(place, Some(&field.name), Problem::Missing);
            }
            if faults.count() == faults_before
                && let Err(found) = schema.check(&record.clone().into())
            {
                faults.add(place, None, Problem::Schema { faults: found });
            }
            rows.push(id.into_iter().chain(record).collect());
        }
        match faults.count() {
            0 => Ok(Rows { rows, ignored_fields: ignored.into_iter().collect() }),
            _ => Err(faults),
        }
    }
}

pub(super) struct RowReader<'a> {
    layout: &'a Layout<'a>,
    fields: &'a Fields,
    order: &'a DateOrder,
    drafts: Drafts,
    /// The fields that the file names.
    pub named: BTreeSet<usize>,
    rows_seen: usize,
    line_of_id: HashMap<String, usize>,
}

/// A value as the file gives it.
pub(super) struct Entry<'a> {
    /// The index of its field.
    pub field: usize,
    /// What the file calls the field.
    pub name: &'a str,
    pub value: Value,
}

impl<'a> RowReader<'a> {
    pub(super) fn new(layout: &'a Layout<'a>, fields: &'a Fields, order: &'a DateOrder) -> Self {
        let (drafts, named, line_of_id) = Default::default();
        Self { layout, fields, order, drafts, named, rows_seen: 0, line_of_id }
    }

    pub(super) fn finish(mut self) -> Drafts {
        let named = Arc::from_iter(self.named.iter().map(|it| self.fields.all[*it].name.clone()));
        self.drafts.rows.iter_mut().for_each(|row| row.named_in_file = Arc::clone(&named));
        self.drafts
    }

    pub(super) fn ignore(&mut self, name: &str) {
        self.drafts.ignored.insert(printable(name));
    }

    /// Counts a row that could not be read. Like [`Self::add`], fails only when reading must stop.
    pub(super) fn reject(&mut self, place: Place, problem: Problem) -> Result<(), FileError> {
        self.drafts.faults.add(place, None, problem);
        self.count_row()
    }

    pub(super) fn add(&mut self, place: Place, entries: Vec<Entry>) -> Result<(), FileError> {
        let faults_before = self.drafts.faults.count();
        let mut record = self.convert(place, entries);
        let mut is_faulty = self.drafts.faults.count() > faults_before;
        if let Some(id) = record.get(ID) {
            self.claim_id(place, id);
        }
        let id = if self.fields.schema_has_id { None } else { record.shift_remove_entry(ID) };
        if !is_faulty && let Err(faults) = (self.layout.normalise)(&mut record) {
            self.drafts.faults.add(place, None, Problem::Schema { faults });
            is_faulty = true;
        }
        record.extend(id);
        self.drafts.rows.push(ImportedRow {
            place,
            is_faulty,
            ..ImportedRow::new(place.line, record)
        });
        self.count_row()
    }

    fn count_row(&mut self) -> Result<(), FileError> {
        self.rows_seen += 1;
        if self.rows_seen > MAX_ROWS {
            return Err(FileError::of_file(Problem::TooManyRows));
        }
        Ok(())
    }

    /// The values in their stored form, in the schema's order.
    fn convert(&mut self, place: Place, entries: Vec<Entry>) -> Map<String, Value> {
        let fields = &self.fields.all;
        let mut values: Vec<Option<(&str, Value)>> = vec![None; fields.len()];
        for Entry { field, name, value } in entries {
            self.named.insert(field);
            let converted = value::convert(&value, &fields[field].kind, self.order)
                .or_else(|reason| self.fields.keyword(field, &value).map(Some).ok_or(reason));
            match (converted, &values[field]) {
                (Err(reason), _) => {
                    let value = quote(&value);
                    self.drafts.faults.add(place, Some(name), Problem::BadValue { value, reason });
                }
                (Ok(Some(value)), None) => values[field] = Some((name, value)),
                // 직급 and 직위 are two texts. The closer name is read, and the other reported.
                (Ok(Some(value)), Some((first_name, first)))
                    if value != *first
                        && matches!(fields[field].kind, Kind::Text)
                        && loose(name) != loose(first_name) =>
                {
                    if self.fields.distance(name) < self.fields.distance(first_name) {
                        self.ignore(first_name);
                        values[field] = Some((name, value));
                    } else {
                        self.ignore(name);
                    }
                }
                (Ok(Some(value)), Some((first_name, first))) if value != *first => {
                    let problem = Problem::Conflict {
                        first: format!("{} {}", printable(first_name), quote(first)),
                        second: format!("{} {}", printable(name), quote(&value)),
                    };
                    self.drafts.faults.add(place, Some(&fields[field].name), problem);
                }
                (Ok(_), _) => {}
            }
        }
        let stored = fields.iter().zip(values).filter_map(|(field, value)| {
            let must_be_a_list = field.is_required && matches!(field.kind, Kind::List(_));
            let value = value.map(|(_, value)| value);
            Some((field.name.clone(), value.or(must_be_a_list.then(|| Value::Array(Vec::new())))?))
        });
        stored.collect()
    }

    fn claim_id(&mut self, place: Place, id: &Value) {
        if let Some(first_line) = self.line_of_id.insert(id.to_string(), place.line) {
            self.drafts.faults.add(
                place,
                Some(ID),
                Problem::RepeatedId { id: quote(id), first_line },
            );
        }
    }
}
