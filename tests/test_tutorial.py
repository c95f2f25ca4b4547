"""The files and commands of docs/tutorial.md and docs/migrating.md, through the binary."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from command import ROOT, Command
from rig import TIMEOUT_S, binary

CACHE = Path(os.environ.get("BISEO_CACHE") or Path.home() / ".cache/biseo")
ID = r"(?:approval|Receipt) (\w{12})"


def blocks(page: str) -> list[tuple[str, str]]:
    """The language and the text of each code block."""
    return re.findall(r"```(\w+)\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def apply_diff(file: Path, diff: str) -> None:
    lines = diff.splitlines(keepends=True)
    before = "".join(it[1:] for it in lines if it[0] != "+")
    after = "".join(it[1:] for it in lines if it[0] != "-")
    assert file.read_text().count(before) == 1
    file.write_text(file.read_text().replace(before, after))


def type_in(biseo: Command, console: str, ids: dict[str, str]) -> int:
    """Runs each `$` line, and returns the last status. `ids` maps the page's to this run's."""
    status = 0
    for step in re.split(r"^\$ ", console, flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        program, *args = [ids.get(it, it) for it in shlex.split(command)]
        if program == "export":
            biseo.env.update(it.split("=") for it in args)
            continue
        done = subprocess.run(
            [binary(), *args],
            cwd=biseo.folder,
            env=biseo.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=TIMEOUT_S,
            check=False,
        )
        ids.update(zip(re.findall(ID, shown), re.findall(ID, done.stdout)))
        for line in shown.splitlines():
            words = " ".join(ids.get(it, it) for it in line.split())
            assert words in " ".join(done.stdout.split()), done.stdout
        status = done.returncode
    return status


@pytest.mark.skipif(
    not any(CACHE.glob("models/*paraphrase-multilingual-MiniLM*")),
    reason="needs the matcher's weights",
)
def test_the_tutorial_prints_what_it_shows(biseo):
    (biseo.folder / "cache").mkdir()
    (biseo.folder / "cache/models").symlink_to(CACHE / "models")
    ids: dict[str, str] = {}
    statuses = []
    for language, text in blocks("docs/tutorial.md"):
        first, _, rest = text.partition("\n")
        if language == "console":
            statuses.append(type_in(biseo, text, ids))
        elif language == "diff":
            apply_diff(biseo.folder / first.removeprefix("--- "), rest)
        else:
            biseo.write(first.removeprefix("# "), rest)
    assert statuses == [0, 0, 0, 0, 1, 0]
    assert biseo("records", "list", "rooms", "bookings") == []


@pytest.fixture
def migrated(biseo):
    biseo.copy_files("docs/migrating.md")


def test_an_order_waits_for_the_next_process_and_sets_state(biseo, model, migrated):
    model.calls("order", item="pens", quantity=10)
    lines = dict(blocks("docs/migrating.md"))["sh"].splitlines()
    asked, approved = [biseo(*shlex.split(line)[1:]) for line in lines]
    assert asked["status"] == "waiting"
    assert approved["receipts"][0]["changes"][0]["after"]["quantity"] == 10
    biseo("run", "desk", "What was that?", "--session", "s1")
    assert "The last item was pens." in model.requests[-1]["messages"][0]["content"]


def test_a_bound_and_a_rule_stop_an_order(biseo, model, migrated):
    model.calls("order", item="pens", quantity=101)
    model.calls("order", item="laptop", quantity=1)
    turn = biseo("run", "desk", "Go", "--yes")
    assert "100" in turn["calls"][0]["reason"]
    assert turn["calls"][1]["reason"] == "Only IT orders laptops."
    assert turn["receipts"] == []


def test_the_case_passes_only_on_the_right_order(biseo, model, migrated):
    for quantity, status in [(10, 0), (11, 1)]:
        model.calls("order", item="pens", quantity=quantity)
        biseo("eval", "desk", "--repeat", "1", status=status)


def test_a_structured_answer_is_the_turns_output(biseo, model, migrated):
    model.says('{"team": "it", "urgent": true}')
    turn = biseo("run", "tickets", "My laptop is on fire")
    assert turn["output"] == {"team": "it", "urgent": True}
