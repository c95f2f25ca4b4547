//! A data folder, and a Chat Completions server on loopback that plays a script.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Output};
use std::sync::{Arc, Mutex, mpsc};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const KEY: &str = "sk-test-0123456789";

pub enum Play {
    Delta(Value),
    /// Answers with this status and message.
    Refuse(u16, &'static str),
    /// Reports the request, and never answers it.
    Hang(mpsc::Sender<()>),
    /// Reports the request, and answers with this text once it is told to.
    Late(mpsc::Sender<()>, mpsc::Receiver<&'static str>),
    /// Stays in the script, and saves a schedule for the word `title-…` of each message.
    SaveAll,
}

pub struct Rig {
    pub folder: TempDir,
    model: String,
    url: String,
    script: Arc<Mutex<VecDeque<Play>>>,
    prompt: Arc<Mutex<String>>,
}

impl Rig {
    pub fn new() -> Self {
        Self::with_model("openai-chat/mock")
    }

    pub fn with_model(model: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let script = Arc::new(Mutex::default());
        let prompt = Arc::new(Mutex::default());
        let (played, heard) = (Arc::clone(&script), Arc::clone(&prompt));
        std::thread::spawn(move || {
            for connection in listener.incoming().flatten() {
                let (played, heard) = (Arc::clone(&played), Arc::clone(&heard));
                std::thread::spawn(move || serve(connection, &played, &heard));
            }
        });
        Self { folder: tempfile::tempdir().unwrap(), model: model.into(), url, script, prompt }
    }

    /// The body of the newest request to the model.
    pub fn last_prompt(&self) -> String {
        self.prompt.lock().unwrap().clone()
    }

    pub fn plays(&self, play: Play) {
        self.script.lock().unwrap().push_back(play);
    }

    pub fn says(&self, text: &str) {
        self.plays(Play::Delta(json!({"content": text})));
    }

    pub fn saves(&self, title: &str) {
        self.plays(Play::Delta(saving(title)));
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_biseo"));
        for name in ["BISEO_TZ", "BISEO_LANG", "BISEO_RECORD_SCOPE", "CLICOLOR_FORCE"] {
            command.env_remove(name);
        }
        command.current_dir(self.folder.path()).args(args).envs([
            ("BISEO_DATA", "data"),
            ("BISEO_MODEL", &self.model),
            ("BISEO_USER", "me"),
            ("BISEO_NOW", "2026-07-08T09:00:00+09:00"),
            ("OPENAI_BASE_URL", &self.url),
            ("OPENAI_API_KEY", KEY),
            // No test reaches the real service: a call fails on these before it connects.
            ("BISEO_WEATHER_URL", "unset"),
            ("BISEO_GEOCODING_URL", "unset"),
            ("TZ", "UTC"),
            ("LC_ALL", "C"),
        ]);
        command
    }

    pub fn output(&self, args: &[&str]) -> Output {
        self.command(args).output().unwrap()
    }

    pub fn text(&self, args: &[&str]) -> String {
        let output = self.output(args);
        assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.text(&[args, &["--json"]].concat())).unwrap()
    }

    /// These fields of each stored schedule.
    pub fn stored(&self, fields: &[&str]) -> Value {
        let records = self.json(&["records", "list", "schedule", "schedules"]);
        let row =
            |record: &Value| fields.iter().map(|field| record[field].clone()).collect::<Value>();
        records.as_array().unwrap().iter().map(row).collect()
    }
}

pub fn calling(tool: &str, args: Value) -> Value {
    let function = json!({"name": tool, "arguments": args.to_string()});
    json!({"tool_calls": [{"index": 0, "id": "c1", "type": "function", "function": function}]})
}

fn saving(title: &str) -> Value {
    saving_item(json!({"title": title, "when": "다음 주 화요일 세 시", "members": ["민수"]}))
}

fn saving_item(item: Value) -> Value {
    calling("save_schedules", json!({"items": [item]}))
}

fn serve(connection: TcpStream, script: &Mutex<VecDeque<Play>>, prompt: &Mutex<String>) {
    let mut request = BufReader::new(&connection);
    let headers: Vec<_> =
        (&mut request).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let headers = headers.join("\n").to_lowercase();
    let length =
        headers.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    // The program may have been killed in mid-request.
    if length.is_none() || request.read_exact(&mut body).is_err() {
        return;
    }
    assert!(
        headers.starts_with("post /v1/chat/completions")
            && headers.contains(&format!("bearer {KEY}"))
    );

    *prompt.lock().unwrap() = String::from_utf8_lossy(&body).into();
    let play = {
        let mut script = script.lock().unwrap();
        let stays = matches!(script.front(), Some(Play::SaveAll));
        if stays { Some(Play::SaveAll) } else { script.pop_front() }
    };
    let stream = |delta: Value| {
        let chunk = json!({"choices": [{"index": 0, "delta": delta, "finish_reason": "stop"}]});
        (200, "text/event-stream", format!("data: {chunk}\n\ndata: [DONE]\n\n"))
    };
    let (status, kind, body) = match play {
        Some(Play::Delta(delta)) => stream(delta),
        Some(Play::Refuse(status, message)) => {
            (status, "application/json", json!({"error": {"message": message}}).to_string())
        }
        Some(Play::Hang(asked)) => {
            asked.send(()).unwrap();
            return drop(request.read_to_end(&mut Vec::new()));
        }
        Some(Play::Late(asked, text)) => {
            asked.send(()).unwrap();
            stream(json!({"content": text.recv().unwrap()}))
        }
        Some(Play::SaveAll) => {
            let body: Value = serde_json::from_slice(&body).unwrap();
            let message = body["messages"].as_array().unwrap().last().unwrap()["content"].as_str();
            let title = message.unwrap().split_whitespace().rfind(|it| it.starts_with("title-"));
            // With a date they would overlap, and each would change the others' previews.
            stream(saving_item(json!({"title": title})))
        }
        None => (
            401,
            "application/json",
            json!({"error": {"message": format!("bad key {KEY}")}}).to_string(),
        ),
    };
    let head = format!(
        "HTTP/1.1 {status} -\r\ncontent-type: {kind}\r\ncontent-length: {}\r\nconnection: close",
        body.len()
    );
    drop(write!(&connection, "{head}\r\n\r\n{body}"));
}
