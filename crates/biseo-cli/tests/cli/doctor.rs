//! `biseo doctor`, with each kind of fault.

use std::fs;
use std::io::Write;
use std::net::TcpListener;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::rig::{KEY, Play, Rig, calling};

const AIDE: &str = "name: aide\ninstruction: Help.\n";

struct Report(Value);

impl Report {
    fn messages(&self, area: &str, status: &str) -> Vec<&str> {
        let checks = self.0["checks"].as_array().unwrap().iter();
        let checks = checks.filter(|it| it["area"] == area && it["status"] == status);
        checks.map(|it| it["message"].as_str().unwrap()).collect()
    }

    #[track_caller]
    fn has(&self, area: &str, status: &str, words: &str) -> &Self {
        let found = self.messages(area, status).iter().any(|it| it.contains(words));
        assert!(found, "no {status} of the {area} says {words:?}: {:#}", self.0);
        self
    }

    #[track_caller]
    fn is_well(&self) -> &Self {
        assert_eq!(self.0["ok"], true, "{:#}", self.0);
        self
    }
}

fn doctor(rig: &Rig, args: &[&str], variables: &[(&str, &str)]) -> Report {
    let mut command = rig.command(&[&["doctor", "--json"], args].concat());
    for name in ["BISEO_MATCHER", "BISEO_CHAT_MODEL", "HF_HUB_OFFLINE"] {
        command.env_remove(name);
    }
    // A download would fail on this before it connects.
    command.envs([("BISEO_CACHE", "cache"), ("HF_ENDPOINT", "unset")]);
    let output = command.envs(variables.iter().copied()).output().unwrap();
    let all = String::from_utf8([&output.stdout[..], &output.stderr].concat()).unwrap();
    assert!(!all.contains(KEY) && !all.contains("hunter2"), "{all}");
    let report: Value = serde_json::from_slice(&output.stdout).expect(&all);
    assert_eq!(output.status.code(), Some((report["ok"] == false).into()), "{all}");
    Report(report)
}

fn write(rig: &Rig, name: &str, text: &str) -> PathBuf {
    let path = rig.folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    path
}

/// A rig with the small agent `aide`.
fn rig_with(model: &str) -> Rig {
    let rig = Rig::with_model(model);
    write(&rig, "aide/agent.yaml", AIDE);
    rig
}

/// The port of a server that answers every connection with nonsense.
fn babbler() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        listener.incoming().flatten().for_each(|mut it| drop(it.write(b"?")))
    });
    port
}

#[test]
fn on_a_new_machine_it_names_the_downloads_and_makes_nothing() {
    let rig = Rig::with_model("local");
    let report = doctor(&rig, &[], &[]);
    report.is_well().has("store", "warning", "no store here yet");
    report.has("model", "warning", "MiniLM-L12-v2 (480 MB)").has("model", "warning", "Qwen3-1.7B");
    assert_eq!(report.messages("agent", "ok").len(), biseo_agents::all().len());
    assert_eq!(fs::read_dir(rig.folder.path()).unwrap().count(), 0);

    let empty = write(&rig, "data/biseo.db", "");
    doctor(&rig, &["weather"], &[]).has("store", "warning", "no store here yet");
    assert_eq!(fs::read(empty).unwrap(), b"");
}

#[test]
fn the_list_reads_well_in_both_languages() {
    let rig = rig_with("openai-chat/mock");
    rig.json(&["approvals"]);
    rig.plays(Play::Delta(calling("report_ready", json!({}))));
    let expected = "\
Store data
  ok       It opens, and is in a format that this version reads.
  ok       It takes writes.
  ok       The store is sound. Checked records: 0, receipts: 0, steps: 0.
Agent aide
  ok       It loads. Tools: 0.
Model openai-chat/mock
  ok       Its server answers and knows it, and it has called a tool.

Faults: 0, warnings: 0.
";
    assert_eq!(rig.text(&["doctor", "aide"]), expected);
    let korean = rig.output(&["doctor", "aide", "--lang", "ko"]).stdout;
    assert!(String::from_utf8(korean).unwrap().ends_with("문제 1개, 주의 0개.\n"));
}

