//! JSON and JSON Lines: finds the records, inside whatever wraps them.
//!
//! Values stay raw slices of the file until a field needs them, which gives each record its line.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::error::{FileError, Place, Problem, printable};
use super::fields::{Fields, ID};
use super::lines::Lines;
use super::rows::{Entry, RowReader};
use super::value::is_absent;

/// How many arrays and objects may lie around a record.
const DEEPEST_WRAPPING: usize = 4;

/// A CSV file may start with a bracket too, in a title such as `[팀 일정]`.
pub(super) fn is_json(text: &str) -> bool {
    let text = text.trim_start();
    match text.strip_prefix('[').map(str::trim_start) {
        Some(inside) => {
            inside.is_empty() || inside.starts_with(['{', '[', ']', '"']) || is_one_value(text)
        }
        None => text.starts_with('{'),
    }
}

fn is_one_value(text: &str) -> bool {
    serde_json::from_str::<&RawValue>(text).is_ok()
}

pub(super) fn read(text: &str, fields: &Fields, reader: &mut RowReader) -> Result<(), FileError> {
    let mut walker = Walker { text, lines: Lines::new(text), records_seen: 0, fields, reader };
    // Line by line where that is possible, so that one broken line does not hide the next.
    if text.trim_start().lines().next().is_some_and(is_one_value) {
        text.lines().try_for_each(|line| walker.read_values(line))
    } else {
        walker.read_values(text)
    }
}

struct Walker<'a, 'r> {
    text: &'a str,
    lines: Lines<'a>,
    records_seen: usize,
    fields: &'a Fields,
    reader: &'a mut RowReader<'r>,
}

