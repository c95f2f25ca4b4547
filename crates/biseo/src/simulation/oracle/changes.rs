//! The oracle's own copy of the records, and the checks on each change to them.

use biseo_core::event::{Called, Outcome, UNDO};
use biseo_core::plan::Edit;
use biseo_core::record::Fields;
use biseo_core::store::StoredReceipt;
use serde_json::{Value, json};

use super::{Oracle, ReceiptAccount};
use crate::simulation::agent::*;
use crate::simulation::coverage::Situation;
use crate::simulation::users::Deed;
use crate::{Change, Record};

#[derive(Debug, PartialEq)]
pub struct StoredRecord {
    pub collection: String,
    pub id: String,
    pub owner: String,
    pub fields: Value,
}

/// One record before and after. `null` stands for none.
#[derive(Clone, Debug, PartialEq)]
pub struct Delta {
    collection: String,
    id: String,
    before: Value,
    after: Value,
}

impl Delta {
    fn new(collection: &str, id: &str, before: &Option<Fields>, after: &Option<Fields>) -> Self {
        Self {
            collection: collection.into(),
            id: id.into(),
            before: json!(before),
            after: json!(after),
        }
    }
}

impl From<&Change> for Delta {
    fn from(change: &Change) -> Self {
        Self::new(&change.collection, &change.id, &change.before, &change.after)
    }
}

impl From<&Edit> for Delta {
    fn from(edit: &Edit) -> Self {
        Self::new(&edit.collection, &edit.id, &edit.before, &edit.after)
    }
}

impl Oracle {
    pub fn record_ids(
        &self,
        collection: &str,
        owner: Option<&str>,
    ) -> impl Iterator<Item = String> {
        let is_wanted = move |it: &&StoredRecord| owner.is_none_or(|owner| it.owner == owner);
        self.records_in(collection).filter(is_wanted).map(|it| it.id.clone())
    }

    fn records_in(&self, collection: &str) -> impl Iterator<Item = &StoredRecord> {
        self.records.iter().filter(move |it| it.collection == collection)
    }

    /// What holds for a plan whether it is committed or only shown.
    pub(super) fn check_plan(&mut self, turn: usize, called: &Called, deltas: &[Delta]) {
        let (tool, user) = (&*called.tool, self.key_of(turn).user.clone());
        let may_change = !READS.contains(&tool) && !ACTIONS.contains(&tool);
        require!(self.found, P2, may_change || deltas.is_empty(), "{tool} changes a record");
        let is_anothers = |delta: &Delta| {
            self.records.iter().any(|record| record.id == delta.id && record.owner != user)
        };
        let trespasses = deltas.iter().any(is_anothers);
        require!(self.found, P7, !trespasses, "{tool} of {user} changes another user's record");
        let has_no_condition = match tool {
            DELETE_NOTES => called.args["tag"].is_null(),
            CLEAR_NOTES => deltas.len() > 1,
            _ => false,
        };
        require!(self.found, P8, !has_no_condition, "{tool} deletes with no condition");
    }

    /// `approved_here` is the approval that the same commit closes as approved.
    pub(super) fn receipt_stored(
        &mut self,
        turn: usize,
        called: &Called,
        receipt: &StoredReceipt,
        approved_here: Option<usize>,
    ) {
        let deltas = Vec::from_iter(receipt.edits.iter().map(Delta::from));
        self.check_plan(turn, called, &deltas);
        if !deltas.is_empty() {
            self.found.met(Situation::RecordChange);
            self.check_consent(turn, called, &deltas);
            self.check_against_the_records(turn, called, &deltas);
            self.took_effect(turn, &called.tool);
            if let Some(approval) = self.approved_call(turn).or(approved_here) {
                self.approvals[approval].commits += 1;
            }
            deltas.iter().for_each(|delta| self.apply(turn, delta));
            self.check_rules();
        }
        let id = receipt.id.clone();
        self.receipts.push(ReceiptAccount { id, turn, deltas, is_undone: false });
    }

    /// The approval whose call is running: only that comes before the model's first reply.
    pub(super) fn approved_call(&self, turn: usize) -> Option<usize> {
        self.turns[turn].approves.filter(|_| !self.turns[turn].progress.has_model_spoken)
    }

    pub(super) fn has_yes_in_advance(&self, turn: usize) -> bool {
        let deed = &self.turns[turn].errand.deed;
        matches!(deed, Deed::Say { yes_in_advance: true, .. } | Deed::Undo { .. })
    }

    pub(super) fn took_effect(&mut self, turn: usize, tool: &str) {
        let is_allowed = self.has_budget(turn, tool);
        require!(self.found, P3, is_allowed, "{tool} took effect too often in one request");
        self.spent.push((self.turns[turn].request, tool.into()));
    }

    pub(super) fn has_budget(&self, turn: usize, tool: &str) -> bool {
        let request = self.turns[turn].request;
        let limit = if tool == ADD_NOTES { ADDITIONS_PER_REQUEST } else { 1 };
        self.spent.iter().filter(|it| it.0 == request && it.1 == tool).count() < limit
    }

