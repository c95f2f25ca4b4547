//! A tool's view of a collection: reads are noted, and writes are only staged.

use std::marker::PhantomData;

use biseo_core::filter::Condition;
use biseo_core::phrases;
use biseo_core::plan::{Edit, RecordRead};
use biseo_core::record::{Fields, Query, Row};
use biseo_core::text::stored_form;
use serde_json::Value;

use super::context::check_size;
use crate::{Check, Collection, Filter, Read, Record, Result, Stored, ToolError, Write};

const MAX_RECORD_BYTES: usize = 1 << 20;

/// The records of `T`, seen through the context `C`. Reads never see staged changes.
pub struct Records<'a, T, C> {
    cx: Read,
    /// The other agent whose records they are.
    keeper: Option<String>,
    record: PhantomData<fn(&'a C) -> T>,
}

impl<'a, T: Record, C> Records<'a, T, C> {
    pub(super) fn new(cx: &Read) -> Self {
        Self { cx: cx.share(cx.all_users), keeper: None, record: PhantomData }
    }

    /// Only what the user may read and change, even in a tool with
    /// [`all_users`](crate::Tool::all_users).
    pub fn within_own_rights(self) -> Self {
        Self { cx: self.cx.share(false), ..self }
    }

    /// All records of another agent's collection that is [open to](Collection::open_to) this one,
    /// or none if that agent has never run on this store. The tool needs `all_users`.
    pub fn of_agent(self, agent: &str) -> Records<'a, T, Read> {
        let keeper = (agent != self.cx.scene.agent.name).then(|| agent.into());
        Records { cx: self.cx, keeper, record: PhantomData }
    }

    /// The records that pass the filter, oldest first.
    pub async fn find(&self, filter: Filter) -> Result<Vec<Stored<T>>> {
        let rows = match &self.keeper {
            Some(agent) => self.cx.opened_rows(agent, T::COLLECTION, filter).await?,
            None => self.cx.rows(T::COLLECTION, filter).await?,
        };
        rows.iter().map(Stored::of).collect()
    }

    /// The record with this id, or `None` if there is none that the user may read.
    pub async fn get(&self, id: &str) -> Result<Option<Stored<T>>> {
        Ok(self.find(Filter::new().ids([id.trim()])).await?.pop())
    }
}

impl<T: Record> Records<'_, T, Write> {
    /// Stages a new record, and returns its id.
    pub fn insert(&self, record: &T) -> Result<String> {
        let id = self.cx.next_id();
        self.cx.stage_new(T::COLLECTION, id.clone(), fields(record)?)?;
        Ok(id)
    }

    /// Stages a change to each record that passes the filter, and returns them as they will be.
    /// A filter with no condition is refused (P8).
    pub async fn update(
        &self,
        filter: Filter,
        mut change: impl FnMut(&mut T),
    ) -> Result<Vec<Stored<T>>> {
        let update = |row: &Row| {
            let mut stored = Stored::of(row)?;
            change(&mut stored.record);
            self.cx.stage(T::COLLECTION, row, Some(&row.fields), Some(fields(&stored.record)?))?;
            Ok(stored)
        };
        self.narrowed(filter).await?.iter().map(update).collect()
    }

    /// Stages the deletion of the records that pass the filter, and returns them.
    /// A filter with no condition is refused (P8).
    pub async fn delete(&self, filter: Filter) -> Result<Vec<Stored<T>>> {
        let delete = |row: &Row| {
            self.cx.stage(T::COLLECTION, row, Some(&row.fields), None)?;
            Stored::of(row)
        };
        self.narrowed(filter).await?.iter().map(delete).collect()
    }

    async fn narrowed(&self, filter: Filter) -> Result<Vec<Row>> {
        if filter.is_empty() {
            return Err(self.cx.no_condition());
        }
        self.cx.rows(T::COLLECTION, filter).await
    }
}

pub(crate) fn fields<T: Record>(record: &T) -> Result<Fields> {
    match serde_json::to_value(record)? {
        Value::Object(fields) => Ok(fields),
        _ => Err(ToolError::failed(format!("a record of {} must be a struct", T::COLLECTION))),
    }
}

impl Read {
    pub(crate) fn collection(&self, name: &str) -> Result<&Collection> {
        Ok(self.scene.agent.collection(name)?)
    }

    pub(crate) fn no_condition(&self) -> ToolError {
        ToolError::refused_by(Check::NoCondition, phrases::no_condition(self.language()))
    }

