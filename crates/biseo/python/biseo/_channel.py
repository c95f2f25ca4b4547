"""The pipe to the runtime: one JSON value a line, in each direction."""

from __future__ import annotations

import json
import threading
from typing import Any, BinaryIO, ClassVar

from ._reply import Ask, Refuse

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class BiseoError(RuntimeError):
    """The runtime could not do what the tool asked of it."""

    # The name that tracebacks show.
    __module__ = "biseo"


class Channel:
    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self._incoming = incoming
        self._outgoing = outgoing

    def send(self, message: dict[str, Any]) -> None:
        self._outgoing.write(_encode(message).encode(errors="replace") + b"\n")
        self._outgoing.flush()

    def receive(self) -> Any:
        """The next message, or None when the runtime has gone."""
        line = self._incoming.readline()
        return json.loads(line) if line else None


class Link:
    """One call's use of the channel. What outlives the call cannot reach the next."""

    _current: ClassVar[Link | None] = None

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._lock = threading.Lock()
        self.identity = object()
        Link._current = self

    @classmethod
    def current(cls) -> Link:
        if cls._current is None:
            raise BiseoError("this works only while Biseo runs a tool")
        return cls._current

    def close(self) -> None:
        with self._lock:
            Link._current = None

    def ask(self, op: str, /, **arguments: Any) -> Any:
        with self._lock:
            if Link._current is not self:
                raise BiseoError("this tool_context belongs to a call that has ended")
            self._channel.send({"request": {op: arguments}})
            answer = self._channel.receive()
        if answer is None:
            raise SystemExit
        if "value" in answer:
            return answer["value"]
        if answer["kind"] == "failed":
            raise BiseoError(answer["text"])
        stop = (Ask if answer["kind"] == "asked" else Refuse)(answer["text"])
        stop.ticket = answer["ticket"]
        raise stop
