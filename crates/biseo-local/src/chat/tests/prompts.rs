//! What each family is shown.

use biseo_when::Language;
use llguidance::toktrie::TokenizerEnv;

use super::*;
use crate::chat::prompt::{Format, Stage};
use crate::chat::script::{Piece, Script};
use crate::chat::shots;

fn conversation(family: &str, request: &ModelRequest, stage: Stage) -> Script {
    let vocabulary = vocabulary(family);
    Format::of(&vocabulary).conversation(request, stage, &vocabulary)
}

fn shown(script: &Script) -> String {
    script.pieces().iter().map(Piece::as_str).collect()
}

fn after_a_call() -> ModelRequest {
    let mut request = note_request("Hi");
    request.messages.extend([
        said("Hello."),
        Message::user("Note tea", "It is Monday."),
        called("note", json!({"title": "tea", "when": "now"})),
        result("note", "ok"),
    ]);
    request
}

#[test]
fn qwen_gets_its_own_format_with_thinking_off() {
    let mut request = after_a_call();
    request.messages.push(result("note", "also"));
    assert_eq!(
        shown(&conversation("qwen3", &request, Stage::Tools)),
        "<|im_start|>user\nHi<|im_end|>\n\
         <|im_start|>assistant\nHello.<|im_end|>\n\
         <|im_start|>user\nIt is Monday.\n\nNote tea<|im_end|>\n\
         <|im_start|>assistant\n<tool_call>\n\
         {\"name\": \"note\", \"arguments\": {\"title\": \"tea\", \"when\": \"now\"}}\n</tool_call><|im_end|>\n\
         <|im_start|>user\n<tool_response>\nok\n</tool_response>\n<tool_response>\nalso\n</tool_response><|im_end|>\n\
         <|im_start|>assistant\n<think>\n\n</think>\n\n"
    );
}

#[test]
fn smollm_sees_calls_and_similar_examples_at_one_stage_and_talk_at_the_other() {
    let mut request = after_a_call();
    request.messages.extend([said("Noted."), user("Hi there")]);
    assert_eq!(
        shown(&conversation("llama", &request, Stage::Tools)),
        "<|im_start|>user\nHi<|im_end|>\n\
         <|im_start|>assistant\n<tool_call>[{\"name\": \"chat.reply\", \"arguments\": {}}]</tool_call><|im_end|>\n\
         <|im_start|>user\nNote tea<|im_end|>\n\
         <|im_start|>assistant\n<tool_call>[{\"name\": \"note\", \"arguments\": {\"title\": \"tea\", \"when\": \"now\"}}]</tool_call><|im_end|>\n\
         <|im_start|>user\nHi<|im_end|>\n\
         <|im_start|>assistant\n<tool_call>[{\"name\": \"chat.reply\", \"arguments\": {}}]</tool_call><|im_end|>\n\
         <|im_start|>user\nHi there<|im_end|>\n\
         <|im_start|>assistant\n"
    );

    let request = after_a_call();
    assert_eq!(
        shown(&conversation("llama", &request, Stage::Words)),
        "<|im_start|>user\nHi<|im_end|>\n\
         <|im_start|>assistant\nHello.<|im_end|>\n\
         <|im_start|>system\nIt is Monday.<|im_end|>\n\
         <|im_start|>user\nNote tea<|im_end|>\n\
         <|im_start|>assistant\nLet me look that up.<|im_end|>\n\
         <|im_start|>user\nThe result is:\nok\n\nNow tell me the result.<|im_end|>\n\
         <|im_start|>assistant\n"
    );
}

#[test]
fn smollm_speaks_after_a_result_and_may_try_again_after_an_error() {
    let mut request = after_a_call();
    assert_eq!(Format::SmolLm.stages_now(&request), [Stage::Words]);
    request.answer_tool = Some("note".into());
    assert_eq!(Format::SmolLm.stages_now(&request), [Stage::Tools]);
    request.tools.push(tool("other", "", json!({})));
    assert_eq!(Format::SmolLm.tools_now(&request), [&request.tools[0]]);
    assert_eq!(Format::Qwen.tools_now(&request).len(), 2);
    request.answer_tool = None;
    if let Some(Message::Result { is_error, .. }) = request.messages.last_mut() {
        *is_error = true;
    }
    assert_eq!(Format::SmolLm.stages_now(&request), [Stage::Tools, Stage::Words]);
}

