//! A trial's own store and runtime.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use biseo::decide::Decider;
use biseo::host::{self, Hosting, Kept};
use biseo::model::{Embedder, Model};
use biseo::{Agent, Clock, Paging, Runtime, Scope, Session, Status, Store, Turn, User};
use biseo_core::account::Account;
use biseo_core::memory::{self, Owner};
use biseo_core::plan::Edit;
use biseo_core::record::Query;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::Error;
use crate::case::{Case, Fields, Person, zone};
use crate::changes::{BY, Change, FILES, MEMORY, Snapshot};
use crate::stubs::Stubs;
use crate::tap::Tape;

/// The session in which the starting records are stored, which no model sees.
const SETUP: &str = "setup";

/// What a runtime is made of.
#[derive(Clone)]
pub(crate) struct Parts {
    /// The one that is graded comes first.
    pub agents: Vec<Agent>,
    pub model: Arc<dyn Model>,
    pub embedder: Option<Arc<dyn Embedder>>,
    pub decider: Decider,
    pub tape: Arc<Mutex<Tape>>,
}

pub(crate) struct World {
    pub runtime: Runtime,
    pub clock: Clock,
    pub stubs: Arc<Stubs>,
    pub case: Arc<Case>,
    parts: Parts,
    /// Last, so that the store is closed before it goes.
    folder: TempDir,
}

impl World {
    pub async fn new(parts: Parts, case: Arc<Case>) -> Result<Self, Error> {
        let folder = tempfile::Builder::new().prefix("biseo-trial-").tempdir();
        let folder =
            folder.map_err(|it| biseo::Error::Store(format!("cannot make a store: {it}")))?;
        let (clock, stubs) = (
            Clock::fixed(case.now.timestamp()),
            Arc::new(Stubs::new(case.clone(), parts.tape.clone())),
        );
        let runtime = open(&parts, Store::open(folder.path())?, &clock, &stubs).await?;
        let world = Self { runtime, clock, stubs, case, parts, folder };
        let place = &world.case.place;
        world.fill().await.map_err(|fault| Error::Input(format!("{place}: {fault}")))?;
        Ok(world)
    }

    pub async fn restarted(self) -> Result<Self, Error> {
        let Self { runtime, clock, stubs, case, parts, folder } = self;
        drop(runtime);
        let runtime = open(&parts, Store::open(folder.path())?, &clock, &stubs).await?;
        Ok(Self { runtime, clock, stubs, case, parts, folder })
    }

    pub fn agent(&self) -> &str {
        self.parts.agents[0].name()
    }

    fn people(&self) -> BTreeMap<&String, &Person> {
        self.case.settings.iter().flat_map(|it| &it.users).collect()
    }

    pub fn user(&self, name: &str) -> User {
        let person =
            self.people().get(&name.to_owned()).map(|it| Person::clone(it)).unwrap_or_default();
        let zone =
            person.zone.as_deref().and_then(zone).unwrap_or(self.case.now.time_zone().clone());
        let user = person.roles.into_iter().fold(User::new(name).zone(zone), User::role);
        person.language.into_iter().fold(user, User::language)
    }

    pub fn session(&self, user: &str, conversation: usize) -> Result<Session, biseo::Error> {
        self.runtime.session(
            self.agent(),
            &self.user(user),
            &format!("conversation-{}", conversation + 1),
        )
    }

    /// What a case calls a collection.
    pub fn name_of(&self, kept: &Kept) -> String {
        let is_first = || {
            host::collections(&self.runtime)
                .iter()
                .find(|it| it.name == kept.name)
                .map(|it| &it.keeper)
                == Some(&kept.keeper)
        };
        match kept.agent == self.agent() && is_first() {
            true => kept.name.clone(),
            false => format!("{}.{}", kept.keeper, kept.name),
        }
    }

    async fn fill(&self) -> Result<(), String> {
        for (name, person) in self.people() {
            let account = Account {
                name: name.clone(),
                display_name: person.name.clone().unwrap_or(name.clone()),
                roles: person.roles.clone(),
                language: person.language,
                time_zone: person.zone.clone(),
                active: true,
                created_at: self.case.now.timestamp(),
                password_hash: None,
                subject: None,
            };
            host::database(&self.runtime)
                .accounts()
                .add(account)
                .await
                .map_err(|it| it.to_string())?;
        }
        for setting in &self.case.settings {
            for (name, rows) in &setting.records {
                self.store(name, rows)
                    .await
                    .map_err(|fault| format!("the records of {name}: {fault}"))?;
            }
            for (name, bytes) in &setting.documents {
                let add = async {
                    self.setup(self.agent(), None)?
                        .as_administrator()
                        .add_document(name, bytes, true)
                        .await
                };
                stored(add.await).map_err(|fault| format!("the document {name}: {fault}"))?;
            }
        }
        let state = Fields::from_iter(self.case.settings.iter().flat_map(|it| it.state.clone()));
        if !state.is_empty() {
            let first = self.case.says().next().and_then(|it| it.speaker.as_ref());
            let set = async {
                self.session(first.unwrap_or(&self.case.user), 0)?
                    .as_administrator()
                    .set_state(state)
                    .await
            };
            stored(set.await).map_err(|fault| format!("the state: {fault}"))?;
        }
        Ok(())
    }

