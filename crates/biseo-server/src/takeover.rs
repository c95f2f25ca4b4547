//! Finishes the turns whose process has gone: an earlier server's, another node's or a command's.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use biseo::{Runtime, host};
use biseo_core::store::SessionKey;
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep};

use crate::Reloader;
use crate::app::App;
use crate::problem::Result;

const PAUSE: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_mins(10);

/// A try at one session, which says whether it went without a fault.
struct Try {
    task: JoinHandle<bool>,
    /// Each try may pay for a model's answer that cannot be stored, so failed ones grow rarer.
    pause: Duration,
    not_before: Instant,
}

pub(crate) async fn run(app: App, reloader: Reloader) {
    // Half of the places stay for new turns.
    let places = Arc::new(Semaphore::new(app.turns.most_running.div_ceil(2)));
    let mut tries = HashMap::<SessionKey, Try>::new();
    while !app.stopping.is_cancelled() {
        let runtime = reloader.runtime();
        // While the store is away, timekeeping says so.
        if let Ok(sessions) = host::unfinished(&runtime).await {
            let mut earlier = std::mem::take(&mut tries);
            for session in sessions {
                let pause = match earlier.remove(&session) {
                    Some(last) if !last.task.is_finished() || last.not_before > Instant::now() => {
                        tries.insert(session, last);
                        continue;
                    }
                    Some(last) => match last.task.await {
                        Ok(true) => PAUSE,
                        _ => LONGEST_PAUSE.min(2 * last.pause),
                    },
                    None => PAUSE,
                };
                let work = resume(app.clone(), runtime.clone(), session.clone(), places.clone());
                let task = app.turns.tasks.spawn(work);
                tries.insert(session, Try { task, pause, not_before: Instant::now() + pause });
            }
            tries.extend(earlier.into_iter().filter(|(_, last)| !last.task.is_finished()));
        }
        app.stopping.run_until_cancelled(sleep(PAUSE)).await;
    }
}

async fn resume(app: App, runtime: Runtime, session: SessionKey, places: Arc<Semaphore>) -> bool {
    let Some(_place) = app.stopping.run_until_cancelled(places.acquire()).await else {
        return true;
    };
    let SessionKey { agent, user, id } = session.clone();
    let resumed: Result<_> = async {
        let go_on = app.users.find(&user).await?.is_none_or(|account| account.active);
        Ok(host::resume(&runtime, session, go_on).await?)
    }
    .await;
    match &resumed {
        Ok(None) => {}
        Ok(Some(_)) => tracing::info!(agent, user, session = id, "took over an unfinished turn"),
        Err(cause) => tracing::warn!(%cause, "an unfinished turn was not resumed"),
    }
    resumed.is_ok()
}
