//! A running server, its model, and clients.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use biseo::model::{Message, Model, ModelError, ModelRequest, ModelTurn, OnText, ProposedCall};
use biseo::{Agent, Clock, Runtime, Store, User};
use biseo_server::{NewUser, Server, Settings, Setup, Users};
use jiff::tz::TimeZone;
use reqwest::header::HeaderMap;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

pub const PASSWORD: &str = "correct horse battery";
/// Only a broken test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// `save X` calls the tool, `slow` stops in mid-reply until it is let go, and the rest is echoed.
pub struct Puppet {
    pub go: Semaphore,
    pub asked: AtomicUsize,
}

#[async_trait]
impl Model for Puppet {
    fn name(&self) -> &str {
        "puppet"
    }

    async fn respond(
        &self,
        request: &ModelRequest,
        on_text: OnText<'_>,
    ) -> Result<ModelTurn, ModelError> {
        self.asked.fetch_add(1, Ordering::SeqCst);
        let Some(Message::User { text, .. }) = request.messages.last() else {
            return Ok(ModelTurn::new("puppet", "All right.", Vec::new()));
        };
        let call = |tool: &str, args: Value| {
            let call = ProposedCall::new("", tool, args.to_string());
            Ok(ModelTurn::new("puppet", "", vec![call]))
        };
        if let Some(title) = text.strip_prefix("save ") {
            return call(
                "save_schedules",
                json!({"items": [{"title": title, "when": "다음 주 화요일 세 시"}]}),
            );
        }
        if let Some(tool) = text.strip_prefix("call ") {
            return call(tool, json!({}));
        }
        on_text("You said: ");
        if text.starts_with("slow") {
            self.go.acquire().await.unwrap().forget();
        }
        on_text(text);
        Ok(ModelTurn::new("puppet", format!("You said: {text}"), Vec::new()))
    }
}

pub struct Office {
    pub url: String,
    pub model: Arc<Puppet>,
    pub users: Users,
    /// The links that `biseo web` has shown.
    pub links: Arc<Mutex<Vec<String>>>,
    _folder: tempfile::TempDir,
}

impl Office {
    pub async fn new() -> Self {
        Self::with(&[]).await
    }

    /// With these environment variables.
    pub async fn with(variables: &[(&str, &str)]) -> Self {
        Self::start(biseo_agents::schedule::agent(), variables, None).await
    }

    pub async fn start(agent: Agent, variables: &[(&str, &str)], owner: Option<&str>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(crate::place::of(folder.path())).unwrap();
        let model = Arc::new(Puppet { go: Semaphore::new(0), asked: 0.into() });
        let clock = Clock::fixed("2026-07-08T09:00:00+09:00".parse().unwrap());
        let runtime = Runtime::builder(store.clone(), model.clone()).clock(clock).agent(agent);
        let variable = |name: &str| variables.iter().find(|it| it.0 == name).map(|it| it.1.into());
        let setup = Setup {
            data: None,
            runtime: runtime.build().await.unwrap(),
            settings: Settings::load(None, variable).unwrap(),
            zone: TimeZone::get("Asia/Seoul").unwrap(),
            language: None,
            preparation: Arc::default(),
        };
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let links = Arc::new(Mutex::new(Vec::new()));
        let shown = links.clone();
        let server = match owner {
            None => Server::team(setup, listener).await,
            Some(name) => Server::personal(setup, listener, User::new(name), move |link| {
                shown.lock().unwrap().push(link.into());
            }),
        };
        tokio::spawn(server.unwrap().run(std::future::pending()));
        Self { url, model, users: Users::new(store), links, _folder: folder }
    }

    pub fn stranger(&self) -> Client {
        let http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
        let http = http.tls_certs_only([]).no_proxy().timeout(PATIENCE).build().unwrap();
        Client { http, url: self.url.clone(), headers: HeaderMap::new() }
    }

    pub async fn user(&self, name: &str, roles: &[&str]) -> Client {
        let roles = roles.iter().map(|role| role.to_string()).collect();
        self.users
            .add(NewUser { name: name.into(), roles, ..NewUser::default() }, None)
            .await
            .unwrap();
        self.bearer(&self.users.new_token(name, "test", None).await.unwrap().token)
    }

    pub fn bearer(&self, token: &str) -> Client {
        self.stranger().with("authorization", &format!("Bearer {token}"))
    }

    pub async fn sign_in(&self, name: &str, password: &str) -> Answer {
        self.stranger().post("/auth/sign-in", json!({"name": name, "password": password})).await
    }

    /// A client with the cookie and the CSRF token of an answer that signed it in.
    pub fn browser(&self, signed_in: &Answer) -> Client {
        let csrf = signed_in.ok()["csrf_token"].as_str().unwrap();
        self.stranger().with("cookie", signed_in.cookie()).with("x-csrf-token", csrf)
    }

    /// Waits until the model has been asked this often.
    pub async fn asked(&self, times: usize) {
        eventually(async || self.model.asked.load(Ordering::SeqCst) >= times).await;
    }
}

pub async fn eventually(mut holds: impl AsyncFnMut() -> bool) {
    let wait = async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    tokio::time::timeout(PATIENCE, wait).await.expect("it never came to hold");
}