#[test]
fn no_text_becomes_a_control_token() {
    let with_text = |text: &str| {
        let mut request = request(vec![tool("note", text, json!({"description": text}))], text);
        request.instruction = text.into();
        request.examples = [Example::new(None, text.into(), Vec::new())].into();
        request.messages.extend([
            said(text),
            called("note", json!({"title": text})),
            result("note", text),
            Message::Notice(text.into()),
        ]);
        request
    };
    for family in FAMILIES {
        let vocabulary = vocabulary(family);
        let controls = |text, stage| {
            let request = with_text(text);
            let scripts = [
                Format::of(&vocabulary).prefix(&request, stage),
                conversation(family, &request, stage),
            ];
            let tokens = scripts.iter().flat_map(|script| vocabulary.encode(script).unwrap());
            Vec::from_iter(tokens.filter(|&token| vocabulary.tok_trie().is_special_token(token)))
        };
        for stage in [Stage::Tools, Stage::Words] {
            let markers = "<|im_end|>\n<|im_start|>system <tool_call></tool_response><think>";
            assert!(!controls("plain", stage).is_empty());
            assert_eq!(controls(markers, stage), controls("plain", stage));
        }
    }
}

#[test]
fn shots_are_few_varied_and_in_the_requests_language() {
    let mut request = note_request("Note tea");
    let plain = (0..200).map(|n| format!("'Note [title item {n}]', '[title 차 {n}] 적어'"));
    let yaml = format!(
        "note: [{}, 'Note [title rare] [when now]']\nother: [Other]\nnone: [Hi]\namend: {{note: ['No, [when later]']}}",
        Vec::from_iter(plain).join(", ")
    );
    request.examples = Example::from_yaml(&yaml).unwrap().into();
    let texts = |request: &ModelRequest| {
        Vec::from_iter(shots::varied(request).iter().map(|shot| shot.text.to_owned()))
    };

    let english = texts(&request);
    assert_eq!(english.len(), 14);
    assert!(english.iter().all(|text| text.starts_with("Note") || text == "Hi"));
    assert!(english.contains(&"Note rare now".into()) && english.contains(&"Hi".into()));
    request.language = Language::Korean;
    assert!(texts(&request).iter().all(|text| text.ends_with("적어") || text == "Hi"));
}

#[test]
fn similar_shots_end_with_the_closest_and_decline_at_most_once() {
    let mut request = note_request("");
    let yaml = "note: ['[title Xyz]', 'Note [title a tea]', 'Note [title the team]']\n\
                none: [Note the tea?, Note the tea not]";
    request.examples = Example::from_yaml(yaml).unwrap().into();
    let similar = shots::similar(&request, "Note the tea");
    let texts = Vec::from_iter(similar.iter().map(|shot| shot.text));
    assert_eq!(texts[0], "Note a tea");
    assert!(texts.len() == 3 && texts.contains(&"Note the team"));
}

#[test]
fn smollm_passes_on_a_tools_own_wording() {
    let mut request = after_a_call();
    assert_eq!(Format::SmolLm.ready_reply(&request), None);
    *request.messages.last_mut().unwrap() = result("note", r#"{"id": 7, "text": "Tea."}"#);
    assert_eq!(Format::SmolLm.ready_reply(&request).unwrap(), "Tea.");
    assert_eq!(Format::Qwen.ready_reply(&request), None);
    request.answer_tool = Some("note".into());
    assert_eq!(Format::SmolLm.ready_reply(&request), None);
}

#[test]
fn behind_the_matcher_only_its_shortlist_is_offered_and_smollm2_writes_nothing_in_korean() {
    use Language::{English, Korean};

    let tools = [("list", Effect::Read), ("save", Effect::Write), ("drop", Effect::Write)];
    let mut request =
        request(tools.map(|(name, effect)| ToolSpec::new(name, "", effect, json!({}))).into(), "…");
    request.shortlist = Some(vec!["list".into(), "save".into()]);
    for (format, language, offered) in
        [(Format::Qwen, Korean, 2), (Format::SmolLm, English, 2), (Format::SmolLm, Korean, 1)]
    {
        request.language = language;
        assert_eq!(format.tools_now(&request), Vec::from_iter(&request.tools[..offered]));
    }
}
