"""A Chat Completions server on loopback, whole or streamed. A subclass says what it answers."""

import asyncio
import itertools
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

from .wire import Messages, compact

STREAM = re.compile(rb'"stream": ?true')
# These stand in a cached reply for what differs each time.
SERIAL, TOKENS = "@serial@", "@tokens@"

Send = Callable[[bytes], None]


@dataclass(frozen=True)
class Answer:
    text: str | None = None
    calls: tuple[tuple[str, str], ...] = ()
    """Each a tool's name, and its arguments as text."""
    cut_off: bool = False


class Model:
    """Listens within `async with`."""

    def __init__(self) -> None:
        self.serials = itertools.count(10_000_000)
        self.callers: set[Caller] = set()

    def asked(self, body: bytes, send: Send) -> None:
        raise NotImplementedError

    def reply(self, answer: Answer, body: bytes) -> bytes:
        """The response to this request. Biseo warns of a token count that is too low."""
        streamed = STREAM.search(body) is not None
        content = (
            template(answer, streamed)
            .replace(SERIAL.encode(), b"%d" % next(self.serials))
            .replace(compact(TOKENS), b"%d" % (len(body) // 4))
        )
        kind = b"text/event-stream" if streamed else b"application/json"
        return response(200, kind, content)

    async def __aenter__(self) -> Self:
        self.listener = await asyncio.get_running_loop().create_server(
            lambda: Caller(self), "127.0.0.1", 0, backlog=4096
        )
        self.url = f"http://127.0.0.1:{self.listener.sockets[0].getsockname()[1]}/v1"
        return self

    async def __aexit__(self, *error: object) -> None:
        self.listener.close()
        for caller in list(self.callers):
            caller.transport.abort()


class Caller(Messages):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.model.callers.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self.model.callers.discard(self)

    def received(self, head: bytes, body: bytes) -> None:
        self.model.asked(body, self.send)

    def send(self, message: bytes) -> None:
        if not self.transport.is_closing():
            self.transport.write(message)


def response(status: int, kind: bytes, content: bytes) -> bytes:
    head = b"HTTP/1.1 %d -\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n"
    return head % (status, kind, len(content)) + content


def refusal(status: int, message: str) -> bytes:
    error = {"error": {"message": message, "type": "invalid_request_error"}}
    return response(status, b"application/json", compact(error))


@lru_cache
def template(answer: Answer, streamed: bool) -> bytes:
    calls = [
        {
            **({"index": index} if streamed else {}),
            "id": f"call_{SERIAL}_{index}",
            "type": "function",
            "function": {"name": name, "arguments": arguments},
        }
        for index, (name, arguments) in enumerate(answer.calls)
    ]
    message: dict[str, Any] = {"role": "assistant", "content": answer.text}
    if calls:
        message["tool_calls"] = calls
    reason = "length" if answer.cut_off else "tool_calls" if calls else "stop"
    usage = {"prompt_tokens": TOKENS, "completion_tokens": 12, "total_tokens": TOKENS}

    def completion(choice: dict[str, Any] | None, **more: Any) -> bytes:
        return compact(
            {
                "id": f"chatcmpl-{SERIAL}",
                "object": "chat.completion.chunk" if streamed else "chat.completion",
                "created": 1_800_000_000,
                "model": "scripted",
                "choices": [{"index": 0, **choice}] if choice else [],
                **more,
            }
        )

    if not streamed:
        return completion({"message": message, "finish_reason": reason}, usage=usage)
    events = [
        completion({"delta": message, "finish_reason": None}),
        completion({"delta": {}, "finish_reason": reason}),
        completion(None, usage=usage),
        b"[DONE]",
    ]
    return b"".join(b"data: %s\n\n" % event for event in events)
