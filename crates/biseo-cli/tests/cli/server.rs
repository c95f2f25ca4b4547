//! `biseo serve` as a process: killed, stopped, restarted, and shared with the command line.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use reqwest::Method;
use reqwest::blocking::{Client, RequestBuilder};
use serde_json::{Value, json};

use crate::rig::{KEY, Play, Rig};

const SESSIONS: &str = "/v1/agents/schedule/sessions";
/// Only a broken test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Serving {
    process: Child,
    ready: Value,
}

impl Serving {
    pub fn start(rig: &Rig, more: &[&str]) -> Self {
        let log = File::options().create(true).append(true).open(rig.folder.path().join("log"));
        let mut command =
            rig.command(&[&["serve", "--listen", "127.0.0.1:0", "--json"], more].concat());
        command.envs([("BISEO_TURNS_PER_MINUTE", "1000000"), ("BISEO_LOG_LEVEL", "debug")]);
        let mut process = command.stdout(Stdio::piped()).stderr(log.unwrap()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { process, ready: serde_json::from_str(&line).unwrap() }
    }

    pub fn url(&self) -> String {
        self.ready["url"].as_str().unwrap().into()
    }

    fn terminate(&self) {
        let id = self.process.id().to_string();
        assert!(Command::new("sh").args(["-c", "kill -TERM $0", &id]).status().unwrap().success());
    }
}

impl Drop for Serving {
    /// SIGKILL.
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

/// A program that follows the server from port to port, and retries with its keys.
struct Api {
    http: Client,
    url: Mutex<String>,
    token: String,
    retries: AtomicUsize,
}

impl Api {
    fn new(rig: &Rig, server: &Serving) -> Self {
        rig.json(&["users", "add", "me"]);
        let token = rig.json(&["users", "token", "me"])["token"].as_str().unwrap().into();
        let http =
            Client::builder().tls_certs_only([]).no_proxy().timeout(PATIENCE).build().unwrap();
        Self { http, url: Mutex::new(server.url()), token, retries: 0.into() }
    }

    fn restart(&self, rig: &Rig, old: Serving, more: &[&str]) -> Serving {
        // Another test's server may get the old port.
        *self.url.lock().unwrap() = String::new();
        drop(old);
        let new = Serving::start(rig, more);
        *self.url.lock().unwrap() = new.url();
        new
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http
            .request(method, format!("{}{path}", self.url.lock().unwrap()))
            .bearer_auth(&self.token)
    }

    fn get(&self, path: &str) -> Value {
        serde_json::from_str(&self.request(Method::GET, path).send().unwrap().text().unwrap())
            .unwrap()
    }

    fn try_post(&self, path: &str, key: &str, body: &Value) -> reqwest::Result<Value> {
        let request = self.request(Method::POST, path).header("idempotency-key", key);
        let response =
            request.header("content-type", "application/json").body(body.to_string()).send()?;
        let (status, text) = (response.status(), response.text()?);
        assert_eq!(status, 200, "{text}");
        Ok(serde_json::from_str(&text).unwrap())
    }

    fn post(&self, path: &str, key: &str, body: Value) -> Value {
        let first = self.try_post(path, key, &body);
        self.retries.fetch_add(first.is_err().into(), SeqCst);
        first.unwrap_or_else(|_| eventually(|| self.try_post(path, key, &body).ok()))
    }

    fn all(&self, path: &str) -> Vec<Value> {
        let (mut items, mut cursor) = (Vec::new(), Some(String::new()));
        while let Some(after) = cursor {
            let page = self.get(&format!("{path}?cursor={after}"));
            items.extend(page["items"].as_array().unwrap().clone());
            cursor = page["next"].as_str().map(String::from);
        }
        items
    }
}

fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(started.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(5));
    }
}

/// Saves a schedule and undoes every third. Gives each acknowledged receipt, and the title if it stays.
fn one_story(api: &Api, client: usize, number: usize) -> (Vec<Value>, Option<String>) {
    let turns = format!("{SESSIONS}/s{client}-{}/turns", number / 5);
    let title = format!("title-{client}-{number}");
    let key = |step: &str| format!("{title} {step}");
    let proposal = api.post(&turns, &key("ask"), json!({"text": title}));
    let approval = format!("/v1/approvals/{}", proposal["approvals"][0]["id"].as_str().unwrap());
    let saved = api.post(&approval, &key("yes"), json!({"approve": true}));
    let receipt = saved["receipts"][0]["id"].clone();
    if !number.is_multiple_of(3) {
        return (vec![receipt], Some(title));
    }
    let undo = format!("/v1/receipts/{}/undo", receipt.as_str().unwrap());
    let undone = api.post(&undo, &key("undo"), json!({}));
    (vec![receipt, undone["receipts"][0]["id"].clone()], None)
}

