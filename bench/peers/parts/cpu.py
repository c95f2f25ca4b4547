"""CPU time a turn as a session grows, and the bytes that it stores. All of the history is sent."""

import asyncio
import statistics
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

from ..charts import by_depth
from ..run import Run, progress
from ..server import Failure, Options, Server
from ..tables import Figures, Results, Row, depths, table
from ..weather import Conversation, Sent, WeatherModel

WHOLE_HISTORY = Options(history_tokens=100_000_000)
# A figure is a mean over the turns from this many before its depth to this many after. Those 25
# turns are one cycle of DeltaChannel's snapshots.
REACH = 12
# Biseo puts the time and the state before each message, and so sends about a quarter more bytes.
SIZE_TOLERANCE = 1.35


@dataclass
class Sessions:
    """Some of one server's, which grow together."""

    server: Server
    model: WeatherModel
    count: int
    empty_bytes: int = 0
    conversations: list[Conversation] = field(init=False)

    def __post_init__(self) -> None:
        self.conversations = [Conversation(self.server) for _ in range(self.count)]

    async def grow(self, turns: int) -> list[float]:
        """One turn at a time, so that no two share a commit or a wake-up."""
        return [wait for it in self.conversations for wait in await it.until(turns)]

    async def measure(self, depth: int) -> Figures:
        server, stored = self.server, window(depth)
        await self.grow(stored.start)
        cpu, self.model.sent = await server.cpu_seconds(), Sent()
        waits = await self.grow(depth)
        size = server.stored_bytes() - self.empty_bytes
        waits += await self.grow(stored.stop)
        cpu, sent = await server.cpu_seconds() - cpu, self.model.sent

        # The instruction and four messages for each stored turn; then one more, and then three.
        expected = (2 * len(waits), len(waits) * (8 * depth + 6))
        if (sent.requests, sent.messages) != expected:
            problem = f"the model got {sent}, not (requests, messages) = {expected}"
            raise Failure(server, problem)
        await self.check_state()
        figures = {
            "cpu_ms": cpu / len(waits) * 1000,
            "wall_ms": statistics.median(waits) * 1000,
            "stored_bytes": round(size / (depth * self.count)),
            "messages": sent.messages // sent.requests,
            "sent_bytes": sent.size // sent.requests,
            "turns": len(waits),
        }
        if not self.empty_bytes:
            del figures["stored_bytes"]
        return {f"{name}@{depth}": value for name, value in figures.items()}

    async def check_state(self) -> None:
        last = self.conversations[-1]
        state = await self.server.ask(self.server.state(last.session))
        now = state.json() if state.status == 200 else {}
        if now.get("state", now).get("last_city") != last.city:
            raise Failure(self.server, f"its state is not {last.city}: {state}")


def window(depth: int) -> range:
    """How many turns are stored before each one that is measured."""
    reach = min(REACH, depth // 2)
    return range(depth - reach, depth + reach + 1)


async def measure(run: Run) -> Results:
    shallow, *deep = (2, 8, 30) if run.quick else (10, 100, 500)
    results: Results = {}
    for kind in run.contestants:
        progress(f"  {kind.name}, {shallow} turns")
        async with (
            WeatherModel() as model,
            run.server(kind, model, WHOLE_HISTORY) as server,
        ):
            count = 1 if run.quick else 200 if kind.ours else 5
            await Sessions(server, model, 1 + count // 10).grow(2 * shallow)
            results[kind.key] = await Sessions(server, model, count).measure(shallow)

    async with AsyncExitStack() as stack:
        everyone = []
        for kind in run.contestants:
            model = await stack.enter_async_context(WeatherModel())
            server = run.server(kind, model, WHOLE_HISTORY)
            await stack.enter_async_context(server)
            await server.ask(server.state("none"))  # ADK makes its tables only now.
            count = 10 if kind.ours and not run.quick else 1
            everyone.append(Sessions(server, model, count, server.stored_bytes()))
        for depth in deep:
            # They get there side by side, which saves minutes. Each is then warmed up again,
            # by the last two turns before its window, and measured while the others are idle.
            progress(f"  Everyone, {depth} turns")
            await asyncio.gather(*(it.grow(window(depth).start - 2) for it in everyone))
            for it in everyone:
                results[it.server.key] |= await it.measure(depth)
    sizes = {
        it.server: results[it.server.key][f"sent_bytes@{deep[-1]}"] for it in everyone
    }
    for server, size in sizes.items():
        if size > min(sizes.values()) * SIZE_TOLERANCE:
            all_sizes = {it.name: size for it, size in sizes.items()}
            raise Failure(server, f"the histories differ in bytes: {all_sizes}")
    return results


def report(results: Results) -> str:
    def rows(label: str, figure: str, compared: bool) -> list[Row]:
        return [
            Row(f"{label}, {it} stored", f"{figure}@{it}", min if compared else None)
            for it in depths(results, figure)
        ]

    every = [
        *rows("CPU ms", "cpu_ms", compared=True),
        *rows("Median wall ms", "wall_ms", compared=True),
        *rows("Bytes stored", "stored_bytes", compared=True),
        *rows("Messages a model call", "messages", compared=False)[-1:],
        *rows("Bytes a model call", "sent_bytes", compared=False)[-1:],
    ]
    return table("A turn", every, results)


def charts(results: Results) -> dict[str, str]:
    return {
        "cpu": by_depth("CPU ms a turn (log scales)", results, "cpu_ms"),
        "storage": by_depth(
            "Bytes stored a turn (log scales)", results, "stored_bytes"
        ),
    }