    /// Runs a query within the user's access, and notes what it returned.
    pub(crate) async fn rows(&self, name: &str, filter: Filter) -> Result<Vec<Row>> {
        let collection = self.collection(name)?;
        let narrowed = !filter.is_empty();
        let mut conditions: Vec<Condition> = filter.into();
        if let Some(field) =
            conditions.iter().flat_map(Condition::fields).find(|it| !collection.has_field(it))
        {
            return Err(ToolError::failed(format!("{name} has no field `{field}` to filter on")));
        }
        if !self.all_users {
            conditions.extend(collection.access.readable(self.scene.viewer()));
        }
        let query =
            Query { agent: self.scene.agent.name.clone(), collection: name.into(), conditions };
        let rows = self.noted(query, narrowed).await?;
        rows.into_iter().map(|row| Ok(collection.upgraded_row(row)?)).collect()
    }

    async fn opened_rows(&self, agent: &str, name: &str, filter: Filter) -> Result<Vec<Row>> {
        let (reader, opened_to) =
            (&self.scene.agent.name, self.scene.store.opened_to(agent, name).await?);
        if !self.all_users {
            return Err(ToolError::failed(format!("reading {name} of {agent} needs all_users")));
        }
        if opened_to.is_some_and(|agents| !agents.contains(reader)) {
            return Err(ToolError::failed(format!("{name} of {agent} is not open to {reader}")));
        }
        let query =
            Query { agent: agent.into(), collection: name.into(), conditions: filter.into() };
        self.noted(query, true).await
    }

    async fn noted(&self, query: Query, narrowed: bool) -> Result<Vec<Row>> {
        let rows = self.scene.store.rows(&query).await?;
        self.draft().plan.reads.records.push(RecordRead::new(query, narrowed, &rows));
        Ok(rows)
    }

    /// Stages a record that belongs to this user and session.
    pub(crate) fn stage_new(&self, name: &str, id: String, fields: Fields) -> Result<()> {
        let row = Row {
            id,
            owner: self.user().into(),
            session: self.scene.records_session.clone(),
            version: String::new(),
            schema_version: self.collection(name)?.schema_version(),
            fields,
        };
        self.stage(name, &row, None, Some(row.fields.clone()))
    }

    /// Stages a change to `row`, whose owner and fields decide whether the user may make it.
    pub(crate) fn stage(
        &self,
        name: &str,
        row: &Row,
        before: Option<&Fields>,
        after: Option<Fields>,
    ) -> Result<()> {
        let collection = self.collection(name)?;
        let viewer = self.scene.viewer();
        if !self.all_users && !collection.access.may_write(viewer, row) {
            return Err(ToolError::refused_by(
                Check::Access,
                phrases::no_access(name, self.language()),
            ));
        }
        let after = after.map(|fields| checked(collection, fields)).transpose();
        let after =
            after.map_err(|fault| outdated(collection, &row.id, before).unwrap_or(fault))?;
        if before == after.as_ref() {
            return Ok(());
        }
        let timer = collection.timer.as_ref().zip(after.as_ref()).and_then(|(next, fields)| {
            next(&Row { fields: fields.clone(), ..row.clone() }, self.asked_at())
        });
        let due = timer.map(|it| it.at.to_zoned_datetime(self.asked_at().time_zone().clone()));
        let mut draft = self.draft();
        if !draft.edited.insert((name.into(), row.id.clone())) {
            return Err(ToolError::failed(format!(
                "record {} is changed twice in one call",
                row.id
            )));
        }
        draft.plan.edits.push(Edit {
            collection: name.into(),
            id: row.id.clone(),
            owner: row.owner.clone(),
            session: row.session.clone(),
            schema_version: collection.schema_version(),
            before: before.cloned(),
            after,
            hidden: !collection.access.may_read(viewer, row),
            due,
        });
        Ok(())
    }
}

/// The fault of a record that was stored before its collection's fields changed.
fn outdated(collection: &Collection, id: &str, stored: Option<&Fields>) -> Option<ToolError> {
    let fault = collection.schema().ok()?.check(&stored?.clone().into()).err()?;
    Some(ToolError::failed(format!(
        "record {id} no longer fits {} ({fault}); change the fields back, or export the records, \
         correct them and import them again",
        collection.name
    )))
}

/// Fields in their stored form, if they pass the collection's schema.
fn checked(collection: &Collection, fields: Fields) -> Result<Fields> {
    let (name, record) = (&collection.name, Value::Object(fields));
    check_size(&format!("a record of {name}"), &record, MAX_RECORD_BYTES)?;
    let record = stored_form(record);
    let invalid =
        |fault| ToolError::refuse(format!("This is not a valid record of {name}: {fault}"));
    collection.schema()?.check(&record).map_err(invalid)?;
    // Previews and lists show fields in the schema's order, however the record was made.
    let mut unordered: Fields = serde_json::from_value(record)?;
    let names = collection.json_schema["properties"].as_object().into_iter().flat_map(Fields::keys);
    let mut fields: Fields = names.filter_map(|name| unordered.shift_remove_entry(name)).collect();
    fields.extend(unordered);
    Ok(fields)
}
