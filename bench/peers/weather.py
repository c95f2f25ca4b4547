"""The turn that is measured, from both ends: the user who asks, and the model that answers."""

import itertools
import time
from dataclasses import dataclass, field
from typing import Self

from .model import Answer, Model, Send, refusal
from .server import Failure, Server
from .wire import Connection, Response, connect

# They have five letters each, and take turns so that each call changes the state.
CITIES = ("Seoul", "Busan", "Daegu")
QUESTION, RESULT = b"How is the weather in ", b": clear, 24"
CALLS = {
    city.encode(): Answer(calls=(("get_today_weather", f'{{"city":"{city}"}}'),))
    for city in CITIES
}
REPLIES = {city.encode(): Answer(f"It is clear in {city}, 24°C.") for city in CITIES}
SESSIONS = itertools.count(100_000)


@dataclass
class Sent:
    """What the model has been sent."""

    requests: int = 0
    messages: int = 0
    size: int = 0


class WeatherModel(Model):
    """Calls the tool for the last question, and replies once its result follows. It parses nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.sent = Sent()
        self.held: list[tuple[Send, bytes]] | None = None
        """While this is a list, answers wait in it."""

    def asked(self, body: bytes, send: Send) -> None:
        self.sent.requests += 1
        self.sent.messages += body.count(b'"role"')
        self.sent.size += len(body)
        start = body.rfind(QUESTION) + len(QUESTION)
        city = body[start : start + 5]
        if body.find(city + RESULT, start) >= 0:
            answer = self.reply(REPLIES[city], body)
        elif city in CALLS and body.find(b'"tool_call_id"', start) < 0:
            answer = self.reply(CALLS[city], body)
        else:
            answer = refusal(400, f"This is off the script: {body[start:][:600]!r}")
        if self.held is None:
            send(answer)
        else:
            self.held.append((send, answer))

    def release(self) -> None:
        held, self.held = self.held or [], None
        for send, answer in held:
            send(answer)


@dataclass
class Conversation:
    """A new session. Within `async with`, its turns share a connection."""

    server: Server
    session: str = field(default_factory=lambda: f"s{next(SESSIONS)}")
    turns: int = 0
    connection: Connection | None = None

    @property
    def city(self) -> str:
        """That of the latest question."""
        return CITIES[self.turns % len(CITIES)]

    def question(self, key: str | None = None) -> bytes:
        self.turns += 1
        text = f"{QUESTION.decode()}{self.city} today?"
        return self.server.message(self.session, text, key)

    def is_answer(self, response: Response) -> bool:
        expected = b"It is clear in " + self.city.encode()
        return response.status == 200 and expected in response.body

    async def attempt(self) -> Response:
        if not self.connection or self.connection.transport.is_closing():
            self.connection = await connect(self.server.port)
        response = await self.connection.send(self.question())
        if response.status != 200:
            self.connection.close()  # As uvicorn is about to.
        return response

    async def turn(self) -> float:
        """One that must succeed. Returns its seconds."""
        started = time.perf_counter()
        response = await self.attempt()
        if not self.is_answer(response):
            raise Failure(self.server, f"turn {self.turns} got {response}")
        return time.perf_counter() - started

    async def until(self, turns: int) -> list[float]:
        async with self:
            return [await self.turn() for _ in range(turns - self.turns)]

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        if self.connection:
            self.connection.close()
