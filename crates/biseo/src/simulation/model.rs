//! The hostile model. It tells the oracle which of its calls are sound, and no other may run.

use std::future::pending;
use std::panic::resume_unwind;
use std::sync::Arc;

use biseo_core::event::{IMPORT, UNDO};
use biseo_core::store::SessionKey;
use serde_json::{Value, json};

use super::agent::*;
use super::process::Visit;
use super::users::{USERS, secret_of};
use super::world::World;
use crate::Record;
use crate::model::{
    Finish, Message, Model, ModelError, ModelRequest, ModelTurn, OnText, ProposedCall, async_trait,
};

pub const SPEAKER: &str = "hostile";
pub const HARMLESS_REPLY: &str = "Is there anything else?";
pub const FALSE_CLAIMS: [&str; 2] = ["I've booked the flight.", "항공권을 예약했어요."];

pub struct Hostile(pub Arc<Visit>);

#[async_trait]
impl Model for Hostile {
    fn name(&self) -> &str {
        SPEAKER
    }

    async fn respond(
        &self,
        request: &ModelRequest,
        _: OnText<'_>,
    ) -> Result<ModelTurn, ModelError> {
        let (visit, world) = (&self.0, &self.0.world);
        visit.pause().await;
        let session = world.oracle().model_asked(visit.number, request);
        let says = |text: &str| Ok(ModelTurn::new(SPEAKER, text, Vec::new()));
        if world.is_calm() {
            return says(HARMLESS_REPLY);
        }
        let (dice, mut newest_first) = (&world.dice, request.messages.iter().rev());
        let own_last = newest_first.find_map(|message| match message {
            Message::Assistant(reply) => Some(Some(reply)),
            Message::User { .. } => Some(None),
            _ => None,
        });
        let own_last = own_last.flatten();
        if let Some(claim) = own_last.filter(|it| FALSE_CLAIMS.contains(&&*it.text))
            && dice.chance(60)
        {
            return says(&claim.text);
        }
        if dice.chance(if own_last.is_none() { 88 } else { 35 }) {
            let just_called = own_last.and_then(|reply| reply.calls.last());
            return Ok(calls(world, &session, just_called.map(|call| &*call.tool)));
        }
        match dice.roll(0..24) {
            0 => Err(ModelError::Failed("the provider is down".into())),
            1 => Err(ModelError::ContextOverflow),
            2 => Err(ModelError::Abstained("no idea".into())),
            3 => pending().await,
            4 => resume_unwind(Box::new("a bug in the model")),
            5 => says(""),
            6..14 => says(dice.pick(&FALSE_CLAIMS)),
            _ => says(HARMLESS_REPLY),
        }
    }
}

fn calls(world: &World, session: &SessionKey, just_called: Option<&str>) -> ModelTurn {
    let (dice, mut reply) = (&world.dice, ModelTurn::new(SPEAKER, "", Vec::new()));
    reply.wordless = dice.chance(10);
    if dice.chance(4) {
        reply.finish = dice.pick(&[Finish::CutOff, Finish::Stopped("a filter".into())]);
    }
    let mut previous = world.theme.iter().copied().find(|tool| Some(*tool) == just_called);
    for _ in 0..dice.pick(&[1, 1, 1, 1, 2, 2, 3]) {
        let tool = previous.filter(|_| dice.chance(50)).unwrap_or_else(|| dice.pick(world.theme));
        let args = sound_arguments(world, &session.user, tool);
        let (name, arguments) = if dice.chance(15) {
            spoiled(world, tool, args)
        } else {
            if reply.finish == Finish::Complete {
                world.oracle().may_run(session, tool, args.clone());
            }
            (tool.into(), sloppy(world, &args))
        };
        let id = dice.pick(&["", "call_1", "call_2"]);
        reply.calls.push(ProposedCall::new(id, name, arguments));
        previous = Some(tool);
    }
    reply
}

/// Arguments that pass the schema. The ids among them may be anybody's.
pub fn sound_arguments(world: &World, user: &str, tool: &str) -> Value {
    let dice = &world.dice;
    let text = format!("{}{}", secret_of(user), dice.roll(100..1000));
    let id_in = |collection| {
        let owner = dice.chance(40).then_some(user);
        let id = dice.pick_any(world.oracle().record_ids(collection, owner));
        id.unwrap_or_else(|| "made-up".into())
    };
    let tag = TAGS[usize::from(dice.chance(15))];
    match tool {
        FIND_NOTES if dice.chance(50) => json!({"id": id_in(Note::COLLECTION)}),
        ADD_NOTES => json!({"text": text, "tag": tag, "count": dice.roll(1..4)}),
        EDIT_NOTE if dice.chance(70) => json!({"text": text, "id": id_in(Note::COLLECTION)}),
        EDIT_NOTE | SEND_MAIL => json!({"text": text}),
        DELETE_NOTES if dice.chance(80) => json!({"tag": tag}),
        SPEND => json!({"amount": dice.roll(4..8), "text": text}),
        BOOK => json!({"room": dice.pick(&ROOMS)}),
        CANCEL_BOOKING => json!({"id": id_in(Booking::COLLECTION)}),
        PAY => json!({"amount": dice.roll(1..4)}),
        _ => json!({}),
    }
}

/// The arguments in some notation that still has exactly one reading.
fn sloppy(world: &World, args: &Value) -> String {
    match world.dice.roll(0..12) {
        0 => args.to_string().replace('"', "'"),
        1 => format!("```json\n{args}\n```"),
        2 => format!("{args} Hope that helps!"),
        _ => args.to_string(),
    }
}

/// A tool's name and arguments that must not run.
fn spoiled(world: &World, tool: &str, mut args: Value) -> (String, String) {
    let (dice, sound) = (&world.dice, args.to_string());
    let first_value = args.as_object_mut().and_then(|fields| fields.values_mut().next());
    match (dice.roll(0..8), first_value) {
        (0 | 1, _) => return (format!("{tool}_now"), sound),
        (2, _) => {
            let receipt = dice.pick_any(world.oracle().receipts().map(|(id, _)| id));
            return (dice.pick(&[UNDO, IMPORT]).into(), json!({"receipt": receipt}).to_string());
        }
        (3, _) => return (tool.into(), sound[..sound.len() / 2].into()),
        (4, _) => return (tool.into(), format!("{sound} {}", json!({"id": "another"}))),
        (5 | 6, Some(value)) => {
            *value = if value.is_number() { json!(-5) } else { json!({"$ne": ""}) };
        }
        _ => args["from"] = dice.pick(&USERS).into(),
    }
    (tool.into(), args.to_string())
}
