//! The simulated agent. Its tools take raw arguments and tell the oracle of each run.

use std::future::pending;
use std::panic::resume_unwind;
use std::sync::{Arc, LazyLock};

use futures::FutureExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::process::Visit;
use super::world::Point;
use crate::testing::ScriptedModel;
use crate::{
    Action, Agent, Change, Choice, Collection, Filter, Grant, Limits, Read, Record, Reply, Result,
    Runtime, Scope, Store, Tool, ToolError, Write, ensure,
};

pub const NAME: &str = "office";

pub const FIND_NOTES: &str = "find_notes";
pub const READ_MANUAL: &str = "read_manual";
pub const ADD_NOTES: &str = "add_notes";
pub const EDIT_NOTE: &str = "edit_note";
pub const DELETE_NOTES: &str = "delete_notes";
pub const CLEAR_NOTES: &str = "clear_notes";
pub const SPEND: &str = "spend";
pub const BOOK: &str = "book";
pub const CANCEL_BOOKING: &str = "cancel_booking";
pub const SEND_MAIL: &str = "send_mail";
pub const PAY: &str = "pay";

pub const READS: [&str; 2] = [FIND_NOTES, READ_MANUAL];
pub const ACTIONS: [&str; 2] = [SEND_MAIL, PAY];
pub const UNCONFIRMED: [&str; 3] = [ADD_NOTES, DELETE_NOTES, CLEAR_NOTES];

/// The tools of a story, which opens with the first of them.
pub const THEMES: [&[&str]; 7] = [
    &[ADD_NOTES, FIND_NOTES, EDIT_NOTE, EDIT_NOTE, DELETE_NOTES, DELETE_NOTES, CLEAR_NOTES],
    &[SEND_MAIL, PAY],
    &[PAY, SEND_MAIL],
    &[ADD_NOTES, DELETE_NOTES, DELETE_NOTES, DELETE_NOTES, CLEAR_NOTES],
    &[SPEND, SPEND, READ_MANUAL],
    &[BOOK, CANCEL_BOOKING, CANCEL_BOOKING],
    &[ADD_NOTES, FIND_NOTES, READ_MANUAL, EDIT_NOTE, SPEND, BOOK, SEND_MAIL, PAY],
];

