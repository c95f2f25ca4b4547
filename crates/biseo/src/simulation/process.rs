//! Processes that share one store and can die at any instant, and the visits that they serve.

use std::cell::RefCell;
use std::collections::HashMap;
use std::future::pending;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use biseo_core::store::{SessionKey, StoreError};
use futures::future::{AbortHandle, abortable};
use serde_json::Value;

use super::agent;
use super::model::Hostile;
use super::store::Shaky;
use super::users::Errand;
use super::world::{Fault, Point, World};
use crate::host::{Hosting, Stubs};
use crate::testing::ScriptedModel;
use crate::{Clock, Runtime, Store, ToolSpec};

const PROCESSES: usize = 2;

pub struct Cluster {
    pub world: Arc<World>,
    pub store: Store,
    pub clock: Clock,
    processes: RefCell<[Option<Arc<Process>>; PROCESSES]>,
}

struct Process {
    runtime: Runtime,
    is_dead: AtomicBool,
    work: Mutex<Vec<AbortHandle>>,
}

/// One try at an errand. The store and the model that serve it know it, and so do its tools.
pub struct Visit {
    pub world: Arc<World>,
    /// How the oracle knows it.
    pub number: usize,
    process: Arc<Process>,
}

thread_local! {
    /// Tools are compiled once for all runs, so they find their visit here.
    static HOLDERS: RefCell<HashMap<SessionKey, Arc<Visit>>> = RefCell::default();
}

impl Cluster {
    pub async fn new(world: Arc<World>) -> Self {
        let store = Store::in_memory().unwrap();
        for collection in &agent::compiled().agent(agent::NAME).unwrap().collections {
            collection.declare(agent::NAME, &*store.shared).await.unwrap();
        }
        let clock = Clock::fixed("2026-07-06T09:00:00Z".parse().unwrap());
        Self { world, store, clock, processes: RefCell::default() }
    }

    /// The agent on the bare store, with nothing in memory.
    pub async fn new_runtime(&self) -> Runtime {
        let builder = Runtime::builder(self.store.clone(), ScriptedModel::new());
        let empty = builder.clock(self.clock.clone()).build().await.unwrap();
        agent::compiled().with_settings(|settings| {
            *settings = empty.settings().clone();
            let (resumes, stubs) = (self.world.resumes, Some(Arc::new(SeededIds) as _));
            settings.hosting = Hosting { resumes, stubs, ..Hosting::default() };
        })
    }

    /// Takes an errand to one of the processes, which is started again if it has died.
    pub async fn visit(&self, errand: &Arc<Errand>) -> Arc<Visit> {
        let place = self.world.dice.roll(0..PROCESSES as u32) as usize;
        let living = self.processes.borrow()[place].clone().filter(|it| !it.is_dead());
        let process = match living {
            Some(process) => process,
            None => Arc::new(Process {
                runtime: self.new_runtime().await,
                is_dead: AtomicBool::new(false),
                work: Mutex::default(),
            }),
        };
        self.processes.borrow_mut()[place] = Some(process.clone());
        let number = self.world.oracle().sent(errand, place);
        Arc::new(Visit { world: self.world.clone(), number, process })
    }
}

impl Process {
    fn is_dead(&self) -> bool {
        self.is_dead.load(Ordering::Relaxed)
    }

    fn kill(&self) {
        self.is_dead.store(true, Ordering::Relaxed);
        self.work.lock().unwrap().iter().for_each(AbortHandle::abort);
    }
}

impl Visit {
    pub fn holder_of(session: &SessionKey) -> Arc<Self> {
        HOLDERS.with_borrow(|holders| holders[session].clone())
    }

    pub fn take(self: &Arc<Self>, session: &SessionKey) {
        let other = HOLDERS.with_borrow_mut(|it| it.insert(session.clone(), self.clone()));
        self.world.oracle().held(self.number, session, other.is_some());
    }

    pub fn release(session: &SessionKey) {
        HOLDERS.with_borrow_mut(|holders| holders.remove(session));
    }

    pub fn runtime(self: &Arc<Self>) -> Runtime {
        crate::host::with_model(&self.process.runtime, Hostile(self.clone())).with_settings(
            |settings| {
                let inner = settings.store.shared.clone();
                settings.store.shared = Arc::new(Shaky { inner, visit: self.clone() });
            },
        )
    }

    /// The result of `work`, or `None` if the process dies first and drops it where it stands.
    pub async fn unless_crashed<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let (work, handle) = abortable(work);
        self.process.work.lock().unwrap().push(handle);
        work.await.ok()
    }

    /// Perhaps lets others get ahead. In a dead process nothing gets past it.
    pub async fn pause(&self) {
        match self.world.dice.roll(0..10) {
            0 => self.world.dice.dawdle(40).await,
            1..4 => self.world.dice.dawdle(5).await,
            _ => {}
        }
        if self.process.is_dead() {
            pending::<()>().await;
        }
    }

    pub async fn hazard(&self, point: Point) -> Result<(), StoreError> {
        self.pause().await;
        let Some(fault) = self.world.fault_at(point) else { return Ok(()) };
        self.world.oracle().struck(self.number, fault.at(point));
        match fault {
            Fault::Error => Err(StoreError::Failed("a simulated failure".into())),
            Fault::Crash => {
                self.process.kill();
                pending().await
            }
        }
    }
}

/// Stands in for nothing. Having stubs makes the runtime's ids follow from the story.
struct SeededIds;

impl Stubs for SeededIds {
    fn tool(&self, _: &ToolSpec, _: bool, _: &Value) -> Option<Result<Value, String>> {
        None
    }

    fn service(&self, name: &str, _: &Value) -> Result<Value, String> {
        Err(format!("the simulator has no service {name}"))
    }

    fn prediction(&self, _: &str) -> Option<Result<Value, String>> {
        None
    }

    fn predicted(&self, _: &str, _: Result<Value, String>) {}
}
