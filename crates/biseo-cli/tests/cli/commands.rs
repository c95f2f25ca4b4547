use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::rig::{KEY, Rig};

const MEETING: &str = "다음 주 화요일 세 시에 민수랑 회의";

#[test]
fn a_sentence_is_shown_approved_stored_traced_and_undone() {
    let rig = Rig::new();
    rig.saves("회의");
    let waiting = rig.json(&["run", "schedule", MEETING, "--session", "s1"]);
    assert_eq!(
        (&waiting["status"], &waiting["receipts"], &waiting["warnings"]),
        (&json!("waiting"), &json!([]), &json!([]))
    );
    assert_eq!(rig.json(&["approvals"])[0]["id"], waiting["approvals"][0]["id"]);

    let done = rig.json(&["approve", waiting["approvals"][0]["id"].as_str().unwrap()]);
    assert_eq!(done["receipts"][0]["changes"], waiting["approvals"][0]["changes"]);
    let fields = ["kind", "title", "date", "start_time", "members"];
    assert_eq!(
        rig.stored(&fields),
        json!([["group_schedule", "회의", "2026-07-14", "15:00", ["민수"]]])
    );

    let receipt = done["receipts"][0]["id"].as_str().unwrap();
    let trace = rig.text(&["trace", "schedule", "--session", "s1"]);
    for part in ["save_schedules", "\"다음 주 화요일 세 시\" → ", "승인 대기", receipt]
    {
        assert!(trace.contains(part), "{part} is not in:\n{trace}");
    }
    assert_eq!(rig.output(&["undo", receipt, "--user", "other"]).status.code(), Some(1));
    rig.text(&["undo", receipt]);
    assert_eq!(rig.stored(&fields), json!([]));
}

#[test]
fn a_preview_is_aligned_in_the_users_language_and_other_peoples_text_stays_text() {
    let rig = Rig::new();
    rig.saves("회의\u{1b}[2J\u{202e}");
    let preview = rig.text(&["run", "schedule", MEETING]);
    for line in ["    날짜    2026-07-14 (화)\n", "    참석자  민수\n", r"회의\u{1b}[2J\u{202e}"]
    {
        assert!(preview.contains(line), "{line} is not in:\n{preview}");
    }
    rig.text(&["run", "schedule", "응", "--continue"]);
    for page in [
        preview,
        rig.text(&["trace", "schedule"]),
        rig.text(&["records", "list", "schedule", "schedules"]),
    ] {
        assert!(!page.contains(['\u{1b}', '\u{202e}']));
    }
    assert!(rig.text(&["trace", "schedule", "--lang", "en"]).contains("2026-07-14 (Tue)"));
}