impl<'a> Walker<'a, '_> {
    /// The line on which a slice of the file starts.
    fn line_of(&mut self, slice: &str) -> usize {
        self.lines.at(slice.as_ptr().addr() - self.text.as_ptr().addr())
    }

    fn read_values(&mut self, part: &'a str) -> Result<(), FileError> {
        let part_offset = part.as_ptr().addr() - self.text.as_ptr().addr();
        for value in serde_json::Deserializer::from_str(part).into_iter() {
            match value {
                Ok(value) => self.walk(value, Vec::new(), 0)?,
                Err(error) => {
                    let lines_above =
                        part.split_inclusive('\n').take(error.line().saturating_sub(1));
                    let line =
                        self.lines.at(part_offset + lines_above.map(str::len).sum::<usize>());
                    return self.reader.reject(Place::line(line), bad_json(&error));
                }
            }
        }
        Ok(())
    }

    /// `outer` holds the fields that a wrapper around a single record gave.
    fn walk(
        &mut self,
        value: &'a RawValue,
        outer: Vec<Member<'a>>,
        depth: usize,
    ) -> Result<(), FileError> {
        let may_wrap = depth < DEEPEST_WRAPPING;
        if let Some(items) = items(value).filter(|_| may_wrap) {
            return items.into_iter().try_for_each(|item| self.walk(item, Vec::new(), depth + 1));
        }
        let Some(mut members) = members(value) else {
            let place = self.next_place(value, depth);
            return self
                .reader
                .reject(place, Problem::NotARecord { value: printable(value.get()) });
        };
        let inner = if may_wrap { self.wrapped(&members, depth) } else { Ok(None) };
        match inner {
            Ok(None) => self.add_record(value, members, outer, depth),
            Ok(Some(index)) => {
                let (_, inner) = members.remove(index);
                members.retain(|(name, _)| self.fields.find(name).is_some());
                members.extend(outer);
                if is_array(inner) {
                    // Beside a list, "date" may be each record's date or that of the export.
                    members.drain(..).for_each(|(name, _)| self.reader.ignore(&name));
                }
                self.walk(inner, members, depth + 1)
            }
            Err(problem) => {
                let place = Place::line(self.line_of(value.get()));
                self.reader.reject(place, problem)
            }
        }
    }

    /// The member that holds the records, when the object is a wrapper and not itself a record.
    fn wrapped(&self, members: &[Member], depth: usize) -> Result<Option<usize>, Problem> {
        let own = self.known_fields(members);
        let mut holders: Vec<(usize, usize)> = (members.iter().enumerate())
            .filter(|(_, (name, _))| self.fields.find(name).is_none())
            .map(|(index, (_, value))| (index, self.likeness(value, depth + 1)))
            .filter(|(index, likeness)| {
                *likeness > own || (*likeness == own && own > 0 && is_array(members[*index].1))
            })
            .collect();
        if holders.iter().any(|(index, _)| is_array(members[*index].1)) {
            holders.retain(|(index, _)| is_array(members[*index].1));
        }
        match holders[..] {
            [] if own == 0 => Ok(members
                .iter()
                .position(|(_, value)| items(value).is_some_and(|items| items.is_empty()))
                .filter(|_| !members.iter().any(|(_, value)| holds_objects(value)))),
            [] => Ok(None),
            [(index, likeness)] if likeness > own => Ok(Some(index)),
            _ => {
                let keys: Vec<&str> =
                    holders.iter().map(|(index, _)| members[*index].0.as_str()).collect();
                Err(Problem::UnclearWrapper { keys: printable(&keys.join(", ")) })
            }
        }
    }

    /// The most fields that any object in the value names.
    fn likeness(&self, value: &RawValue, depth: usize) -> usize {
        if depth > DEEPEST_WRAPPING {
            return 0;
        }
        let (own, children) = match members(value) {
            Some(members) => {
                (self.known_fields(&members), members.into_iter().map(|(_, child)| child).collect())
            }
            None => (0, items(value).unwrap_or_default()),
        };
        children.into_iter().map(|child| self.likeness(child, depth + 1)).fold(own, usize::max)
    }

    /// Anything may have an `id`, so that is no sign of a record.
    fn known_fields(&self, members: &[Member]) -> usize {
        let known = members.iter().filter_map(|(name, _)| self.fields.find(name));
        known.filter(|field| self.fields.all[*field].name != ID).count()
    }

    fn next_place(&mut self, value: &RawValue, depth: usize) -> Place {
        self.records_seen += 1;
        Place { line: self.line_of(value.get()), record: (depth > 0).then_some(self.records_seen) }
    }

    fn add_record(
        &mut self,
        record: &RawValue,
        own: Vec<Member>,
        outer: Vec<Member>,
        depth: usize,
    ) -> Result<(), FileError> {
        let place = self.next_place(record, depth);
        let mut entries: Vec<Entry> = Vec::new();
        let mut has_own = vec![false; self.fields.all.len()];
        for (index, (name, raw)) in own.iter().chain(&outer).enumerate() {
            let value: Value = match serde_json::from_str(raw.get()) {
                Ok(value) => value,
                Err(error) => return self.reader.reject(place, bad_json(&error)),
            };
            let is_own = index < own.len();
            match self.fields.find(name) {
                _ if is_absent(&value) => {}
                None => self.reader.ignore(name),
                Some(field) if is_own || !has_own[field] => {
                    has_own[field] |= is_own;
                    entries.push(Entry { field, name, value });
                }
                Some(_) => {}
            }
        }
        self.reader.add(place, entries)
    }
}

fn bad_json(error: &serde_json::Error) -> Problem {
    // The parser counts lines from the start of its slice, not of the file.
    let reason = error.to_string().replace(&format!(" line {}", error.line()), "");
    Problem::BadJson { reason }
}

fn is_array(value: &RawValue) -> bool {
    value.get().starts_with('[')
}

fn holds_objects(value: &RawValue) -> bool {
    is_array(value) && value.get().contains('{')
}

fn items(value: &RawValue) -> Option<Vec<&RawValue>> {
    is_array(value).then(|| serde_json::from_str(value.get()).ok())?
}

type Member<'a> = (String, &'a RawValue);

fn members(value: &RawValue) -> Option<Vec<Member<'_>>> {
    let text = Some(value.get()).filter(|text| text.starts_with('{'))?;
    serde_json::from_str(text).ok().map(|Members(members)| members)
}

/// An object's members with any repeated keys, of which a map would keep only the last.
struct Members<'a>(Vec<Member<'a>>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
