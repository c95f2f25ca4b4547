"""Break each promise in turn, in a copy of the source, and see the simulator catch it.

    python scripts/break_promises.py [NAME_OF_A_BREAK...]

All breaks are patched into one build, and an environment variable turns on one at a
time. It exits with 1 if a break goes unnoticed, or if the simulator fails with none.
"""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
COPY = TARGET / "broken-promises"
# Cargo hashes a crate's path within its workspace. Under another name the copies get
# their own artifacts, while the third-party ones in the target folder are shared.
CRATES = "broken"
TEST = "simulation::seeded_runs_keep_every_promise"
# Most breaks show in the first few runs.
RUNS = ["30", "250", "2000"]

SWITCH = """
#[doc(hidden)]
pub fn broken(name: &str) -> bool {
    use std::sync::LazyLock;
    static ON: LazyLock<String> =
        LazyLock::new(|| std::env::var("BISEO_BREAK").unwrap_or_default());
    *ON == name
}
"""

# `--lib` would build every crate's tests, and `-p` would change dependencies' features.
ONLY_BISEOS_TESTS = """
[lib]
name = "unused"
path = "unused.rs"

[[test]]
name = "simulator"
path = "src/lib.rs"
"""


@dataclass(frozen=True)
class Patch:
    """Replaces `old` with `new`, in which `$old` is that text and `$on` the switch."""

    file: str
    old: str
    new: str


@dataclass(frozen=True)
class Break:
    promise: str
    name: str
    patches: list[Patch]


def unless_broken(file: str, condition: str) -> Patch:
    return Patch(file, condition, "!$on && $old")


def or_broken(file: str, condition: str) -> Patch:
    return Patch(file, condition, "($on || $old)")


GUARD = "biseo-core/src/guard.rs"
VIEW = "biseo-core/src/view.rs"
MACHINE = "biseo-core/src/machine.rs"
COMMIT = "biseo-store/src/commit.rs"
RECORDS = "biseo/src/tool/records.rs"
DRIVER = "biseo/src/driver/"
SETTLEMENT = DRIVER + "settlement.rs"

BREAKS = [
    Break(
        "P1",
        "tool_names_match_by_prefix",
        [
            Patch(
                GUARD,
                "offer.spec.name == call.tool",
                "$old || $on && call.tool.starts_with(&offer.spec.name)",
            ),
            Patch(
                "biseo/src/agent/loaded.rs",
                "tool.spec().name == name",
                "$old || $on && name.starts_with(&tool.spec().name)",
            ),
        ],
    ),
    Break(
        "P1",
        "schema_is_not_checked",
        [
            Patch(
                "biseo-core/src/repair/mod.rs",
                "Ok(()) => Ok(value),",
                "$old Err(_) if $on => Ok(value),",
            )
        ],
    ),
    Break(
        "P2",
        "reading_deletes",
        [
            Patch(
                RECORDS,
                "let rows = self.noted(query, narrowed).await?;",
                "$old if $on && self.scene.effect == crate::Effect::Read"
                " && let Some(row) = rows.first()"
                " { self.stage(name, row, Some(&row.fields), None)?; }",
            )
        ],
    ),
    Break(
        "P3",
        "budget_is_not_checked",
        [unless_broken(GUARD, "offer.spec.effect != Effect::Read")],
    ),
    Break(
        "P3",
        "decision_begins_a_new_request",
        [
            Patch(
                DRIVER + "intake.rs",
                "let Request { user, model, read_only, .. } =",
                "let mut asked = asked; if $on { asked.id = self.log.next_seq(); } $old",
            )
        ],
    ),
    Break(
        "P4",
        "yes_covers_other_changes",
        [or_broken(SETTLEMENT, "plan.edits == shown.edits")],
    ),
    Break(
        "P4",
        "yes_covers_other_warnings",
        [Patch(SETTLEMENT, "now.eq(then)", "($old || $on)")],
    ),
    Break(
        "P4",
        "yes_overtakes_its_proposal",
        [
            Patch(
                DRIVER + "mod.rs",
                "seen_until < it.at",
                "(if $on { arrived } else { seen_until }) < it.at",
            )
        ],
    ),
    Break(
        "P5",
        "commit_skips_its_reads",
        [unless_broken(COMMIT, "records::versions(db, &read.query)? != read.seen")],
    ),
    Break(
        "P5",
        "verdict_is_committed_first",
        [
            Patch(
                DRIVER + "committing.rs",
                "let (events, commit) = proposal.settle(attempt, &self.occasion()?);",
                "$old let mut events = events;"
                " if $on && commit.receipt.is_some() && events.len() > 1"
                " { self.log.push(events.remove(0)); self.log.flush().await?; }",
            )
        ],
    ),
    Break(
        "P6",
        "every_action_is_retried",
        [or_broken(DRIVER + "actions.rs", "tool.idempotent\n")],
    ),
    Break(
        "P6",
        "intent_is_stored_late",
        [
            Patch(
                DRIVER + "actions.rs",
                "self.log.commit(std::mem::take(&mut events), Commit::default()).await?;",
                "if $on { events.drain(..).for_each(|it| self.log.push(it)); }"
                " else { $old }",
            )
        ],
    ),
    Break(
        "P7",
        "queries_ignore_access",
        [
            Patch(
                RECORDS,
                "conditions.extend(collection.access.readable(self.scene.viewer()));",
                "if !$on { $old }",
            )
        ],
    ),
    Break(
        "P7",
        "anyone_may_write",
        [or_broken(RECORDS, "collection.access.may_write(viewer, row)")],
    ),
    Break(
        "P8",
        "empty_filter_deletes",
        [Patch(RECORDS, "if filter.is_empty() {", "if !$on && filter.is_empty() {")],
    ),
    Break(
        "P8",
        "sweeps_pass",
        [unless_broken(GUARD, "!read.narrowed")],
    ),
    Break(
        "P8",
        "bulk_is_not_confirmed",
        [unless_broken(SETTLEMENT, "guard::is_bulk(plan, at.limits)")],
    ),
    Break(
        "P9",
        "failed_turn_drops_receipts",
        [
            Patch(
                VIEW,
                "turn.receipts.extend(called.outcome.receipt().cloned());",
                "if !($on && ending.status == Status::Failed) { $old }",
            )
        ],
    ),
    Break(
        "P9",
        "claims_are_believed",
        [Patch("biseo-core/src/judge.rs", "let unbacked =", "$old !$on &&")],
    ),
    Break(
        "P10",
        "history_is_cut_silently",
        [unless_broken(DRIVER + "ask.rs", "self.log.window > 1")],
    ),
    Break(
        "P10",
        "result_is_cut_silently",
        [
            Patch(
                "biseo-core/src/history.rs",
                "self.result_trimmed = true;",
                "self.result_trimmed = !$on;",
            )
        ],
    ),
    Break(
        "P11",
        "reply_precedes_its_commit",
        [
            Patch(
                DRIVER + "mod.rs",
                "self.log.finish(self.agent.memory).await?;",
                "if !$on { $old }",
            )
        ],
    ),
    Break(
        "P11",
        "interrupted_calls_get_no_result",
        [
            Patch(
                MACHINE,
                "if let unsettled @ [first, ..] = self.unsettled()",
                "$old && !($on && halt.is_some())",
            )
        ],
    ),
]


