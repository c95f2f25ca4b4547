//! A collection's records as files.

use std::sync::Arc;

use biseo_core::record::Fields;
use biseo_core::record_file::{self, Drafts, Format, Rows};
use futures::future::BoxFuture;
use serde_json::{Map, Value};

use crate::builtin::ADMIN;
use crate::{Change, Collection, Error, Grant, ImportedRow, Read, Result, Scope, Write, worded};

type RowStep = Arc<dyn Fn(&mut Fields) -> Result<(), String> + Send + Sync>;
type FileStep = Arc<
    dyn Fn(Read, Vec<ImportedRow>) -> BoxFuture<'static, Result<Vec<ImportedRow>>> + Send + Sync,
>;

type LastStep = Arc<dyn Fn(Write, Vec<Change>) -> BoxFuture<'static, Result<()>> + Send + Sync>;

#[derive(Clone, Default)]
pub(super) struct Files {
    users_may_import: bool,
    aliases: Vec<(String, String)>,
    row_step: Option<RowStep>,
    file_step: Option<FileStep>,
    last_step: Option<LastStep>,
    formats: Vec<Arc<dyn FileFormat>>,
}

/// A kind of file that a collection reads and writes besides JSON, CSV and Excel's.
pub trait FileFormat: Send + Sync {
    /// Its extension, such as `ics`.
    fn extension(&self) -> &'static str;

    /// Its media type.
    fn media_type(&self) -> &'static str;

    /// Whether a file is of this kind.
    fn recognises(&self, bytes: &[u8]) -> bool;

    /// A file's rows. Refuse it to say what is wrong with it.
    fn read(&self, cx: &Read, bytes: &[u8]) -> Result<ImportedFile>;

    /// A file of the records that the user may read, each a flat object with its `id`.
    fn write(&self, cx: &Read, records: Vec<Map<String, Value>>) -> Result<Vec<u8>>;
}

/// What a [`FileFormat`] has read.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct ImportedFile {
    /// The rows.
    pub rows: Vec<ImportedRow>,
    /// The names of what the file had and a record cannot hold. The preview warns of them.
    pub left_out: Vec<String>,
}

/// A file of records.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Export {
    /// Its media type.
    pub media_type: &'static str,
    /// Its content.
    pub bytes: Vec<u8>,
}

impl Collection {
    /// Lets each user import the records that they may write. Otherwise only an administrator imports.
    ///
    /// An import runs no tool, so first put every rule that must hold in a [`check`](Self::check).
    pub fn users_may_import(mut self) -> Self {
        self.files.users_may_import = true;
        self
    }

    /// The roles that may import with their own rights, or `None` if every user may.
    pub(crate) fn importers(&self) -> Option<Vec<String>> {
        let (access, is_shared) = (&self.access, self.access.scope == Scope::Shared);
        let role = |grant: &Grant| match grant {
            Grant::Role(role) => Some(role.clone()),
            _ => None,
        };
        let is_kept = access.only_writers_write || is_shared && !access.writers.is_empty();
        let mut roles: Option<Vec<_>> =
            if is_kept { access.writers.iter().map(role).collect() } else { None };
        if let Some(roles) = &mut roles
            && is_shared
            && !roles.iter().any(|role| role == ADMIN)
        {
            roles.push(ADMIN.into());
        }
        if !self.files.users_may_import {
            roles.get_or_insert_with(|| vec![ADMIN.into()]).retain(|role| role == ADMIN);
        }
        roles
    }

    /// Why this user may not import with their own rights, if that is so.
    pub(crate) fn import_refusal(&self, cx: &Read) -> Option<String> {
        let roles = self.importers().filter(|roles| !roles.iter().any(|it| cx.has_role(it)))?;
        let language = cx.language();
        let (label, roles) = (self.label_of(&self.name, language), roles.join(", "));
        Some(if roles.is_empty() {
            worded!(
                language,
                "{label} 가져오기는 관리자가 명령줄에서만 할 수 있어요.",
                "Only an administrator may import into {label}, on the command line."
            )
        } else if self.files.users_may_import {
            worded!(
                language,
                "{label} 가져오기에는 다음 역할 중 하나가 필요해요: {roles}",
                "An import into {label} needs one of these roles: {roles}"
            )
        } else {
            worded!(
                language,
                "{label} 가져오기는 에이전트의 규칙을 거치지 않아서 관리자만 할 수 있어요. 에이전트에게 요청해 주세요.",
                "Only an administrator may import into {label}, since an import skips the rules in the agent's tools. Ask the agent instead."
            )
        })
    }

