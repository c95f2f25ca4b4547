//! Chooses the index that leaves a query the fewest rows to test.

use std::collections::BTreeSet;

use biseo_core::filter::Condition;
use biseo_core::record::Query;
use rusqlite::types::Value as Sql;
use rusqlite::{Connection, params_from_iter};

use super::conditions::{LIST, list, operator, scalar};
use super::index::{Index, OWNER};
use crate::sqlite::error::Result;

/// Lookups are counted up to each of these in turn, until one of them falls short.
const PROBES: [i64; 3] = [200, 3_000, 50_000];
/// SQLite joins 500 selects at most.
const MAX_ALTERNATIVES: usize = 16;

/// A select of the positions of all the rows that a query finds, and perhaps of more.
pub(super) struct Lookup {
    pub sql: String,
    pub values: Vec<Sql>,
}

pub(super) fn narrowest(connection: &Connection, query: &Query) -> Result<Option<Lookup>> {
    let index = Index::of(connection, &query.agent, &query.collection)?;
    let days = query.conditions.iter().find_map(|condition| match condition {
        Condition::During(span, first, last) if index.span.as_ref() == Some(span) => {
            Some([first, last].map(|day| Sql::from(day.clone())))
        }
        _ => None,
    });
    Chooser { connection, query, index, days }.among(&query.conditions)
}

struct Chooser<'a> {
    connection: &'a Connection,
    query: &'a Query,
    index: Index,
    /// The first and last day that the query asks for.
    days: Option<[Sql; 2]>,
}

impl Chooser<'_> {
    /// The best lookup for conditions that must all hold.
    fn among(&self, conditions: &[Condition]) -> Result<Option<Lookup>> {
        let (mut lookups, mut compared) = (Vec::new(), BTreeSet::new());
        for condition in conditions {
            lookups.extend(match condition {
                Condition::Ids(ids) => return Ok(Some(self.by_column("id", ids))),
                Condition::Owner(users) => {
                    self.by_items(OWNER, users).or_else(|| Some(self.by_column("owner", users)))
                }
                Condition::Includes(field, items) if field != OWNER => self.by_items(field, items),
                Condition::Contains(field, parts) if field != OWNER && conditions.len() == 1 => {
                    // It tests every key, which beats only parsing every record.
                    self.by_keys(field, [("folded_contains_any(value, ?)".into(), list(parts))])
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

    fn count(&self, Lookup { sql, values }: &Lookup, limit: i64) -> Result<i64> {
        let sql = format!("SELECT count(*) FROM ({sql} LIMIT {limit})");
        let mut count = self.connection.prepare_cached(&sql)?;
        Ok(count.query_row(params_from_iter(values), |row| row.get(0))?)
    }

    fn by_column(&self, column: &str, items: &BTreeSet<String>) -> Lookup {
        let Query { agent, collection, .. } = self.query;
        Lookup {
            sql: format!(
                "SELECT position FROM records WHERE agent = ? AND collection = ? AND {column} IN {LIST}"
            ),
            values: vec![agent.clone().into(), collection.clone().into(), list(items)],
        }
    }

    fn by_items(&self, field: &str, items: &BTreeSet<String>) -> Option<Lookup> {
        self.by_keys(field, [(format!("value IN {LIST}"), list(items))])
    }

    fn by_range(&self, field: &str, conditions: &[Condition]) -> Option<Lookup> {
        let bounds = conditions.iter().filter_map(|condition| match condition {
            Condition::Compare(own, comparison, value) if own == field => {
                Some((format!("value {} ?", operator(*comparison)), scalar(value)?))
            }
            _ => None,
        });
        self.by_keys(field, bounds)
    }

    fn by_keys(
        &self,
        field: &str,
        tests: impl IntoIterator<Item = (String, Sql)>,
    ) -> Option<Lookup> {
        let mut sql = String::from("SELECT position FROM record_keys WHERE field = ?");
        let mut values = vec![Sql::from(*self.index.fields.get(field)?)];
        let days = ["until >= ?", "since <= ?"].map(String::from);
        let days = days.into_iter().zip(self.days.clone().into_iter().flatten());
        for (test, value) in tests.into_iter().chain(days) {
            sql += &format!(" AND {test}");
            values.push(value);
        }
        Some(Lookup { sql, values })
    }

    /// Alternatives have a lookup only if each of them has one.
    fn by_any(&self, groups: &[Vec<Condition>]) -> Result<Option<Lookup>> {
        if !(1..=MAX_ALTERNATIVES).contains(&groups.len()) {
            return Ok(None);
        }
        let (mut selects, mut values) = (Vec::new(), Vec::new());
        for group in groups {
            let Some(lookup) = self.among(group)? else { return Ok(None) };
            selects.push(lookup.sql);
            values.extend(lookup.values);
        }
        let sql = format!("SELECT position FROM ({})", selects.join(" UNION ALL "));
        Ok(Some(Lookup { sql, values }))
    }
}
