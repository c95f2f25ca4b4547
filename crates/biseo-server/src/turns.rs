//! Runs turns apart from the connections that asked for them, within the server's limits.

use std::time::{Duration, Instant};

use biseo::{Session, Turn, host};
use biseo_core::event::{Event, EventKind, Outcome};
use biseo_core::store::SessionKey;
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio_util::task::TaskTracker;
use tracing::Instrument;

use crate::Settings;
use crate::app::App;
use crate::http::Caller;
use crate::problem::{Code, Problem, Result};
use crate::throttle::{Place, Places, Throttle};

/// The default of `running_turns`. The embedded model shares this machine's cores.
const RUNNING_EMBEDDED: usize = 64;
const RUNNING_REMOTE: usize = 4096;
/// A user may ask for this many times more predictions than turns.
const PREDICTIONS_PER_TURN: u32 = 100;

pub(crate) struct Turns {
    rate: Throttle,
    places: Places,
    /// Decisions and retries have places of their own, so a busy model does not hold them up.
    light_places: Places,
    /// Searches of memory share the encoder with the matcher.
    searches: Places,
    predictions: (Places, Throttle),
    pub most_running: usize,
    pub tasks: TaskTracker,
}

/// Leave to start one turn.
pub(crate) struct Ticket(Place);

/// A turn that goes on whether or not anyone waits for it.
pub(crate) struct Running {
    start: watch::Receiver<Option<u64>>,
    task: JoinHandle<Result<Turn>>,
}

/// Passes the `seq` of a turn's first step to its [`Running`].
pub(crate) type OnStart = Box<dyn Fn(u64) + Send + Sync>;

impl Turns {
    pub fn new(settings: &Settings, model: &str) -> Self {
        let last_stage = model.trim_start_matches("matcher+");
        let is_embedded = matches!(last_stage.split('/').next(), Some("local" | "matcher"));
        let usual = if is_embedded { RUNNING_EMBEDDED } else { RUNNING_REMOTE };
        let running = settings.running_turns.map_or(usual, usize::from);
        let per_minute = settings.turns_per_minute.get();
        let predictions = per_minute.saturating_mul(PREDICTIONS_PER_TURN);
        Self {
            predictions: (
                Places::new(16, RUNNING_EMBEDDED),
                Throttle::new(predictions, Duration::from_mins(1) / predictions),
            ),
            rate: Throttle::new(per_minute, Duration::from_mins(1) / per_minute),
            // No one user fills the queue.
            places: Places::new(running - running / 4, running),
            light_places: Places::new(RUNNING_REMOTE / 4, RUNNING_REMOTE),
            searches: Places::new(8, RUNNING_EMBEDDED),
            most_running: running,
            tasks: TaskTracker::new(),
        }
    }

    /// Admits a new request. A retry starts nothing new, so it gets in also when the limit is reached.
    pub async fn admit(
        &self,
        caller: &Caller,
        session: &Session,
        key: Option<&str>,
    ) -> Result<Ticket> {
        let user = caller.user.name();
        let refusal = match self.places.take(user).map(|place| (place, self.rate.take(user))) {
            Some((place, Ok(()))) => return Ok(Ticket(place)),
            Some((_, Err(wait))) => Code::TooManyTurns
                .because("you have started too many turns; slow down")
                .retry_after(wait),
            None => busy(),
        };
        match key {
            Some(key) if host::knows_key(session, key).await? => self.admit_light(caller),
            _ => Err(refusal),
        }
    }

    pub fn admit_search(&self, caller: &Caller) -> Result<Place> {
        self.searches.take(caller.user.name()).ok_or_else(busy)
    }

    pub fn admit_prediction(&self, caller: &Caller) -> Result<Place> {
        let ((places, rate), user) = (&self.predictions, caller.user.name());
        let busy = |wait| {
            Code::ModelBusy
                .because("too many decisions have been asked for; try again shortly")
                .retry_after(wait)
        };
        let place = places.take(user).ok_or_else(|| busy(Duration::from_secs(2)))?;
        rate.take(user).map(|()| place).map_err(busy)
    }

    /// Admits a decision, of which there is only one for each approval.
    pub fn admit_light(&self, caller: &Caller) -> Result<Ticket> {
        self.light_places.take(caller.user.name()).map(Ticket).ok_or_else(busy)
    }
}

fn busy() -> Problem {
    Code::ModelBusy
        .because("too many turns are running; try again shortly")
        .retry_after(Duration::from_secs(2))
}

impl Ticket {
    pub fn run<F, E>(self, app: &App, turn: impl FnOnce(OnStart) -> F) -> Running
    where
        F: Future<Output = Result<Turn, E>> + Send + 'static,
        E: Into<Problem>,
    {
        let (sender, start) = watch::channel(None);
        let on_start = Box::new(move |seq| sender.send_modify(|start| *start = Some(seq)));
        let turn = turn(on_start);
        let (metrics, started) = (app.metrics.clone(), Instant::now());
        let task = async move {
            let outcome = turn.await.map_err(Into::<Problem>::into);
            outcome.iter().for_each(|turn| metrics.turn_took(&turn.agent, started.elapsed()));
            drop(self.0);
            outcome
        };
        Running { start, task: app.turns.tasks.spawn(task.in_current_span()) }
    }
}

impl Running {
    /// The `seq` of its first step, or `None` if it has ended without one.
    pub async fn started(&mut self) -> Option<u64> {
        *self.start.wait_for(Option::is_some).await.ok()?
    }

    pub async fn ended(self) -> Result<Turn> {
        self.task.await.map_err(Problem::internal)?
    }
}

/// Logs what an operator needs to know of a stored event. No message or record gets here.
pub(crate) fn log(session: &SessionKey, event: &Event) {
    let SessionKey { agent, user, id: session } = session;
    match &event.kind {
        EventKind::Called(called) => match &called.outcome {
            Outcome::Done { receipt: Some(receipt), .. } => {
                let (tool, receipt, changes) = (&called.tool, &receipt.id, receipt.changes.len());
                tracing::info!(agent, user, session, tool, receipt, changes, "committed");
            }
            Outcome::Broke(_) | Outcome::Unknown(_) => {
                tracing::warn!(
                    agent,
                    user,
                    session,
                    tool = called.tool,
                    seq = event.seq,
                    "a tool failed"
                );
            }
            _ => {}
        },
        EventKind::Finished(ending) if ending.status == biseo::Status::Failed => {
            let cause = ending.warnings.last().map(|warning| &warning.code);
            tracing::warn!(agent, user, session, cause, seq = event.seq, "a turn failed");
        }
        _ => {}
    }
}
