"""Biseo alone, on PostgreSQL: turns a second, and what each costs the database.

Statements are counted if the database has pg_stat_statements in `shared_preload_libraries`, and its
CPU time is if it runs on this machine. Nothing else should use it meanwhile. BEGIN and COMMIT are
left out, since PostgreSQL 15 counts a prepared one only once.
"""

import json
import subprocess
from collections import Counter
from contextlib import suppress
from pathlib import Path

from .. import processes
from ..load import SESSIONS, saturate, warm_up
from ..run import Run, progress
from ..server import Options
from ..tables import Figures, Results, Row, table
from ..weather import WeatherModel
from . import throughput

ROWS = [
    *throughput.ROWS,
    Row("CPU ms a turn of the database", "database_cpu_ms"),
    Row("Statements a turn, less BEGIN and COMMIT", "statements"),
    Row("synchronous_commit, fsync", "durability"),
]
CALLS = """
SELECT coalesce(json_object_agg(query, calls), '{}') FROM (
    SELECT query, sum(calls) AS calls FROM pg_stat_statements
    WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
        AND toplevel AND query !~ 'pg_stat_|^BEGIN|^COMMIT'
    GROUP BY query
) AS counted
"""
DURABILITY = (
    "SELECT current_setting('synchronous_commit') || ', ' || current_setting('fsync')"
)
CONNECTED = """
SELECT min(pid) FROM pg_stat_activity WHERE datname = current_database() AND usename = current_user
    AND pid <> pg_backend_pid() AND coalesce(inet_server_addr() = inet_client_addr(), true)
"""


def psql(url: str, query: str) -> str:
    """Nothing, if it fails."""
    command = ["psql", "--no-psqlrc", "-qAt", "--dbname", url, "--command", query]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        progress(f"  psql: {done.stderr.strip()}")
    return done.stdout.strip()


def postmaster(url: str) -> int | None:
    """The parent of one of Biseo's backends, if that is a process here."""
    with suppress(OSError, ValueError):
        backend = int(psql(url, CONNECTED))
        if Path(f"/proc/{backend}/comm").read_text().startswith("post"):
            return processes.parent(backend)
    return None


def statements(url: str) -> Counter[str]:
    return Counter(json.loads(psql(url, CALLS) or "{}"))


async def measure(run: Run) -> Results:
    url = run.postgres
    assert url
    psql(url, "CREATE EXTENSION IF NOT EXISTS pg_stat_statements")
    results: Results = {}
    for kind in run.ours:
        progress(f"  {kind.name}")
        async with (
            WeatherModel() as model,
            run.server(kind, model, Options(postgres=url)) as server,
        ):
            await warm_up(server)
            database, before = postmaster(url), statements(url)
            cpu = processes.cpu_seconds(database) if database else 0
            figures: Figures = await saturate(server, run.quick)
            turns = figures["turns"]
            if database:
                cpu = processes.cpu_seconds(database) - cpu
                figures["database_cpu_ms"] = cpu / turns * 1000
            if made := statements(url) - before:
                figures["statements"] = made.total() / turns
                figures["by_statement"] = {q: n / turns for q, n in made.most_common()}
        results[kind.key] = figures | {"durability": psql(url, DURABILITY)}
    return results


def report(results: Results) -> str:
    return table(f"{SESSIONS} sessions at once, on PostgreSQL", ROWS, results)
