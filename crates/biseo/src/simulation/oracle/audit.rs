//! After a run: the store must hold exactly what the oracle's account says.

use std::collections::BTreeSet;

use biseo_core::record::Query;
use biseo_core::store::SessionKey;

use super::Oracle;
use super::changes::StoredRecord;
use crate::simulation::agent::{self, Booking, Expense, Note};
use crate::{Paging, Record, Store, Verdict, Within};

#[derive(Default)]
pub struct Contents {
    records: Vec<StoredRecord>,
    receipts: BTreeSet<String>,
    waiting: BTreeSet<String>,
    unknown_actions: BTreeSet<String>,
    /// For each session, how many events it has and whether its last turn is unfinished.
    logs: Vec<(u64, bool)>,
    faults: Vec<String>,
}

impl Contents {
    pub async fn of(store: &Store, sessions: &[SessionKey]) -> Self {
        let mut found = Self { faults: store.verify().await.unwrap().faults, ..Self::default() };
        let (store, all) = (&*store.shared, Paging::oldest(1000));
        for collection in [Note::COLLECTION, Expense::COLLECTION, Booking::COLLECTION] {
            let (agent, conditions) = (agent::NAME.into(), Vec::new());
            let query = Query { agent, collection: collection.into(), conditions };
            for row in store.rows(&query).await.unwrap() {
                let (collection, id, owner) = (collection.into(), row.id, row.owner);
                found.records.push(StoredRecord {
                    collection,
                    id,
                    owner,
                    fields: row.fields.into(),
                });
            }
        }
        for user in BTreeSet::from_iter(sessions.iter().map(|it| &it.user)) {
            let receipts = store.catalog().receipts(user, &Within::default(), all).await.unwrap();
            found.receipts.extend(receipts.items.into_iter().map(|(receipt, _)| receipt.id));
            found
                .waiting
                .extend(store.open_approvals(user).await.unwrap().into_iter().map(|it| it.id));
            let unknown = store.catalog().unknown_actions(user, all).await.unwrap();
            found.unknown_actions.extend(unknown.items.into_iter().map(|it| it.id));
        }
        for session in sessions {
            let info = store.catalog().session(session).await.unwrap();
            found.logs.push(info.map_or((0, false), |it| (it.last_seq, it.running)));
        }
        found
    }
}

impl Oracle {
    pub fn audit(&mut self, mut store: Contents) {
        require!(self.found, P11, store.faults.is_empty(), "verify found {:?}", store.faults);
        for (session, log) in self.sessions.iter().zip(store.logs) {
            let (key, is_whole) = (&session.key, log == (session.events, false));
            require!(self.found, P11, is_whole, "the log of {key:?} has not ended as it was told");
        }
        let waiting = BTreeSet::from_iter(self.approvals(true).map(|(id, _)| id));
        require!(self.found, P11, store.waiting == waiting, "other approvals wait than were shown");

        for records in [&mut store.records, &mut self.records] {
            records.sort_by(|a, b| a.id.cmp(&b.id));
        }
        let is_same = store.records == self.records;
        require!(self.found, P9, is_same, "the records are not as the receipts have left them");
        let receipts = BTreeSet::from_iter(self.receipts().map(|(id, _)| id));
        require!(
            self.found,
            P9,
            store.receipts == receipts,
            "other receipts are stored than were given"
        );

        let unknown = BTreeSet::from_iter(self.unknown_actions().map(|(key, ..)| key));
        let is_listed = store.unknown_actions == unknown;
        require!(self.found, P6, is_listed, "the unknown actions are not the ones that are listed");

        for approval in self.approvals.iter().filter(|it| !it.shown.changes.is_empty()) {
            let (verdict, commits) = (approval.verdict, approval.commits);
            let is_once = commits == usize::from(verdict == Some(Verdict::Approved));
            require!(
                self.found,
                P5,
                is_once,
                "a change with verdict {verdict:?} was made {commits} times"
            );
        }
    }
}
