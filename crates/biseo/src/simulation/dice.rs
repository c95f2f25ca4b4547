//! A run's one source of chance, and the scheduling that keeps its draws in one order.

use std::future::poll_fn;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

pub struct Dice(Mutex<fastrand::Rng>);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Mutex::new(fastrand::Rng::with_seed(seed)))
    }

    pub fn roll(&self, range: Range<u32>) -> u32 {
        self.0.lock().unwrap().u32(range)
    }

    pub fn chance(&self, percent: u32) -> bool {
        self.roll(0..100) < percent
    }

    pub fn pick<T: Clone>(&self, items: &[T]) -> T {
        items[self.roll(0..items.len() as u32) as usize].clone()
    }

    pub fn pick_any<T: Clone>(&self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let items = Vec::from_iter(items);
        (!items.is_empty()).then(|| self.pick(&items))
    }

    /// Lets others get ahead. Time is paused, so this takes none.
    pub async fn dawdle(&self, most_millis: u32) {
        tokio::time::sleep(Duration::from_millis(self.roll(1..most_millis).into())).await;
    }
}

/// Runs futures side by side. Tokio wakes a channel's waiters in a random order, so those that are
/// woken together are polled in the order given instead.
pub async fn interleave(futures: impl IntoIterator<Item = impl Future<Output = ()>>) {
    struct Alarm {
        has_rung: AtomicBool,
        parent: Waker,
    }

    impl Wake for Alarm {
        fn wake(self: Arc<Self>) {
            self.has_rung.store(true, Ordering::Relaxed);
            self.parent.wake_by_ref();
        }
    }

    let parent = poll_fn(|cx| Poll::Ready(cx.waker().clone())).await;
    let alarm = || Arc::new(Alarm { has_rung: AtomicBool::new(true), parent: parent.clone() });
    let mut running = Vec::from_iter(futures.into_iter().map(|it| (Box::pin(it), alarm())));
    poll_fn(|_| {
        let woken = running.iter().position(|it| it.1.has_rung.swap(false, Ordering::Relaxed));
        if let Some(place) = woken {
            let (future, alarm) = &mut running[place];
            if future.as_mut().poll(&mut Context::from_waker(&alarm.clone().into())).is_ready() {
                drop(running.remove(place));
            }
            parent.wake_by_ref();
        }
        if running.is_empty() { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
}
