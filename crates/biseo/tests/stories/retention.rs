//! When a session may be deleted.

use std::time::Duration;

use biseo::{Error, Limits, Runtime, host};
use biseo_core::store::{Commit, SessionKey};

use crate::desk::*;

/// Adds a copy of the session's only turn that began some days ago.
async fn backdate(desk: &Desk, days: u16) {
    let store = host::database(&desk.runtime);
    let key = SessionKey { agent: "notes".into(), user: "me".into(), id: "s1".into() };
    let turn = store.events(&key, 1, usize::MAX).await.unwrap();
    let mut events = vec![turn[0].clone(), turn[turn.len() - 1].clone()];
    for (event, seq) in events.iter_mut().zip(turn.len() as u64 + 1..) {
        (event.seq, event.at) = (seq, host::days_ago(days));
    }
    let hold = store.hold(&key, Duration::from_secs(60)).await.unwrap();
    hold.commit(Commit { events, ..Commit::default() }).await.unwrap();
}

#[tokio::test]
async fn pruning_keeps_an_approval_for_as_long_as_its_agent_lets_it_wait() {
    let month = Duration::from_hours(30 * 24);
    for (approval_time, age, pruned) in [(month, 20, 0), (month, 40, 1), (Duration::MAX, 40, 0)] {
        let mut limits = Limits::default();
        limits.approval_time = approval_time;
        let desk = Desk::with(agent().limits(limits)).await;
        desk.propose("a").await;
        backdate(&desk, age).await;
        assert_eq!(host::prune(&desk.runtime, 10).await, Ok(pruned), "after {age} days");
    }
}

#[tokio::test]
async fn a_runtime_that_only_reads_deletes_no_session() {
    let desk = Desk::new().await;
    desk.propose("a").await;
    let builder = Runtime::builder(host::store(&desk.runtime), desk.model.clone());
    let reader = builder.read_only(true).agent(agent()).build().await.unwrap();
    let session = reader.session("notes", &desk.me, "s1").unwrap();
    assert!(matches!(session.delete().await, Err(Error::Input(why)) if why.contains("read-only")));
    assert!(session.info().await.is_ok());
}
