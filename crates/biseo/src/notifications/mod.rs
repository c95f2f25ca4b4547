//! Notifications as programs reach them, and the timers that send some of them.

#[cfg(feature = "webhooks")]
mod hosts;
#[cfg(feature = "webhooks")]
mod webhooks;

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use biseo_core::notification::{DueTimer, Firing};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

#[cfg(feature = "webhooks")]
pub use self::webhooks::{WebhookInfo, Webhooks};
use crate::agent::LoadedAgent;
use crate::{Collection, Error, Notification, NotificationInfo, Page, Paging, Runtime, User};

const TIMERS_PER_COMMIT: usize = 256;
/// How far a repeating timer is followed through a downtime to find its last missed firing.
const MAX_MISSED: usize = 1000;

/// When a record's timer is due, and what it then sends. See [`Collection::timer`].
#[derive(Clone, Debug, PartialEq)]
pub struct Timer {
    pub(crate) at: Timestamp,
    notifications: Vec<Notification>,
}

impl Timer {
    /// Sends these notifications, one for each user, at this moment.
    pub fn new(at: Timestamp, notifications: impl IntoIterator<Item = Notification>) -> Self {
        Self { at, notifications: notifications.into_iter().collect() }
    }
}

impl Runtime {
    /// A page of the user's notifications.
    pub async fn notifications(
        &self,
        user: &User,
        paging: Paging,
    ) -> Result<Page<NotificationInfo>, Error> {
        Ok(self.store().mailbox().list(user.name(), paging).await?)
    }

    /// How many of them the user has not seen.
    pub async fn unread_notifications(&self, user: &User) -> Result<u64, Error> {
        Ok(self.store().mailbox().unread(user.name()).await?)
    }

    /// Marks the notification with this id as seen, and all before it.
    pub async fn mark_read(&self, user: &User, through: &str) -> Result<(), Error> {
        Ok(self.store().mailbox().mark_read(user.name(), through).await?)
    }

    /// Fires the agents' timers that are due by the runtime's clock. Call it about once a second.
    ///
    /// Each fires once, however many processes call this. A repeating one that was missed several
    /// times fires for the last of them.
    pub async fn fire_timers(&self) -> Result<(), Error> {
        let agents = || self.loaded_agents().flat_map(LoadedAgent::family);
        let (mailbox, now) = (self.store().mailbox(), self.clock().now());
        if self.settings().read_only {
            return Ok(());
        }
        let next_due = || {
            mailbox.due(agents().map(|agent| agent.name.clone()).collect(), now, TIMERS_PER_COMMIT)
        };
        let mut due = next_due().await?;
        while !due.is_empty() {
            let collection_of = |timer: &DueTimer| {
                let agent = agents().find(|agent| agent.name == timer.agent);
                agent.and_then(|agent| agent.collection(&timer.collection).ok())
            };
            // A first pass only finds out who is told.
            let mut recipients = Vec::new();
            for timer in &due {
                let told = firing(collection_of(timer), timer.clone(), now, &HashMap::new())?.sent;
                recipients.extend(told.into_iter().map(|it| it.notification.to));
            }
            let people = self.store().accounts().people(Some(recipients)).await?.into_iter();
            let zones = HashMap::from_iter(
                people.filter_map(|it| Some((it.user, TimeZone::get(&it.time_zone?).ok()?))),
            );
            let fire = |timer: DueTimer| firing(collection_of(&timer), timer, now, &zones);
            mailbox.fire(due.into_iter().map(fire).collect::<Result<_, _>>()?).await?;
            due = next_due().await?;
        }
        Ok(())
    }
}

fn firing(
    collection: Option<&Collection>,
    timer: DueTimer,
    now: Timestamp,
    zones: &HashMap<String, TimeZone>,
) -> Result<Firing, Error> {
    let Some((collection, next)) = collection.and_then(|it| Some((it, it.timer.as_ref()?))) else {
        return Ok(Firing { timer, sent: Vec::new(), next: None });
    };
    let row = collection.upgraded_row(timer.row.clone())?;
    let after_in = |moment: Timestamp, zone: &TimeZone| {
        let moment = moment.to_zoned_datetime(zone.clone());
        catch_unwind(AssertUnwindSafe(|| next(&row, &moment))).unwrap_or_else(|_| {
            tracing::error!(collection = collection.name, record = row.id, "its timer panicked");
            None
        })
    };
    let after = |moment| after_in(moment, timer.due.time_zone());
    let just_before = |at: Timestamp| at.checked_sub(SignedDuration::from_micros(1)).ok();
    // Whoever lives in another zone reads the same firing as it is worded there.
    let on_their_clock = |notification: &Notification, at| {
        let zone = zones.get(&notification.to).filter(|it| *it != timer.due.time_zone())?;
        let theirs = after_in(just_before(at)?, zone).filter(|it| it.at == at)?;
        theirs.notifications.into_iter().find(|it| it.to == notification.to)
    };
    let first = just_before(timer.due.timestamp()).and_then(after);
    let coming = std::iter::successors(first, |timer| after(timer.at));
    let missed = coming.take(MAX_MISSED).take_while(|timer| timer.at <= now).last();
    let sent = missed.into_iter().flat_map(|Timer { at, notifications }| {
        let cause = [collection.name.clone(), row.id.clone(), at.to_string()];
        let agent = &timer.agent;
        notifications
            .into_iter()
            .map(move |it| on_their_clock(&it, at).unwrap_or(it))
            .map(move |it| NotificationInfo::new(&cause.each_ref().map(|it| &**it), agent, now, it))
    });
    Ok(Firing { sent: sent.collect(), next: after(now).map(|timer| timer.at), timer })
}
