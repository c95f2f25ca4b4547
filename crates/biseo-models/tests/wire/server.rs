//! A scripted HTTP server, and shorthands for what it plays.

use std::sync::{Arc, Mutex};

use biseo_core::model::{Effect, Message, Model, ModelError, ModelRequest, ModelTurn, ToolSpec};
use biseo_models::OpenAiChat;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

#[derive(Clone)]
pub struct Reply {
    status: u16,
    headers: String,
    body: Vec<u8>,
    /// The body goes in HTTP chunks of this size, which the client reads one by one.
    piece: usize,
    is_dropped: bool,
}

impl Reply {
    pub fn new(status: u16, body: impl ToString) -> Self {
        Self {
            status,
            headers: String::new(),
            body: body.to_string().into(),
            piece: 1 << 16,
            is_dropped: false,
        }
    }

    pub fn events(frames: &[Value]) -> Self {
        let events: String = frames.iter().map(|it| format!("data: {it}\n\n")).collect();
        Self::new(200, events + "data: [DONE]\n\n").header("content-type", "text/event-stream")
    }

    pub fn text(text: &str) -> Self {
        Self::events(&[delta(json!({"content": text})), finish("stop")])
    }

    /// A stream with one chunk for each fragment of a call.
    pub fn calls(fragments: &[Value]) -> Self {
        let chunks = fragments.iter().map(|it| delta(json!({"tool_calls": [it]})));
        Self::events(&chunks.chain([finish("tool_calls")]).collect::<Vec<_>>())
    }

    pub fn error(status: u16, code: &str, message: &str) -> Self {
        Self::new(status, json!({"error": {"message": message, "code": code}})).no_wait()
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers += &format!("{name}: {value}\r\n");
        self
    }

    pub fn no_wait(self) -> Self {
        self.header("retry-after-ms", "0")
    }

    pub fn in_pieces(self, piece: usize) -> Self {
        Self { piece, ..self }
    }

    /// The connection closes without the body's end.
    pub fn dropped(self) -> Self {
        Self { is_dropped: true, ..self }
    }

    async fn send(&self, socket: &mut TcpStream) -> std::io::Result<()> {
        let Self { status, headers, .. } = self;
        let framing = "transfer-encoding: chunked\r\nconnection: close\r\n";
        socket
            .write_all(format!("HTTP/1.1 {status} X\r\n{headers}{framing}\r\n").as_bytes())
            .await?;
        for piece in self.body.chunks(self.piece) {
            let size = format!("{:x}\r\n", piece.len());
            socket.write_all(&[size.as_bytes(), piece, b"\r\n"].concat()).await?;
        }
        if !self.is_dropped {
            socket.write_all(b"0\r\n\r\n").await?;
        }
        Ok(())
    }
}

pub fn delta(delta: Value) -> Value {
    json!({"object": "chat.completion.chunk", "choices": [{"index": 0, "delta": delta}]})
}

pub fn finish(reason: &str) -> Value {
    json!({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]})
}

pub fn usage(input: u64, output: u64) -> Value {
    json!({"choices": [], "usage": {"prompt_tokens": input, "completion_tokens": output}})
}

/// Plays its replies in order, and then the last one again.
pub struct Server {
    pub url: String,
    received: Arc<Mutex<Vec<(String, Value)>>>,
}

impl Server {
    pub async fn new(replies: impl Into<Vec<Reply>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let (replies, received) = (replies.into(), Arc::<Mutex<Vec<_>>>::default());
        let log = Arc::clone(&received);
        tokio::spawn(async move {
            for reply in replies.iter().chain(replies.last().into_iter().cycle()) {
                let (mut socket, _) = listener.accept().await.unwrap();
                let request = read_request(&mut socket).await;
                log.lock().unwrap().push(request);
                // The client hangs up on a reply that is too long.
                reply.send(&mut socket).await.ok();
            }
        });
        Self { url, received }
    }

    pub fn model(&self) -> OpenAiChat {
        OpenAiChat::new("test").base_url(&self.url)
    }

    pub fn bodies(&self) -> Vec<Value> {
        let received = self.received.lock().unwrap();
        received.iter().map(|(_, body)| body.clone()).collect()
    }

    /// The request line and headers of one request.
    pub fn head(&self, index: usize) -> String {
        self.received.lock().unwrap()[index].0.clone()
    }
}

async fn read_request(socket: &mut TcpStream) -> (String, Value) {
    let mut socket = BufReader::new(socket);
    let mut head = String::new();
    while socket.read_line(&mut head).await.unwrap() > 2 {}
    let length = head.lines().find_map(|it| it.strip_prefix("content-length: "));
    let mut body = vec![0; length.unwrap().parse().unwrap()];
    socket.read_exact(&mut body).await.unwrap();
    (head, serde_json::from_slice(&body).unwrap())
}

pub fn user(text: &str) -> Message {
    Message::user(text, "[Wed 2026-07-08]")
}

pub fn request() -> ModelRequest {
    let mut request = ModelRequest::new("2026-07-08T09:00+09:00[Asia/Seoul]".parse().unwrap());
    request.instruction = "You keep a calendar.".into();
    request.tools = vec![ToolSpec::new("save", "Saves.", Effect::Write, json!({"type": "object"}))];
    request.messages = vec![user("내일 회의")];
    request
}

pub async fn ask(model: &OpenAiChat, request: &ModelRequest) -> Result<ModelTurn, ModelError> {
    model.respond(request, &|_| {}).await
}

/// The outcome of one request, and the text that was passed on meanwhile.
pub async fn watch(server: &Server) -> (Result<ModelTurn, ModelError>, String) {
    let shown = Mutex::new(String::new());
    let on_text = |text: &str| shown.lock().unwrap().push_str(text);
    let outcome = server.model().respond(&request(), &on_text).await;
    (outcome, shown.into_inner().unwrap())
}

pub async fn turn_of(reply: Reply) -> ModelTurn {
    watch(&Server::new([reply]).await).await.0.unwrap()
}