#[test]
fn p5_p11_sigkill_under_load_loses_and_doubles_nothing() {
    const KILLS: usize = 30;
    let rig = Rig::new();
    rig.plays(Play::SaveAll);
    let mut server = Serving::start(&rig, &[]);
    let (api, stories, done) =
        (Api::new(&rig, &server), AtomicUsize::new(0), AtomicBool::new(false));
    let mut random = fastrand::Rng::with_seed(1);

    let (acknowledged, _server) = thread::scope(|scope| {
        let client = |client| {
            let (api, stories, done) = (&api, &stories, &done);
            let numbers = (0..).take_while(move |_| !done.load(SeqCst));
            let tell =
                move |number| (one_story(api, client, number), stories.fetch_add(1, SeqCst)).0;
            scope.spawn(move || numbers.map(tell).collect::<Vec<_>>())
        };
        let clients: Vec<_> = (0..8).map(client).collect();
        for _ in 0..KILLS {
            let goal = stories.load(SeqCst) + random.usize(0..6);
            eventually(|| (stories.load(SeqCst) >= goal).then_some(()));
            thread::sleep(Duration::from_micros(random.u64(0..20_000)));
            server = api.restart(&rig, server, &[]);
        }
        done.store(true, SeqCst);
        (Vec::from_iter(clients.into_iter().flat_map(|client| client.join().unwrap())), server)
    });

    let counted = |values: Vec<Value>| {
        values.iter().fold(BTreeMap::new(), |mut counts, value| {
            *counts.entry(value.to_string()).or_insert(0) += 1;
            counts
        })
    };
    let stored = |path, field| counted(api.all(path).iter().map(|it| it[field].clone()).collect());
    let (receipts, titles): (Vec<_>, Vec<_>) = acknowledged.into_iter().unzip();
    assert_eq!(stored("/v1/receipts", "id"), counted(receipts.concat()));
    assert_eq!(
        stored("/v1/agents/schedule/records/schedules", "title"),
        counted(titles.into_iter().flatten().map(Value::from).collect())
    );
    assert_eq!(
        (api.all("/v1/approvals"), stored(SESSIONS, "running").contains_key("true")),
        (vec![], false)
    );
    assert!(api.retries.load(SeqCst) >= KILLS, "the kills should have hit requests");
}

#[test]
fn a_start_resumes_what_was_running_and_a_retry_gets_that_turn() {
    let rig = Rig::new();
    let (asked, is_asked) = mpsc::channel();
    let server = Serving::start(&rig, &[]);
    let (api, turns, body) =
        (Api::new(&rig, &server), format!("{SESSIONS}/s/turns"), json!({"text": "회의"}));
    rig.plays(Play::Hang(asked.clone()));
    rig.plays(Play::Hang(asked));
    let mut command = rig
        .command(&["run", "schedule", "never mind", "--yes", "--session", "stopped"])
        .spawn()
        .unwrap();
    is_asked.recv().unwrap();
    command.kill().unwrap();
    command.wait().unwrap();
    let reading = thread::scope(|scope| {
        scope.spawn(|| api.try_post(&turns, "k", &body).unwrap_err());
        is_asked.recv().unwrap();
        api.restart(&rig, server, &["--read-only"])
    });
    assert_eq!(api.get(&format!("{SESSIONS}/s"))["running"], true);

    // The script has one reply, and the command that was stopped must not get it.
    rig.saves("회의");
    let _server = api.restart(&rig, reading, &[]);
    eventually(|| api.all(SESSIONS).iter().all(|it| it["running"] == false).then_some(()));
    assert_eq!(
        api.post(&turns, "k", body)["approvals"][0]["id"],
        api.all("/v1/approvals")[0]["id"]
    );
    assert_eq!(
        api.all(&format!("{SESSIONS}/stopped/events"))[1]["warnings"][0]["code"],
        "interrupted"
    );
}

