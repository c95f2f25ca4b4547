"""Many sessions at once, each asking again as soon as it has its answer."""

import asyncio
import statistics
import time

from . import processes
from .run import progress
from .server import Failure, Server
from .tables import Figures
from .weather import Conversation

SESSIONS = 32


async def warm_up(server: Server) -> None:
    """Opens its connections to the model, and starts whatever workers it wants."""
    await asyncio.gather(*(Conversation(server).until(2) for _ in range(SESSIONS)))


async def saturate(server: Server, quick: bool) -> Figures:
    """Each client starts new sessions until the time is up, and finishes its last one."""
    seconds, turns = (1, 2) if quick else (10, 10)
    waits: list[float] = []
    failures: list[str] = []

    async def client() -> None:
        while time.perf_counter() < started + seconds:
            async with Conversation(server) as conversation:
                for _ in range(turns):
                    asked = time.perf_counter()
                    response = await conversation.attempt()
                    if conversation.is_answer(response):
                        waits.append(time.perf_counter() - asked)
                    else:
                        failures.append(str(response))

    cpu = await server.cpu_seconds()
    started, own_cpu = time.perf_counter(), time.process_time()
    await asyncio.gather(*(client() for _ in range(SESSIONS)))
    elapsed, own_cpu = time.perf_counter() - started, time.process_time() - own_cpu
    cpu = await server.cpu_seconds() - cpu
    if len(waits) < 2:
        raise Failure(server, f"its turns failed: {failures[0]}")
    if failures:
        progress(f"  {server.name}: the first failed turn got {failures[0][:500]}")
    return {
        "turns_per_second": len(waits) / elapsed,
        "median_ms": statistics.median(waits) * 1000,
        "p99_ms": statistics.quantiles(waits, n=100, method="inclusive")[-1] * 1000,
        "cpu_ms": cpu / len(waits) * 1000,
        "harness_cpu_ms": own_cpu / len(waits) * 1000,
        "resident_mb": processes.resident_mb(server.pid),
        "turns": len(waits) + len(failures),
        "failed": len(failures),
    }
