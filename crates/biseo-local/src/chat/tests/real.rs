//! Tests on real models. They download them, and take minutes.

use super::*;
use crate::chat::{ChatModel, SUBSTITUTE_MODEL};
use crate::hub::Hub;

const SMALL_MODEL: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";

/// The shipped schedule agent, as its tools describe themselves.
pub fn schedule_request(text: &str) -> ModelRequest {
    let string = |about: &str| json!({"type": "string", "description": about});
    let when = |about: &str| json!({"type": "string", "format": "when", "description": about});
    let id = json!({"type": "string"});
    let names = |about: &str| json!({"type": "array", "items": id, "description": about});
    let item = json!({
        "title": string("What it is, without the date or the people."),
        "when": when("The date and time in the user's own words."),
        "members": names("The names of the other people."),
        "kind": {"type": "string", "enum": ["personal_schedule", "group_schedule", "todo", "reminder"]},
    });
    let items = json!({"items": {"type": "array", "items": object(item, &["title"])}});
    let (title, period) =
        (string("Part of the title."), when("A day or period in the user's own words."));
    let set = json!({"title": id, "when": when("A time alone keeps the date."), "members": names("Everyone who takes part.")});
    let members = names("People who take part in it.");
    let kind = json!({"type": "string", "enum": ["todo", "reminder"], "description": "Only if the user asks for just these."});
    let update = json!({"id": id, "title": title, "when": when("Its present date."), "members": members, "set": object(set, &[])});
    let tools = [
        ("save_schedules", "Save new schedules, to-dos or reminders.", object(items, &["items"])),
        (
            "list_schedules",
            "List saved schedules, to-dos and reminders. With no arguments, list them all.",
            object(json!({"when": period, "title": title, "members": members, "kind": kind}), &[]),
        ),
        ("get_schedule", "Get one schedule by its id.", object(json!({"id": id}), &["id"])),
        (
            "update_schedule",
            "Change one saved schedule, found by its id, title or date.",
            object(update, &["set"]),
        ),
        (
            "delete_schedules",
            "Delete the schedules that match an id, a title or a date.",
            object(
                json!({"id": id, "title": title, "when": period, "members": members, "kind": kind}),
                &[],
            ),
        ),
    ];
    let agent = Path::new(env!("CARGO_MANIFEST_DIR")).join("../biseo-agents/src/schedule");
    let read = |file| fs::read_to_string(agent.join(file)).unwrap();

    let mut request =
        request(tools.map(|(name, about, schema)| tool(name, about, schema)).into(), text);
    request.instruction = read("instruction.txt");
    let files = [
        "examples/saving.yaml",
        "examples/reading.yaml",
        "examples/changing.yaml",
        "examples/other.yaml",
    ];
    request.examples = files.map(|file| Example::from_yaml(&read(file)).unwrap()).concat().into();
    request.messages = vec![Message::user(
        text,
        "Now: Wednesday 2026-07-08 09:00 (Asia/Seoul). Reply in English.",
    )];
    request
}

pub fn calls_of(turn: &ModelTurn) -> Value {
    let pair = |call: &ProposedCall| {
        json!([call.tool, serde_json::from_str::<Value>(&call.arguments).unwrap()])
    };
    turn.calls.iter().map(pair).collect()
}

#[tokio::test]
#[ignore = "needs SmolLM2-1.7B-Instruct from the hub"]
async fn smollm2_saves_lists_and_chats() {
    let model = ChatModel::new(Hub::from_env(), SUBSTITUTE_MODEL);
    let turn = ask(&model, &schedule_request("Book a team lunch on Friday at noon with Alice"))
        .await
        .unwrap();
    let item = &calls_of(&turn)[0][1]["items"][0];
    assert_eq!((&item["title"], &item["members"]), (&json!("team lunch"), &json!(["Alice"])));
    assert!(item["when"].as_str().unwrap().ends_with("Friday at noon"), "{item}");

    let mut request = schedule_request("Show my schedule");
    let saved = [
        user("Book a team lunch on Friday at noon with Alice"),
        Message::Assistant(turn),
        result("save_schedules", "Awaiting approval."),
        said("Saved: Fri, Jul 10, 12:00 · team lunch (with Alice)"),
    ];
    request.messages.splice(0..0, saved);
    let turn = ask(&model, &request).await.unwrap();
    assert_eq!(calls_of(&turn), json!([["list_schedules", {}]]));
    let rows = json!({
        "rows": [{"id": "a81kz5vd3o7s", "title": "team lunch", "date": "2026-07-10", "start_time": "12:00"}],
        "text": "You have 1 schedule.\n- Fri, Jul 10, 12:00 · team lunch (with Alice)",
    });
    request
        .messages
        .extend([Message::Assistant(turn), result("list_schedules", &rows.to_string())]);
    let turn = ask(&model, &request).await.unwrap();
    println!("{}", turn.text);
    assert!(turn.text.to_lowercase().contains("team lunch"), "{turn:?}");

    // A result with no wording of its own is put into words by the model.
    *request.messages.last_mut().unwrap() = result("list_schedules", &rows["rows"].to_string());
    let turn = ask(&model, &request).await.unwrap();
    println!("{}", turn.text);
    assert!(turn.text.to_lowercase().contains("team lunch"), "{turn:?}");

    let turn = ask(&model, &schedule_request("thanks")).await.unwrap();
    println!("{}", turn.text);
    assert!(turn.calls.is_empty() && !turn.text.is_empty(), "{turn:?}");
}

#[tokio::test]
#[ignore = "needs SmolLM2-135M-Instruct from the hub"]
async fn a_model_too_narrow_for_q4k_still_answers() {
    let model = ChatModel::new(Hub::from_env(), SMALL_MODEL);
    let turn = ask(&model, &request(Vec::new(), "What is the capital of France?")).await.unwrap();
    assert!(turn.text.contains("Paris"), "{turn:?}");
}