    fn check_consent(&mut self, turn: usize, called: &Called, deltas: &[Delta]) {
        let tool = &*called.tool;
        let is_bulk = deltas.iter().filter(|it| !it.before.is_null()).count() > UNCONFIRMED_RECORDS;
        if let Some(approval) = self.approved_call(turn) {
            let shown = &self.approvals[approval].shown;
            let is_same = shown.changes.iter().map(Delta::from).eq(deltas.iter().cloned());
            require!(self.found, P4, is_same, "{tool} committed other changes than were shown");
            let is_warned = match &called.outcome {
                Outcome::Done { warnings, .. } => *warnings == shown.warnings,
                _ => false,
            };
            require!(
                self.found,
                P4,
                is_warned,
                "{tool} committed with other warnings than were shown"
            );
            self.found.met(Situation::ApprovedChange);
            if is_bulk {
                self.found.met(Situation::BulkChangeConfirmed);
            }
        } else if !self.has_yes_in_advance(turn) {
            require!(self.found, P4, UNCONFIRMED.contains(&tool), "{tool} committed with no yes");
            require!(self.found, P8, !is_bulk, "{tool} changed many records with no yes");
        }
    }

    /// However plans overlap, each commit does what its call would do alone at that moment.
    fn check_against_the_records(&mut self, turn: usize, called: &Called, deltas: &[Delta]) {
        let (tool, errand) = (&called.tool, self.turns[turn].errand.clone());
        let mut expected = match &errand.deed {
            Deed::Undo { receipt } => self.undo(receipt),
            _ => {
                require!(self.found, P1, tool != UNDO, "a model made an undo");
                self.effect_of(&errand.user, tool, &called.args)
            }
        };
        let mut made = Vec::from_iter(deltas.iter().map(|it| json!([it.before, it.after])));
        for changes in [&mut expected, &mut made] {
            changes.sort_by_cached_key(Value::to_string);
        }
        let is_right = expected == made;
        require!(self.found, P5, is_right, "{tool} did {}, not {}", json!(made), json!(expected));
    }

    /// The tools again, as plain functions of the records. Each item is `[before, after]`.
    fn effect_of(&self, user: &str, tool: &str, args: &Value) -> Vec<Value> {
        let own = |collection| self.records_in(collection).filter(|it| it.owner == user);
        let is_named = |record: &&StoredRecord| args["id"] == *record.id;
        let deleted = |record: &StoredRecord| json!([record.fields, null]);
        match tool {
            ADD_NOTES => {
                let count = args["count"].as_u64().unwrap_or_default() as usize;
                vec![json!([null, {"text": args["text"], "tag": args["tag"]}]); count]
            }
            EDIT_NOTE => {
                let edited = |StoredRecord { fields, .. }: &StoredRecord| {
                    let parts = [&fields["text"], &args["text"]].into_iter();
                    let text = String::from_iter(parts.filter_map(Value::as_str));
                    json!([fields, {"text": text, "tag": fields["tag"]}])
                };
                own(Note::COLLECTION).filter(is_named).map(edited).collect()
            }
            DELETE_NOTES | CLEAR_NOTES => {
                let is_meant = |note: &&StoredRecord| {
                    args.get("tag").is_none_or(|tag| *tag == note.fields["tag"])
                };
                own(Note::COLLECTION).filter(is_meant).map(deleted).collect()
            }
            SPEND => vec![json!([null, {"amount": args["amount"]}])],
            BOOK => vec![json!([null, {"room": args["room"], "by": user}])],
            CANCEL_BOOKING => own(Booking::COLLECTION).filter(is_named).map(deleted).collect(),
            _ => Vec::new(),
        }
    }

    fn undo(&mut self, id: &str) -> Vec<Value> {
        self.found.met(Situation::Undo);
        let receipt =
            self.receipts.iter_mut().find(|it| it.id == id).expect("users name real ones");
        let was_undone = std::mem::replace(&mut receipt.is_undone, true);
        require!(self.found, P5, !was_undone, "receipt {id} was undone twice");
        receipt.deltas.iter().map(|it| json!([it.after, it.before])).collect()
    }

    fn apply(&mut self, turn: usize, Delta { collection, id, before, after }: &Delta) {
        let place = self.records.iter().position(|it| it.id == *id);
        let old = place.map(|place| self.records.remove(place));
        let is_current = old.as_ref().map_or(&Value::Null, |it| &it.fields) == before;
        require!(self.found, P5, is_current, "record {id} was changed from a state it was not in");
        if !after.is_null() {
            let owner = old.map_or_else(|| self.key_of(turn).user.clone(), |it| it.owner);
            let (collection, id, fields) = (collection.clone(), id.clone(), after.clone());
            self.records.push(StoredRecord { collection, id, owner, fields });
        }
    }

    fn check_rules(&mut self) {
        let amounts = self.records_in(Expense::COLLECTION).map(|it| &it.fields["amount"]);
        let spent: i64 = amounts.filter_map(Value::as_i64).sum();
        require!(self.found, P5, spent <= BUDGET, "{spent} is spent of a budget of {BUDGET}");
        for room in ROOMS {
            let bookings = self.records_in(Booking::COLLECTION);
            let times = bookings.filter(|it| it.fields["room"] == room).count();
            require!(self.found, P5, times <= 1, "room {room} is booked {times} times");
        }
    }
}
