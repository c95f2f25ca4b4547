"""How each contestant is set up, started and spoken to. None writes an access log."""

import json
import secrets
import subprocess
from pathlib import Path

from .server import AGENTS, Failure, Server
from .wire import request


def keyed(key: str | None) -> str:
    return f"Idempotency-Key: {key}\r\n" if key else ""


class Biseo(Server):
    ours = True

    @property
    def store(self) -> str:
        return self.options.postgres or str(self.data)

    def prepare(self) -> None:
        self.bearer = self.new_user()

    def new_user(self) -> str:
        """Returns the header with their token. A PostgreSQL store may hold earlier runs' users."""
        name = f"bench-{secrets.token_hex(4)}"
        self.users("add", name)
        return f"Authorization: Bearer {self.users('token', name)}\r\n"

    def users(self, *words: str) -> str:
        command = [str(self.programs.biseo), "users", *words, f"--data={self.store}"]
        done = subprocess.run(
            command, env=self.variables(), capture_output=True, text=True, check=False
        )
        if done.returncode:
            raise Failure(self, f"`biseo users {words[0]}` failed: {done.stderr}")
        return done.stdout.strip()

    def variables(self) -> dict[str, str]:
        return {
            "BISEO_LOG_LEVEL": "warn",
            "BISEO_PYTHON": str(self.programs.peers / "bin/python"),
            "BISEO_TURNS_PER_MINUTE": "10000000",
            "HF_HUB_OFFLINE": "1",
        } | super().variables()

    def path(self, session: str) -> str:
        return f"/v1/agents/{self.options.agent}/sessions/{session}"

    def message(self, session: str, text: str, key: str | None = None) -> bytes:
        headers = self.bearer + keyed(key)
        return request(f"{self.path(session)}/turns", {"text": text}, headers)

    def state(self, session: str) -> bytes:
        return request(f"{self.path(session)}/state", headers=self.bearer)


class BiseoRust(Biseo):
    key, name = "biseo-rust", "Biseo, Rust tool"

    def command(self) -> list[str | Path]:
        tokens = self.options.history_tokens
        window = [str(tokens)] if tokens else []
        return [self.programs.rust_agent, self.store, f"127.0.0.1:{self.port}", *window]


class BiseoPython(Biseo):
    key, name = "biseo-python", "Biseo, Python tool"

    def prepare(self) -> None:
        super().prepare()
        text = (AGENTS / f"biseo_{self.options.agent}.yaml").read_text()
        if tokens := self.options.history_tokens:
            text += f"limits: {json.dumps({'history_tokens': tokens})}\n"
        (self.agent / "agent.yaml").write_text(text)

    def command(self) -> list[str | Path]:
        return [
            *(self.programs.biseo, "serve", self.agent, f"--data={self.store}"),
            *("--model=openai-chat/scripted", f"--listen=127.0.0.1:{self.port}"),
        ]


class Peer(Server):
    def variables(self) -> dict[str, str]:
        return {
            "ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS": "false",
            "LANGSMITH_TRACING": "false",
            "NO_GCE_CHECK": "true",
            "OTEL_SDK_DISABLED": "true",
        } | super().variables()


class Adk(Peer):
    key, name = "adk", "ADK"

    def prepare(self) -> None:
        (self.agent / f"adk_{self.options.agent}.py").rename(self.agent / "agent.py")

    def command(self) -> list[str | Path]:
        return [
            *(self.programs.peers / "bin/adk", "api_server", self.agent.parent),
            *(f"--port={self.port}", "--no-reload", "--log_level=warning"),
            "--auto_create_session",
            f"--session_service_uri=sqlite:///{self.data}/adk.db",
            "--artifact_service_uri=memory://",
        ]

    def run(self, session: str, key: str | None = None, **fields: object) -> bytes:
        where = {"appName": self.options.agent, "userId": "alice", "sessionId": session}
        return request("/run", where | fields, keyed(key))

    def message(self, session: str, text: str, key: str | None = None) -> bytes:
        content = {"role": "user", "parts": [{"text": text}]}
        return self.run(session, key, newMessage=content)

    def state(self, session: str) -> bytes:
        return request(f"/apps/{self.options.agent}/users/alice/sessions/{session}")


class LangGraph(Peer):
    key, name = "langgraph", "LangGraph"

    def command(self) -> list[str | Path]:
        return [
            *(self.programs.peers / "bin/python", "-m"),
            f"agents.{self.options.agent}.langgraph_{self.options.agent}",
            *(self.data / "langgraph.db", str(self.port)),
        ]

    def run(self, session: str, **fields: object) -> bytes:
        return request(f"/threads/{session}", fields)

    def message(self, session: str, text: str, key: str | None = None) -> bytes:
        return self.run(session, text=text, id=key)

    def state(self, session: str) -> bytes:
        return request(f"/threads/{session}")


class LangGraphDelta(LangGraph):
    key, name = "langgraph-delta", "LangGraph, DeltaChannel"

    def variables(self) -> dict[str, str]:
        return super().variables() | {"DELTA_CHANNEL": "1"}


CONTESTANTS: dict[str, type[Server]] = {
    it.key: it for it in (BiseoRust, BiseoPython, Adk, LangGraph, LangGraphDelta)
}