def patched_source() -> dict[str, bytes]:
    """The files of the copy, by their paths within it."""
    files = {
        f"{CRATES}/{path.relative_to(ROOT / 'crates').as_posix()}": path.read_bytes()
        for path in (ROOT / "crates").rglob("*")
        if path.is_file()
    }
    manifest = (ROOT / "Cargo.toml").read_text()
    files["Cargo.toml"] = manifest.replace('"crates/', f'"{CRATES}/').encode()
    files["Cargo.lock"] = (ROOT / "Cargo.lock").read_bytes()
    files[f"{CRATES}/biseo/Cargo.toml"] += ONLY_BISEOS_TESTS.encode()
    files[f"{CRATES}/biseo/unused.rs"] = b"//! Nothing.\n"
    files[f"{CRATES}/biseo-core/src/lib.rs"] += SWITCH.encode()
    for each in BREAKS:
        for patch in each.patches:
            name = f"{CRATES}/{patch.file}"
            text = files[name].decode()
            if text.count(patch.old) != 1:
                sys.exit(f"{each.name}: {patch.file} must have {patch.old!r} once")
            crate = "crate" if patch.file.startswith("biseo-core/") else "biseo_core"
            new = patch.new.replace("$on", f'{crate}::broken("{each.name}")')
            new = new.replace("$old", patch.old)
            files[name] = text.replace(patch.old, new).encode()
    return files


def write_copy(files: dict[str, bytes]) -> None:
    """Leaves equal files alone, so that the next build redoes only what has changed."""
    for name, content in files.items():
        path = COPY / name
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    for path in list(COPY.rglob("*")):
        if path.is_file() and path.relative_to(COPY).as_posix() not in files:
            path.unlink()


def build() -> str:
    """Builds the copy's simulator, and gives the path of the program."""
    command = ["cargo", "test", "--locked", "--no-run", "--test", "simulator"]
    command += ["--target-dir", str(TARGET), "--message-format=json-render-diagnostics"]
    # The simulator runs no local model, and optimising that crate takes minutes.
    command += ["--config", "profile.dev.package.biseo-local.opt-level=0"]
    built = subprocess.run(command, cwd=COPY, stdout=subprocess.PIPE, check=True)
    messages = map(json.loads, built.stdout.splitlines())
    return str(next(it["executable"] for it in messages if it.get("executable")))


def simulate(program: str, name: str, **env: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [program, "--exact", TEST],
        env={**os.environ, "BISEO_BREAK": name, "RUST_BACKTRACE": "0", **env},
        capture_output=True,
        text=True,
        check=False,
    )


def is_caught(program: str, each: Break) -> bool:
    breach = re.compile(rf"^{each.promise} broke in (.*)$", re.MULTILINE)
    outputs = (simulate(program, each.name, BISEO_SIM_RUNS=it).stdout for it in RUNS)
    found = next(filter(None, map(breach.search, outputs)), None)
    verdict = f"caught in {found[1]}" if found else "NOT CAUGHT"
    print(f"{each.promise} {each.name}: {verdict}", flush=True)
    return found is not None


def main() -> None:
    names = set(sys.argv[1:])
    if unknown := names - {each.name for each in BREAKS}:
        sys.exit(f"no such break: {', '.join(sorted(unknown))}")
    write_copy(patched_source())
    program = build()
    control = simulate(program, "")
    if control.returncode != 0 or "1 passed" not in control.stdout:
        sys.exit(f"the simulator does not pass with no break:\n{control.stdout}")
    print("With no break, every promise holds.", flush=True)
    wanted = [each for each in BREAKS if not names or each.name in names]
    missed = [each.name for each in wanted if not is_caught(program, each)]
    if missed:
        sys.exit(f"not caught: {', '.join(missed)}")


if __name__ == "__main__":
    main()