    /// Other names that an imported file may use for a field, or for a value of an enum field.
    pub fn aliases<'a>(mut self, name: &str, others: impl IntoIterator<Item = &'a str>) -> Self {
        self.files.aliases.extend(others.into_iter().map(|other| (other.into(), name.into())));
        self
    }

    /// Completes each imported row before it is checked against the schema, or refuses it with a reason.
    pub fn on_import_row(
        mut self,
        step: impl Fn(&mut Map<String, Value>) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        self.files.row_step = Some(Arc::new(step));
        self
    }

    /// Completes or refuses a file's rows together, after [`on_import_row`](Self::on_import_row), with a
    /// context that reads all users' records. Give a row the `id` of a record to update that one.
    pub fn on_import_file<F>(
        mut self,
        step: impl Fn(Read, Vec<ImportedRow>) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Vec<ImportedRow>>> + Send + 'static,
    {
        self.files.file_step = Some(Arc::new(move |cx, rows| Box::pin(step(cx, rows))));
        self
    }

    /// Adds to an import's plan once its changes are known, such as the notifications that a tool
    /// would send for them. Its context reads all users' records.
    pub fn after_import<F>(
        mut self,
        step: impl Fn(Write, Vec<Change>) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<()>> + Send + 'static,
    {
        self.files.last_step = Some(Arc::new(move |cx, changes| Box::pin(step(cx, changes))));
        self
    }

    pub(crate) async fn finish_import(&self, cx: &Write) -> Result<()> {
        let Some(step) = &self.files.last_step else { return Ok(()) };
        let changes = crate::driver::changes_to(&self.name, &cx.draft().plan.edits);
        step(cx.for_all_users(), changes).await
    }

    /// Adds a kind of file.
    pub fn format(mut self, format: impl FileFormat + 'static) -> Self {
        self.files.formats.push(Arc::new(format));
        self
    }

    pub(crate) fn own_formats(&self) -> impl Iterator<Item = &'static str> {
        self.files.formats.iter().map(|format| format.extension())
    }

    pub(crate) fn formats(&self) -> impl Iterator<Item = &'static str> {
        Format::ALL.map(|(_, extension, _)| extension).into_iter().chain(self.own_formats())
    }

    pub(crate) async fn read_file(&self, cx: Read, bytes: Vec<u8>) -> Result<Rows, Error> {
        let (this, language, shared) = (self.clone(), cx.language(), cx.share(true));
        let mut drafts = apart(move || this.drafts(&shared, &bytes)).await?;
        if let Some(step) = &self.files.file_step {
            drafts.rows = step(cx, drafts.rows).await.map_err(|it| it.outside_a_turn())?;
        }
        let this = self.clone();
        apart(move || {
            drafts.finish(this.schema()?).map_err(|it| Error::Input(it.message(language)))
        })
        .await
    }

    fn drafts(&self, cx: &Read, bytes: &[u8]) -> Result<Drafts, Error> {
        let normalise =
            |row: &mut Fields| self.files.row_step.iter().try_for_each(|step| step(row));
        let fits = bytes.len() <= record_file::MAX_FILE_BYTES;
        let Some(format) = self.files.formats.iter().find(|it| fits && it.recognises(bytes)) else {
            let (schema, aliases) = (self.schema()?, &self.files.aliases);
            let layout = record_file::Layout { schema, aliases, normalise: &normalise };
            let read = record_file::read(bytes, &layout);
            return read.map_err(|error| Error::Input(error.message(cx.language())));
        };
        let ImportedFile { mut rows, left_out } =
            format.read(cx, bytes).map_err(|it| it.outside_a_turn())?;
        for row in &mut rows {
            normalise(&mut row.fields).unwrap_or_else(|reason| row.refuse(reason));
        }
        Drafts::of(rows, left_out).map_err(|error| Error::Input(error.message(cx.language())))
    }

    pub(crate) fn write_file(
        &self,
        cx: &Read,
        records: Vec<Fields>,
        extension: &str,
    ) -> Result<Export, Error> {
        if let Some(own) = self.files.formats.iter().find(|it| it.extension() == extension) {
            let bytes = own.write(cx, records).map_err(|it| it.outside_a_turn())?;
            return Ok(Export { media_type: own.media_type(), bytes });
        }
        let usual = Format::ALL.into_iter().find(|(_, own, _)| *own == extension);
        let (format, _, media_type) = usual.ok_or_else(|| {
            let (name, known) = (&self.name, Vec::from_iter(self.formats()).join(", "));
            Error::Input(format!("{name} has no such format; it has: {known}"))
        })?;
        let bytes = record_file::write(&records, self.schema()?, format).map_err(Error::Input)?;
        Ok(Export { media_type, bytes })
    }
}

async fn apart<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    let done = tokio::task::spawn_blocking(work).await;
    done.map_err(|error| Error::Definition(format!("the import broke: {error}")))?
}