#[test]
fn sigterm_answers_what_has_arrived_and_ends_the_streams() {
    let rig = Rig::new();
    let ((asked, is_asked), (answer, late)) = (mpsc::channel(), mpsc::channel());
    rig.plays(Play::Late(asked, late));
    let mut server = Serving::start(&rig, &[]);
    let api = Api::new(&rig, &server);
    let following = api.request(Method::GET, &format!("{SESSIONS}/s/events"));
    let following = following.header("accept", "text/event-stream").send().unwrap();
    thread::scope(|scope| {
        let turn = scope
            .spawn(|| api.try_post(&format!("{SESSIONS}/s/turns"), "k", &json!({"text": "hi"})));
        is_asked.recv().unwrap();
        server.terminate();
        assert!(following.text().unwrap().starts_with("retry:"));
        assert!(server.process.try_wait().unwrap().is_none());
        answer.send("Hello.").unwrap();
        assert_eq!(turn.join().unwrap().unwrap()["reply"], "Hello.");
    });
    assert!(server.process.wait().unwrap().success());
}

#[test]
fn the_command_line_shares_the_store_and_no_secret_is_logged_or_stored() {
    let rig = Rig::new();
    let server = Serving::start(&rig, &[]);
    assert!(
        server.ready["first_account"]
            .as_str()
            .unwrap()
            .starts_with("biseo users add NAME --role admin --data /")
    );
    let api = Api::new(&rig, &server);
    let following = api.request(Method::GET, &format!("{SESSIONS}/s/events"));
    let following = following.header("accept", "text/event-stream").send().unwrap();

    rig.json(&["users", "set", "me", "--time-zone", "Europe/Paris", "--language", "en"]);
    rig.saves("기밀회의");
    let turn = rig.json(&["run", "schedule", "기밀회의 잡아 줘", "--session", "s"]);
    assert!(BufReader::new(following).lines().any(|line| line.unwrap() == "event: reply"));
    api.post(
        &format!("/v1/approvals/{}", turn["approvals"][0]["id"].as_str().unwrap()),
        "k",
        json!({"approve": true}),
    );
    assert_eq!(
        (&turn["language"], rig.stored(&["time_zone"])),
        (&json!("en"), json!([["Europe/Paris"]]))
    );

    // The script has run out, so the provider fails and repeats its key.
    assert_eq!(
        api.post(&format!("{SESSIONS}/s/turns"), "k2", json!({"text": "기밀"}))["status"],
        "failed"
    );
    let link = rig.json(&["users", "reset", "me"])["invitation"].as_str().unwrap().to_owned();
    let token = link.strip_prefix(&format!("{}/#/welcome/", server.url())).unwrap();
    api.post(
        "/auth/link/accept",
        "k",
        json!({"token": token, "password": "a very secret password"}),
    );

    let read = |name| {
        String::from_utf8_lossy(&fs::read(rig.folder.path().join(name)).unwrap()).into_owned()
    };
    let (log, store) = (read("log"), read("data/biseo.db") + &read("data/biseo.db-wal"));
    let lines =
        Vec::from_iter(log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    assert!(lines.iter().any(|line| line["message"] == "committed" && line["user"] == "me"));
    assert!(store.contains("$argon2id$") && !log.contains("기밀"));
    for secret in [KEY, &api.token, token, "very secret"] {
        assert!(!log.contains(secret) && !store.contains(secret), "{secret}");
    }
}

#[test]
fn a_settings_file_serves_every_command_and_wrong_usage_says_what_to_do() {
    let rig = Rig::new();
    fs::write(
        rig.folder.path().join("biseo.toml"),
        "data = 'elsewhere'\npublic_url = 'https://b.example.com'",
    )
    .unwrap();
    let added = rig
        .command(&["users", "add", "me", "--config", "biseo.toml"])
        .env_remove("BISEO_DATA")
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&added.stdout).contains("https://b.example.com/#/welcome/"));
    assert!(rig.folder.path().join("elsewhere/biseo.db").exists());

    let cases: [(&[&str], _, _); 5] = [
        (&["web", "--listen", "0.0.0.0:0"], 2, "biseo serve"),
        (&["serve", "--listen", "8080"], 2, "like 127.0.0.1:8080"),
        (&["serve", "--config", "missing.toml"], 2, "missing.toml"),
        (&["users", "add", "two words"], 2, "letters, digits"),
        (&["users", "token", "nobody"], 1, "no user"),
    ];
    for (args, status, advice) in cases {
        let output = rig.output(args);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && message.contains(advice),
            "{args:?}: {message}"
        );
    }
}
