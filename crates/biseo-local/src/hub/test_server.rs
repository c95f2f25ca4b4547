//! A hub on loopback, and a listener for progress, for tests.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use sha2::{Digest, Sha256};

use crate::progress::{Progress, Task};

/// What the server holds and how it misbehaves.
#[derive(Default)]
pub struct State {
    /// Contents by `OWNER/NAME/FILE`. A repository with no files is refused.
    pub files: HashMap<String, Vec<u8>>,
    /// The commit that `main` points to.
    pub commit: String,
    /// Hangs up after this many bytes of each body.
    pub cut_after: Option<usize>,
    pub ignores_range: bool,
    pub corrupts: bool,
    pub announced_size: Option<u64>,
    /// Sends every request on to this other server, as the hub does with large files.
    pub file_store: Option<String>,
    /// The head of every request so far, in lower case.
    pub requests: Vec<String>,
}

pub struct TestServer {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl TestServer {
    pub fn start(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            state: Arc::new(Mutex::new(State {
                files: files.into_iter().collect(),
                commit: "c1".into(),
                ..State::default()
            })),
        };
        let state = server.state.clone();
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let head = read_head(&stream);
                let reply = state.lock().unwrap().reply(&head);
                // The client may have gone.
                let _ = stream.write_all(&reply);
            }
        });
        server
    }

    pub fn state(&self) -> std::sync::MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

fn read_head(stream: &TcpStream) -> String {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

impl State {
    fn reply(&mut self, head: &str) -> Vec<u8> {
        self.requests.push(head.to_lowercase());
        let reply = |status: &str, length: usize, headers: &str| {
            format!("HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n")
                .into_bytes()
        };
        let path = head.split(' ').nth(1).unwrap();
        let (repo, rest) = path[1..].split_once("/resolve/").unwrap();
        let (_revision, file) = rest.split_once('/').unwrap();
        let Some(content) = self.files.get(&format!("{repo}/{file}")) else {
            let is_known = self.files.keys().any(|name| name.starts_with(repo));
            return reply(if is_known { "404 Not Found" } else { "403 Forbidden" }, 0, "");
        };

        let commit = format!("x-repo-commit: {}\r\n", self.commit);
        let hash = format!("{:x}", Sha256::digest(content));
        if let Some(store) = &self.file_store {
            let size = content.len();
            let link = format!(
                "{commit}location: {store}{path}\r\nx-linked-size: {size}\r\nx-linked-etag: \"{hash}\"\r\n"
            );
            return reply("302 Found", 0, &link);
        }
        let headers = format!("{commit}etag: \"{hash}\"\r\n");
        if head.starts_with("HEAD") {
            let size = self.announced_size.map_or(content.len(), |size| size as usize);
            return reply("200 OK", size, &headers);
        }

        let start = (head.lines())
            .find_map(|line| line.strip_prefix("range: bytes=")?.strip_suffix('-')?.parse().ok())
            .filter(|_| !self.ignores_range);
        let mut body = content[start.unwrap_or(0)..].to_vec();
        let status = start.map_or("200 OK", |_| "206 Partial Content");
        let head = reply(status, body.len(), &headers);
        if self.corrupts {
            body[0] ^= 1;
        }
        body.truncate(self.cut_after.unwrap_or(usize::MAX));
        [head, body].concat()
    }
}

/// Writes down what it hears, and declines large downloads.
#[derive(Default)]
pub struct Recorder {
    pub events: Mutex<Vec<String>>,
    pub done: Mutex<u64>,
}

impl Recorder {
    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.events.lock().unwrap())
    }

    fn push(&self, event: String) {
        self.events.lock().unwrap().push(event);
    }
}

impl Progress for Recorder {
    fn start(&self, task: Task, _model: &str, total: u64) {
        self.push(format!("{task:?} {total}"));
    }

    fn advance(&self, amount: u64) {
        *self.done.lock().unwrap() += amount;
    }

    fn finish(&self) {
        self.push("finish".into());
    }

    fn notice(&self, message: &str) {
        self.push(format!("notice {message}"));
    }

    fn confirm_download(&self, repo: &str, bytes: u64) -> bool {
        self.push(format!("ask {repo} {bytes}"));
        false
    }
}
