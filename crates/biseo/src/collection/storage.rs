//! A collection in the store: its layout, and rows of older schema versions.

use biseo_core::record::{Fields, Row};
use biseo_core::store::{Layout, Store, Subject};
use biseo_core::text::stored_fields;

use crate::{Collection, Error, Scope};

impl Collection {
    /// Fields that follow schema version `from`, in today's version.
    pub(crate) fn upgraded(&self, mut fields: Fields, from: u32) -> Fields {
        let steps = self.upgrades.get(from.saturating_sub(1) as usize..).unwrap_or_default();
        if steps.is_empty() {
            return fields;
        }
        steps.iter().for_each(|step| step(&mut fields));
        stored_fields(fields)
    }

    /// A row in today's version. Another process may still write older ones, or newer ones already.
    pub(crate) fn upgraded_row(&self, row: Row) -> Result<Row, Error> {
        if row.schema_version > self.schema_version() {
            let name = &self.name;
            return Err(Error::Store(format!(
                "a newer version of the agent has written to {name}; upgrade this one"
            )));
        }
        let fields = self.upgraded(row.fields, row.schema_version);
        Ok(Row { fields, schema_version: self.schema_version(), ..row })
    }

    /// Brings the store in line with this definition.
    pub(crate) async fn declare(&self, agent: &str, store: &dyn Store) -> Result<(), Error> {
        let is_the_teams = self.access.scope == Scope::Shared || self.access.only_writers_write;
        let usual_subject = if is_the_teams { Subject::Nobody } else { Subject::Owner };
        let layout = Layout {
            agent: agent.into(),
            collection: self.name.clone(),
            schema_version: self.schema_version(),
            indexes: self.indexes.iter().chain(self.granting_fields()).cloned().collect(),
            span: self.span.clone(),
            opened_to: self.opened_to.clone(),
            subject: self.subject.clone().unwrap_or(usual_subject),
        };
        loop {
            let outdated = store.declare(&layout).await?;
            if outdated.is_empty() {
                return Ok(());
            }
            let rows: Vec<_> =
                outdated.into_iter().map(|row| self.upgraded_row(row)).collect::<Result<_, _>>()?;
            for row in &rows {
                self.schema()?.check(&row.fields.clone().into()).map_err(|fault| {
                    let (name, id) = (&self.name, &row.id);
                    Error::Definition(format!(
                        "the upgrade of {name} leaves record {id} invalid: {fault}"
                    ))
                })?;
            }
            store.rewrite(&layout, rows).await?;
        }
    }
}
