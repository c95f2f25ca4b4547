//! Cases: read from files, and checked before any is played.

mod format;

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use biseo::Language;
use jiff::fmt::temporal::{DateTimeParser, Pieces};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use serde_json::Value;

pub(crate) use self::format::{
    CallPattern, Decide, Expected, Fields, Person, Say, Step, Stub, items,
};
use self::format::{Document, Entry};
use crate::Error;

/// Under `ignore`: every change to a record that the case does not name.
pub(crate) const RECORDS: &str = "records";

const MAX_FILE_BYTES: usize = 4 << 20;
const MAX_DOCUMENT_BYTES: usize = 32 << 20;
const MAX_STEPS: usize = 200;
const MAX_CASES: usize = 10_000;

/// Cases, each with a name of its own.
#[derive(Clone, Default)]
pub struct Suite {
    pub(crate) cases: Vec<Arc<Case>>,
}

pub(crate) struct Case {
    pub name: String,
    /// Its file and line.
    pub place: String,
    pub tags: BTreeSet<String>,
    pub now: ZonedDateTime,
    pub user: String,
    /// The file's setting, which its cases share, and then its own.
    pub settings: [Arc<Setting>; 2],
    pub steps: Vec<Step>,
    pub expect: Expected,
}

#[derive(Default)]
pub(crate) struct Setting {
    pub users: BTreeMap<String, Person>,
    pub records: Vec<(String, Vec<Fields>)>,
    pub state: Fields,
    pub documents: Vec<(String, Vec<u8>)>,
    pub stubs: BTreeMap<String, Vec<Stub>>,
    pub ignore: Vec<String>,
}

impl Suite {
    /// Reads a YAML file, or every one in a folder.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let unreadable = |error| Error::Input(format!("cannot read {}: {error}", path.display()));
        if !path.is_dir() {
            let text = String::from_utf8(read_at_most(path, MAX_FILE_BYTES).map_err(unreadable)?);
            let text = text.map_err(|_| unreadable("it is not UTF-8; save it as that".into()))?;
            return Self::parse(&path.to_string_lossy(), &text);
        }
        let entries = std::fs::read_dir(path).map_err(|error| unreadable(error.to_string()))?;
        let is_yaml = |file: &std::path::PathBuf| {
            let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
            file.is_file() && (extension == "yaml" || extension == "yml")
        };
        let files = BTreeSet::from_iter(entries.flatten().map(|it| it.path()).filter(is_yaml));
        files.iter().try_fold(Self::default(), |all, file| all.and(Self::read(file)?))
    }

    /// Reads YAML. `file` is named in errors, and documents are found from its folder.
    pub fn parse(file: &str, yaml: &str) -> Result<Self, Error> {
        if yaml.len() > MAX_FILE_BYTES {
            return Err(Error::Input(format!("{file} is larger than 4 MiB; split it up")));
        }
        // `yes` and `no` are what people say to an agent, not booleans.
        let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
        let top = serde_saphyr::from_str_with_options(yaml.trim_start_matches('\u{FEFF}'), options);
        let mut top: Entry = top.map_err(|error| {
            let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
            Error::Input(format!("{file}: {message}"))
        })?;
        let folder = Path::new(file).parent().unwrap_or(Path::new(""));
        let mut entries = Vec::from_iter(
            std::mem::take(&mut top.cases).into_iter().map(|it| (it.referenced.line(), it.value)),
        );
        let has_story = top.say.is_some() || !top.steps.is_empty();
        if entries.is_empty() && has_story {
            let stem = Path::new(file).file_stem().map(|it| it.to_string_lossy().into_owned());
            top.name = top.name.or(stem);
            entries.push((1, std::mem::take(&mut top)));
        } else if entries.is_empty() || has_story || top.expect.is_about_the_store() {
            let advice = "it needs a list under `cases`, or else one case's `say` and `expect`";
            return Err(Error::Input(format!("{file}: {advice}")));
        }
        let shared = Setting::of(&mut top, folder);
        let shared = Arc::new(shared.map_err(|fault| Error::Input(format!("{file}: {fault}")))?);
        let case = |(line, entry): (u64, Entry)| {
            let place = format!("{file}:{line}");
            let case = Case::new(entry, (&top, &shared), folder, place.clone());
            case.map(Arc::new).map_err(|fault| Error::Input(format!("{place}: {fault}")))
        };
        Self::default()
            .and(Self { cases: entries.into_iter().map(case).collect::<Result<_, _>>()? })
    }

    /// The cases of both.
    pub fn and(mut self, other: Self) -> Result<Self, Error> {
        self.cases.extend(other.cases);
        if self.cases.len() > MAX_CASES {
            return Err(Error::Input(format!("one run may have {MAX_CASES} cases at most")));
        }
        let mut places = BTreeMap::new();
        for Case { name, place, .. } in self.cases.iter().map(|it| &**it) {
            if let Some(first) = places.insert(name, place) {
                return Err(Error::Input(format!("{place}: {first} is named {name:?} too")));
            }
        }
        Ok(self)
    }

    /// Only the cases that have this tag.
    pub fn tagged(mut self, tag: &str) -> Self {
        self.cases.retain(|case| case.tags.contains(tag));
        self
    }

    /// Only the cases that have these words in their name.
    pub fn named(mut self, words: &str) -> Self {
        self.cases.retain(|case| case.name.contains(words));
        self
    }

    /// Only the first case, and every `n`th after it: a quicker look with a slow model.
    #[doc(hidden)]
    pub fn every(self, n: usize) -> Self {
        Self { cases: self.cases.into_iter().step_by(n.max(1)).collect() }
    }

    /// How many cases it has.
    pub fn len(&self) -> usize {
        self.cases.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.cases.is_empty()
    }
}

