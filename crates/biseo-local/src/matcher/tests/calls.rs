//! From a reading to a call. The readings are given, so no model is needed.

use biseo_core::example::Example;
use biseo_core::model::ModelRequest;
use serde_json::{Value, json};

use super::{schedule_agent, waiting_for};
use crate::matcher::call::{Doubt, call_of, settle};
use crate::matcher::context::is_all_dates;
use crate::matcher::fit::Reading;
use crate::matcher::sentence::Sentence;

const SAVE: &str = "save_schedules";
const UPDATE: &str = "update_schedule";

fn call(request: &ModelRequest, tool: &str, marked: &str) -> Result<Value, Doubt> {
    let mut example = Example::parse(Some(tool), marked).unwrap();
    example.amends = marked.starts_with("no, ");
    let call = call_of(example, request)?;
    Ok(serde_json::from_str(&call.arguments).unwrap())
}

fn saved_dates(marked: &str) -> Result<Value, Doubt> {
    let arguments = call(&schedule_agent(), SAVE, marked)?;
    Ok(arguments["items"].as_array().unwrap().iter().map(|item| item["when"].clone()).collect())
}

#[test]
fn a_date_in_two_pieces_is_joined() {
    let marked = "[items.when 내일] [items.members 민수]랑 [items.when 3시]에 [items.title 회의]";
    assert_eq!(saved_dates(marked), Ok(json!(["내일 3시"])));
}

#[test]
fn a_later_item_takes_the_day_of_the_one_before() {
    let two = |first: &str, second: &str| {
        saved_dates(&format!(
            "[items.when {first}] [items.title 회의][items ,] [items.when {second}] [items.title 면접]"
        ))
    };
    assert_eq!(two("내일 10시", "2시"), Ok(json!(["내일 10시", "2026-07-09T14:00"])));
    assert_eq!(two("내일 10시", "모레"), Ok(json!(["내일 10시", "모레"])));
    assert_eq!(two("다음 주 월요일", "금요일"), Err(Doubt::BadDate));
}

#[test]
fn a_write_that_would_lose_or_invent_something_is_refused() {
    let cases = [
        ("내일 [items.title 회의] [items.when 3시]", Doubt::StrayDate),
        ("[_.members 내일] [items.title 회의]", Doubt::StrayDate),
        ("[items.when 아무개] [items.title 회의]", Doubt::BadDate),
        ("내일 3시 말고 [items.when 4시] [items.title 회의]", Doubt::StrayDate),
        ("[items.title 회의] [items.when 30분 전]", Doubt::BadDate),
        ("[items.title 회의], [items.remind_minutes 2시간 전]", Doubt::BadArguments),
        ("[items.title 회의] 뒤 [items.title 면접]", Doubt::BadArguments),
        ("[items.when 내일] [items.title 회의][items 랑] [items.title 면접]", Doubt::UnevenList),
        (
            "[items.kind=todo 할 일] [items.title 빨래][items ,] [items.title 청소]",
            Doubt::UnevenList,
        ),
    ];
    for (marked, doubt) in cases {
        assert_eq!(saved_dates(marked), Err(doubt), "{marked}");
    }
}

#[test]
fn an_amendment_changes_only_what_it_names() {
    let item = |when: &str, member: &str| json!({"items": [{"title": "회의", "when": when, "members": [member]}]});
    let request = waiting_for(&schedule_agent(), SAVE, item("내일 3시", "민수"));
    let cases = [
        ("no, [items.when 4시]", item("2026-07-09T16:00", "민수")),
        ("no, [items.when 모레]", item("2026-07-10T15:00", "민수")),
        ("no, 3시 말고 [items.when 5시]", item("2026-07-09T17:00", "민수")),
        ("no, with [items.members 지영]", item("내일 3시", "지영")),
    ];
    for (marked, expected) in cases {
        assert_eq!(call(&request, SAVE, marked), Ok(expected), "{marked}");
    }
}

#[test]
fn an_amended_move_stays_on_the_day_of_its_record() {
    let moved = |when: &str| json!({"title": "회의", "set": {"when": when}});
    let request = waiting_for(&schedule_agent(), UPDATE, moved("4시"));
    assert_eq!(call(&request, UPDATE, "no, [set.when 5시]"), Ok(moved("5시")));
    assert_eq!(call(&request, UPDATE, "no, [set.when 30분 뒤]로"), Err(Doubt::BadDate));
}

#[test]
fn an_amendment_needs_one_waiting_object_of_its_tool() {
    let agent = schedule_agent();
    let requests = [
        waiting_for(&agent, UPDATE, json!({"set": {}})),
        waiting_for(&agent, SAVE, json!({"items": [{"title": "a"}, {"title": "b"}]})),
        agent,
    ];
    for request in requests {
        assert_eq!(call(&request, SAVE, "no, [items.when 4시]"), Err(Doubt::NothingToAmend));
    }
}

#[test]
fn an_amendment_can_add_to_a_list() {
    let item = |members: &[&str]| json!({"items": [{"title": "회의", "members": members}]});
    let request = waiting_for(&schedule_agent(), SAVE, item(&["민수"]));
    assert_eq!(
        call(&request, SAVE, "no, [items.members 지영] [items.members=+ too]"),
        Ok(item(&["민수", "지영"]))
    );
}

#[test]
fn a_number_is_read_from_words_like_an_examples() {
    let saved = call(&schedule_agent(), SAVE, "[items.title 면접] [items.remind_minutes 25분 전]");
    assert_eq!(saved, Ok(json!({"items": [{"title": "면접", "remind_minutes": 25}]})));
    let minutes = |marked: &str| {
        let saved = call(&schedule_agent(), SAVE, &format!("[items.title 면접] {marked}"));
        saved.map(|it| it["items"][0]["remind_minutes"].clone())
    };
    assert_eq!(minutes("[items.remind_minutes 이십오 분 전]"), Ok(json!(25)));
    for marked in [
        "[items.remind_minutes 이십 시간 전]",
        "[items.remind_minutes 1],200",
        "[items.remind_minutes 1.5]",
        "[items.remind_minutes=2 two] hundred",
    ] {
        assert_eq!(minutes(marked), Err(Doubt::BadArguments), "{marked}");
    }
}

#[test]
fn a_reading_settles_on_the_likeliest_marking_that_makes_a_call() {
    let marking =
        |marked, probability| (Example::parse(Some(UPDATE), marked).unwrap(), probability);
    let markings = vec![
        marking("[title oh] move [title lunch] to [set.when 1pm]", 0.6),
        marking("oh move [title lunch] to [set.when 1pm]", 0.3),
        marking("[title oh] move lunch to [set.when 1pm]", 0.1),
    ];
    let mut reading =
        Reading { example: markings[0].0.clone(), confidence: 0.77, markings, rivals: Vec::new() };
    settle(&mut reading, &schedule_agent());
    assert_eq!(reading.example, reading.markings[1].0);
    assert!((0.6..0.77).contains(&reading.confidence), "{reading}");
}

#[test]
fn only_a_bare_date_answers_the_question_for_one() {
    let texts = ["내일이요", "on Friday!", "내일은 안 돼", "can't tomorrow"];
    assert_eq!(texts.map(|it| is_all_dates(&Sentence::new(it))), [true, true, false, false]);
}
