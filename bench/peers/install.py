"""Building Biseo and installing the peers."""

import os
import platform
import re
import subprocess
import sys
from pathlib import Path

from .run import progress

ROOT = Path(__file__).resolve().parents[2]
TARGET = ROOT / "target"
REQUIREMENTS = Path(__file__).with_name("requirements.txt")
NAMED = (
    *("google-adk", "langgraph", "langchain", "langchain-openai"),
    *("langgraph-checkpoint-sqlite", "openai"),
)
# Neither peer sets `synchronous`, so it is the default of the SQLite that their Python has.
SYNCS = """
import sqlite3, sys, tempfile
with tempfile.TemporaryDirectory() as folder:
    store = sqlite3.connect(folder + "/probe.db")
    for mode in ("delete", "wal"):
        store.execute("PRAGMA journal_mode = " + mode)
        store.execute("CREATE TABLE IF NOT EXISTS probe (it)")
        if store.execute("PRAGMA synchronous").fetchone()[0] != 2:
            sys.exit("This Python's SQLite does not default to synchronous = FULL.")
"""


def build_biseo() -> None:
    command = ["cargo", "build", "--release", "--bin=biseo", "--example=bench_server"]
    subprocess.run(command, cwd=ROOT, check=True)


def install_peers(venv: Path) -> None:
    installed, wanted = venv / REQUIREMENTS.name, REQUIREMENTS.read_text()
    python = venv / "bin/python"
    if not installed.exists() or installed.read_text() != wanted:
        progress("Installing the peers")
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        options = ["--quiet", "--disable-pip-version-check", "-r", str(REQUIREMENTS)]
        subprocess.run([python, "-m", "pip", "install", *options], check=True)
        installed.write_text(wanted)
    subprocess.run([python, "-c", SYNCS], check=True)


def conditions() -> str:
    """The machine, and the peers' versions."""
    named = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = named[1] if named else platform.machine()
    pins = dict(re.findall(r"(?m)^(\S+)==(\S+)$", REQUIREMENTS.read_text()))
    return (
        f"{len(os.sched_getaffinity(0))} cores of {processor}; Python {platform.python_version()}; "
        + ", ".join(f"{name} {pins[name]}" for name in NAMED)
    )
