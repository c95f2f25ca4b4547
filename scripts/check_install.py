"""Install Biseo as its users do, and have each installation book a meeting.

    python scripts/check_install.py [--dev] [git] [crates] [wheel]
    python scripts/check_install.py --binary FILE --wheel FILE

`git` installs the last commit; `crates` and `wheel` take the working tree. All build in
CARGO_TARGET_DIR, or else in target/install-check, and run in a temporary folder.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.getenv("CARGO_TARGET_DIR", ROOT / "target/install-check")).resolve()
MOST_CRATE_BYTES = 10_000_000
IN_EVERY_CRATE = ("LICENSE-APACHE", "LICENSE-MIT", "README.md")
# Settings, and paths by which the checkout could stand in for the installed package.
NOT_PASSED_ON = re.compile("BISEO_(?!CACHE)|MYPYPATH|PYTHONPATH")

REQUEST = "다음 주 화요일 세 시에 민수랑 회의"
NOW, ZONE = "2026-07-08T09:00:00+09:00", "Asia/Seoul"
MEETING = {
    "title": "회의",
    "date": "2026-07-14",
    "start_time": "15:00",
    "members": ["민수"],
}
ORDER = {"quantity": 10, "needed_by": "2026-07-10"}

# The packaged command is a member, so that every package is compiled.
PROJECT = """\
[package]
name = "meeting"
edition = "2024"

[dependencies]
biseo = "{version}"
biseo-agents = "{version}"
serde_json = "1"
tokio = {{ version = "1", features = ["macros", "rt-multi-thread"] }}

[workspace]
members = ["biseo-cli"]

