//! The records that a user could read when a session began.

use std::collections::BTreeMap;

use biseo::{Paging, Runtime, User, Within, host};
use biseo_core::record::Query;
use serde_json::{Map, Value, json};

use super::filled;
use crate::changes::{BY, Change};

/// Of each collection, beside the records that the session changed.
const MAX_RECORDS: usize = 200;
const RECEIPTS_PER_PAGE: usize = 100;

pub(super) async fn starting_records(
    runtime: &Runtime,
    (agent, user, session): (&str, &User, &str),
    began: jiff::Timestamp,
    touched: &BTreeMap<(String, String), Change>,
    notes: &mut Vec<String>,
) -> Result<Map<String, Value>, biseo::Error> {
    let (mut later, mut paging) = (Vec::new(), Some(Paging::newest(RECEIPTS_PER_PAGE)));
    while let Some(part) = paging {
        let page = runtime.receipts(user, &Within::default(), part).await?;
        let goes_on = page.items.iter().all(|it| it.at >= began);
        later.extend(page.items.into_iter().filter(|it| it.at >= began));
        paging = page.next.filter(|_| goes_on).map(|next| part.after(Some(next)));
    }
    let (database, mut records) = (host::database(runtime), Map::new());
    let (mut collections, mut strangers) = (host::collections(runtime), BTreeMap::new());
    // Another agent's come first, since this one's checks may read them.
    collections.sort_by_key(|kept| kept.agent == agent);
    for kept in collections {
        let is_own = kept.agent == agent;
        let opened = database.opened_to(&kept.keeper, &kept.name).await?.unwrap_or_default();
        if !is_own && !opened.iter().any(|it| it == agent) {
            continue;
        }
        let mut rows = runtime.session(&kept.agent, user, session)?.records(&kept.name).await?;
        let changes = later.iter().filter(|it| [&kept.agent, &kept.keeper].contains(&&it.agent));
        for change in changes
            .flat_map(|it| &it.receipt.changes)
            .filter(|it| it.collection == kept.name && !it.hidden)
        {
            rows.retain(|row| row["id"] != change.id);
            let id = [("id".to_owned(), json!(change.id))];
            rows.extend(change.before.clone().map(|fields| id.into_iter().chain(fields).collect()));
        }
        let (all, mut room) = (rows.len(), MAX_RECORDS);
        rows.reverse();
        rows.retain(|row| {
            let id = row["id"].as_str().unwrap_or_default().to_owned();
            touched.contains_key(&(kept.name.clone(), id))
                || room.checked_sub(1).inspect(|left| room = *left).is_some()
        });
        rows.reverse();
        notes
            .extend((rows.len() < all).then(|| {
                format!("Only the newest {MAX_RECORDS} of {all} {} are here.", kept.name)
            }));

        let ids = biseo::Filter::new().ids(rows.iter().filter_map(|row| row["id"].as_str()));
        let query = Query {
            agent: kept.keeper.clone(),
            collection: kept.name.clone(),
            conditions: ids.into(),
        };
        for stored in database.rows(&query).await?.into_iter().filter(|it| it.owner != user.name())
        {
            // Who made a record is not the user's to know, unless it names them anyway.
            let (number, owner) = (strangers.len() + 1, json!(stored.owner));
            let Some(row) = rows.iter_mut().find(|row| row["id"] == stored.id) else { continue };
            let by = match row.values().any(|value| *value == owner) {
                true => owner,
                false => strangers
                    .entry(stored.owner)
                    .or_insert(json!(format!("other-{number}")))
                    .clone(),
            };
            row.insert(BY.into(), by);
        }
        let name = if is_own { kept.name } else { format!("{}.{}", kept.keeper, kept.name) };
        notes.extend(
            (!is_own && !rows.is_empty())
                .then(|| format!("Of {name}, it has only what the user may read.")),
        );
        records.extend(filled([(&name, json!(rows))]));
    }
    Ok(records)
}
