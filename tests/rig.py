"""The real binary on a folder of its own, and the loopback servers that it talks to."""

import json
import os
import queue
import subprocess
import threading
import uuid
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self

import requests

NOW = "2026-07-08T09:00:00+09:00"
PASSWORD = "correct horse battery"
TIMEOUT_S = 60


class Listener:
    """An HTTP server on loopback. A subclass answers in `answer`."""

    def __init__(self) -> None:
        self.heard: list[str] = []
        listener = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                listener.heard.append(f"{self.command} {self.path}")
                try:
                    listener.answer(self)
                except ConnectionError:
                    pass  # A stopped turn hangs up.

            do_HEAD = do_POST = do_GET

            def log_message(self, *_: Any) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(
            target=self._server.serve_forever, args=[0.05], daemon=True
        ).start()

    def answer(self, request: BaseHTTPRequestHandler) -> None:
        request.send_response(200)
        request.end_headers()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()


class Stream:
    """A reply that the test writes piece by piece."""

    def __init__(self) -> None:
        self._pieces: queue.Queue[str | None] = queue.Queue()

    def write(self, text: str) -> None:
        self._pieces.put(text)

    def end(self) -> None:
        self._pieces.put(None)

    def deltas(self) -> Iterable[dict[str, Any]]:
        return ({"content": text} for text in iter(self._pieces.get, None))


def tool_call(tool: str, **args: Any) -> list[dict[str, Any]]:
    function = {"name": tool, "arguments": json.dumps(args, ensure_ascii=False)}
    call = {
        "index": 0,
        "id": uuid.uuid4().hex,
        "type": "function",
        "function": function,
    }
    return [{"tool_calls": [call]}]


