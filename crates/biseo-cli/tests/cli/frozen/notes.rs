//! Agents for all that the shipped ones never store, and the story that they take part in.

use biseo::decide::{Decision, Question};
use biseo::model::{Finish, ModelError, ModelTurn, ProposedCall};
use biseo::{
    Action, Agent, Collection, Command, Filter, Limits, Message, Output, Read, Record, Reply,
    Result, ToolError, Write, tool,
};
use jiff::SignedDuration;
use serde_json::{Map, Value, json};
use tokio::sync::Notify;

use super::story::{Stage, user};

static HANGING: Notify = Notify::const_new();

#[derive(Clone, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Note {
    text: String,
}

impl Record for Note {
    const COLLECTION: &str = "notes";
}

/// Save a note.
#[tool]
fn save(cx: &Write, text: String) -> Result<Reply> {
    cx.records().insert(&Note { text })?;
    Ok(Reply::text("Saved."))
}

/// Reword notes.
#[tool]
async fn reword(cx: &Write, text: Option<String>, to: String) -> Result<Reply> {
    let change = |note: &mut Note| note.text = to.clone();
    cx.records().update(Filter::new().contains("text", text), change).await?;
    Ok(Reply::say("Reworded.").warning("reworded", "The old words are gone."))
}

/// Look something up.
#[tool]
async fn look_up(cx: &Read, topic: String) -> Result<Reply> {
    match &*topic {
        "broken" => return Err(ToolError::failed("the index is broken")),
        "secret" => return Err(ToolError::refuse("That is secret.")),
        "vague" => return Err(ToolError::ask("Which one?")),
        _ => {}
    }
    let found = async { Ok::<_, ToolError>(json!({"pages": 3})) };
    let found = cx.outside("library", json!({"topic": topic}), found).await?;
    cx.set_state("topic", &topic)?;
    cx.artifacts().save("found.txt", "text/plain", topic).await?;
    Ok(Reply::text("Found.").data(found))
}

/// Weigh a risk.
#[tool]
async fn weigh(cx: &Write, text: String) -> Result<Reply> {
    let prediction = cx.predict(&*text, [("risky", Question::noul("Is it risky?"))]).await?;
    cx.records().insert(&Note { text: prediction.answers["risky"].likeliest().into() })?;
    Ok(Reply::say("Weighed."))
}

/// Send a mail.
#[tool]
async fn send_mail(_: &Action, to: String) -> Result<Reply> {
    match &*to {
        "flaky" => Err(ToolError::failed("connection reset")),
        "slow" => {
            HANGING.notify_one();
            std::future::pending().await
        }
        _ => Ok(Reply::say("Sent.")),
    }
}

/// Pay someone.
#[tool]
fn pay(_: &Action) -> Result<Reply> {
    Ok(Reply::say("Paid."))
}

pub fn agents() -> Vec<Agent> {
    let mut limits = Limits::default();
    (limits.calls_per_step, limits.history_tokens) = (4, 1000);
    let notes = Agent::new("notes", "You keep notes.").collection(Collection::of::<Note>());
    let tools = [save(), reword(), look_up(), weigh(), send_mail(), pay().idempotent()];
    let notes = tools.into_iter().fold(notes, Agent::tool).limits(limits);

    let (risky, topics) = (Question::noul("Is it risky?"), [("memo", ""), ("other", "")]);
    let level = Question::score("How risky?", ["safe", "risky"]);
    let guarded = Agent::new("guarded", "You keep notes with care.")
        .collection(Collection::of::<Note>())
        .tool(save())
        .decision(Decision::confirm("risk", level, ["save"]).when(["risky"]));
    let front = Agent::new("front", "You pass messages on.")
        .sub_agent(guarded)
        .decision(Decision::route(
            "topic",
            Question::choice("What is it?", topics),
            [("memo", "guarded")],
        ))
        .decision(Decision::watch("upset", risky, "hr"));
    let schema = json!({"type": "object", "properties": {"n": {"type": "integer"}}});
    let answer = Output::from_schema(schema).named("count", "Give the count.");
    vec![notes, front, Agent::new("counter", "You count.").output(answer)]
}

