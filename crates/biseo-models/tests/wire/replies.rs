use biseo_core::model::{Finish, ModelTurn};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::server::{Reply, Server, ask, delta, finish, request, turn_of, usage, user, watch};

fn calls(turn: &ModelTurn) -> Vec<[&str; 3]> {
    let calls = turn.calls.iter();
    calls.map(|it| [&*it.id, &it.tool, &it.arguments]).collect()
}

/// A fragment of a call. Empty and absent values are left out.
fn fragment(index: Option<u64>, id: &str, name: &str, arguments: &str) -> Value {
    let mut fragment = json!({"function": {"arguments": arguments}});
    if let Some(index) = index {
        fragment["index"] = index.into();
    }
    if !id.is_empty() {
        fragment["id"] = id.into();
    }
    if !name.is_empty() {
        fragment["function"]["name"] = name.into();
    }
    fragment
}

#[tokio::test]
async fn a_stream_reads_the_same_however_its_bytes_are_split() {
    let call = fragment(Some(0), "a", "save", r#"{"title": "회의 🙂"}"#);
    let body = format!(
        "\u{feff}: hello\r\n\r\nevent: ping\ndata: alive\n\ndata: {{\"novel\": 1}}\n\n\
         data:{}\r\n\r\ndata: {}\n\ndata: {}\n\ndata: {}",
        delta(json!({"role": "assistant", "content": "저장할게요", "novel": true})),
        delta(json!({"content": " 🙂", "tool_calls": [call]})),
        finish("stop"),
        usage(30, 12),
    );
    for piece in [1, 2, 5, 64, 4096] {
        let server = Server::new([Reply::new(200, &body).in_pieces(piece)]).await;
        let (turn, shown) = watch(&server).await;
        let turn = turn.unwrap();
        assert_eq!((&*turn.text, &*shown), ("저장할게요 🙂", "저장할게요 🙂"));
        assert_eq!(calls(&turn), [["a", "save", r#"{"title": "회의 🙂"}"#]]);
        assert_eq!((turn.usage.input, turn.usage.output), (30, 12));
        assert_eq!(
            (&*turn.model, turn.finish, turn.native),
            ("openai-chat/test", Finish::Complete, None)
        );
    }
}

#[tokio::test]
async fn a_whole_body_may_answer_a_stream_request() {
    let body = r#"
        {"choices": [{"finish_reason": "tool_calls", "message": {"content": "네", "tool_calls": [
            {"function": {"name": "save", "arguments": "{\"a\": 1}"}},
            {"function": {"name": "save", "arguments": {"a": 1, "a": 123456789012345678901234}}}
        ]}}]}"#;
    let server = Server::new([Reply::new(200, body).in_pieces(1)]).await;
    let (turn, shown) = watch(&server).await;
    let written = r#"{"a": 1, "a": 123456789012345678901234}"#;
    assert_eq!(calls(&turn.unwrap()), [["", "save", r#"{"a": 1}"#], ["", "save", written]]);
    assert_eq!((&*shown, server.bodies().len()), ("네", 1));
}

#[tokio::test]
async fn calls_are_told_apart_however_they_are_numbered() {
    let (zero, one, two) = (Some(0), Some(1), Some(2));
    // The index and id of the first call's two fragments, of the second's, and the ids to expect.
    for (labels, ids) in [
        ([(zero, "a"), (zero, ""), (one, "b"), (one, "")], ["a", "b"]),
        ([(zero, "a"), (zero, ""), (zero, "b"), (zero, "")], ["a", "b"]),
        ([(one, "a"), (one, "a"), (two, "b"), (two, "b")], ["a", "b"]),
        ([(None, "a"), (None, ""), (None, "b"), (None, "")], ["a", "b"]),
        ([(zero, "a"), (one, ""), (two, "b"), (None, "")], ["a", "b"]),
        ([(zero, "a"), (zero, "x"), (one, "b"), (one, "y")], ["a", "b"]),
        ([(zero, "a"), (zero, ""), (one, "a"), (one, "")], ["a", ""]),
        ([(zero, ""), (zero, ""), (one, ""), (one, "")], ["", ""]),
        ([(zero, ""), (zero, ""), (zero, ""), (zero, "")], ["", ""]),
        ([(None, ""), (None, ""), (None, ""), (None, "")], ["", ""]),
    ] {
        let pieces = [("save", "{\"n\":"), ("", "1}"), ("save", "{\"n\":"), ("", "2}")];
        let fragments = labels.iter().zip(pieces);
        let fragments: Vec<_> = fragments
            .map(|((index, id), (name, arguments))| fragment(*index, id, name, arguments))
            .collect();
        let turn = turn_of(Reply::calls(&fragments)).await;
        let expected = [[ids[0], "save", "{\"n\":1}"], [ids[1], "save", "{\"n\":2}"]];
        assert_eq!(calls(&turn), expected, "{labels:?}");
        assert_eq!(turn.finish, Finish::Complete);
    }
}

#[tokio::test]
async fn the_older_function_call_is_a_call() {
    let piece = |function| delta(json!({"function_call": function}));
    let name = piece(json!({"name": "save", "arguments": "{"}));
    let frames = [name, piece(json!({"arguments": " }"})), finish("function_call")];
    assert_eq!(calls(&turn_of(Reply::events(&frames)).await), [["", "save", "{ }"]]);
}

#[tokio::test]
async fn arguments_arrive_as_they_were_written() {
    for text in [
        r#"{"a": 10, "a": 1000}"#,
        r#"{ "id":123456789012345678901234,"x":1.10 }"#,
        r#"{"a": 1}{"a": 2}"#,
        r#""{\"a\": 1}""#,
        r#"{"a": "\ud83d"}"#,
        "{'a': True}",
        "{\"a\": \"cut",
        "nu",
    ] {
        let pieces = text.chars().map(|c| fragment(Some(0), "", "", &c.to_string()));
        let fragments: Vec<_> =
            [fragment(Some(0), "a", "save", "")].into_iter().chain(pieces).collect();
        assert_eq!(calls(&turn_of(Reply::calls(&fragments)).await), [["a", "save", text]]);
    }
}

#[tokio::test]
async fn only_a_normal_end_is_complete() {
    let call = delta(json!({"tool_calls": [fragment(Some(0), "a", "save", "{}")]}));
    let nameless = delta(json!({"tool_calls": [fragment(Some(1), "b", "", "{}")]}));
    let stopped = |reason: &str| Finish::Stopped(reason.into());
    for (ending, expected) in [
        ([finish("tool_calls"), usage(9, 7999)], Finish::Complete),
        ([finish("tool_calls"), usage(9, 8000)], Finish::CutOff),
        ([finish("length"), usage(9, 5)], Finish::CutOff),
        ([finish("content_filter"), usage(9, 5)], stopped("content_filter")),
        ([finish("abort"), usage(9, 5)], stopped("abort")),
        ([delta(json!({"refusal": "No."})), finish("stop")], stopped("refusal")),
        ([nameless, finish("tool_calls")], stopped("a call that names no tool")),
    ] {
        let frames = [std::slice::from_ref(&call), &ending].concat();
        assert_eq!(turn_of(Reply::events(&frames)).await.finish, expected);
    }
}

#[tokio::test]
async fn a_prompt_that_the_server_shortened_is_flagged() {
    let mut request = request();
    request.messages.push(user(&"word ".repeat(6000)));
    for (counted, codes) in [(2050, &["context_trimmed"][..]), (6100, &[]), (0, &[])] {
        let frames = [delta(json!({"content": "Hi"})), finish("stop"), usage(counted, 1)];
        let server = Server::new([Reply::events(&frames)]).await;
        let turn = ask(&server.model(), &request).await.unwrap();
        assert_eq!(turn.warnings.iter().map(|it| &it.code).collect::<Vec<_>>(), codes);
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 48,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn interleaved_calls_keep_their_own_arguments(
        pieces in prop::collection::vec((0..3_usize, "[{}\":, 1가🙂\n\\\\]{1,4}"), 0..12),
        piece in 1..40_usize,
    ) {
        let ids = ["a", "b", "c"];
        let mut expected = ids.map(|_| String::from("{"));
        let mut fragments: Vec<_> =
            (0..).zip(ids).map(|(index, id)| fragment(Some(index), id, "save", "{")).collect();
        for (index, text) in &pieces {
            expected[*index] += text;
            fragments.push(fragment(Some(*index as u64), "", "", text));
        }
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let turn = runtime.block_on(turn_of(Reply::calls(&fragments).in_pieces(piece)));
        let expected: Vec<_> = ids.iter().zip(&expected).map(|(id, it)| [*id, "save", it]).collect();
        prop_assert_eq!(calls(&turn), expected);
    }
}
