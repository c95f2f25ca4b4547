//! Chooses the index that leaves a query the fewest rows to test.

use std::collections::BTreeSet;

use biseo_core::filter::{Comparison, Condition};
use biseo_core::record::Query;
use biseo_core::text::contains_any;

use super::index::{Index, KEY_CHARS, OWNER, key, start, text_key};
use crate::error::Result;
use crate::sql::{Db, Value, params};

/// Lookups are counted up to each of these in turn, until one of them falls short.
const PROBES: [u64; 3] = [200, 3_000, 50_000];
/// SQLite joins 500 selects at most.
const MAX_ALTERNATIVES: usize = 16;

/// A select of the positions of all the rows that a query finds, and perhaps of more.
pub(super) struct Lookup<'a> {
    pub sql: String,
    pub values: Vec<Value<'a>>,
}

impl Lookup<'_> {
    fn of(positions: Vec<i64>) -> Self {
        let sql = "SELECT position FROM records WHERE position = ANY(?)".into();
        Self { sql, values: vec![Value::list(positions)] }
    }
}

pub(super) fn narrowest<'a>(db: &dyn Db, query: &'a Query) -> Result<Option<Lookup<'a>>> {
    let index = Index::of(db, &query.agent, &query.collection)?;
    let days = query.conditions.iter().find_map(|condition| match condition {
        Condition::During(span, first, last) if index.span.as_ref() == Some(span) => {
            Some([start(first), start(last)])
        }
        _ => None,
    });
    Chooser { db, query, index, days }.among(&query.conditions)
}

struct Chooser<'a, 'db> {
    db: &'db dyn Db,
    query: &'a Query,
    index: Index,
    /// The first and last day that the query asks for.
    days: Option<[&'a str; 2]>,
}

impl<'a> Chooser<'a, '_> {
    /// The best lookup for conditions that must all hold.
    fn among(&self, conditions: &'a [Condition]) -> Result<Option<Lookup<'a>>> {
        let (mut lookups, mut compared) = (Vec::new(), BTreeSet::new());
        for condition in conditions {
            lookups.extend(match condition {
                Condition::Ids(ids) => return Ok(Some(self.by_column("id", ids))),
                Condition::Owner(users) => {
                    self.by_items(OWNER, users).or_else(|| Some(self.by_column("owner", users)))
                }
                Condition::Includes(field, items) if field != OWNER => self.by_items(field, items),
                Condition::Contains(field, parts) if field != OWNER && conditions.len() == 1 => {
                    self.by_parts(field, parts)?
                }
                Condition::Compare(field, ..) if field != OWNER && compared.insert(field) => {
                    self.by_range(field, conditions)
                }
                Condition::Any(groups) => self.by_any(groups)?,
                _ => None,
            });
        }
        for limit in PROBES.into_iter().filter(|_| lookups.len() > 1) {
            let counts = lookups.iter().map(|lookup| self.count(lookup, limit));
            let fewest = counts.collect::<Result<Vec<_>>>()?.into_iter().zip(0..).min();
            if let Some((_, place)) = fewest.filter(|(count, _)| *count < limit) {
                return Ok(lookups.into_iter().nth(place));
            }
        }
        Ok(lookups.into_iter().next())
    }

    fn count(&self, Lookup { sql, values }: &Lookup<'_>, limit: u64) -> Result<u64> {
        let sql = format!("SELECT count(*) FROM ({sql} LIMIT {limit}) AS found");
        Ok(self.db.value(&sql, values)?.unwrap_or_default())
    }

    fn by_column(&self, column: &str, items: &'a BTreeSet<String>) -> Lookup<'a> {
        let Query { agent, collection, .. } = self.query;
        Lookup {
            sql: format!(
                "SELECT position FROM records WHERE agent = ? AND collection = ? AND {column} = ANY(?)"
            ),
            values: params![agent, collection, Value::list(items)].into(),
        }
    }

    fn by_items(&self, field: &str, items: &BTreeSet<String>) -> Option<Lookup<'a>> {
        let keys = Value::list(items.iter().map(|it| text_key(it)));
        self.by_keys(field, [("value = ANY(?)", keys)])
    }

    /// It tests every key, which beats only parsing every record.
    fn by_parts(&self, field: &str, parts: &BTreeSet<String>) -> Result<Option<Lookup<'a>>> {
        let Some(field) = self.index.fields.get(field) else { return Ok(None) };
        let sql = "SELECT value, position FROM record_keys WHERE field = ?";
        let mut positions = Vec::new();
        self.db.scan(sql, params![*field], |row| {
            let may_match =
                |text: &str| contains_any(text, parts) || text.chars().nth(KEY_CHARS - 1).is_some();
            if row.text(0)?.strip_prefix('t').is_some_and(may_match) {
                positions.push(row.get(1)?);
            }
            Ok(())
        })?;
        Ok(Some(Lookup::of(positions)))
    }

    fn by_range(&self, field: &str, conditions: &[Condition]) -> Option<Lookup<'a>> {
        let bounds = conditions.iter().filter_map(|condition| match condition {
            Condition::Compare(own, comparison, value) if own == field => {
                let test = match comparison {
                    Comparison::Equal => "value = ?",
                    Comparison::AtLeast => "value >= ?",
                    Comparison::AtMost => "value <= ?",
                };
                Some((test, key(value)?.into()))
            }
            _ => None,
        });
        self.by_keys(field, bounds)
    }

    fn by_keys(
        &self,
        field: &str,
        tests: impl IntoIterator<Item = (&'static str, Value<'a>)>,
    ) -> Option<Lookup<'a>> {
        let mut sql = String::from("SELECT position FROM record_keys WHERE field = ?");
        let mut values = vec![Value::from(*self.index.fields.get(field)?)];
        let days = self.days.into_iter().flatten().map(Value::from);
        for (test, value) in
            tests.into_iter().chain(["until >= ?", "since <= ?"].into_iter().zip(days))
        {
            sql += &format!(" AND {test}");
            values.push(value);
        }
        Some(Lookup { sql, values })
    }

    /// Alternatives have a lookup only if each of them has one.
    fn by_any(&self, groups: &'a [Vec<Condition>]) -> Result<Option<Lookup<'a>>> {
        if !(1..=MAX_ALTERNATIVES).contains(&groups.len()) {
            return Ok(groups.is_empty().then(|| Lookup::of(Vec::new())));
        }
        let (mut selects, mut values) = (Vec::new(), Vec::new());
        for group in groups {
            let Some(lookup) = self.among(group)? else { return Ok(None) };
            selects.push(lookup.sql);
            values.extend(lookup.values);
        }
        let sql = format!("SELECT position FROM ({}) AS either", selects.join(" UNION ALL "));
        Ok(Some(Lookup { sql, values }))
    }
}
