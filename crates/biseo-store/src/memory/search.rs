//! Finds candidates for a query, with a bound on the work for each of its terms.

use std::collections::{BTreeSet, HashMap};

use biseo_core::memory::terms::Term;
use biseo_core::memory::{Candidates, Probe, rank};

use super::{COLUMNS, Shelf, read_entry, terms, vectors};
use crate::error::Result;
use crate::sql::{Db, Value, params};

/// Of the facts that have a term, and of the passages, only this many are read: the newest.
const PER_TERM: usize = 1000;
/// Older ones are still found if they have the query's rarest words together.
const RAREST_WORDS: usize = 4;
/// The candidates by words, among the facts and again among the passages.
const BY_WORDS: usize = 60;
const BY_MEANING: usize = 50;

pub(super) fn candidates(db: &dyn Db, shelf: &Shelf, probe: &Probe) -> Result<Candidates> {
    let (mut keys, frequencies) = by_words(db, shelf, &probe.terms)?;
    let comparable =
        probe.meaning.as_ref().filter(|(model, _)| shelf.model.as_ref() == Some(model));
    let query = comparable.map(|(_, vector)| vector);
    if let Some(query) = query {
        keys.extend(vectors::nearest(db, shelf, query, BY_MEANING)?);
    }
    let cosines = query.map(|query| vectors::cosines(db, &keys, query)).transpose()?;
    let cosines = HashMap::<i64, f32>::from_iter(cosines.unwrap_or_default());
    let sql = format!(
        "SELECT {COLUMNS}, key FROM memories WHERE key = ANY(?) AND +owner = ? ORDER BY key"
    );
    let entries = db.list(&sql, params![Value::list(keys), shelf.key], |row| {
        Ok((read_entry(row)?, cosines.get(&row.get(5)?).copied()))
    })?;
    Ok(Candidates { entries, frequencies, total: shelf.entries })
}

/// The keys of the most promising entries, and how many entries have each term.
fn by_words(db: &dyn Db, shelf: &Shelf, terms: &[Term]) -> Result<(BTreeSet<i64>, Vec<u64>)> {
    let (mut keys, mut frequencies) = (BTreeSet::new(), vec![0; terms.len()]);
    for (is_fact, total) in
        [(true, shelf.facts), (false, shelf.entries.saturating_sub(shelf.facts))]
    {
        let having = |terms: &[&Term], limit| terms::having(db, shelf.key, is_fact, terms, limit);
        let (mut scores, mut words) = (HashMap::<i64, f32>::new(), Vec::new());
        let mut is_cut = false;
        for (term, overall) in terms.iter().zip(&mut frequencies) {
            let found = having(&[term], PER_TERM)?;
            let frequency = frequency(shelf, &found).min(total);
            let weight = rank::weight(term, frequency, total);
            found.iter().for_each(|key| *scores.entry(*key).or_default() += weight);
            words.extend((term.leads.is_some() && frequency > 0).then_some((frequency, term)));
            is_cut |= found.len() == PER_TERM;
            *overall += frequency;
        }
        let mut scores: Vec<_> = scores.into_iter().collect();
        if scores.len() > BY_WORDS {
            scores.select_nth_unstable_by(BY_WORDS, |a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
        }
        keys.extend(scores.iter().take(BY_WORDS).map(|(key, _)| key));
        if is_cut && words.len() > 1 {
            words.sort_by_key(|(frequency, _)| *frequency);
            let rarest: Vec<_> = words.iter().take(RAREST_WORDS).map(|(_, term)| *term).collect();
            keys.extend(having(&rarest, BY_WORDS)?);
        }
    }
    Ok((keys, frequencies))
}

/// How many entries have a term. Past the bound, its older entries are taken to be as dense.
fn frequency(shelf: &Shelf, found: &[i64]) -> u64 {
    match found.last() {
        Some(oldest) if found.len() == PER_TERM => {
            let span = (shelf.keys().end() - oldest + 1).max(1);
            (PER_TERM as i64 * shelf.newest / span).unsigned_abs()
        }
        _ => found.len() as u64,
    }
}
