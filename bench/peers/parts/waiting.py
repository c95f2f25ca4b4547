"""Biseo alone: memory while very many turns wait for a slow model, and whether all then finish.

A waiting turn takes two descriptors in the server and two here. If the limit on open files has no
room for that, the first clients hang up, and later fetch their turns by repeating their keys.
"""

import asyncio
import resource
import time

from .. import processes
from ..run import Run, progress
from ..server import Failure, Options, Server, until
from ..tables import Figures, Results, Row, table
from ..weather import Conversation, WeatherModel
from ..wire import Connection, connect

SPARE_FILES = 500
BATCH = 100
ROWS = [
    Row("Turns waiting at once", "turns"),
    Row("Of those, with their client connected", "connected"),
    Row("Resident MB before", "idle_mb"),
    Row("Resident MB while all wait", "waiting_mb"),
    Row("kB a waiting turn", "kb_per_turn"),
    Row("Peak resident MB, until all have finished", "peak_mb"),
    Row("Seconds to finish, once the model answers", "finish_seconds"),
    Row("Failed turns", "failed"),
]


class Client:
    """One session's only turn."""

    connection: Connection

    def __init__(self, server: Server) -> None:
        self.server, self.conversation = server, Conversation(server)
        self.request = self.conversation.question(key="only")

    async def ask(self) -> None:
        self.connection = await connect(self.server.port)
        self.response = self.connection.send(self.request)

    async def finish(self) -> str | None:
        """What went wrong, if anything did."""
        response = await self.response
        self.connection.close()
        return None if self.conversation.is_answer(response) else str(response)


async def wait_together(server: Server, model: WeatherModel, turns: int) -> Figures:
    files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    connected = min(turns, files - SPARE_FILES - turns)
    if connected < 0:
        raise Failure(server, f"{turns} turns need more than {files} open files")
    clients = [Client(server) for _ in range(turns)]
    leaving, staying = clients[: turns - connected], clients[turns - connected :]

    await Conversation(server).until(1)
    idle = processes.resident_mb(server.pid)
    held = model.held = []

    async def start(batch: list[Client]) -> None:
        expected = len(held) + len(batch)
        await asyncio.gather(*(it.ask() for it in batch))
        if not await until(lambda: len(held) >= expected, seconds=60):
            early = [it.response.result() for it in batch if it.response.done()]
            raise Failure(server, f"only {len(held)} reached the model: {early[:1]}")

    for batch in batches(leaving):
        await start(batch)
        for client in batch:
            client.connection.close()
    for batch in batches(staying):
        await start(batch)
    await asyncio.sleep(1)
    waiting = processes.resident_mb(server.pid)
    if len(held) != turns or len(model.callers) < turns:
        raise Failure(server, f"{len(model.callers)} calls wait, not {turns}")

    started = time.perf_counter()
    model.release()
    outcomes = await asyncio.gather(*(it.finish() for it in staying))
    for batch in batches(leaving):
        await asyncio.gather(*(it.ask() for it in batch))
        outcomes += await asyncio.gather(*(it.finish() for it in batch))
    elapsed = time.perf_counter() - started
    if failures := [it for it in outcomes if it]:
        progress(f"  The first failed turn got {failures[0][:800]}")
    return {
        "turns": turns,
        "connected": connected,
        "idle_mb": idle,
        "waiting_mb": waiting,
        "kb_per_turn": (waiting - idle) * 1000 / turns,
        "peak_mb": processes.peak_resident_mb(server.pid),
        "finish_seconds": elapsed,
        "failed": len(failures),
    }


def batches(clients: list[Client]) -> list[list[Client]]:
    """Each is small enough for a listener's backlog."""
    return [clients[at : at + BATCH] for at in range(0, len(clients), BATCH)]


async def measure(run: Run) -> Results:
    turns = 200 if run.quick else 10_000
    # One user gets only three quarters of the running turns.
    options = Options(variables={"BISEO_RUNNING_TURNS": str(2 * turns)})
    results = {}
    for kind in run.ours:
        progress(f"  {kind.name}")
        async with WeatherModel() as model, run.server(kind, model, options) as server:
            results[kind.key] = await wait_together(server, model, turns)
    return results


def report(results: Results) -> str:
    return table("A slow model", ROWS, results)
