//! The stores that releases have written, in `tests/stores/VERSION`. Every later version must read
//! them, so a released one is never edited. `tests/freeze_store.py` writes this version's.

mod coverage;
mod notes;
mod story;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::rig::Rig;

const STORES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stores");
const PASSWORD: &str = "correct horse battery staple";

/// The commands that between them show all that a store holds.
const READINGS: &[&str] = &[
    "verify",
    "users list",
    "users tokens me",
    "users export me",
    "users export lead",
    "users export hr",
    "approvals",
    "actions",
    "records list schedule schedules",
    "records list schedule preferences",
    "records list leave employees --user hr",
    "records list leave leave_requests --user hr",
    "records list leave leave_adjustments --user hr",
    "records list leave leave_settings --user hr",
    "records list leave leave_types --user hr",
    "records list leave holidays --user hr",
    "records list mail teams --user hr",
    "records list mail tickets --user hr",
    "documents list leave",
    "state export schedule --session first",
];

fn frozen() -> Vec<PathBuf> {
    let folders = Vec::from_iter(fs::read_dir(STORES).unwrap().map(|it| it.unwrap().path()));
    assert!(!folders.is_empty());
    folders
}

fn on_a_copy_of(folder: &Path) -> (Rig, PathBuf) {
    let rig = Rig::new();
    let file = rig.folder.path().join("data/biseo.db");
    fs::create_dir(file.parent().unwrap()).unwrap();
    fs::write(&file, fs::read(folder.join("biseo.db")).unwrap()).unwrap();
    (rig, file)
}

fn expected(folder: &Path) -> Value {
    serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap()
}

/// The JSON values that a command prints.
fn reading(rig: &Rig, command: &str) -> Value {
    let text = rig.text(&Vec::from_iter(command.split(' ').chain(["--json"])));
    serde_json::Deserializer::from_str(&text).into_iter::<Value>().map(Result::unwrap).collect()
}

/// A later version may add fields to an object, and change nothing else.
fn assert_kept(old: &Value, new: &Value, place: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old.iter().for_each(|(key, old)| {
            let new = new.get(key).unwrap_or_else(|| panic!("{place}/{key} is gone"));
            assert_kept(old, new, &format!("{place}/{key}"));
        }),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (position, (old, new)) in old.iter().zip(new).enumerate() {
                assert_kept(old, new, &format!("{place}/{position}"));
            }
        }
        _ => assert_eq!(new, old, "{place}"),
    }
}

#[test]
fn all_that_a_release_stored_reads_back() {
    for folder in frozen() {
        let (rig, file) = on_a_copy_of(&folder);
        for (command, output) in expected(&folder)["readings"].as_object().unwrap() {
            assert_kept(output, &reading(&rig, command), command);
        }
        coverage::assert_no_field_is_dropped(&file);
    }
}

#[test]
fn old_work_goes_on() {
    for folder in frozen() {
        let (rig, _) = on_a_copy_of(&folder);
        let ids = expected(&folder);
        let id = |name: &str| ids[name].as_str().unwrap();
        let has = |title| rig.stored(&["title"]).as_array().unwrap().contains(&json!([title]));
        assert!(!has("치과") && has("주간 회의"));
        assert_eq!(rig.json(&["approve", id("approval")])["status"], "done");
        assert_eq!(rig.json(&["undo", id("receipt")])["status"], "done");
        assert!(has("치과") && !has("주간 회의"));
        assert_eq!(rig.json(&["settle", id("action"), "done"])["status"], "done");

        rig.saves("회고");
        let turn = rig.json(&["run", "schedule", "회고도 잡아줘", "--session", "first", "--yes"]);
        assert!(has("회고") && rig.last_prompt().contains("주간 회의 잡아줘"), "{turn}");
        let again =
            ["run", "schedule", "주간 회의 잡아줘", "--session", "first", "--request-id", "k1"];
        assert_eq!(rig.json(&again)["receipts"][0]["id"], id("receipt"));

        let mut search = rig.command(&["memory", "search", "schedule", "녹차", "--json"]);
        let found = search.envs([("HF_HUB_OFFLINE", "1"), ("BISEO_CACHE", "cache")]).output();
        assert!(String::from_utf8(found.unwrap().stdout).unwrap().contains("녹차를 좋아해요"));
        let later = rig.text(&["notifications", "--now", "2026-07-10T10:00:30+09:00"]);
        assert!(later.contains("보고서 제출"), "{later}");
        assert_eq!(rig.json(&["verify"])["faults"], json!([]));
    }
}

#[test]
#[cfg(unix)]
fn old_tokens_and_passwords_still_let_their_user_in() {
    for folder in frozen() {
        let (rig, _) = on_a_copy_of(&folder);
        let server = crate::server::Serving::start(&rig, &["schedule"]);
        let http = reqwest::blocking::Client::builder().tls_certs_only([]).no_proxy();
        let (http, token) = (http.build().unwrap(), expected(&folder)["token"].take());
        let me = http.get(server.url() + "/v1/me").bearer_auth(token.as_str().unwrap());
        let sign_in = (http.post(server.url() + "/auth/sign-in"))
            .header("content-type", "application/json")
            .body(json!({"name": "me", "password": PASSWORD}).to_string());
        assert_eq!([me, sign_in].map(|it| it.send().unwrap().status().as_u16()), [200, 200]);
    }
}

#[test]
fn doctor_accepts_an_old_store_and_does_not_migrate_it() {
    for folder in frozen() {
        let (rig, file) = on_a_copy_of(&folder);
        let report = String::from_utf8(rig.output(&["doctor", "weather"]).stdout).unwrap();
        let verdicts = ["The store is sound.", "It is in an older format"];
        assert!(verdicts.iter().any(|it| report.contains(it)), "{report}");
        let log = fs::read(file.with_extension("db-wal")).unwrap_or_default();
        assert!(
            log.is_empty() && fs::read(file).unwrap() == fs::read(folder.join("biseo.db")).unwrap()
        );
    }
}

/// With `BISEO_FREEZE_STORE=1`, the store that it writes becomes this version's.
#[tokio::test(flavor = "multi_thread")]
async fn this_version_has_a_store_with_every_kind_of_thing() {
    let draft = tempfile::tempdir().unwrap();
    let mut expected = story::write(draft.path()).await;
    coverage::assert_complete(&draft.path().join("biseo.db"));

    let folder = Path::new(STORES).join(env!("CARGO_PKG_VERSION"));
    if std::env::var_os("BISEO_FREEZE_STORE").is_some_and(|it| it == "1") {
        let (rig, _) = on_a_copy_of(draft.path());
        expected["readings"] = READINGS.iter().map(|it| (*it, reading(&rig, it))).collect();
        fs::create_dir_all(&folder).unwrap();
        fs::copy(draft.path().join("biseo.db"), folder.join("biseo.db")).unwrap();
        fs::write(folder.join("expected.json"), format!("{expected:#}\n")).unwrap();
    }
    assert!(folder.exists(), "freeze this version's store with tests/freeze_store.py");
    let (_rig, file) = on_a_copy_of(&folder);
    coverage::assert_complete(&file);
    assert_eq!(coverage::tables(&file), coverage::tables(&draft.path().join("biseo.db")));
}
