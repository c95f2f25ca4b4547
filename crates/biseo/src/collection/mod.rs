//! Collections: the kinds of record that an agent keeps, and their rules.

mod files;
mod storage;

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use biseo_core::record::{Access, Fields, Row};
use biseo_core::schema::Schema;
use biseo_core::store::Subject;
use futures::future::BoxFuture;
use jiff::ZonedDateTime;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::files::Files;
pub use self::files::{Export, FileFormat, ImportedFile};
use crate::{Change, Error, Grant, Read, Result, Scope, Span, Timer, ToolError};

/// A struct that is stored as a record. It has no `id` field: [`Stored`] adds that.
pub trait Record: Serialize + DeserializeOwned + JsonSchema + Send {
    /// The name of its collection.
    const COLLECTION: &'static str;
}

/// A record with its id. It serialises as one flat object.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stored<T> {
    /// The record's id.
    pub id: String,
    /// The user who made it.
    #[serde(skip)]
    pub owner: String,
    /// The record.
    #[serde(flatten)]
    pub record: T,
}

impl<T: Record> Stored<T> {
    pub(crate) fn of(row: &Row) -> Result<Self> {
        let record = T::deserialize(&row.fields).map_err(|error| {
            let collection = T::COLLECTION;
            ToolError::failed(format!(
                "record {} no longer fits {collection} ({error}); the collection needs an upgrade step",
                row.id
            ))
        })?;
        Ok(Self { id: row.id.clone(), owner: row.owner.clone(), record })
    }
}

impl<T> Deref for Stored<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.record
    }
}

type Rewrite = Arc<dyn Fn(&mut Fields) + Send + Sync>;
type NextTimer = Arc<dyn Fn(&Row, &ZonedDateTime) -> Option<Timer> + Send + Sync>;
type Rule = Arc<dyn Fn(Read, Vec<Change>) -> BoxFuture<'static, Result<()>> + Send + Sync>;

/// A collection's schema, access rules and checks.
#[derive(Clone)]
pub struct Collection {
    pub(crate) name: String,
    pub(crate) access: Access,
    pub(crate) rules: Vec<Rule>,
    pub(crate) json_schema: Value,
    /// Each name with its Korean and English wording.
    pub(crate) labels: Vec<[String; 3]>,
    schema: OnceLock<Result<Schema, String>>,
    indexes: Vec<String>,
    upgrades: Vec<Rewrite>,
    span: Option<Span>,
    opened_to: Vec<String>,
    subject: Option<Subject>,
    pub(crate) timer: Option<NextTimer>,
    files: Files,
}

impl Collection {
    /// The collection of `T`. Each record belongs to the user who made it.
    pub fn of<T: Record>() -> Self {
        Self::from_schema(T::COLLECTION, Schema::json_for::<T>())
    }

    /// A collection whose records are only known by their JSON Schema, which has no `id`.
    pub fn from_schema(name: impl Into<String>, json_schema: Value) -> Self {
        Self {
            name: name.into(),
            access: Access::default(),
            rules: Vec::new(),
            json_schema,
            schema: OnceLock::new(),
            indexes: Vec::new(),
            upgrades: Vec::new(),
            labels: Vec::new(),
            span: None,
            opened_to: Vec::new(),
            subject: None,
            timer: None,
            files: Files::default(),
        }
    }

    /// Whose records they are.
    pub fn scope(mut self, scope: Scope) -> Self {
        self.access.scope = scope;
        self
    }

    /// Lets further users read.
    pub fn reader(mut self, grant: Grant) -> Self {
        self.access.readers.push(grant);
        self
    }

    /// Lets further users read and write.
    pub fn writer(mut self, grant: Grant) -> Self {
        self.access.writers.push(grant);
        self
    }

    /// Whoever makes a record still reads it, but only the [`writer`](Self::writer)s and tools with
    /// [`all_users`](crate::Tool::all_users) make and change records.
    pub fn only_writers_write(mut self) -> Self {
        self.access.only_writers_write = true;
        self
    }

    /// Lets another agent on the same store read all of its records, with
    /// [`Records::of_agent`](crate::Records::of_agent).
    pub fn open_to(mut self, agent: impl Into<String>) -> Self {
        self.opened_to.push(agent.into());
        self
    }

    /// Each record is the personal data of the user whom this field names: it is in their
    /// [export](crate::Store::export_user), and goes when they are [erased](crate::Store::erase_user).
    ///
    /// Otherwise it is that of whoever made it; or nobody's, if the collection is shared or
    /// [only its writers write](Self::only_writers_write).
    pub fn about(mut self, field: impl Into<String>) -> Self {
        self.subject = Some(Subject::Field(field.into()));
        self
    }