impl Case {
    fn new(
        mut own: Entry,
        (top, shared): (&Entry, &Arc<Setting>),
        folder: &Path,
        place: String,
    ) -> Result<Self, String> {
        let setting = Arc::new(Setting::of(&mut own, folder)?);
        let steps = story(&mut own)?;
        let says = || steps.iter().filter_map(Step::say);
        let first = says().next().ok_or("the case has no message; add `say: …`")?;
        if says().any(|say| say.expect.is_about_the_store()) {
            return Err(
                "a step expects only calls, asks, reply and reply_not; the end state goes \
                        under the case's `expect`, and a preview under `proposes`"
                    .into(),
            );
        }
        if says().flat_map(|say| &say.proposes).any(|it| it.is_about_the_turn() || !it.has_writes())
        {
            return Err("`proposes` takes added, changed, deleted and actions".into());
        }
        let expect = own.expect;
        let is_checked = |say: &Say| say.expect.is_about_the_turn() || say.proposes.is_some();
        if !expect.is_about_the_store() && !expect.is_about_the_turn() && !says().any(is_checked) {
            return Err("the case expects nothing; if nothing may change, write `expect: {unchanged: true}`".into());
        }
        if expect.unchanged && (expect.has_writes() || !expect.state.is_empty()) {
            return Err("the case expects both `unchanged` and a change".into());
        }
        let now = own.now.as_ref().or(top.now.as_ref());
        let now =
            now.ok_or("the case has no clock; add a line such as `now: 2026-07-08T09:00+09:00`")?;
        let language = Language::of(&first.wordings[0]).map(|it| it.pick("ko", "en").to_owned());
        let mut tags = BTreeSet::from_iter(own.tags.into_iter().chain(top.tags.clone()));
        if !tags.contains("ko") && !tags.contains("en") {
            tags.extend(language);
        }
        Ok(Self {
            name: own.name.unwrap_or_else(|| first.wordings[0].clone()),
            now: moment(now).ok_or("write `now` with an offset, like 2026-07-08T09:00+09:00")?,
            user: own.user.or(top.user.clone()).unwrap_or("user".into()),
            settings: [shared.clone(), setting],
            place,
            tags,
            steps,
            expect,
        })
    }

    pub fn says(&self) -> impl Iterator<Item = &Say> {
        self.steps.iter().filter_map(Step::say)
    }

    /// Everyone whom a step names.
    pub fn speakers(&self) -> impl Iterator<Item = &String> {
        self.steps.iter().filter_map(|step| match step {
            Step::Say(say) => say.speaker.as_ref(),
            Step::Decide(_, user) => user.as_ref(),
            _ => None,
        })
    }

