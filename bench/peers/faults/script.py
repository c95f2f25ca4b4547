"""The model of the fault cases. Like hosted ones, it refuses a history with an unanswered call."""

import itertools
import json
import re
from dataclasses import dataclass
from typing import Any

from ..model import SERIAL, Answer, Model, Send, refusal

Message = dict[str, Any]
REQUEST = re.compile(r"Request number \d+")
# Each one differs, so that a repeated reply can be told from a new one.
CLOSING = Answer(f"This is reply {SERIAL}.")


def call(tool: str, times: int = 1, **arguments: object) -> Answer:
    return Answer(calls=((tool, json.dumps(arguments)),) * times)


@dataclass
class Request:
    """A user's message, and what the model makes of it."""

    text: str
    answer: Answer | int
    """What it says until the history shows that it has called a tool; or an HTTP status."""
    once: bool
    """Only its first answer is that, as with a slip."""
    asked: int = 0


class FaultModel(Model):
    def __init__(self) -> None:
        super().__init__()
        self.numbers = itertools.count(1000)
        self.requests: dict[str, Request] = {}
        self.prompt: list[Message] = []
        """The latest that it was sent."""
        self.refusals = 0
        self.hold_after: int | None = None
        """Once a request has had this many answers, further ones wait for `release`."""
        self.held: list[tuple[Send, bytes]] = []

    def request(self, answer: Answer | int = CLOSING, once: bool = False) -> Request:
        text = f"Request number {next(self.numbers)}"
        self.requests[text] = Request(text, answer, once)
        return self.requests[text]

    def asked(self, body: bytes, send: Send) -> None:
        messages = self.prompt = json.loads(body)["messages"]
        if unanswered := set(call_ids(messages)) - set(results(messages)):
            self.refusals += 1
            return send(refusal(400, f"These calls have no result: {unanswered}"))
        index, text = [
            (index, text)
            for index, message in enumerate(messages)
            if message["role"] == "user"
            for text in REQUEST.findall(str(message["content"]))
        ][-1]
        request = self.requests[text]
        if call_ids(messages[index:]) or (request.once and request.asked):
            answer = self.reply(CLOSING, body)
        elif isinstance(request.answer, int):
            answer = refusal(request.answer, "The script says to fail.")
        else:
            answer = self.reply(request.answer, body)
        request.asked += 1
        if self.hold_after is not None and request.asked > self.hold_after:
            self.held.append((send, answer))
        else:
            send(answer)

    def release(self) -> None:
        held, self.held, self.hold_after = self.held, [], None
        for send, answer in held:
            send(answer)

    def has_read(self, request: Request) -> bool:
        return request.text in json.dumps(self.prompt)


def call_ids(messages: list[Message]) -> list[str]:
    return [it["id"] for message in messages for it in message.get("tool_calls") or []]


def results(messages: list[Message]) -> dict[str, str]:
    return {
        it["tool_call_id"]: text_of(it["content"])
        for it in messages
        if it["role"] == "tool"
    }


def text_of(content: str | list[Message]) -> str:
    return (
        content if isinstance(content, str) else "".join(it["text"] for it in content)
    )
