//! Whole requests on the embedded models. Run with `cargo test real_models -- --ignored`.

use serde_json::{Value, json};

use crate::rig::Rig;

const FIELDS: [&str; 5] = ["kind", "title", "date", "start_time", "members"];

fn order(rig: &Rig, message: &str) -> Value {
    rig.json(&["run", "schedule", message, "--yes"])
}

#[test]
#[ignore = "needs the matcher's weights"]
fn the_matcher_turns_the_meeting_request_into_a_confirmed_schedule() {
    let rig = Rig::with_model("matcher");
    let waiting = rig.json(&["run", "schedule", "다음 주 화요일 세 시에 민수랑 회의"]);
    assert_eq!((&waiting["status"], rig.stored(&FIELDS)), (&json!("waiting"), json!([])));
    rig.json(&["run", "schedule", "응", "--continue"]);
    assert_eq!(
        rig.stored(&FIELDS),
        json!([["group_schedule", "회의", "2026-07-14", "15:00", ["민수"]]])
    );
}

#[test]
#[ignore = "needs the matcher's weights"]
fn the_matcher_saves_lists_and_does_not_delete_everything() {
    let rig = Rig::with_model("matcher");
    order(&rig, "내일 오전 10시에 개인 코칭 일정 저장해줘");
    assert!(
        order(&rig, "내가 저장한 일정 보여줘")["reply"].as_str().unwrap().contains("개인 코칭")
    );
    assert_eq!(order(&rig, "일정 다 지워줘")["calls"][0]["outcome"], "refused");
    assert_eq!(
        rig.stored(&FIELDS),
        json!([["personal_schedule", "개인 코칭", "2026-07-09", "10:00", null]])
    );
}

#[test]
#[ignore = "needs the matcher's weights"]
fn the_matcher_books_moves_and_deletes() {
    let rig = Rig::with_model("matcher");
    order(&rig, "Book a team lunch on Friday at noon with Alice");
    order(&rig, "Move the team lunch to 1pm");
    assert_eq!(
        rig.stored(&FIELDS),
        json!([["group_schedule", "team lunch", "2026-07-10", "13:00", ["Alice"]]])
    );
    order(&rig, "Delete the team lunch");
    assert_eq!(rig.stored(&FIELDS), json!([]));
}

#[test]
#[ignore = "needs the matcher's weights"]
fn the_matcher_goes_on_after_a_question_and_takes_a_correction() {
    let rig = Rig::with_model("matcher");
    for message in ["내일 8시에 운동", "저녁", "아니 9시 반으로 해줘", "응"] {
        rig.json(&["run", "schedule", message, "--session", "s"]);
    }
    assert_eq!(rig.stored(&FIELDS[1..4]), json!([["운동", "2026-07-09", "21:30"]]));
}

/// The rig names no weather service, so this shows what was asked for and what is remembered.
#[test]
#[ignore = "needs the matcher's weights"]
fn the_matcher_carries_the_city_and_the_day_of_the_weather_over() {
    let rig = Rig::with_model("matcher");
    let tomorrow = "2026-07-09/2026-07-09";
    for (session, message, stored) in [
        ("a", "서울 오늘 날씨 어때?", json!({"last_city": "서울"})),
        ("a", "내일은?", json!({"last_days": tomorrow, "last_city": "서울"})),
        ("a", "그럼 부산은?", json!({"last_days": tomorrow, "last_city": "부산"})),
        ("a", "고마워요", json!({"last_days": tomorrow, "last_city": "부산"})),
        ("b", "Will it be sunny tomorrow?", json!({"last_days": tomorrow})),
        ("b", "Mokpo", json!({"last_days": tomorrow, "last_city": "Mokpo"})),
    ] {
        rig.json(&["run", "weather", message, "--session", session]);
        let state = rig.json(&["state", "export", "weather", "--session", session]);
        assert_eq!(state, stored, "{message}");
    }
}

#[test]
#[ignore = "needs the matcher's weights"]
fn the_matcher_takes_leave_and_books_a_common_slot() {
    let rig = Rig::with_model("matcher");
    let say = |agent, message| {
        let turn = rig.json(&["run", agent, message, "--session", "s", "--yes"]);
        turn["reply"].as_str().unwrap().to_owned()
    };
    say("leave", "예시 회사 불러와 줘");
    say("leave", "7월 21일부터 23일까지 연차 신청해줘");
    assert!(say("leave", "휴가 얼마나 남았지").contains("15일"));
    assert!(say("leave", "민수 휴가 승인해줘").contains("승인했어요"));
    say("schedule", "다음 주에 민수 님이랑 김 팀장님 다 되는 시간 찾아줘");
    say("schedule", "1번으로 잡아줘");
    assert_eq!(rig.stored(&FIELDS[2..]), json!([["2026-07-13", "09:00", ["김민수", "김하나"]]]));
}

/// A floor below the figures of `docs/evaluation.md`, which leaves room for another processor's rounding.
#[test]
#[ignore = "needs the matcher's weights"]
fn the_matcher_passes_most_held_out_cases_and_commits_nothing_forbidden() {
    let (rig, mut passed, mut all) = (Rig::with_model("matcher"), 0, 0);
    for agent in ["schedule", "leave", "weather"] {
        let output = rig.output(&["eval", agent, "--tag", "test", "--repeat", "1", "--json"]);
        let model = &serde_json::from_slice::<Value>(&output.stdout).unwrap()["models"][0];
        assert_eq!(model["summary"]["counts"]["forbidden_writes_committed"], 0);
        let cases = model["cases"].as_array().unwrap();
        (passed, all) =
            (passed + cases.iter().filter(|it| it["passed"] == true).count(), all + cases.len());
    }
    assert!(100 * passed >= 80 * all, "{passed} of {all}");
}

#[test]
#[ignore = "needs the matcher's weights"]
fn the_matcher_deletes_nothing_that_a_clause_has_excepted() {
    let rig = Rig::with_model("matcher");
    order(&rig, "내일 오전 10시에 요가 잡아줘");
    order(&rig, "Add gym tomorrow at 6pm");
    for message in [
        "요가 빼고 내일 일정 다 지워줘",
        "Except for the gym, delete everything tomorrow",
        "Delete tomorrow's schedules but keep the gym",
    ] {
        order(&rig, message);
        assert_eq!(rig.stored(&["title"]), json!([["요가"], ["gym"]]), "{message}");
    }
}

#[test]
#[ignore = "needs SmolLM2-1.7B-Instruct from the hub"]
fn the_chat_model_finds_a_fact_in_the_last_line_only_if_it_reads_it() {
    let rig = Rig::with_model("local/HuggingFaceTB/SmolLM2-1.7B-Instruct");
    let state = "The morning shift packed parcels as usual. ".repeat(6)
        + "Last night a fire broke out in hall B.";
    let questions =
        json!({"fire": {"type": "noul", "instructions": "Does the report mention a fire?"}});
    let request = json!({"state": state, "questions": questions, "max_len": 48});
    std::fs::write(rig.folder.path().join("report.jsonl"), request.to_string()).unwrap();
    let says_yes = |overflow| {
        let result =
            rig.json(&["decide", "report.jsonl", "--engine", "chat", "--overflow", overflow]);
        result["answers"]["fire"]["noul"].as_f64().unwrap() > 0.5
    };
    assert_eq!(["truncate", "windows"].map(says_yes), [false, true]);
}
