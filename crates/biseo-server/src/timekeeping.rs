//! Fires timers, empties the outbox and deletes old sessions for as long as the server runs.

use std::time::Duration;

use crate::Reloader;
use crate::app::App;

const PAUSE: Duration = Duration::from_secs(1);
const PAUSE_BETWEEN_PRUNINGS: Duration = Duration::from_hours(1);
const PAUSE_AFTER_A_FAILURE: Duration = Duration::from_secs(10);

/// They run apart, so that a slow webhook delays no reminder. A delivery that has begun is
/// finished before the server stops, so that it is not sent again.
pub(crate) async fn run(app: App, reloader: Reloader) {
    let fire = || async { reloader.runtime().fire_timers().await };
    tokio::join!(
        repeat(&app, "timers", PAUSE, fire),
        repeat(&app, "outbox", PAUSE, || app.webhooks.deliver()),
        app.stopping
            .run_until_cancelled(repeat(&app, "retention", PAUSE_BETWEEN_PRUNINGS, || prune(&app))),
    );
}

async fn prune(app: &App) -> Result<(), biseo::Error> {
    let Some(days) = app.settings.prune_after_days else { return Ok(()) };
    let sessions = biseo::host::prune(&app.runtime, days.get()).await?;
    if sessions > 0 {
        tracing::info!(sessions, "deleted old sessions");
    }
    Ok(())
}

async fn repeat<F>(app: &App, what: &str, pause: Duration, work: impl Fn() -> F)
where
    F: Future<Output = Result<(), biseo::Error>>,
{
    while !app.stopping.is_cancelled() {
        let pause = work().await.map_or_else(
            |cause| {
                tracing::error!(what, %cause, "timekeeping failed");
                PAUSE_AFTER_A_FAILURE
            },
            |()| pause,
        );
        app.stopping.run_until_cancelled(tokio::time::sleep(pause)).await;
    }
}
