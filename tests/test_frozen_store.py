"""The stores that releases have written, as they lie in PostgreSQL."""

import json
import subprocess
from pathlib import Path
from typing import Any

import pytest
from command import Command
from freeze_store import STORES
from postgres import PROGRAMS, Database, output_of
from rig import ScriptedModel, binary


@pytest.fixture(params=sorted(STORES.iterdir()), ids=lambda it: it.name)
def expected(request: Any, database: Database, biseo: Command) -> Any:
    """Loads a release's dump as the store of `biseo`, and gives what it should hold."""
    folder: Path = request.param
    load = ["-Xq", "-v", "ON_ERROR_STOP=1", "-f", folder / "postgres.sql"]
    output_of(f"{PROGRAMS}/psql", *load, database.url)
    biseo.env |= {"BISEO_DATA": database.url, "BISEO_USER": "me"}
    return json.loads((folder / "expected.json").read_text(encoding="utf-8"))


def reading(biseo: Command, command: str) -> list[Any]:
    """The JSON values that a command prints."""
    words = [binary(), *command.split(), "--json"]
    text = subprocess.check_output(words, env=biseo.env, cwd=biseo.folder, text=True)
    values = []
    while text := text.lstrip():
        value, end = json.JSONDecoder().raw_decode(text)
        values.append(value)
        text = text[end:]
    return values


def without_additions(new: Any, old: Any) -> Any:
    """A later version may add fields to an object, and change nothing else."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: without_additions(new[key], old[key]) for key in old if key in new}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return [without_additions(*pair) for pair in zip(new, old, strict=True)]
    return new


def test_all_that_a_release_stored_reads_back(biseo: Command, expected: Any) -> None:
    for command, output in expected["readings"].items():
        assert without_additions(reading(biseo, command), output) == output, command


def test_old_work_goes_on(biseo: Command, model: ScriptedModel, expected: Any) -> None:
    assert biseo("approve", expected["approval"])["status"] == "done"
    assert biseo("undo", expected["receipt"])["status"] == "done"
    assert biseo("settle", expected["action"], "done")["status"] == "done"
    model.saves("회고")
    biseo("run", "schedule", "회고도 잡아줘", "--session", "first", "--yes")
    assert "주간 회의 잡아줘" in json.dumps(model.requests[-1], ensure_ascii=False)

    titles = {it["title"] for it in biseo("records", "list", "schedule", "schedules")}
    assert {"치과", "회고"} <= titles and "주간 회의" not in titles
    assert "녹차를 좋아해요" in str(biseo("memory", "search", "schedule", "녹차"))
    assert biseo("verify")["faults"] == []
