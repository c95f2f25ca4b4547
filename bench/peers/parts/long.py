"""Biseo alone: CPU time a turn in a very long session, with the default context window.

The history grows to the window and is then cut to half, so a turn's cost rises and falls. A figure
is the mean over whole cycles, on both sides of the trimming that is nearest to its depth.
"""

from dataclasses import dataclass

from ..run import Run, progress
from ..server import Failure, Options, Server
from ..tables import Figures, Results, Row, depths, table
from ..weather import Conversation, Sent, WeatherModel

CYCLES_A_SIDE = 2


@dataclass(frozen=True)
class Trimming:
    turns: int
    cpu_seconds: float
    sent_messages: int


async def trimmings(server: Server, model: WeatherModel, depth: int) -> list[Trimming]:
    """Talks on until there are enough of them beyond the depth."""
    found: list[Trimming] = []
    total = previous = 0
    async with Conversation(server) as conversation:
        while len(found) <= CYCLES_A_SIDE or found[-CYCLES_A_SIDE - 1].turns < depth:
            model.sent = Sent()
            await conversation.turn()
            messages = model.sent.messages
            total += messages
            # A trimming between a turn's two calls makes two turns in a row shorter.
            if messages < previous and not (
                found and found[-1].turns == conversation.turns - 1
            ):
                cpu = await server.cpu_seconds()
                found.append(Trimming(conversation.turns, cpu, total))
            previous = messages
            if conversation.turns > 2 * depth:
                raise Failure(server, "its history was not trimmed")
    return found


def around(depth: int, found: list[Trimming]) -> Figures:
    inner = range(CYCLES_A_SIDE, len(found) - CYCLES_A_SIDE)
    middle = min(inner, key=lambda it: abs(found[it].turns - depth))
    first, last = found[middle - CYCLES_A_SIDE], found[middle + CYCLES_A_SIDE]
    turns = last.turns - first.turns
    return {
        f"cpu_ms@{depth}": (last.cpu_seconds - first.cpu_seconds) / turns * 1000,
        f"messages@{depth}": (last.sent_messages - first.sent_messages) // (2 * turns),
        f"turns@{depth}": f"{first.turns:,} to {last.turns:,}",
    }


async def measure(run: Run) -> Results:
    near, far = (40, 120) if run.quick else (1000, 10_000)
    options = Options(history_tokens=1000 if run.quick else None)
    results = {}
    for kind in run.ours:
        progress(f"  {kind.name}")
        async with WeatherModel() as model, run.server(kind, model, options) as server:
            found = await trimmings(server, model, far)
        results[kind.key] = around(near, found) | around(far, found)
    return results


def report(results: Results) -> str:
    labels = {
        "cpu_ms": "CPU ms a turn",
        "messages": "Messages a model call",
        "turns": "Turns measured",
    }
    rows = [
        Row(f"{label}, {depth:,} stored", f"{figure}@{depth}")
        for figure, label in labels.items()
        for depth in depths(results, figure)
    ]
    return table("One long session", rows, results)