#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    url: String,
    headers: HeaderMap,
}

pub const RECORDS: &str = "/v1/agents/schedule/records/schedules";

pub fn session(id: &str, rest: &str) -> String {
    format!("/v1/agents/schedule/sessions/{id}{rest}")
}

impl Client {
    pub fn with(&self, name: &'static str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.insert(name, value.as_bytes().try_into().unwrap());
        client
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{path}", self.url)).headers(self.headers.clone())
    }

    fn with_json(&self, method: Method, path: &str, body: Value) -> RequestBuilder {
        self.request(method, path).header("content-type", "application/json").body(body.to_string())
    }

    pub async fn send(&self, method: Method, path: &str, body: Value) -> Answer {
        Answer::to(self.with_json(method, path, body)).await
    }

    pub async fn get(&self, path: &str) -> Answer {
        Answer::to(self.request(Method::GET, path)).await
    }

    pub async fn delete(&self, path: &str) -> Answer {
        Answer::to(self.request(Method::DELETE, path)).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Answer {
        self.send(Method::POST, path, body).await
    }

    pub async fn upload(&self, path: &str, file: impl Into<reqwest::Body>) -> Answer {
        Answer::to(self.request(Method::POST, path).body(file)).await
    }

    pub async fn say(&self, id: &str, text: &str) -> Answer {
        self.post(&session(id, "/turns"), json!({"text": text})).await
    }

    pub fn say_later(
        &self,
        id: &'static str,
        text: &'static str,
    ) -> tokio::task::JoinHandle<Answer> {
        let client = self.clone();
        tokio::spawn(async move { client.say(id, text).await })
    }

    /// The path of the approval that saving this leads to.
    pub async fn propose(&self, id: &str, title: &str) -> String {
        let turn = self.say(id, &format!("save {title}")).await;
        format!("/v1/approvals/{}", turn.ok()["approvals"][0]["id"].as_str().unwrap())
    }

    /// The path of the receipt for saving this.
    pub async fn save(&self, id: &str, title: &str) -> String {
        let turn = self.post(&self.propose(id, title).await, json!({"approve": true})).await;
        format!("/v1/receipts/{}", turn.ok()["receipts"][0]["id"].as_str().unwrap())
    }

    /// One field of each item of a list's first page.
    pub async fn column(&self, path: &str, field: &str) -> Value {
        self.get(path).await.ok()["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it[field].clone())
            .collect()
    }

    pub async fn stream(&self, method: Method, path: &str, body: Value) -> Events {
        let request = self.with_json(method, path, body).header("accept", "text/event-stream");
        let response = request.send().await.unwrap();
        assert_eq!(
            response.headers()["content-type"],
            "text/event-stream",
            "{}",
            response.status()
        );
        Events { response, unread: Vec::new(), ready: VecDeque::new() }
    }

    pub async fn follow(&self, id: &str) -> Events {
        self.stream(Method::GET, &session(id, "/events"), Value::Null).await
    }
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    pub body: Value,
}

impl Answer {
    pub async fn to(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let text = String::from_utf8(response.bytes().await.unwrap().into()).unwrap();
        Self { status, headers, body: serde_json::from_str(&text).unwrap_or_default(), text }
    }

    #[track_caller]
    pub fn ok(&self) -> &Value {
        assert!((200..300).contains(&self.status), "{} {}", self.status, self.text);
        &self.body
    }

    #[track_caller]
    pub fn is(&self, status: u16, code: &str) {
        assert_eq!(
            (self.status, self.body["code"].as_str()),
            (status, Some(code)),
            "{}",
            self.text
        );
        assert_eq!(self.headers["content-type"], "application/problem+json");
        assert_eq!(status == 429 || status >= 500, self.headers.contains_key("retry-after"));
    }

    pub fn cookie(&self) -> &str {
        self.headers["set-cookie"].to_str().unwrap().split(';').next().unwrap()
    }
}

pub struct Events {
    response: reqwest::Response,
    unread: Vec<u8>,
    ready: VecDeque<Event>,
}

#[derive(Debug, PartialEq)]
pub struct Event {
    pub id: Option<u64>,
    pub name: String,
    pub data: Value,
}

impl Events {
    pub async fn next(&mut self) -> Option<Event> {
        while self.ready.is_empty() {
            self.unread.extend(self.response.chunk().await.unwrap()?);
            while let Some(end) = self.unread.windows(2).position(|pair| pair == b"\n\n") {
                let block = String::from_utf8(self.unread.drain(..end + 2).collect()).unwrap();
                let field = |name: &str| block.lines().find_map(|line| line.strip_prefix(name));
                self.ready.extend(field("event: ").map(|name| Event {
                    id: field("id: ").map(|id| id.parse().unwrap()),
                    name: name.into(),
                    data: serde_json::from_str(field("data: ").unwrap()).unwrap(),
                }));
            }
        }
        self.ready.pop_front()
    }

    /// The events up to and with the next one of this name.
    pub async fn until(&mut self, name: &str) -> Vec<Event> {
        let mut events = Vec::new();
        while events.last().is_none_or(|last: &Event| last.name != name) {
            events.push(self.next().await.unwrap_or_else(|| panic!("no {name} after {events:?}")));
        }
        events
    }
}
