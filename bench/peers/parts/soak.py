"""Biseo alone: memory under ten minutes of steady load, over sessions that come and go."""

import asyncio
import statistics
import time

from .. import processes
from ..charts import lines
from ..run import Run
from ..server import Server
from ..tables import Figures, Results, Row, table
from ..weather import Conversation, WeatherModel

CLIENTS, TURNS_PER_SECOND, TURNS_PER_SESSION = 20, 100, 20
SAMPLES = 120
ROWS = [
    Row("Minutes", "minutes"),
    Row("Turns", "turns"),
    Row("Failed turns", "failed"),
    Row("Resident MB in the second tenth of that time", "early_mb"),
    Row("Resident MB in the last tenth", "late_mb"),
    Row("MB a minute that it grew in the second half", "growth_mb"),
    Row("Processes at the end", "processes"),
]


async def soak(run: Run, kind: type[Server], seconds: float) -> Figures:
    answered: list[bool] = []
    samples: list[tuple[float, float]] = []

    async def wait_for(offset: float) -> None:
        await asyncio.sleep(started + offset - time.monotonic())

    async def client(index: int) -> None:
        slots = range(index, round(seconds * TURNS_PER_SECOND), CLIENTS)
        for first in range(0, len(slots), TURNS_PER_SESSION):
            async with Conversation(server) as conversation:
                for slot in slots[first : first + TURNS_PER_SESSION]:
                    await wait_for(slot / TURNS_PER_SECOND)
                    response = await conversation.attempt()
                    answered.append(conversation.is_answer(response))

    async def sample() -> None:
        for index in range(SAMPLES + 1):
            offset = seconds * index / SAMPLES
            await wait_for(offset)
            samples.append((offset / 60, processes.resident_mb(server.pid)))

    async with WeatherModel() as model, run.server(kind, model) as server:
        started = time.monotonic()
        await asyncio.gather(sample(), *map(client, range(CLIENTS)))
        elapsed = time.monotonic() - started
        members = len(processes.family(server.pid))
    minutes, sizes = zip(*samples)
    tenth, half = SAMPLES // 10, SAMPLES // 2
    return {
        "minutes": elapsed / 60,
        "turns": len(answered),
        "failed": answered.count(False),
        "early_mb": statistics.median(sizes[tenth : 2 * tenth]),
        "late_mb": statistics.median(sizes[-tenth:]),
        "growth_mb": statistics.linear_regression(minutes[half:], sizes[half:]).slope,
        "processes": members,
        "samples": samples,
    }


async def measure(run: Run) -> Results:
    """The load is light enough for both kinds of tool to run side by side."""
    seconds = 5 if run.quick else 600
    figures = await asyncio.gather(*(soak(run, it, seconds) for it in run.ours))
    return {kind.key: it for kind, it in zip(run.ours, figures)}


def report(results: Results) -> str:
    return table(f"{TURNS_PER_SECOND} turns a second", ROWS, results)


def charts(results: Results) -> dict[str, str]:
    series = {key: figures["samples"] for key, figures in results.items()}
    title = f"Resident MB at {TURNS_PER_SECOND} turns a second"
    return {"soak": lines(title, "minutes", series, log=False)}