/// Proposals that end without taking effect. It lets eight days pass.
pub async fn lapsed_approvals(stage: &Stage) {
    let (me, session) = (user("me"), stage.session("notes", "me", "lapsed"));
    let propose = async |tool, args| {
        stage.model.calls(tool, args);
        session.send("Note this").await.unwrap().approvals.remove(0).id
    };
    stage.order("notes", "me", "other", "save", json!({"text": "milk"})).await;
    propose("save", json!({"text": "tea"})).await;
    let corrected = propose("save", json!({"text": "green tea"})).await;
    stage.runtime.reject(&me, &corrected, Some("Not now")).await.unwrap();

    let outdated = propose("reword", json!({"text": "milk", "to": "oat milk"})).await;
    stage.order("notes", "me", "other", "reword", json!({"text": "milk", "to": "soy milk"})).await;
    let expired = stage.runtime.approve(&me, &outdated).await.unwrap().approvals.remove(0).id;
    stage.clock.advance(SignedDuration::from_hours(8 * 24));
    stage.runtime.approve(&me, &expired).await.unwrap();
}

/// Each way in which a reply or a call can go wrong.
pub async fn refusals(stage: &Stage) {
    let (model, session) = (&stage.model, stage.session("notes", "me", "refusals"));
    let order = async |text: &str| session.send(Message::new(text).approved(true)).await.unwrap();
    let topic = |topic| ("look_up", json!({"topic": topic}));
    let ended = |finish, text, calls| {
        let mut reply = ModelTurn::new("scripted", text, calls);
        (reply.finish, reply.usage.input, reply.usage.output) = (finish, 120, 7);
        Ok(reply)
    };

    model.calls_all([
        ("fly", json!({})),
        ("save", json!({})),
        topic("broken"),
        topic("secret"),
        topic("tea"),
    ]);
    model.calls("reword", json!({"to": "all"})).says("That did not work.");
    order("Try everything").await;
    let half = ProposedCall::new("c1", "save", "{\"te");
    model.plays(ended(Finish::CutOff, "", vec![half])).says("");
    model.says("That was too long.");
    assert_eq!(order("Note this").await.reply, "That was too long.");
    model.says("I've booked it.").says("Nothing is booked.");
    stage.session("notes", "lead", "claim").send("Book lunch").await.unwrap();
    model
        .calls("save", json!({"text": "one"}))
        .calls("save", json!({"text": "two"}))
        .says("One only.");
    order("Note one thing").await;
    model.calls_all([topic("vague"), ("save", json!({"text": "three"}))]);
    order("Look it up").await;
    model.calls_all([topic("tea")]).says("Three pages.");
    order("Look up tea").await;
    model.plays(Err(ModelError::Failed("The model is down.".into())));
    order("Are you there?").await;
    for _ in 0..2 {
        model.says("I see.");
        order(&"A long story. ".repeat(150)).await;
    }
    let shared = Map::from_iter([("app:motto".into(), json!("Mine"))]);
    session.set_state(shared).await.unwrap();

    model.calls("count", json!({"n": 3}));
    stage.session("counter", "me", "count").send("Count to three").await.unwrap();
}

/// Gives the id of an action whose outcome is still unknown.
pub async fn actions(stage: &Stage) -> Value {
    let mail = async |session, to| {
        let turn = stage.order("notes", "me", session, "send_mail", json!({"to": to})).await;
        turn.calls[0].action.clone()
    };
    mail("mail", "kim").await;
    stage.order("notes", "me", "mail", "pay", json!({})).await;
    let settled =
        Command::settle(&mail("mail", "flaky").await.unwrap(), false, Some("It never left"));
    stage.runtime.carry_out(&user("me"), settled).await.unwrap();
    // Dropping the turn leaves what a crash would.
    tokio::select! {
        _ = mail("crashed", "slow") => panic!("the action should hang"),
        () = HANGING.notified() => {}
    }
    json!(mail("unknown", "flaky").await)
}

/// A routed message, a sub-agent's record, and each ruling.
pub async fn decisions(stage: &Stage) {
    const NO: &[&[f64]] = &[&[0.9, 0.1]];
    let (model, down) = (&stage.model, || Err(ModelError::Failed("down".into())));
    let send = async |id| {
        let message = Message::new("Note this").approved(true);
        stage.session("front", "me", id).send(message).await.unwrap()
    };
    model.decides(NO).calls("save", json!({"text": "safe"})).decides(NO).says("Noted.");
    model.decides(&[&[0.1, 0.9]]);
    send("flagged").await;
    model.decides(NO).calls("save", json!({"text": "odd"})).decides(&[&[0.6, 0.4]]).plays(down());
    send("unsure").await;
    model.decides(NO);
    stage.order("notes", "me", "other", "weigh", json!({"text": "fire"})).await;
    // Too long for one window, and the two windows disagree. No reading exports this user.
    model.decides(&[&[0.99, 0.01]]).decides(&[&[0.1, 0.9]]).decides(NO).decides(NO);
    stage.session("front", "guest", "partial").send("x".repeat(40_000)).await.unwrap();
}