    /// Its records are nobody's personal data, so they stay when whoever made them is erased.
    pub fn about_nobody(mut self) -> Self {
        self.subject = Some(Subject::Nobody);
        self
    }

    /// Narrows every index by the days that a record covers, for [`Filter::during`](crate::Filter::during).
    pub fn span(mut self, span: Span) -> Self {
        self.span = Some(span);
        self
    }

    /// Gives each record a timer. `next` says when it is first due after a moment, if ever.
    ///
    /// It is asked whenever a record is made or changed, by a tool, an import or an undo, and again
    /// after each firing. The moment is in the zone of the user who last changed the record.
    pub fn timer<T: Record>(
        mut self,
        next: impl Fn(&Stored<T>, &ZonedDateTime) -> Option<Timer> + Send + Sync + 'static,
    ) -> Self {
        self.timer = Some(Arc::new(move |row, after| {
            next(&Stored::of(row).ok()?, after).filter(|timer| timer.at > after.timestamp())
        }));
        self
    }

    /// Indexes a field, or the items of a list, for filters on it.
    pub fn index(mut self, field: impl Into<String>) -> Self {
        self.indexes.push(field.into());
        self
    }

    /// A rule for every plan that changes this collection, from a tool, an import or an undo.
    ///
    /// It gets the plan's changes, and a context that reads all users' records as they were
    /// before them. Its reads are repeated at commit, so two plans cannot break it together.
    pub fn check<F>(mut self, rule: impl Fn(Read, Vec<Change>) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<()>> + Send + 'static,
    {
        self.rules.push(Arc::new(move |cx, changes| Box::pin(rule(cx, changes))));
        self
    }

    /// Raises the schema's version by one, with the step that rewrites a record of the version
    /// before. Stored records are upgraded when the runtime starts. Never remove a step.
    pub fn upgrade(
        mut self,
        step: impl Fn(&mut serde_json::Map<String, Value>) + Send + Sync + 'static,
    ) -> Self {
        self.upgrades.push(Arc::new(step));
        self
    }

    /// How previews word a name: the collection's own, a field's, or a value in a field's
    /// `enum` or `examples`.
    /// An imported file may use these labels too.
    pub fn label(mut self, name: &str, korean: &str, english: &str) -> Self {
        self.labels.push([name, korean, english].map(String::from));
        self.aliases(name, [korean, english])
    }

    pub(crate) fn label_of<'a>(&'a self, name: &'a str, language: crate::Language) -> &'a str {
        let label = self.labels.iter().find(|[own, ..]| own == name);
        label.map_or(name, |[_, korean, english]| language.pick(korean, english))
    }

    pub(crate) fn schema_version(&self) -> u32 {
        self.upgrades.len() as u32 + 1
    }

    pub(crate) fn schema(&self) -> Result<&Schema, Error> {
        let compile = || Schema::new(self.json_schema.clone()).map_err(|error| error.to_string());
        let invalid = |error| Error::Definition(format!("the schema of {}: {error}", self.name));
        self.schema.get_or_init(compile).as_ref().map_err(invalid)
    }

    /// Whether a record can have this field.
    pub(crate) fn has_field(&self, field: &str) -> bool {
        let closed = self.json_schema["additionalProperties"] == false;
        !closed || self.json_schema["properties"].get(field).is_some()
    }

    pub(crate) fn check_definition(&self) -> Result<(), String> {
        let name = &self.name;
        self.schema().map_err(|error| error.to_string())?;
        if self.json_schema["properties"].get("id").is_some() {
            return Err(format!(
                "a record of {name} must not have a field `id`; the store gives each record one"
            ));
        }
        let subject = self.subject.iter().filter_map(|subject| match subject {
            Subject::Field(field) => Some(field),
            _ => None,
        });
        let named = self.indexes.iter().chain(self.granting_fields()).chain(subject);
        let named = named.map(String::as_str);
        match named.chain(self.span.iter().flat_map(Span::fields)).find(|it| !self.has_field(it)) {
            Some(field) => Err(format!("{name} has no field `{field}`")),
            None => Ok(()),
        }
    }

    /// The fields that name further users.
    fn granting_fields(&self) -> impl Iterator<Item = &String> {
        self.access.readers.iter().chain(&self.access.writers).filter_map(|grant| match grant {
            Grant::Field(field) => Some(field),
            _ => None,
        })
    }
}
