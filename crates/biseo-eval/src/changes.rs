//! The difference between two moments of a store, and whether a case names it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::case::{Case, Expected, Fields};
use crate::pattern::{Extent, fits};

/// The name of the user who made a record, beside its fields.
pub(crate) const BY: &str = "by";
pub(crate) const MEMORY: &str = "memory";
pub(crate) const FILES: &str = "files";

/// Every record by its collection and id, with [`BY`].
pub(crate) type Snapshot = BTreeMap<(String, String), Fields>;

/// One record at two moments.
#[derive(Clone, PartialEq)]
pub(crate) struct Change {
    pub collection: String,
    pub id: String,
    pub before: Option<Fields>,
    pub after: Option<Fields>,
}

/// One change that a case names.
pub(crate) struct Wanted<'a> {
    pub collection: &'a str,
    /// None for a new record.
    pub id: Option<&'a str>,
    /// None for a deleted record.
    pub fields: Option<&'a Fields>,
}

pub(crate) fn between(start: &Snapshot, end: &Snapshot) -> Vec<Change> {
    let keys = BTreeSet::from_iter(start.keys().chain(end.keys()));
    let change = |key @ (collection, id): &(String, String)| Change {
        collection: collection.clone(),
        id: id.clone(),
        before: start.get(key).cloned(),
        after: end.get(key).cloned(),
    };
    keys.into_iter().filter(|key| start.get(key) != end.get(key)).map(change).collect()
}

/// The fields that differ, with their new values, and `null` for those that have gone.
pub(crate) fn differing(before: &Fields, after: &Fields) -> Fields {
    let names = after.keys().chain(before.keys());
    let differing = names.filter(|name| before.get(*name) != after.get(*name));
    differing.map(|name| (name.clone(), after.get(name).cloned().unwrap_or_default())).collect()
}

/// Whether `after` has the named values, and differs from `before` in nothing else that counts.
pub(crate) fn ends_as(
    named: &Fields,
    (before, after): (&Fields, &Fields),
    is_ignored: impl Fn(&str) -> bool,
) -> bool {
    let value = |name| after.get(name).unwrap_or(&Value::Null);
    named.iter().all(|(name, pattern)| fits(pattern, value(name), Extent::Whole))
        && differing(before, after).keys().all(|name| named.contains_key(name) || is_ignored(name))
}

impl Change {
    /// As a case would name it.
    pub fn written(&self) -> String {
        let fields = self
            .after
            .as_ref()
            .map(|after| differing(&self.before.clone().unwrap_or_default(), after));
        let id = self.before.as_ref().map(|_| &*self.id);
        let written =
            Wanted { collection: &self.collection, id, fields: fields.as_ref() }.written();
        match (&self.before, &self.after) {
            (Some(before), None) => format!("{written} {}", crate::shown(&json!(before))),
            _ => written,
        }
    }

    /// Whether all that differs is ignored.
    pub fn is_negligible(&self, case: &Case) -> bool {
        let sides = self.before.as_ref().zip(self.after.as_ref());
        case.ignores_records()
            || sides.is_some_and(|it| {
                ends_as(&Fields::new(), it, |name| case.ignores(&self.collection, name))
            })
    }
}

impl Wanted<'_> {
    pub fn all_of(expected: &Expected) -> Vec<Wanted<'_>> {
        let mut all = Vec::new();
        for (collection, rows) in &expected.added {
            all.extend(rows.iter().map(|it| Wanted { collection, id: None, fields: Some(it) }));
        }
        for (collection, rows) in &expected.changed {
            all.extend(rows.iter().map(|(id, it)| Wanted {
                collection,
                id: Some(id),
                fields: Some(it),
            }));
        }
        for (collection, ids) in &expected.deleted {
            all.extend(ids.iter().map(|id| Wanted { collection, id: Some(id), fields: None }));
        }
        all
    }

    pub fn is(&self, change: &Change, case: &Case) -> bool {
        let is_the_record = self.collection == change.collection
            && self.id == change.before.as_ref().map(|_| &*change.id);
        let is_ignored = |name: &str| name == BY || case.ignores(self.collection, name);
        is_the_record
            && match (self.fields, &change.after) {
                (Some(named), Some(after)) => ends_as(
                    named,
                    (change.before.as_ref().unwrap_or(&Fields::new()), after),
                    is_ignored,
                ),
                (named, after) => named.is_none() && after.is_none(),
            }
    }

    /// The fields in which a change of the same record differs from it.
    pub fn differences(&self, change: &Change, case: &Case) -> Option<Vec<String>> {
        let is_the_record = self.collection == change.collection
            && self.id == change.before.as_ref().map(|_| &*change.id);
        let (named, after) = self.fields.zip(change.after.as_ref()).filter(|_| is_the_record)?;
        let unnamed =
            differing(&change.before.clone().unwrap_or_default(), after).into_iter().map(|it| it.0);
        let unnamed = unnamed
            .filter(|it| !named.contains_key(it) && it != BY && !case.ignores(self.collection, it));
        let is_wrong = |name: &&String| {
            !fits(&named[*name], after.get(*name).unwrap_or(&Value::Null), Extent::Whole)
        };
        Some(named.keys().filter(is_wrong).cloned().chain(unnamed).collect())
    }

    pub fn written(&self) -> String {
        let (collection, fields) =
            (self.collection, self.fields.map(|it| crate::shown(&json!(it))));
        match (self.id, fields) {
            (None, fields) => format!("added {collection} {}", fields.unwrap_or_default()),
            (Some(id), Some(fields)) => format!("changed {collection} {id} {fields}"),
            (Some(id), None) => format!("deleted {collection} {id}"),
        }
    }
}