    /// How many trials it takes to play every paraphrase.
    pub fn wordings(&self) -> usize {
        self.says().map(|say| say.wordings.len()).max().unwrap_or(1)
    }

    pub fn ignores_records(&self) -> bool {
        self.settings.iter().flat_map(|it| &it.ignore).any(|entry| entry == RECORDS)
    }

    /// Whether `ignore` covers a collection's field, or a key of `state`.
    pub fn ignores(&self, collection: &str, field: &str) -> bool {
        let covers = |entry: &String| {
            let qualified = entry.strip_prefix(collection).and_then(|it| it.strip_prefix('.'));
            qualified == Some(field)
                || entry == if collection == "state" { collection } else { field }
        };
        self.settings.iter().flat_map(|it| &it.ignore).any(covers)
    }
}

impl Step {
    fn say(&self) -> Option<&Say> {
        match self {
            Self::Say(say) => Some(say),
            _ => None,
        }
    }
}

fn story(entry: &mut Entry) -> Result<Vec<Step>, String> {
    let is_short = entry.decide.is_some() || entry.reference.is_some() || entry.proposes.is_some();
    match (&entry.say, entry.steps.len()) {
        _ if !entry.cases.is_empty() => Err("a case cannot have `cases` of its own".into()),
        (Some(say), 0) => Ok(vec![Step::Say(Box::new(Say {
            wordings: format::wordings(say)?,
            decide: entry.decide.unwrap_or_default(),
            proposes: entry.proposes.take(),
            reference: entry.reference.take(),
            ..Say::default()
        }))]),
        (None, ..=MAX_STEPS) if !is_short => Ok(std::mem::take(&mut entry.steps)),
        (None, ..=MAX_STEPS) | (Some(_), _) => {
            Err("with `steps`, put `say`, `decide`, `proposes` and `reference` in a step".into())
        }
        _ => Err(format!("a case may have {MAX_STEPS} steps at most")),
    }
}

impl Setting {
    fn of(entry: &mut Entry, folder: &Path) -> Result<Self, String> {
        let mut setting = Self {
            state: std::mem::take(&mut entry.state),
            ignore: std::mem::take(&mut entry.ignore),
            ..Self::default()
        };
        for (name, person) in std::mem::take(&mut entry.users) {
            let person = person.unwrap_or_default();
            if person.zone.as_deref().is_some_and(|it| zone(it).is_none()) {
                return Err(format!("write the zone of {name} like Asia/Seoul"));
            }
            setting.users.insert(name, person);
        }
        for (name, rows) in std::mem::take(&mut entry.records) {
            let rows = serde_json::from_value(rows).map_err(|_| {
                format!("under records, {name} takes a list such as `- {{title: …}}`")
            })?;
            setting.records.push((name, rows));
        }
        for (name, stubs) in std::mem::take(&mut entry.stubs) {
            let stubs = serde_json::from_value(Value::from(items(&stubs)));
            let stubs = stubs.map_err(|fault| format!("the stub of {name}: {fault}"))?;
            setting.stubs.insert(name, stubs);
        }
        for (name, document) in std::mem::take(&mut entry.documents) {
            let bytes = match document {
                Document::Text(text) => text.into_bytes(),
                Document::File { file } => read_at_most(&folder.join(&file), MAX_DOCUMENT_BYTES)
                    .map_err(|fault| format!("cannot read {file}: {fault}"))?,
            };
            setting.documents.push((name, bytes));
        }
        Ok(setting)
    }
}

pub(crate) fn zone(text: &str) -> Option<TimeZone> {
    DateTimeParser::new().parse_time_zone(text).ok()
}

/// An instant in the zone that it names, or else at its offset.
fn moment(text: &str) -> Option<ZonedDateTime> {
    text.parse().ok().or_else(|| {
        let offset = Pieces::parse(text).ok()?.to_numeric_offset()?;
        Some(text.parse::<Timestamp>().ok()?.to_zoned_datetime(TimeZone::fixed(offset)))
    })
}

pub(crate) fn read_at_most(path: &Path, most: usize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let read =
        std::fs::File::open(path).and_then(|it| it.take(most as u64 + 1).read_to_end(&mut bytes));
    match read.map_err(|error| error.to_string())? > most {
        true => Err(format!("it is larger than {} MiB", most >> 20)),
        false => Ok(bytes),
    }
}