class ScriptedModel(Listener):
    """A streaming Chat Completions server. When its script has run out, it says "OK."."""

    def __init__(self) -> None:
        self.script: deque[Iterable[dict[str, Any]]] = deque()
        self.requests: list[dict[str, Any]] = []
        super().__init__()

    def says(self, text: str) -> None:
        self.script.append([{"content": text}])

    def calls(self, tool: str, **args: Any) -> None:
        self.script.append(tool_call(tool, **args))

    def saves(self, title: str = "회의") -> None:
        item = {"title": title, "when": "다음 주 화요일 세 시", "members": ["민수"]}
        self.calls("save_schedules", items=[item])

    def streams(self) -> Stream:
        stream = Stream()
        self.script.append(stream.deltas())
        return stream

    def reply_to(self, body: dict[str, Any]) -> Iterable[dict[str, Any]]:
        self.requests.append(body)
        return self.script.popleft() if self.script else [{"content": "OK."}]

    def answer(self, request: BaseHTTPRequestHandler) -> None:
        body = request.rfile.read(int(request.headers["content-length"]))
        deltas = self.reply_to(json.loads(body))
        request.send_response(200)
        request.send_header("content-type", "text/event-stream")
        request.end_headers()

        def send(chunk: dict[str, Any]) -> None:
            request.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

        for delta in deltas:
            send({"choices": [{"index": 0, "delta": delta}]})
        send({"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]})
        send({"choices": [], "usage": {"prompt_tokens": 1234, "completion_tokens": 56}})
        request.wfile.write(b"data: [DONE]\n\n")


def binary() -> Path:
    return Path(os.environ["BISEO_BINARY"]).resolve()


def environment(folder: Path, model: ScriptedModel) -> dict[str, str]:
    """Keeps the binary to `folder` and `model`, whatever the tester's own settings are."""
    ours = ("BISEO_", "HF_", "OPENAI_", "OTEL_")
    return {
        **{name: it for name, it in os.environ.items() if not name.startswith(ours)},
        "BISEO_DATA": str(folder / "data"),
        "BISEO_CACHE": str(folder / "cache"),
        # A search of memory would otherwise wait for its encoder to download.
        "HF_HUB_OFFLINE": "1",
        "BISEO_MODEL": "openai-chat/mock",
        "BISEO_NOW": NOW,
        "BISEO_TZ": "Asia/Seoul",
        "BISEO_TURNS_PER_MINUTE": "100000",
        "OPENAI_BASE_URL": f"{model.url}/v1",
        "OPENAI_API_KEY": "sk-test",
        "NO_PROXY": "127.0.0.1",
    }


class Server:
    """`biseo serve` or `biseo web`. `link` is the address that it printed."""

    def __init__(
        self,
        folder: Path,
        model: ScriptedModel,
        command: str = "serve",
        listen: str = "127.0.0.1:0",
        agents: Iterable[str] = (),
        **env: str,
    ) -> None:
        self._env = environment(folder, model) | {"BISEO_AGENTS": "schedule"} | env
        self.log = folder / "server.log"
        with self.log.open("a") as log:
            self._process = subprocess.Popen(
                [binary(), command, *agents, "--listen", listen, "--json"],
                env=self._env,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        assert self._process.stdout
        ready = self._process.stdout.readline()
        assert ready, self.log.read_text()
        self.ready: dict[str, Any] = json.loads(ready)
        self.link: str = self.ready["url"]
        self.url = "/".join(self.link.split("/")[:3])

    def cli(self, *args: str, stdin: str = "") -> Any:
        """Runs the command line on the same store, and returns its JSON."""
        done = subprocess.run(
            [binary(), *args, "--json"],
            env=self._env,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_S,
            check=False,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout or "null")

    def add_account(
        self,
        *,
        admin: bool = False,
        display_name: str = "지영",
        name: str = "",
        role: str = "",
    ) -> "Account":
        """A new user, with `PASSWORD` and an API token."""
        name = name or f"user-{uuid.uuid4().hex[:8]}"
        roles = ["--role", role or "admin"] if admin or role else []
        self.cli("users", "add", name, "--display-name", display_name, *roles)
        self.cli("users", "password", name, stdin=f"{PASSWORD}\n")
        return Account(self, name, self.cli("users", "token", name)["token"])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.communicate()


@dataclass
class Account:
    """A user, and the API as they see it."""

    server: Server
    name: str
    token: str

    def request(self, method: str, path: str, **options: Any) -> requests.Response:
        headers = {
            "Authorization": f"Bearer {self.token}",
            **options.pop("headers", {}),
        }
        url = self.server.url + path
        return requests.request(
            method, url, headers=headers, timeout=TIMEOUT_S, **options
        )

    def api(self, method: str, path: str, **options: Any) -> Any:
        response = self.request(method, path, **options)
        assert response.ok, response.text
        return response.json() if response.content else None

    def send(self, session: str, text: str) -> Any:
        path = f"/v1/agents/schedule/sessions/{session}/turns"
        return self.api("POST", path, json={"text": text})

    def call(self, agent: str, tool: str, **args: Any) -> Any:
        """Calls a tool with no model, and says yes to what it proposes."""
        path = f"/v1/agents/{agent}/sessions/calls/calls"
        turn = self.api("POST", path, json={"tool": tool, "args": args})
        for approval in turn["approvals"]:
            path = f"/v1/approvals/{approval['id']}"
            turn = self.api("POST", path, json={"approve": True})
        assert turn["calls"][0]["outcome"] == "ok", turn["reply"]
        return turn

    def store(self, rows: list[dict[str, Any]]) -> Any:
        """Stores schedules with an import that is approved in advance."""
        path = "/v1/agents/schedule/records/schedules/import?approve=true"
        headers = {"Content-Type": "application/octet-stream"}
        return self.api("POST", path, data=json.dumps(rows), headers=headers)

    def records(self) -> list[dict[str, Any]]:
        path = "/v1/agents/schedule/records/schedules?limit=1000"
        return list(self.api("GET", path)["items"])

    def titles(self) -> list[str]:
        return sorted(record["title"] for record in self.records())
