"""Measures Biseo beside google-adk and LangGraph, over HTTP and with one scripted model.

Each part's figures are merged into a JSON file under target/, contestant by contestant, and its
table shows all that the file has. So one part, or one contestant, can be run again alone.
"""

import argparse
import asyncio
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Protocol

from . import faults
from .contestants import CONTESTANTS
from .install import ROOT, TARGET, build_biseo, conditions, install_peers
from .parts import cpu, long, postgres, soak, start, throughput, waiting
from .run import Run, progress
from .server import Failure, Programs
from .tables import Results


class Part(Protocol):
    """A module. It may also have `charts(results)`, which gives SVG by name."""

    async def measure(self, run: Run) -> Results: ...

    def report(self, results: Results) -> str: ...


PARTS: dict[str, Part] = {
    "cpu": cpu,
    "throughput": throughput,
    "start": start,
    "long": long,
    "waiting": waiting,
    "faults": faults,
    "postgres": postgres,
    "soak": soak,
}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m bench.peers", description=__doc__)
    add = parser.add_argument
    every = f"{', '.join(PARTS)}; default: all but soak, and postgres only with its URL"
    add("parts", nargs="*", metavar="PART", help=every)
    add("--quick", action="store_true", help="tiny sizes, to see that it works")
    add("--biseo", type=Path, metavar="PATH", help="the binary; default: build it")
    add("--rust-agent", type=Path, metavar="PATH", help="the example bench_server")
    add("--postgres", metavar="URL", help="a database that the benchmark may fill")
    starts = f"those whose keys start so, with commas between: {', '.join(CONTESTANTS)}"
    add("--only", default="", metavar="NAMES", help=starts)
    add("--charts", action="store_true", help="write SVG charts to docs/images")
    add("--show", action="store_true", help="measure nothing; use the saved figures")
    args = parser.parse_intermixed_args()

    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}; choose from {every}")
    if "postgres" in args.parts and not (args.postgres or args.show):
        parser.error("the part postgres needs --postgres URL")
    names = tuple(args.only.split(","))
    args.only = [it for key, it in CONTESTANTS.items() if key.startswith(names)]
    if not args.only:
        parser.error(f"--only takes {starts}")
    left_out = () if args.show else ("soak",) if args.postgres else ("soak", "postgres")
    args.parts = args.parts or [name for name in PARTS if name not in left_out]
    return args


def prepare(args: argparse.Namespace, scratch: Path) -> Run:
    programs = Programs(
        biseo=(args.biseo or TARGET / "release/biseo").resolve(),
        rust_agent=(
            args.rust_agent or TARGET / "release/examples/bench_server"
        ).resolve(),
        peers=TARGET / "peers",
        scratch=scratch,
    )
    run = Run(programs, args.only, args.quick, args.postgres)
    if run.ours and not (args.biseo and args.rust_agent):
        build_biseo()
    # Biseo's Python tools run in the same interpreter.
    install_peers(programs.peers)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    return run


def measure(name: str, run: Run) -> Results:
    load, started = os.getloadavg()[0], time.monotonic()
    progress(f"Measuring {name}, at a load average of {load:.1f}")
    results = asyncio.run(PARTS[name].measure(run))
    progress(f"  That took {time.monotonic() - started:.0f} s.")
    return results


def show(name: str, results: Results, with_charts: bool) -> None:
    print(f"## {name}\n\n{PARTS[name].report(results)}\n", flush=True)
    if with_charts and (charts := getattr(PARTS[name], "charts", None)):
        for chart, svg in charts(results).items():
            (ROOT / f"docs/images/bench-{chart}.svg").write_text(svg)


def main() -> None:
    args = arguments()
    TARGET.mkdir(exist_ok=True)
    file = TARGET / ("peers-quick.json" if args.quick else "peers.json")
    saved: dict[str, Any] = json.loads(file.read_text()) if file.exists() else {}
    with tempfile.TemporaryDirectory(prefix="peers-", dir=TARGET) as scratch:
        run = None if args.show else prepare(args, Path(scratch))
        for name in args.parts:
            if run:
                saved[name] = saved.get(name, {}) | measure(name, run)
                saved["conditions"] = conditions()
                file.write_text(json.dumps(saved, indent=1, ensure_ascii=False))
            if saved.get(name):
                show(name, saved[name], args.charts)
    print(saved.get("conditions", "Nothing has been measured."))


if __name__ == "__main__":
    try:
        main()
    except (Failure, subprocess.CalledProcessError) as failure:
        sys.exit(str(failure))
