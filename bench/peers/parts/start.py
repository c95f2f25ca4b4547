"""From starting the process to the end of its first turn, and its memory when idle after that."""

import asyncio
import statistics
import time

from .. import processes
from ..charts import bars
from ..run import Run, progress
from ..server import Server
from ..tables import Figures, Results, Row, table
from ..weather import Conversation, WeatherModel

IDLE_SECONDS = 1
ROWS = [
    Row("Ms to the first reply", "reply_ms", min),
    Row("CPU ms by then", "cpu_ms", min),
    Row("Resident MB when idle", "idle_mb", min),
    Row("Processes", "processes"),
]


async def restart(server: Server) -> Figures:
    await server.stop()
    started = time.perf_counter()
    await server.start()
    await Conversation(server).until(1)
    elapsed, cpu = time.perf_counter() - started, processes.cpu_seconds(server.pid)
    await asyncio.sleep(IDLE_SECONDS)
    return {
        "reply_ms": elapsed * 1000,
        "cpu_ms": cpu * 1000,
        "idle_mb": processes.resident_mb(server.pid),
        "processes": len(processes.family(server.pid)),
    }


async def measure(run: Run) -> Results:
    results = {}
    for kind in run.contestants:
        progress(f"  {kind.name}")
        async with WeatherModel() as model, run.server(kind, model) as server:
            # This start does not count: it makes the store and fills the file cache.
            await Conversation(server).until(1)
            starts = [await restart(server) for _ in range(1 if run.quick else 5)]
        results[kind.key] = {
            row.key: statistics.median(it[row.key] for it in starts) for row in ROWS
        }
    return results


def report(results: Results) -> str:
    return table("From the start of the process", ROWS, results)


def charts(results: Results) -> dict[str, str]:
    return {
        "start": bars("Ms from process start to the first reply", results, "reply_ms"),
        "memory": bars("Resident MB when idle after one turn", results, "idle_mb"),
    }
