//! The workers of one file. Each runs one call at a time, and more are started as calls wait.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::Loaded;
use super::launch::Launch;
use super::worker::Worker;

const USUAL_WORKERS: u16 = 16;
/// How long a call waits, for each worker that there is, before it starts another. Most calls end
/// sooner than this, and far sooner than another Python starts.
const PATIENCE: Duration = Duration::from_millis(10);
/// When a worker that only a burst needed is let go.
const SPARE_TIME: Duration = Duration::from_secs(60);

pub(super) struct Pool {
    pub launch: Arc<Launch>,
    most: u16,
    /// A permit for each process that may still be started.
    slots: Arc<Semaphore>,
    /// A permit for each start that may be under way. A stall makes many calls wait at once, and
    /// one worker has served them all by the time that the next is ready.
    starts: Arc<Semaphore>,
    /// Since when each has been idle. The last is the warmest, and is used first.
    idle: Mutex<VecDeque<(Worker, Instant)>>,
    /// A permit for each idle worker. Calls get them in order of arrival.
    ready: Semaphore,
}

impl Pool {
    /// A pool with its first worker.
    pub async fn start(launch: Launch) -> Result<(Arc<Self>, Loaded), String> {
        let most = most_workers()?;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let pool = Arc::new(Self {
            launch: Arc::new(launch),
            most,
            slots: Arc::new(Semaphore::new(most.into())),
            starts: Arc::new(Semaphore::new(cores.div_ceil(2))),
            idle: Mutex::default(),
            ready: Semaphore::new(0),
        });
        let (worker, mut loaded) = Worker::start(&pool.launch, permit(&pool.slots).await?).await?;
        pool.launch.sources.get_or_init(|| loaded.sources.take());
        pool.put(worker);
        Ok((pool, loaded))
    }

    /// The first worker to become free, old or new. An error says why a new one did not start.
    pub async fn take(self: &Arc<Self>) -> Result<Worker, String> {
        let mut next = std::pin::pin!(self.next_idle());
        loop {
            tokio::select! {
                biased;
                worker = &mut next => return worker,
                grown = self.grow() => grown?,
            }
        }
    }

    pub fn put(&self, worker: Worker) {
        let mut idle = self.idle();
        while idle.front().is_some_and(|(_, since)| since.elapsed() > SPARE_TIME)
            && self.ready.forget_permits(1) == 1
        {
            idle.pop_front();
        }
        idle.push_back((worker, Instant::now()));
        self.ready.add_permits(1);
    }

    async fn next_idle(&self) -> Result<Worker, String> {
        loop {
            self.ready.acquire().await.map_err(|error| error.to_string())?.forget();
            let warmest = self.idle().pop_back();
            if let Some((mut worker, _)) = warmest
                && worker.is_alive()
            {
                return Ok(worker);
            }
        }
    }

    async fn grow(self: &Arc<Self>) -> Result<(), String> {
        let (arrived, start) = (Instant::now(), permit(&self.starts).await?);
        let workers = u32::from(self.most) - self.slots.available_permits() as u32;
        tokio::time::sleep_until((arrived + PATIENCE * workers).into()).await;
        let slot = permit(&self.slots).await?;
        let (launch, pool) = (self.launch.clone(), Arc::downgrade(self));
        // The start goes on when this call has found another worker, or has given up.
        let starting = tokio::spawn(async move {
            let (worker, _) = Worker::start(&launch, slot).await?;
            if let Some(pool) = pool.upgrade() {
                pool.put(worker);
            }
            drop(start);
            Ok(())
        });
        starting.await.map_err(|error| error.to_string())?
    }

    fn idle(&self) -> MutexGuard<'_, VecDeque<(Worker, Instant)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn permit(of: &Arc<Semaphore>) -> Result<OwnedSemaphorePermit, String> {
    of.clone().acquire_owned().await.map_err(|error| error.to_string())
}

fn most_workers() -> Result<u16, String> {
    let Some(text) = std::env::var("BISEO_PYTHON_WORKERS").ok().filter(|it| !it.is_empty()) else {
        return Ok(USUAL_WORKERS);
    };
    let most = text.trim().parse().ok().filter(|most| *most > 0);
    most.ok_or_else(|| format!("BISEO_PYTHON_WORKERS is {text:?}; give a whole number from 1"))
}