#[test]
fn a_store_that_is_damaged_newer_or_anothers_is_a_fault() {
    for (harm, words) in [
        ("DELETE FROM receipts", "has no receipt"),
        ("PRAGMA user_version = 999", "upgrade Biseo"),
        ("PRAGMA application_id = 7", "another program's database"),
    ] {
        let rig = rig_with("openai-chat/mock");
        rig.saves("회의");
        rig.json(&["run", "schedule", "회의 잡아줘", "--yes"]);
        let file = rig.folder.path().join("data/biseo.db");
        rusqlite::Connection::open(file).unwrap().execute_batch(harm).unwrap();
        doctor(&rig, &["aide"], &[]).has("store", "fault", words).has("agent", "ok", "It loads");
    }
    let rig = rig_with("matcher");
    write(&rig, "data/biseo.db", &"not a database ".repeat(100));
    doctor(&rig, &["aide"], &[]).has("store", "fault", "restore it from a backup");
}

#[test]
fn a_store_that_is_out_of_reach_is_a_fault_that_shows_no_password() {
    let rig = rig_with("matcher");
    let silent = format!("postgres://me:hunter2@127.0.0.1:{}/biseo", babbler());
    for (data, words) in [
        ("aide/agent.yaml/data", "name a folder that you may write to"),
        (&silent, "PostgreSQL"),
        (&format!("{silent}?colour=red"), "\"colour\" is unknown"),
        ("postgres://me:hunter2@127.0.0.1:port/biseo", "postgres://USER:PASSWORD@HOST"),
        (&silent.replace("//", "/"), "mistyped URL"),
        ("host=127.0.0.1 password=hunter2", "mistyped URL"),
    ] {
        doctor(&rig, &["aide", "--data", data], &[]).has("store", "fault", words);
    }
}

#[test]
fn a_remote_model_is_asked_once_and_each_failure_has_its_advice() {
    let rig = rig_with("openai-chat/mock");
    rig.plays(Play::Delta(calling("report_ready", json!({}))));
    rig.says("I am ready.");
    rig.plays(Play::Refuse(404, "The model `mock` does not exist"));
    let behind_the_matcher = doctor(&rig, &["aide", "--model", "matcher+openai-chat/mock"], &[]);
    behind_the_matcher
        .is_well()
        .has("model", "ok", "called a tool")
        .has("model", "warning", "MiniLM");
    for words in ["did not call the tool", "does not exist", "OPENAI_API_KEY"] {
        doctor(&rig, &["aide"], &[]).has("model", "fault", words);
    }
    let silent = format!("http://127.0.0.1:{}/v1", babbler());
    doctor(&rig, &["aide"], &[("OPENAI_BASE_URL", &silent)]).has("model", "fault", "127.0.0.1");
}

#[test]
fn embedded_models_are_judged_by_their_files() {
    let rig = rig_with("local");
    let offline = ("HF_HUB_OFFLINE", "1");
    let report = doctor(&rig, &["aide"], &[offline]);
    report.has("model", "fault", "MiniLM").has("model", "warning", "Qwen3-1.7B is not downloaded");
    doctor(&rig, &["aide"], &[("BISEO_CACHE", "aide/agent.yaml")]).has(
        "model",
        "fault",
        "BISEO_CACHE",
    );
    doctor(&rig, &["aide", "--model", "local/aide"], &[]).has(
        "model",
        "fault",
        "has no config.json",
    );
    doctor(&rig, &["aide"], &[("BISEO_MATCHER", "nowhere")]).has(
        "model",
        "fault",
        "no folder 'nowhere'",
    );

    for file in ["config.json", "tokenizer.json", "model.safetensors"] {
        write(&rig, &format!("cache/models/team--encoder/{file}"), "");
    }
    write(&rig, "cache/chat/Qwen--Qwen3-1.7B/weights-1.gguf", "");
    let report = doctor(&rig, &["aide"], &[offline, ("BISEO_MATCHER", "team/encoder")]);
    report.is_well().has("model", "ok", "team/encoder is on disk").has(
        "model",
        "ok",
        "1.7B is on disk",
    );
}

#[test]
fn it_misses_the_same_default_models_as_a_request_does() {
    let rig = rig_with("local");
    let variables = [("HF_HUB_OFFLINE", "1"), ("BISEO_CACHE", "cache")];
    let report = doctor(&rig, &["aide"], &variables);
    // With no examples to learn from, the matcher leaves everything to the chat model.
    for (agent, status) in [("weather", "fault"), ("aide", "warning")] {
        let mut run = rig.command(&["run", agent, "Hello", "--json"]);
        let run = run.env_remove("BISEO_MATCHER").env_remove("BISEO_CHAT_MODEL").envs(variables);
        let said = String::from_utf8(run.output().unwrap().stdout).unwrap();
        let missed = report.messages("model", status)[0].split(" It is needed").next().unwrap();
        assert!(said.contains(missed), "{missed}\n{said}");
    }
}