[patch.crates-io]
"""


def run(folder: Path, *command: str | Path) -> str:
    print("+", *command, file=sys.stderr, flush=True)
    env = {k: v for k, v in os.environ.items() if not NOT_PASSED_ON.match(k)}
    env |= {"CARGO_TARGET_DIR": str(TARGET), "CARGO_INCREMENTAL": "0"}
    done = subprocess.run(
        command, cwd=folder, env=env, stdout=subprocess.PIPE, check=False
    )
    output = done.stdout.decode()
    if done.returncode:
        sys.exit(f"{output}{command[0]} ended with status {done.returncode}")
    return output


def expect_only(record: dict[str, Any], stored: str) -> None:
    found = [{key: it.get(key) for key in record} for it in json.loads(stored)]
    if found != [record]:
        sys.exit(f"expected only {record}, but the store has {stored}")


def ask(work: Path, biseo: Path, agent: str, request: str, collection: str) -> str:
    options = ["--json", "--data", "data", "--now", NOW, "--tz", ZONE]
    options += ["--user", "jiwoo"]
    run(work, biseo, "run", agent, request, "--yes", *options)
    return run(work, biseo, "records", "list", agent, collection, *options)


def try_binary(work: Path, biseo: Path) -> None:
    expect_only(MEETING, ask(work, biseo, "schedule", REQUEST, "schedules"))


def new_environment(folder: Path, *packages: str | Path) -> Path:
    """Returns the folder of its programs."""
    run(folder.parent, sys.executable, "-m", "venv", folder)
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    run(folder.parent, programs / "pip", "install", "--quiet", *packages)
    return programs


def try_wheel(work: Path, wheel: Path) -> None:
    programs = new_environment(work / "venv", wheel, "mypy")
    biseo = programs / "biseo"
    try_binary(work, biseo)
    run(work, programs / "python", "-c", "from biseo import ToolContext")
    run(work, biseo, "new", "supplies")
    # It imports `biseo`, which mypy refuses unless the package says that it is typed.
    run(work, programs / "mypy", "--strict", "supplies/tools.py")
    expect_only(
        ORDER, ask(work, biseo, "supplies", "Order 10 pens by Friday", "orders")
    )


def check_git(work: Path, dev: bool) -> None:
    source = ["--locked", "--git", ROOT.as_uri(), "biseo-cli"]
    profile = "dev" if dev else "release"
    run(work, "cargo", "install", *source, "--root", work, "--profile", profile)
    try_binary(work, work / "bin/biseo")


def unpack_crates(work: Path) -> dict[str, Path]:
    options = ["--workspace", "--locked", "--no-verify", "--allow-dirty"]
    run(ROOT, "cargo", "package", *options, "--target-dir", work)
    folders = {}
    for crate in sorted(work.glob("package/*.crate")):
        # With -m the files count as new, so that no earlier build is taken for theirs.
        run(work, "tar", "-xmzf", crate)
        folder = work / crate.stem
        missing = [name for name in IN_EVERY_CRATE if not (folder / name).is_file()]
        if missing:
            sys.exit(f"{crate.name} lacks {', '.join(missing)}")
        if crate.stat().st_size > MOST_CRATE_BYTES:
            sys.exit(f"{crate.name} is too large to publish")
        folders[re.split(r"-\d", crate.stem)[0]] = folder
    return folders


def new_project(work: Path, dev: bool) -> Path:
    crates, project = unpack_crates(work), work / "meeting"
    (project / "src").mkdir(parents=True)
    shutil.copy(ROOT / "scripts/check_install.rs", project / "src/main.rs")
    crates.pop("biseo-cli").rename(project / "biseo-cli")
    manifest = PROJECT.format(version=crates["biseo"].name.removeprefix("biseo-"))
    manifest += "".join(f"{k} = {{ path = '{v}' }}\n" for k, v in crates.items())
    if dev:
        # The checkout's versions and profile, so that what it has compiled is used again.
        shutil.copy(ROOT / "Cargo.lock", project)
        ours = (ROOT / "Cargo.toml").read_text(encoding="utf-8")
        manifest += "".join(re.findall(r"(?ms)^\[profile\.dev.*?(?=^\[|\Z)", ours))
    (project / "Cargo.toml").write_text(manifest, encoding="utf-8")
    return project


def check_crates(work: Path, dev: bool) -> None:
    project = new_project(work, dev)
    if dev:
        run(project, "cargo", "build", "--workspace")
    else:
        # Apart, so that neither lends the other a feature.
        for package in ("meeting", "biseo-cli"):
            run(project, "cargo", "build", "--release", "--package", package)
    built = TARGET / ("debug" if dev else "release")
    expect_only(MEETING, run(project, built / "meeting", REQUEST, NOW, ZONE))
    try_binary(work, built / "biseo")


def check_wheel(work: Path, dev: bool) -> None:
    maturin = new_environment(work / "builder", "maturin") / "maturin"
    profile = "dev" if dev else "release"
    run(ROOT, maturin, "build", "--profile", profile, "--out", work)
    (wheel,) = work.glob("*.whl")
    try_wheel(work, wheel)


def main() -> None:
    ways = {"git": check_git, "crates": check_crates, "wheel": check_wheel}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("ways", nargs="*", help="git, crates or wheel; default: all")
    parser.add_argument("--dev", action="store_true", help="use the dev profile")
    parser.add_argument("--binary", type=Path, help="try one that is already built")
    parser.add_argument("--wheel", type=Path, help="try one that is already built")
    args = parser.parse_args()
    if unknown := set(args.ways) - set(ways):
        parser.error(f"choose from {', '.join(ways)}, not {', '.join(unknown)}")

    built = [(try_binary, args.binary), (try_wheel, args.wheel)]
    checks: list[tuple[Any, Any]] = [(it, file.resolve()) for it, file in built if file]
    checks += [(ways[way], args.dev) for way in args.ways or ([] if checks else ways)]
    for check, argument in checks:
        with tempfile.TemporaryDirectory(prefix="biseo-install-") as work:
            check(Path(work).resolve(), argument)
        print(f"{check.__name__}: ok", flush=True)


if __name__ == "__main__":
    main()