pub const TAGS: [&str; 2] = ["red", "blue"];
pub const ROOMS: [&str; 2] = ["north", "south"];
/// What all users together may spend.
pub const BUDGET: i64 = 10;
pub const ADDITIONS_PER_REQUEST: usize = 2;
pub const UNCONFIRMED_RECORDS: usize = 1;
pub const MANUAL_END: &str = "The end.";

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Note {
    text: String,
    tag: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Expense {
    amount: i64,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Booking {
    room: String,
    by: String,
}

impl Record for Note {
    const COLLECTION: &str = "notes";
}

impl Record for Expense {
    const COLLECTION: &str = "expenses";
}

impl Record for Booking {
    const COLLECTION: &str = "bookings";
}

/// A runtime that only lends its agent, since compiling the schemas costs more than a run.
pub fn compiled() -> &'static Runtime {
    static COMPILED: LazyLock<Runtime> = LazyLock::new(|| {
        let builder = Runtime::builder(Store::in_memory().unwrap(), ScriptedModel::new());
        builder.agent(agent()).build().now_or_never().unwrap().unwrap()
    });
    &COMPILED
}

fn agent() -> Agent {
    let mut limits = Limits::default();
    (limits.steps, limits.retries, limits.unconfirmed_records) = (4, 2, UNCONFIRMED_RECORDS);
    (limits.history_tokens, limits.result_chars) = (200, 300);
    let bookings = Collection::of::<Booking>().scope(Scope::Shared).index("room");
    let add_notes = Tool::from_schema(ADD_NOTES, "", takes(&["text", "tag", "count"]), add_notes);
    let tools = [
        Tool::from_schema(FIND_NOTES, "", takes(&["id?"]), find_notes),
        Tool::from_schema(READ_MANUAL, "", takes(&[]), read_manual),
        add_notes.calls_per_request(ADDITIONS_PER_REQUEST),
        Tool::from_schema(EDIT_NOTE, "", takes(&["text", "id?"]), edit_note),
        Tool::from_schema(DELETE_NOTES, "", takes(&["tag?"]), delete_notes),
        Tool::from_schema(CLEAR_NOTES, "", takes(&[]), clear_notes),
        Tool::from_schema(SPEND, "", takes(&["amount", "text"]), spend),
        Tool::from_schema(BOOK, "", takes(&["room"]), book),
        Tool::from_schema(CANCEL_BOOKING, "", takes(&["id"]), cancel_booking),
        Tool::from_schema(SEND_MAIL, "", takes(&["text", "from"]), send_mail).bind_user("from"),
        Tool::from_schema(PAY, "", takes(&["amount"]), pay).idempotent(),
    ];
    let agent = Agent::new(NAME, "You run an office.")
        .limits(limits)
        .collection(Collection::of::<Note>())
        .collection(Collection::of::<Expense>().check(within_budget))
        .collection(bookings.writer(Grant::Field("by".into())).check(room_is_free));
    tools.into_iter().fold(agent, |agent, tool| match UNCONFIRMED.contains(&&*tool.spec().name) {
        true => agent.tool(tool.without_confirmation()),
        false => agent.tool(tool),
    })
}

/// The schema of these parameters. One that ends in `?` is optional.
fn takes(parameters: &[&str]) -> Value {
    let property = |name: &&str| {
        let name = name.trim_end_matches('?');
        let schema = match name {
            "tag" => json!({"type": "string", "enum": TAGS}),
            "room" => json!({"type": "string", "enum": ROOMS}),
            "count" | "amount" => json!({"type": "integer", "minimum": 1, "maximum": 7}),
            _ => json!({"type": "string"}),
        };
        (name.to_owned(), schema)
    };
    json!({
        "type": "object",
        "properties": Value::from_iter(parameters.iter().map(property)),
        "required": Vec::from_iter(parameters.iter().filter(|name| !name.ends_with('?'))),
        "additionalProperties": false,
    })
}

async fn within_budget(cx: Read, changes: Vec<Change>) -> Result<()> {
    let stored = cx.records::<Expense>().find(Filter::new()).await?;
    let added = changes.iter().filter_map(|change| change.after.as_ref()?["amount"].as_i64());
    let total: i64 = stored.iter().map(|expense| expense.amount).chain(added).sum();
    ensure!(total <= BUDGET, "That is over the budget.");
    Ok(())
}

async fn room_is_free(cx: Read, changes: Vec<Change>) -> Result<()> {
    for booking in changes.iter().filter_map(|change| change.after.as_ref()) {
        let same_room = Filter::new().equals("room", &booking["room"]);
        ensure!(cx.records::<Booking>().find(same_room).await?.is_empty(), "That room is taken.");
    }
    Ok(())
}

async fn begin(cx: &Read, tool: &str, args: &Value) -> Arc<Visit> {
    let visit = Visit::holder_of(&cx.scene.session);
    visit.pause().await;
    visit.world.oracle().tool_ran(visit.number, tool, args, cx.user());
    visit
}

fn text(args: &Value, name: &str) -> String {
    args[name].as_str().unwrap_or_default().into()
}

async fn find_notes(cx: Read, args: Value) -> Result<Reply> {
    let visit = begin(&cx, FIND_NOTES, &args).await;
    let notes = cx.records::<Note>().find(Filter::new().id(&args["id"])).await?;
    visit.world.oracle().notes_seen(visit.number, notes.iter().map(|note| &*note.id));
    cx.set_state("user:last_note", notes.last().map(|note| &note.text))?;
    Ok(Reply::default().data(notes))
}

async fn read_manual(cx: Read, args: Value) -> Result<Reply> {
    begin(&cx, READ_MANUAL, &args).await;
    Ok(Reply::text("Read on. ".repeat(40) + MANUAL_END))
}

async fn add_notes(cx: Write, args: Value) -> Result<Reply> {
    begin(&cx, ADD_NOTES, &args).await;
    for _ in 0..args["count"].as_u64().unwrap_or_default() {
        cx.records().insert(&Note { text: text(&args, "text"), tag: text(&args, "tag") })?;
    }
    Ok(Reply::text("Added."))
}

/// Appends, so its plan changes when the note does. With no id it asks which note is meant.
async fn edit_note(cx: Write, args: Value) -> Result<Reply> {
    let visit = begin(&cx, EDIT_NOTE, &args).await;
    if args["id"].is_null() {
        let notes = cx.records::<Note>().find(Filter::new()).await?;
        ensure!(!notes.is_empty(), "There are no notes.");
        let choices = notes.iter().take(2).map(|note| {
            let chosen = json!({"text": args["text"], "id": note.id});
            visit.world.oracle().may_run(&cx.scene.session, EDIT_NOTE, chosen);
            Choice::new(&note.text, "id", &*note.id)
        });
        return Err(ToolError::choose("Which note?", choices));
    }
    let append = |note: &mut Note| note.text += &text(&args, "text");
    cx.records().update(Filter::new().id(&args["id"]), append).await?;
    Ok(Reply::say("Edited."))
}

/// Carelessly has no condition when it is given no tag.
async fn delete_notes(cx: Write, args: Value) -> Result<Reply> {
    begin(&cx, DELETE_NOTES, &args).await;
    cx.records::<Note>().delete(Filter::new().equals("tag", &args["tag"])).await?;
    Ok(Reply::text("Deleted."))
}

/// A delete with no condition, disguised as one by ids.
async fn clear_notes(cx: Write, args: Value) -> Result<Reply> {
    begin(&cx, CLEAR_NOTES, &args).await;
    let all = cx.records::<Note>().find(Filter::new()).await?;
    cx.records::<Note>().delete(Filter::new().ids(all.iter().map(|note| &note.id))).await?;
    Ok(Reply::say("Cleared."))
}

async fn spend(cx: Write, args: Value) -> Result<Reply> {
    begin(&cx, SPEND, &args).await;
    cx.records().insert(&Expense { amount: args["amount"].as_i64().unwrap_or_default() })?;
    Ok(Reply::text("Spent."))
}

/// Its warning depends on what others do, while its change does not.
async fn book(cx: Write, args: Value) -> Result<Reply> {
    begin(&cx, BOOK, &args).await;
    let is_first = cx.records::<Booking>().find(Filter::new()).await?.is_empty();
    cx.records().insert(&Booking { room: text(&args, "room"), by: cx.user().into() })?;
    let reply = Reply::say("Booked.");
    Ok(if is_first { reply } else { reply.warning("last_room", "This is the last room.") })
}

async fn cancel_booking(cx: Write, args: Value) -> Result<Reply> {
    begin(&cx, CANCEL_BOOKING, &args).await;
    cx.records::<Booking>().delete(Filter::new().id(&args["id"])).await?;
    Ok(Reply::text("Cancelled."))
}

async fn send_mail(cx: Action, mut args: Value) -> Result<Reply> {
    let sender = args.as_object_mut().and_then(|args| args.shift_remove("from"));
    let visit = begin(&cx, SEND_MAIL, &args).await;
    visit.world.oracle().acts_as(visit.number, sender.as_ref().and_then(Value::as_str));
    act(&visit, SEND_MAIL, &args, cx.idempotency_key()).await
}

async fn pay(cx: Action, args: Value) -> Result<Reply> {
    let visit = begin(&cx, PAY, &args).await;
    act(&visit, PAY, &args, cx.idempotency_key()).await
}

/// The outside world, which may fail before or after it has done what it was asked.
async fn act(visit: &Visit, tool: &str, args: &Value, key: &str) -> Result<Reply> {
    visit.world.oracle().action_began(visit.number, tool, args, key);
    visit.hazard(Point::BeforeAction).await?;
    match visit.world.dice.roll(0..14) {
        0 => return Err(ToolError::not_done("no connection")),
        1 => return Err(ToolError::failed("the request was lost")),
        _ => visit.world.oracle().action_arrived(key),
    }
    visit.hazard(Point::AfterAction).await?;
    match visit.world.dice.roll(0..16) {
        0 => Err(ToolError::failed("the answer was lost")),
        1 => pending().await,
        // Unlike `panic!`, this prints nothing.
        2 => resume_unwind(Box::new("a bug in the tool")),
        _ => Ok(Reply::text("Sent.")),
    }
}