#[test]
#[ignore = "needs the matcher's weights"]
fn it_finds_the_encoder_that_a_request_has_used() {
    let rig = Rig::with_model("matcher");
    write(&rig, "aide/agent.yaml", &format!("{AIDE}memory: true"));
    rig.json(&["memory", "add", "aide", "I like tea"]);
    rig.json(&["memory", "search", "aide", "drinks", "--wait"]);
    Report(rig.json(&["doctor", "aide"])).is_well().has("model", "ok", "is on disk");
}

#[test]
fn every_folder_is_checked_whatever_is_wrong_with_the_others() {
    let rig = Rig::with_model("matcher");
    let faults = [
        ("agent.yaml", "instructoin: Help.", "instructoin"),
        ("agent.yaml", "instruction: Help.\nexamples: lost.yaml", "lost.yaml"),
        ("agent.yaml", "instruction: Help.\ntools: [{python: lost.py, read: [a]}]", "lost.py"),
        ("agent.yaml", "instruction: Help.\ntools: [{openapi: lost.json, read: [a]}]", "lost.json"),
        (
            "agent.yaml",
            "instruction: Help.\ntools: [{mcp: ./lost-server, read: [a]}]",
            "lost-server",
        ),
        ("evals/broken.yaml", "cases: 7", "broken.yaml"),
        ("agent.yaml", "name: a5\ninstruction: Help.", "two agents named a5"),
    ];
    for (number, (file, text, _)) in faults.iter().enumerate() {
        write(&rig, &format!("team/a{number}/agent.yaml"), "instruction: Help.");
        write(&rig, &format!("team/a{number}/{file}"), text);
    }
    let report = doctor(&rig, &["team", "nobody", "weather"], &[]);
    for (.., words) in faults {
        report.has("agent", "fault", words);
    }
    report.has("agent", "fault", "there is no agent \"nobody\"").has("model", "ok", "writable");
}

#[test]
fn a_folders_own_model_is_the_one_that_is_checked() {
    let rig = Rig::new();
    write(&rig, "own/agent.yaml", &format!("{AIDE}model: openai-chat/own"));
    rig.plays(Play::Delta(calling("report_ready", json!({}))));
    let output = rig.command(&["doctor", "own"]).env_remove("BISEO_MODEL").output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(
        text.contains("Model openai-chat/own\n  ok") && !text.contains("Model local"),
        "{text}"
    );
}

#[test]
fn bad_settings_and_a_bad_spec_stop_no_other_check() {
    let rig = rig_with("matcher");
    for (settings, words) in [
        ("colour = 1", "colour"),
        ("tz = 'Mars'", "IANA"),
        ("listen = 'here'", "write it like 127.0.0.1:8080"),
        ("prune_after_days = 0", "must be 1 or more"),
        ("webhook_hosts = ['a b/c']", "webhook_hosts"),
    ] {
        write(&rig, "biseo.toml", settings);
        let report = doctor(&rig, &["aide", "--config", "biseo.toml"], &[]);
        report.has("settings", "fault", words).has("agent", "ok", "It loads");
    }
    doctor(&rig, &["aide"], &[("BISEO_STREAMS", "many")]).has("settings", "fault", "BISEO_STREAMS");

    write(&rig, "biseo.toml", "agents = ['aide']\nlisten = '8080'");
    for variables in [&[][..], &[("BISEO_STREAMS", "many")]] {
        let report = doctor(&rig, &["--config", "biseo.toml"], variables);
        assert_eq!(report.messages("agent", "ok").len(), 1);
    }

    write(&rig, "biseo.toml", "agents = ['aide']");
    let report = doctor(&rig, &["--config", "biseo.toml"], &[("BISEO_MODEL", "gpt")]);
    report.has("settings", "ok", "valid").has(
        "model",
        "fault",
        "\"gpt\" names no model; use local",
    );
    assert_eq!(
        (report.messages("agent", "ok").len(), report.messages("model", "ok").len()),
        (1, 0)
    );
    doctor(&rig, &["aide", "--model", "gpt"], &[]).has("model", "fault", "names no model");
    assert_eq!(rig.output(&["tools", "aide", "--model", "gpt"]).status.code(), Some(2));
}

#[test]
fn an_empty_variable_counts_as_unset() {
    let names = ["BISEO_TZ", "BISEO_LANG", "BISEO_NOW", "BISEO_CONFIG", "BISEO_ENGINE"];
    doctor(&rig_with("matcher"), &["aide"], &names.map(|name| (name, ""))).is_well();
}
