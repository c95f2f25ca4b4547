"""Laya's network in Biseo, in full precision and quantised, beside Laya's own package.

    python scripts/laya_stand_in.py base target/laya-base
    python bench/decide.py target/release/biseo target/laya-base

Needs laya==0.4.15. Each engine is a process that answers JSON lines on all cores, and they take
turns. Linux only.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

ROOT = Path(__file__).parent.parent
ROUNDS = 7
STARTS = 3
FILLER = "Our card was billed two times in March, so we would like one of them back. "
QUESTION = {
    "type": "choice",
    "instructions": "Which team should take this ticket?",
    "criteria": {
        "billing": "charges and refunds",
        "support": "faults",
        "sales": "new orders",
    },
}


class Engine:
    def __init__(self, command: list[str]) -> None:
        self.log = tempfile.TemporaryFile("w+")  # noqa: SIM115
        started = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            text=True,
        )
        self.answer(json.dumps({"state": "Hello", "questions": {"q": QUESTION}}))
        self.ready = time.perf_counter() - started

    def answer(self, request: str) -> Any:
        assert self.process.stdin and self.process.stdout
        print(request, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def seconds(self, request: str) -> float:
        # The threads of the engine before this one spin for a moment.
        time.sleep(0.25)
        started = time.perf_counter()
        assert "answers" in self.answer(request)
        return time.perf_counter() - started

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024

    def close(self) -> str:
        """What it wrote to standard error."""
        self.process.communicate()
        self.log.seek(0)
        return self.log.read()


def row(label: str, figures: list[float], unit: str) -> None:
    ratios = (f"{it:.0f} {unit} ({figures[0] / it:.1f}×)" for it in figures[1:])
    print(f"| {label} | {figures[0]:.0f} {unit} | {' | '.join(ratios)} |", flush=True)


def readiness(commands: list[list[str]]) -> None:
    times, loads = [], []
    for command in commands:
        own = []
        for _ in range(STARTS):
            engine = Engine(command)
            own.append(engine.ready * 1e3)
            loads += [
                float(it.split()[0]) * 1e3
                for it in engine.close().split("loaded in ")[1:]
            ]
        times.append(statistics.median(own))
    row("process start to first answer", times, "ms")
    row(
        "the same, beside Laya's `load` alone",
        [statistics.median(loads), *times[1:]],
        "ms",
    )


def speed(engines: list[Engine], checkpoint: str) -> None:
    tokenizer = Tokenizer.from_file(f"{checkpoint}/tokenizer/tokenizer.json")
    filler = tokenizer.encode(FILLER * 40, add_special_tokens=False).ids
    for tokens, count in [(60, 1), (60, 5), (400, 1), (400, 5)]:
        questions = {f"q{n}": QUESTION for n in range(count)}
        request = json.dumps(
            {"state": tokenizer.decode(filler[:tokens]), "questions": questions}
        )
        rounds = [
            [it.seconds(request) * 1e3 for it in engines] for _ in range(ROUNDS + 1)
        ]
        row(
            f"{tokens} tokens, {count} × question",
            [statistics.median(it) for it in zip(*rounds[1:])],
            "ms",
        )
    row("peak memory", [it.peak_megabytes() for it in engines], "MB")


def drift(engines: list[Engine]) -> None:
    requests = (ROOT / "tests/laya/requests.jsonl").read_text().splitlines()

    def shares(engine: Engine) -> list[list[float]]:
        answers = (
            it
            for line in requests
            for it in engine.answer(line).get("answers", {}).values()
        )
        return [
            [1 - it["noul"], it["noul"]]
            if "noul" in it
            else [*it["probabilities"].values()]
            for it in answers
        ]

    reference, *others = map(shares, engines)
    for name, own in zip(["full precision", "quantised"], others):
        pairs = list(zip(reference, own, strict=True))
        moved = [max(abs(a - b) for a, b in zip(*pair)) for pair in pairs]
        flipped = sum(a.index(max(a)) != b.index(max(b)) for a, b in pairs)
        print(
            f"{name}: an answer's probabilities move by {statistics.mean(moved):.4f} on average, and {max(moved):.4f} at most; {flipped} of {len(pairs)} flip"
        )


def main() -> None:
    binary, checkpoint = sys.argv[1:]
    ours = [binary, "decide", "-", "--overflow", "truncate", "--checkpoint", checkpoint]
    commands = [
        [sys.executable, str(ROOT / "scripts/laya_answers.py"), checkpoint],
        ours,
        [*ours, "--quantised"],
    ]
    print("| | Laya | Biseo | Biseo, quantised |\n|---|--:|--:|--:|")
    readiness(commands)
    engines = [Engine(it) for it in commands]
    speed(engines, checkpoint)
    drift(engines)
    for engine in engines:
        engine.close()


if __name__ == "__main__":
    main()
