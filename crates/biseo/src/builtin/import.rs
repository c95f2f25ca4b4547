//! Import: the plan that stores the rows of a file, so that importing it twice adds nothing.

use std::collections::HashMap;

use biseo_core::id::derive;
use biseo_core::record::{Fields, Row};
use biseo_core::text::plain;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{Check, Filter, Reply, Result, Scope, ToolError, Write, worded};

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Import {
    pub collection: String,
    pub rows: Vec<Fields>,
    pub ignored_fields: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub own_rights: bool,
}

/// A row of the file, with the ids that it may be stored under.
struct Incoming {
    fields: Fields,
    given_id: Option<String>,
    /// Follows from the user and the row, for a row with no id or with one that is another's.
    own_id: String,
}

pub(super) async fn plan(cx: Write, import: Import) -> Result<Reply> {
    let name = &import.collection;
    // The user may have lost a role since the preview.
    if let Some(reason) = cx.collection(name)?.import_refusal(&cx).filter(|_| import.own_rights) {
        return Err(ToolError::refused_by(Check::Access, reason));
    }
    let (access, viewer) = (&cx.collection(name)?.access, cx.scene.viewer());
    let narrowed = access.scope == Scope::Session || viewer.records_per_session;
    let home = if narrowed { cx.scene.records_session.as_str() } else { "" };
    let incoming = identify(import.rows, &derive(&[cx.user(), home]));

    let ids = incoming.iter().flat_map(|row| row.given_id.iter().chain([&row.own_id]));
    let stored = cx.rows(name, Filter::new().ids(ids)).await?;
    let stored: HashMap<&str, &Row> = stored.iter().map(|row| (row.id.as_str(), row)).collect();
    let is_personal = access.scope != Scope::Shared && !access.only_writers_write;
    let is_anothers = |row: &&Row| is_personal && !access.may_write(viewer, row);

    let total = incoming.len();
    for Incoming { fields, given_id, own_id } in incoming {
        let may_update = given_id.is_some();
        // A user cannot tell another's id from an unused one (P7), so they get neither.
        let is_free =
            |id: &String| stored.get(id.as_str()).map_or(cx.all_users, |it| !is_anothers(it));
        let id = given_id.filter(is_free).unwrap_or(own_id);
        match stored.get(id.as_str()) {
            None => cx.stage_new(name, id, fields)?,
            Some(row) if may_update && !is_anothers(row) => {
                cx.stage(name, row, Some(&row.fields), Some(fields))?
            }
            // Imported before. Edits that were made since then stay.
            Some(_) => {}
        }
    }

    let (added, updated) = {
        let edits = &cx.draft().plan.edits;
        let added = edits.iter().filter(|edit| edit.before.is_none()).count();
        (added, edits.len() - added)
    };
    cx.collection(name)?.finish_import(&cx).await?;
    let (language, unchanged) = (cx.language(), total - added - updated);
    let label = cx.collection(name)?.label_of(name, language);
    let summary = worded!(
        language,
        "{label} 가져오기: 추가 {added}건, 수정 {updated}건",
        "Import into {label}: {added} new, {updated} changed"
    );
    let mut reply = Reply::say(worded!(
        language,
        "{label}에 {added}건을 추가하고 {updated}건을 수정했어요. {unchanged}건은 이미 있어요.",
        "Added {added} and updated {updated} in {label}; {unchanged} were there already."
    ))
    .summary(summary)
    .data(json!({"added": added, "updated": updated, "unchanged": unchanged}));
    if !import.ignored_fields.is_empty() {
        let fields = import.ignored_fields.join(", ");
        let message = worded!(
            language,
            "{label}에 들어갈 곳이 없어서 가져오지 않아요: {fields}",
            "{label} has no place for these, so they are left out: {fields}"
        );
        reply = reply.warning("ignored_fields", message);
    }
    Ok(reply)
}

fn identify(rows: Vec<Fields>, owner: &str) -> Vec<Incoming> {
    let mut copies = HashMap::new();
    let identify = |mut fields: Fields| {
        let given_id = fields.shift_remove("id").map(|id| plain(&id));
        let identity = given_id.clone().unwrap_or_else(|| {
            let mut content = json!(fields);
            content.sort_all_objects();
            derive(&[&content.to_string()])
        });
        // Two equal rows in one file are two records.
        let copy =
            copies.entry(identity.clone()).and_modify(|count| *count += 1).or_insert(0_usize);
        Incoming { own_id: derive(&[owner, &identity, &copy.to_string()]), fields, given_id }
    };
    rows.into_iter().map(identify).collect()
}
