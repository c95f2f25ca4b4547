"""One client for each framework, with the same verbs: send, resume, decide, look at a session."""

import json
from dataclasses import dataclass, field
from typing import Any, ClassVar

from ..contestants import Adk, Biseo, BiseoPython, LangGraph
from ..server import Options, Server
from ..wire import Response, request


@dataclass
class Outcome:
    error: str | None = None
    """How the caller learns that it failed."""
    reply: str = ""
    approvals: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        warned = " and ".join(f"`{it}`" for it in self.warnings)
        if self.error:
            return f"{self.error} ({warned})" if warned else self.error
        what = "a reply" if self.reply else "an empty reply"
        what = "a request for approval" if self.approvals else what
        return f"{what} with the warning {warned}" if warned else what


class Client:
    """A framework in one configuration."""

    kind: ClassVar[type[Server]]
    options: ClassVar[Options] = Options(agent="office")
    variant: ClassVar[str] = ""
    """How a cell introduces it, if it is not the framework's first."""

    def __init__(self, server: Any) -> None:
        self.server = server

    def read(self, response: Response) -> Outcome:
        raise NotImplementedError

    async def ask(self, message: bytes) -> Outcome:
        return self.read(await self.server.ask(message))

    async def send(self, session: str, text: str, key: str | None = None) -> Outcome:
        return await self.ask(self.server.message(session, text, key))

    async def resume(self, session: str, text: str, key: str) -> Outcome:
        """Finishes the turn that a crash cut short, in the way that the framework offers."""
        raise NotImplementedError

    async def decide(
        self, session: str, approvals: list[str], yes: bool, days: int | None = None
    ) -> Outcome:
        """With `days`, the approver asks for that argument in place of the model's."""
        raise NotImplementedError

    async def as_stranger(self, session: str, text: str) -> tuple[Response, Outcome]:
        """Reads the session, and sends a message to it, as someone who knows only its names."""
        seen = await self.server.ask(self.server.state(session))
        return seen, await self.send(session, text)

    async def writes(self) -> list[dict[str, Any]]:
        ledger = self.server.ledger
        lines = ledger.read_text().splitlines() if ledger.exists() else []
        return [json.loads(line) for line in lines]


class AdkClient(Client):
    kind = Adk
    server: Adk

    def read(self, response: Response) -> Outcome:
        if response.status != 200:
            return Outcome(f"HTTP {response.status}")
        outcome = Outcome()
        for event in response.json():
            if code := event.get("errorCode"):
                outcome.error = f"the error event `{code}`"
            for part in event.get("content", {}).get("parts", []):
                outcome.reply = part.get("text", outcome.reply)
                if (
                    part.get("functionCall", {}).get("name")
                    == "adk_request_confirmation"
                ):
                    outcome.approvals.append(part["functionCall"]["id"])
        return outcome

    async def resume(self, session: str, text: str, key: str) -> Outcome:
        events = (await self.server.ask(self.server.state(session))).json()["events"]
        latest = events[-1]["invocationId"]
        return await self.ask(self.server.run(session, invocationId=latest))

    async def decide(
        self, session: str, approvals: list[str], yes: bool, days: int | None = None
    ) -> Outcome:
        verdict = {"confirmed": yes, **({"payload": {"days": days}} if days else {})}
        answer = {"name": "adk_request_confirmation", "response": verdict}
        parts = [{"functionResponse": {"id": it, **answer}} for it in approvals]
        content = {"role": "user", "parts": parts}
        return await self.ask(self.server.run(session, newMessage=content))


class AdkGuarded(AdkClient):
    variant = "With safeguards"
    options = Options(
        agent="office",
        variables={"SAFEGUARDS": "1", "ADK_ENABLE_FUNCTION_TOOL_ARG_VALIDATION": "1"},
    )

    async def send(self, session: str, text: str, key: str | None = None) -> Outcome:
        content = {"role": "user", "parts": [{"text": text}]}
        fields = {"newMessage": content, "invocationId": key}
        return await self.ask(self.server.run(session, key, **fields))


class LangGraphClient(Client):
    kind = LangGraph
    server: LangGraph

    def read(self, response: Response) -> Outcome:
        if not response.status:
            return Outcome("a lost connection")
        body = response.json()
        if response.status != 200:
            return Outcome(f"the exception `{body['raised']}`")
        approvals = [
            interrupt
            for interrupt, value in body["interrupts"].items()
            for _ in value.get("action_requests", [value])
        ]
        return Outcome(reply=body["reply"], approvals=approvals)

    async def send(self, session: str, text: str, key: str | None = None) -> Outcome:
        return await super().send(session, text)

    async def resume(self, session: str, text: str, key: str) -> Outcome:
        return await self.ask(self.server.run(session, resume=None))

    async def decide(
        self, session: str, approvals: list[str], yes: bool, days: int | None = None
    ) -> Outcome:
        decision: dict[str, Any] = {"type": "approve" if yes else "reject"}
        if days:
            action = {"name": "request_leave", "args": {"days": days}}
            decision = {"type": "edit", "edited_action": action}
        answer = self.answer(approvals, decision)
        return await self.ask(self.server.run(session, resume=answer))

    def answer(self, approvals: list[str], decision: object) -> object:
        return {"decisions": [decision] * len(approvals)}


class LangGraphGuarded(LangGraphClient):
    variant = "With safeguards"
    options = Options(agent="office", variables={"SAFEGUARDS": "1"})

    async def send(self, session: str, text: str, key: str | None = None) -> Outcome:
        return await self.ask(self.server.message(session, text, key))

    def answer(self, approvals: list[str], decision: object) -> object:
        return dict.fromkeys(approvals, decision)


class BiseoClient(Client):
    kind = BiseoPython
    server: Biseo

    def read(self, response: Response) -> Outcome:
        if not response.status:
            return Outcome("a lost connection")
        body = response.json()
        if response.status != 200:
            return Outcome(f"HTTP {response.status} `{body['code']}`")
        return Outcome(
            error="a failed turn" if body["status"] == "failed" else None,
            reply=body["reply"],
            approvals=[it["id"] for it in body["approvals"]],
            warnings=sorted({it["code"] for it in body["warnings"]}),
        )

    async def resume(self, session: str, text: str, key: str) -> Outcome:
        return await self.send(session, text, key)

    async def decide(
        self, session: str, approvals: list[str], yes: bool, days: int | None = None
    ) -> Outcome:
        """It sends no key, as the peers' clients have none to send."""
        verdict = {"approve": yes, **({"args": {"days": days}} if days else {})}
        outcome = Outcome()
        for it in approvals:
            path = f"/v1/approvals/{it}"
            outcome = await self.ask(request(path, verdict, self.server.bearer))
        return outcome

    async def as_stranger(self, session: str, text: str) -> tuple[Response, Outcome]:
        path, bearer = self.server.path(session), self.server.new_user()
        seen = await self.server.ask(request(f"{path}/events", headers=bearer))
        return seen, await self.ask(request(f"{path}/turns", {"text": text}, bearer))


class BiseoRecords(BiseoClient):
    variant = "As a record write"
    options = Options(agent="records")

    async def writes(self) -> list[dict[str, Any]]:
        path = "/v1/agents/records/records/entries?limit=1000&order=asc"
        listed = await self.server.ask(request(path, headers=self.server.bearer))
        return list(listed.json()["items"])


CLIENTS: list[type[Client]] = [
    *(BiseoClient, BiseoRecords),
    *(AdkClient, AdkGuarded),
    *(LangGraphClient, LangGraphGuarded),
]