#[test]
fn a_chat_reads_answers_and_commands() {
    let rig = Rig::new();
    for title in ["하나", "둘", "셋"] {
        rig.saves(title);
    }
    let mut chat = rig
        .command(&["chat", "schedule"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let lines = "하나 저장\nㅇㅇ\n\n둘 저장\n아니\n/approve nothing\n셋 저장\n네\n/undo\n";
    chat.stdin.take().unwrap().write_all(lines.as_bytes()).unwrap();
    assert!(chat.wait().unwrap().success());
    assert_eq!(rig.stored(&["title"]), json!([["하나"]]));
}

#[test]
fn when_reads_against_the_offset_of_now_unless_a_zone_is_given() {
    let rig = Rig::new();
    assert_eq!(
        rig.json(&["when", "내일 오전 10시"]),
        json!({"date": "2026-07-09", "time": "10:00"})
    );
    assert_eq!(
        rig.json(&["when", "tomorrow", "--tz", "America/New_York"]),
        json!({"date": "2026-07-08"})
    );
    assert!(rig.json(&["when", "내일 8시"])["ask"].is_string());
}

#[test]
fn extract_prints_the_bare_value_and_stores_nothing() {
    let rig = Rig::new();
    rig.saves("회의");
    assert_eq!(rig.json(&["extract", MEETING])["requests"][0]["start_time"], "15:00");
    let schema =
        json!({"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]});
    std::fs::write(rig.folder.path().join("schema.json"), format!("\u{feff}{schema}")).unwrap();
    rig.says("No idea.");
    rig.says("{\"n\": 3} as asked.");
    assert_eq!(rig.json(&["extract", "three", "--schema", "schema.json"]), json!({"n": 3}));
    assert!(!rig.folder.path().join("data").exists());
}

#[test]
fn an_import_is_all_or_nothing_and_waits_without_yes() {
    let rig = Rig::new();
    let import = |rows: &str| {
        std::fs::write(rig.folder.path().join("in.csv"), format!("title,date\n{rows}")).unwrap();
        rig.output(&["records", "import", "schedule", "schedules", "in.csv"])
    };
    let refused = import("회의,2026-07-14\n점심,2026-02-30\n");
    assert_eq!(refused.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("line 3"));
    assert!(import("회의,2026-07-14\n").status.success());
    assert_eq!(rig.stored(&["title"]), json!([]));
    rig.text(&["approve", rig.json(&["approvals"])[0]["id"].as_str().unwrap()]);

    assert!(
        !rig.output(&["records", "export", "schedule", "schedules", "data/biseo.db"])
            .status
            .success()
    );
    rig.text(&["records", "export", "schedule", "schedules", "out.CSV"]);
    assert!(
        std::fs::read_to_string(rig.folder.path().join("out.CSV"))
            .unwrap()
            .contains(r#""회의","2026-07-14""#)
    );
}

#[test]
fn tools_lists_only_what_is_offered() {
    let rig = Rig::new();
    assert_eq!(rig.json(&["tools", "schedule"])[0]["effect"], "write");
    assert!(
        rig.json(&["tools", "schedule", "--read-only"])
            .as_array()
            .unwrap()
            .iter()
            .all(|it| it["effect"] == "read")
    );
}

#[test]
fn wrong_usage_ends_with_2_and_a_failure_with_1() {
    let rig = Rig::new();
    let cases: [(&[&str], i32); 9] = [
        (&["run", "nobody", "hi"], 2),
        (&["run", "schedule", " "], 2),
        (&["run", "schedule", "hi", "--model", "gpt"], 2),
        (&["when", "내일", "--now", "2026-07-08"], 2),
        (&["when", "내일", "--tz", "Seoul"], 2),
        (&["approvals", "--data", "mysql://localhost/db"], 1),
        (&["approve", "nothing"], 1),
        (&["trace", "schedule", "--session", "nothing"], 1),
        (&["records", "import", "schedule", "schedules", "missing.csv"], 1),
    ];
    for (args, status) in cases {
        let output = rig.output(&[args, &["--json"]].concat());
        assert_eq!(output.status.code(), Some(status), "{args:?}");
        assert!(output.stderr.starts_with(b"error: "));
        assert!(
            serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["error"]
                .is_string()
        );
    }
}

#[test]
fn the_key_reaches_neither_the_output_nor_the_store() {
    let rig = Rig::new();
    let failed = rig.output(&["run", "schedule", "hello", "--json"]);
    assert_eq!(failed.status.code(), Some(1));
    let store = std::fs::read(rig.folder.path().join("data/biseo.db")).unwrap();
    for bytes in [failed.stdout, store] {
        let text = String::from_utf8_lossy(&bytes);
        assert!(text.contains("bad key") && !text.contains(KEY));
    }
}

#[test]
fn a_command_speaks_the_language_of_the_account() {
    let rig = Rig::new();
    rig.json(&["users", "add", "sora", "--language", "ko"]);
    assert!(rig.text(&["notifications", "--user", "sora"]).contains("알림이 없어요"));
    let chosen = rig.text(&["notifications", "--user", "sora", "--lang", "en"]);
    assert!(chosen.contains("no notifications"));
}