    fn setup(&self, agent: &str, by: Option<&str>) -> Result<Session, biseo::Error> {
        self.runtime.session(agent, &self.user(by.unwrap_or(&self.case.user)), SETUP)
    }

    async fn store(&self, name: &str, rows: &[Fields]) -> Result<(), String> {
        let all = host::collections(&self.runtime);
        let kept = all.iter().find(|it| self.name_of(it) == name);
        let maker = |row: &Fields| {
            row.get(BY).and_then(Value::as_str).unwrap_or(&self.case.user).to_owned()
        };
        for by in BTreeSet::from_iter(rows.iter().map(maker)) {
            let mut own = Vec::from_iter(rows.iter().filter(|row| maker(row) == by).cloned());
            own.iter_mut().for_each(|row| drop(row.shift_remove(BY)));
            let add = async {
                let Some(kept) = kept else {
                    let text = |row: &Fields| row.get("text").map(biseo_core::text::plain);
                    let facts = own.iter().map(text).collect::<Option<_>>();
                    let facts =
                        facts.filter(|_| name == MEMORY).ok_or_else(|| self.unknown(name))?;
                    return self.setup(self.agent(), Some(&by))?.remember(facts).await;
                };
                let session = match kept.scope {
                    Scope::Session => self.session(&by, 0)?,
                    _ => self.setup(&kept.agent, Some(&by))?,
                };
                session
                    .as_administrator()
                    .import(&kept.name, json!(own).to_string().as_bytes(), true)
                    .await
            };
            stored(add.await)?;
        }
        Ok(())
    }

    fn collection_names(&self) -> Vec<String> {
        let kept = host::collections(&self.runtime);
        kept.iter().map(|it| self.name_of(it)).chain([MEMORY.into(), FILES.into()]).collect()
    }

    pub fn unknown(&self, name: &str) -> biseo::Error {
        let known = self.collection_names().join(", ");
        biseo::Error::Input(format!(
            "there is no collection {name} to use here; there are: {known}"
        ))
    }

    /// All records of all users, and these users' facts and files.
    pub async fn snapshot(
        &self,
        users: &BTreeSet<&String>,
        conversations: usize,
    ) -> Result<Snapshot, biseo::Error> {
        let (database, mut all) = (host::database(&self.runtime), Snapshot::new());
        for kept in host::collections(&self.runtime) {
            let name = self.name_of(&kept);
            let query = Query { agent: kept.keeper, collection: kept.name, conditions: Vec::new() };
            for row in database.rows(&query).await? {
                all.insert((name.clone(), row.id), made_by(row.fields, &row.owner));
            }
        }
        for user in users {
            let owner = Owner { agent: self.agent().into(), user: (*user).clone() };
            for fact in
                database.memory().list(&owner, true, Paging::oldest(usize::MAX)).await?.items
            {
                let fields = Fields::from_iter([("text".into(), fact.text.into())]);
                all.insert((MEMORY.into(), fact.id), made_by(fields, user));
            }
            for conversation in 0..conversations {
                let session = self.session(user, conversation)?;
                for file in session.artifacts(Paging::oldest(usize::MAX)).await?.items {
                    let id = format!("{user} {} {}", file.name, file.at);
                    let fields = Fields::from_iter([("name".into(), file.name.into())]);
                    all.insert((FILES.into(), id), made_by(fields, user));
                }
            }
        }
        Ok(all)
    }

    /// An edit by the agent or by a sub-agent of it, in the terms of a snapshot.
    pub fn change(&self, edit: &Edit, sub_agent: Option<&str>) -> Change {
        let keeper = sub_agent.unwrap_or(self.agent());
        let kept = host::collections(&self.runtime);
        let kept = kept.iter().find(|it| it.keeper == keeper && it.name == edit.collection);
        let side = |fields: &Option<Fields>| {
            let mut fields = fields.clone()?;
            fields.retain(|name, _| edit.collection != memory::COLLECTION || name == "text");
            Some(made_by(fields, &edit.owner))
        };
        Change {
            collection: kept.map_or(MEMORY.into(), |it| self.name_of(it)),
            id: edit.id.clone(),
            before: side(&edit.before),
            after: side(&edit.after),
        }
    }
}

async fn open(
    parts: &Parts,
    store: Store,
    clock: &Clock,
    stubs: &Arc<Stubs>,
) -> Result<Runtime, Error> {
    let builder = Runtime::builder(store, parts.model.clone())
        .clock(clock.clone())
        .decider(parts.decider.clone());
    let builder = parts.embedder.clone().into_iter().fold(builder, |all, it| all.embedder(it));
    let runtime =
        parts.agents.iter().cloned().fold(builder, |all, it| all.agent(it)).build().await?;
    Ok(host::hosted(&runtime, Hosting { stubs: Some(stubs.clone()), ..Hosting::default() }))
}

fn made_by(mut fields: Fields, user: &str) -> Fields {
    fields.entry(BY).or_insert(user.into());
    fields
}

fn stored(turn: Result<Turn, biseo::Error>) -> Result<(), String> {
    let turn = turn.map_err(|error| error.to_string())?;
    // An import passes over a column that it does not know, and a case must not.
    match turn.warnings.iter().find(|it| it.code == "ignored_fields") {
        Some(slip) => Err(slip.message.clone()),
        None if turn.status == Status::Done => Ok(()),
        None => Err(turn.reply),
    }
}
