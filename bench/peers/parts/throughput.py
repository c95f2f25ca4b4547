"""Turns a second, with many sessions at once."""

from ..charts import bars
from ..load import SESSIONS, saturate, warm_up
from ..run import Run, progress
from ..tables import Results, Row, table
from ..weather import WeatherModel

ROWS = [
    Row("Turns a second", "turns_per_second", max),
    Row("Median ms", "median_ms", min),
    Row("99th percentile ms", "p99_ms", min),
    Row("CPU ms a turn", "cpu_ms", min),
    Row("Resident MB afterwards", "resident_mb", min),
    Row("Turns", "turns"),
    Row("Failed turns", "failed"),
    Row("CPU ms a turn of the model and the clients", "harness_cpu_ms"),
]


async def measure(run: Run) -> Results:
    results = {}
    for kind in run.contestants:
        progress(f"  {kind.name}")
        async with WeatherModel() as model, run.server(kind, model) as server:
            await warm_up(server)
            results[kind.key] = await saturate(server, run.quick)
    return results


def report(results: Results) -> str:
    return table(f"{SESSIONS} sessions at once", ROWS, results)


def charts(results: Results) -> dict[str, str]:
    title = f"Turns a second, with {SESSIONS} sessions at once"
    return {"throughput": bars(title, results, "turns_per_second")}
