//! Turns the named values of one row, from any format, into a checked record.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Map, Value};

use super::calendar::DateOrder;
use super::error::{FileError, Place, Problem, printable, quote};
use super::fields::{Fields, ID, Kind};
use super::{Layout, MAX_ROWS, Rows, value};

pub(super) struct RowReader<'a> {
    layout: &'a Layout<'a>,
    fields: &'a Fields,
    order: &'a DateOrder,
    rows: Vec<Map<String, Value>>,
    rows_seen: usize,
    ignored: BTreeSet<String>,
    line_of_id: HashMap<String, usize>,
    faults: FileError,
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
        Self {
            layout,
            fields,
            order,
            rows: Vec::new(),
            rows_seen: 0,
            ignored: BTreeSet::new(),
            line_of_id: HashMap::new(),
            faults: FileError::default(),
        }
    }

    pub(super) fn ignore(&mut self, name: &str) {
        self.ignored.insert(printable(name));
    }

    /// Counts a row that could not be read. Like [`Self::add`], fails only when reading must stop.
    pub(super) fn reject(&mut self, place: Place, problem: Problem) -> Result<(), FileError> {
        self.faults.add(place, None, problem);
        self.count_row()
    }

    pub(super) fn add(&mut self, place: Place, entries: Vec<Entry>) -> Result<(), FileError> {
        let faults_before = self.faults.count();
        let mut record = self.convert(place, entries);
        let is_converted = self.faults.count() == faults_before;
        let id = record.get(ID).cloned();
        if let Some(id) = &id {
            self.claim_id(place, id);
        }
        if is_converted {
            if !self.fields.schema_has_id {
                record.shift_remove(ID);
            }
            if let Err(faults) = (self.layout.normalise)(&mut record) {
                self.faults.add(place, None, Problem::Schema { faults });
            } else if let Some(record) = self.checked(place, record) {
                let id = id.map(|id| (ID.to_owned(), id));
                self.rows.push(id.into_iter().chain(record).collect());
            }
        }
        self.count_row()
    }

    pub(super) fn finish(self) -> Result<Rows, FileError> {
        if self.faults.count() > 0 {
            return Err(self.faults);
        }
        Ok(Rows { rows: self.rows, ignored_fields: self.ignored.into_iter().collect() })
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
            match (value::convert(&value, &fields[field].kind, self.order), &values[field]) {
                (Err(reason), _) => {
                    let value = quote(&value);
                    self.faults.add(place, Some(name), Problem::BadValue { value, reason });
                }
                (Ok(Some(value)), None) => values[field] = Some((name, value)),
                (Ok(Some(value)), Some((first_name, first))) if value != *first => {
                    let problem = Problem::Conflict {
                        first: format!("{} {}", printable(first_name), quote(first)),
                        second: format!("{} {}", printable(name), quote(&value)),
                    };
                    self.faults.add(place, Some(&fields[field].name), problem);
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
            self.faults.add(place, Some(ID), Problem::RepeatedId { id: quote(id), first_line });
        }
    }

    fn checked(&mut self, place: Place, record: Map<String, Value>) -> Option<Map<String, Value>> {
        let mut is_complete = true;
        for field in &self.fields.all {
            if field.is_required && !record.contains_key(&field.name) {
                self.faults.add(place, Some(&field.name), Problem::Missing);
                is_complete = false;
            }
        }
        let record = is_complete.then_some(Value::Object(record))?;
        if let Err(faults) = self.layout.schema.check(&record) {
            self.faults.add(place, None, Problem::Schema { faults });
            return None;
        }
        match record {
            Value::Object(record) => Some(record),
            _ => None,
        }
    }
}
