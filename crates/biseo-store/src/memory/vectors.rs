//! The index by meaning: a vector for each entry, and the sketches of them all in blocks.

use std::collections::BTreeMap;

use biseo_core::memory::vector::{self, Vector};

use super::Shelf;
use crate::error::{Error, Result};
use crate::sql::{Db, Value, params};

/// How many of the nearest sketches are compared again by their whole vectors.
const COMPARED: usize = 400;

/// The sketches of one block, by the last byte of their keys.
type Block = BTreeMap<u8, Vec<u8>>;

pub(super) fn keep(
    db: &dyn Db,
    shelf: &Shelf,
    model: &str,
    vectors: &[(String, Vector)],
) -> Result<()> {
    if shelf.model.as_deref() != Some(model) {
        let (first, last) = shelf.keys().into_inner();
        db.send("DELETE FROM memory_vectors WHERE key BETWEEN ? AND ?", params![first, last])?;
        let sql = "DELETE FROM memory_sketches WHERE block BETWEEN ? AND ?";
        db.send(sql, params![first >> 8, last >> 8])?;
        let sql = "UPDATE memories SET embedded = 0 WHERE key BETWEEN ? AND ? AND embedded = 1";
        db.send(sql, params![first, last])?;
        db.send("UPDATE memory_owners SET model = ? WHERE key = ?", params![model, shelf.key])?;
    }
    let mut blocks = BTreeMap::<i64, Block>::new();
    for (id, vector) in vectors {
        let sql = "UPDATE memories SET embedded = 1 WHERE owner = ? AND id = ? RETURNING key";
        if let Some(key) = db.value::<i64>(sql, params![shelf.key, id])? {
            let sql = "INSERT INTO memory_vectors VALUES (?1, ?2)
                       ON CONFLICT (key) DO UPDATE SET vector = ?2";
            db.send(sql, params![key, vector.bytes()])?;
            blocks.entry(key >> 8).or_default().insert(key as u8, vector.sketch());
        }
    }
    blocks.into_iter().try_for_each(|(block, new)| change(db, block, |old| old.extend(new)))
}

/// Removes the sketches of sorted keys.
pub(super) fn drop_sketches(db: &dyn Db, keys: &[i64]) -> Result<()> {
    keys.chunk_by(|a, b| a >> 8 == b >> 8).try_for_each(|keys| {
        change(db, keys[0] >> 8, |block| {
            keys.iter().for_each(|key| drop(block.remove(&(*key as u8))));
        })
    })
}

fn change(db: &dyn Db, number: i64, edit: impl FnOnce(&mut Block)) -> Result<()> {
    let sql = "SELECT width, sketches FROM memory_sketches WHERE block = ?";
    let stored = db.one(sql, params![number], |row| Ok((row.get(0)?, row.get(1)?)))?;
    let (width, bytes): (usize, Vec<u8>) = stored.unwrap_or_default();
    let sketches = bytes.chunks_exact(width + 1);
    let mut block: Block = sketches.map(|it| (it[0], it[1..].to_vec())).collect();
    edit(&mut block);

    let Some(width) = block.values().next().map(Vec::len) else {
        return db.send("DELETE FROM memory_sketches WHERE block = ?", params![number]);
    };
    if block.values().any(|sketch| sketch.len() != width) {
        return Err(Error::failed("the embedder gave vectors of two lengths under one model name"));
    }
    let bytes: Vec<u8> =
        block.into_iter().flat_map(|(last, sketch)| [last].into_iter().chain(sketch)).collect();
    let sql = "INSERT INTO memory_sketches VALUES (?1, ?2, ?3)
               ON CONFLICT (block) DO UPDATE SET width = ?2, sketches = ?3";
    db.send(sql, params![number, width, bytes])
}

/// The keys of the `limit` entries that lie nearest.
pub(super) fn nearest(
    db: &dyn Db,
    shelf: &Shelf,
    query: &Vector,
    limit: usize,
) -> Result<Vec<i64>> {
    let (sketch, (first, last)) = (query.sketch(), shelf.keys().into_inner());
    let sql =
        "SELECT block, sketches FROM memory_sketches WHERE block BETWEEN ? AND ? AND width = ?";
    let mut distances = Vec::new();
    db.scan(sql, params![first >> 8, last >> 8, sketch.len()], |row| {
        let (block, bytes) = (row.get::<i64>(0)?, row.bytes(1)?);
        let measure =
            |it: &[u8]| (vector::distance(&sketch, &it[1..]), block << 8 | i64::from(it[0]));
        distances.extend(bytes.chunks_exact(sketch.len() + 1).map(measure));
        Ok(())
    })?;
    if distances.len() > COMPARED {
        distances.select_nth_unstable_by_key(COMPARED, |(distance, key)| (*distance, -key));
        distances.truncate(COMPARED);
    }
    let mut cosines = cosines(db, distances.iter().map(|(_, key)| key), query)?;
    cosines.sort_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
    Ok(cosines.into_iter().take(limit).map(|(key, _)| key).collect())
}

/// How close each of the entries that have a vector is to the query.
pub(super) fn cosines<'a>(
    db: &dyn Db,
    keys: impl IntoIterator<Item = &'a i64>,
    query: &Vector,
) -> Result<Vec<(i64, f32)>> {
    let sql = "SELECT key, vector FROM memory_vectors WHERE key = ANY(?)";
    let keys = Value::list(keys.into_iter().copied());
    db.list(sql, &[keys], |row| Ok((row.get(0)?, query.cosine(&row.bytes(1)?))))
}
