//! Whole turns, through the `Model` trait.

use std::sync::Arc;

use biseo_core::model::Finish;
use tempfile::TempDir;

use super::*;
use crate::chat::engine::Engine;
use crate::chat::error::ChatError;
use crate::chat::{ChatModel, Listener, weights};
use crate::hub::Hub;
use crate::hub::test_server::Recorder;

fn model(family: &str, cache: &TempDir) -> (ChatModel, Arc<Recorder>) {
    let recorder = Arc::new(Recorder::default());
    let hub = Hub::new(cache.path()).with_progress(recorder.clone());
    (ChatModel::new(hub, fixture(family).to_str().unwrap()), recorder)
}

fn must_note(text: &str) -> ModelRequest {
    let mut request = note_request(text);
    request.answer_tool = Some("note".into());
    request
}

fn count(events: &[String], task: &str) -> usize {
    events.iter().filter(|event| event.starts_with(task)).count()
}

#[tokio::test]
async fn slow_work_is_done_in_prepare_and_once_per_machine() {
    for family in FAMILIES {
        let (cache, request) = (TempDir::new().unwrap(), must_note("Note green tea"));
        let (first, recorder) = model(family, &cache);
        assert_eq!(first.respond(&request, &|_| {}).await, Err(ModelError::NotReady));
        assert_eq!(recorder.take(), [""; 0]);

        let turn = ask(&first, &request).await.unwrap();
        assert_eq!((&*turn.model, &*turn.calls[0].tool), (first.name(), "note"));
        assert!(turn.usage.input > turn.usage.output && turn.usage.output > 0);
        let events = recorder.take();
        assert_eq!((count(&events, "Convert"), count(&events, "ReadPrompt")), (1, 1));

        // Neither what was asked before nor a restart changes the answer.
        first.respond(&must_note("Note something else"), &|_| {}).await.unwrap();
        assert_eq!(first.respond(&request, &|_| {}).await.as_ref(), Ok(&turn));
        let (second, recorder) = model(family, &cache);
        assert_eq!(ask(&second, &request).await, Ok(turn));
        assert_eq!(recorder.take(), [""; 0]);

        let mut other_agent = request.clone();
        other_agent.instruction = "Other.".into();
        assert_eq!(second.respond(&other_agent, &|_| {}).await, Err(ModelError::NotReady));
    }
}

#[tokio::test]
async fn a_damaged_prefix_is_read_again() {
    let (cache, request) = (TempDir::new().unwrap(), must_note("Note tea"));
    let turn = ask(&model("llama", &cache).0, &request).await;
    for file in weights::entries(&cache.path().join("prefixes")) {
        fs::write(file, "damaged").unwrap();
    }
    let (model, recorder) = model("llama", &cache);
    assert_eq!(ask(&model, &request).await, turn);
    assert_eq!(count(&recorder.take(), "ReadPrompt"), 1);
}

#[tokio::test]
async fn text_streams_and_a_turn_that_runs_out_of_room_is_cut_off() {
    let (cache, folder) = (TempDir::new().unwrap(), files::copy_of("qwen3"));
    files::edit_config(&folder, "max_position_embeddings", json!(600));
    let model = ChatModel::new(Hub::new(cache.path()), folder.path().to_str().unwrap());
    let turn = ask(&model, &request(Vec::new(), "안녕")).await.unwrap();
    assert!(!turn.text.is_empty() && turn.calls.is_empty());

    let mut request = must_note("Note tea");
    request.examples = Arc::new([]);
    request.tools[0].parameters =
        object(json!({"a": {"type": "string", "minLength": 600}}), &["a"]);
    let turn = ask(&model, &request).await.unwrap();
    assert_eq!((turn.finish, &*turn.text, turn.calls.len()), (Finish::CutOff, "", 0));
}

#[tokio::test]
async fn a_prompt_that_does_not_fit_is_an_overflow() {
    let cache = TempDir::new().unwrap();
    let (model, _) = model("llama", &cache);
    for length in [2000, 10_000_000] {
        let request = request(Vec::new(), &"x".repeat(length));
        assert_eq!(ask(&model, &request).await, Err(ModelError::ContextOverflow));
    }
}

#[tokio::test]
async fn a_schema_that_does_not_compile_spoils_no_other_tool() {
    let cache = TempDir::new().unwrap();
    let mut request = must_note("Note tea");
    let lookahead = json!({"type": "string", "pattern": "^(?!x)"});
    request.tools.push(tool(
        "odd",
        "",
        object(json!({"a": lookahead, "b": {"$ref": "other.json"}}), &["a", "b"]),
    ));
    let turn = ask(&model("qwen3", &cache).0, &request).await.unwrap();
    assert!(turn.finish == Finish::CutOff || turn.calls.len() == 1);
}

#[test]
fn work_stops_when_the_caller_has_gone() {
    let (cache, request) = (TempDir::new().unwrap(), must_note("Note tea"));
    let (hub, folder) = (Hub::new(cache.path()), fixture("llama"));
    let (sender, _caller) = tokio::sync::mpsc::unbounded_channel();
    let (present, gone) = (Listener(sender), Listener(tokio::sync::mpsc::unbounded_channel().0));
    let obtain = |listener| weights::obtain(&hub, folder.to_str().unwrap(), listener);
    assert!(matches!(obtain(&gone), Err(ChatError::Cancelled)));

    let mut engine = Engine::load(&hub, "tiny", &obtain(&present).unwrap()).unwrap();
    assert!(matches!(engine.prepare(&request, &gone), Err(ChatError::Cancelled)));
    engine.prepare(&request, &present).unwrap();
    assert!(matches!(engine.respond(&request, &gone), Err(ChatError::Cancelled)));
    assert_eq!(engine.respond(&request, &present).unwrap().calls.len(), 1);
}
