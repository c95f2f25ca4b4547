"""One session in which something goes wrong, and the words for what is seen of it."""

import asyncio
import itertools
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

from ..server import Failure
from .clients import Client, Outcome
from .script import FaultModel, Request, call

SESSIONS = itertools.count()


@dataclass
class Trial:
    client: Client
    model: FaultModel
    quick: bool
    earlier_writes: int
    session: str = field(default_factory=lambda: f"s{next(SESSIONS)}")

    @classmethod
    async def begin(cls, client: Client, model: FaultModel, quick: bool) -> "Trial":
        return cls(client, model, quick, len(await client.writes()))

    async def another(self) -> "Trial":
        return await self.begin(self.client, self.model, self.quick)

    async def repeat(self, case: "Case", times: int) -> str:
        """For a race: each outcome, with how often it came."""
        times = 3 if self.quick else times
        seen = Counter([await case(await self.another()) for _ in range(times)])
        return " ".join(
            f"In {count} of {times}: {lowered(outcome)}"
            for outcome, count in seen.most_common()
        )

    def note(self) -> Request:
        return self.model.request(call("add_note", text="Buy pens"))

    def key(self, request: Request) -> str:
        return request.text.replace(" ", "-")

    async def send(self, request: Request, keyed: bool = False) -> Outcome:
        key = self.key(request) if keyed else None
        return await self.client.send(self.session, request.text, key)

    async def ask_for_leave(self, days: int = 2) -> list[str]:
        outcome = await self.send(self.model.request(call("request_leave", days=days)))
        if not outcome.approvals:
            raise Failure(self.client.server, f"it asked for no approval: {outcome!r}")
        return outcome.approvals

    async def decide(self, approvals: list[str], yes: bool = True) -> Outcome:
        return await self.client.decide(self.session, approvals, yes)

    async def writes(self) -> list[dict[str, Any]]:
        return (await self.client.writes())[self.earlier_writes :]

    @asynccontextmanager
    async def paused_after_write(
        self, work: Coroutine[Any, Any, Outcome]
    ) -> AsyncIterator[asyncio.Task[Outcome]]:
        """An outside write is held before its tool returns. A record write has no such moment,
        so the model's next answer is held as well."""
        hold = self.client.server.ledger.with_suffix(".hold")
        hold.touch()
        self.model.hold_after = 1
        running = asyncio.create_task(work)
        while not await self.writes():
            await asyncio.sleep(0.01)
        await asyncio.sleep(0.2)  # For whatever it stores in the background.
        yield running
        hold.unlink()
        self.model.release()

    async def kill_after_write(self, work: Coroutine[Any, Any, Outcome]) -> None:
        async with self.paused_after_write(work) as running:
            self.client.server.kill()
            await running
        await self.client.server.start()

    async def written(self, wanted: int = 1) -> str:
        count = len(await self.writes())
        words = {0: "Nothing is written", 1: "Written once", 2: "Written twice"}
        return bad(words.get(count, f"Written {count} times"), count != wanted)

    async def afterwards(self) -> str:
        """Nothing, if the session still answers."""
        refusals = self.model.refusals
        for _ in range(2):
            if not (await self.send(self.model.request())).error:
                return ""
        cause = " on a call that has no result" * (self.model.refusals > refusals)
        return f" {bad('The session is stuck')}{cause}."


Case = Callable[[Trial], Awaitable[str]]


def bad(words: str, is_bad: bool = True) -> str:
    return f"**{words}**" if is_bad else words


def lowered(sentence: str) -> str:
    stars = len(sentence) - len(sentence.lstrip("*"))
    return sentence[: stars + 1].lower() + sentence[stars + 1 :]


def both(first: Outcome, second: Outcome) -> str:
    """What two callers got, in an order that does not depend on who won."""
    one, other = sorted(map(str, (first, second)))
    if one == other:
        return f"both callers get {one}"
    return f"one caller gets {one}, the other {other}"
