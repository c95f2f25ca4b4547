"""How often the mail agent is right, on cleaned and on raw mails, beside the majority baseline.

    python bench/triage.py target/release/biseo crates/biseo-agents/tests/cases/mail-test.jsonl [OPTION…]

Further options, such as --checkpoint or --model, go to `biseo mail triage`.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from email.message import EmailMessage
from pathlib import Path
from typing import Any

FIELDS = ["team", "urgency", "refund", "phishing"]

Record = dict[str, Any]


def triaged(binary: str, mails: list[Record], options: list[str]) -> list[Record]:
    with tempfile.TemporaryDirectory() as folder:
        (inbox := Path(folder, "inbox")).mkdir()
        for number, mail in enumerate(mails):
            message = EmailMessage()
            message["From"], message["Subject"] = mail["from"], mail["subject"]
            message.set_content(mail["body"])
            (inbox / f"{number:04}.eml").write_bytes(bytes(message))
        command = [binary, "mail", "triage", str(inbox), "--data", folder, "--json"]
        return list(json.loads(subprocess.check_output(command + options))["tickets"])


def row(label: str, pairs: list[tuple[Record, Record]]) -> None:
    right = (sum(mail[it] == ticket[it] for mail, ticket in pairs) for it in FIELDS)
    shares = " | ".join(f"{it / max(len(pairs), 1):.0%}" for it in right)
    print(f"| {label} | {len(pairs)} | {shares} |", flush=True)


def main() -> None:
    binary, file, *options = sys.argv[1:]
    mails = [json.loads(line) for line in Path(file).read_text().splitlines()]
    print(f"| | Mails | {' | '.join(FIELDS)} |\n|---|--:|--:|--:|--:|--:|")
    majority = {
        it: Counter(mail[it] for mail in mails).most_common(1)[0][0] for it in FIELDS
    }
    row("majority baseline", [(mail, majority) for mail in mails])
    notes = []
    for name, more in [("cleaned", []), ("raw", ["--raw"])]:
        started = time.perf_counter()
        pairs = list(zip(mails, triaged(binary, mails, options + more), strict=True))
        seconds = (time.perf_counter() - started) / len(mails)
        row(name, pairs)
        for language in ["ko", "en"]:
            row(
                f"{name}, {language}",
                [it for it in pairs if it[0]["language"] == language],
            )
        unreviewed = [it for it in pairs if it[1]["status"] == "open"]
        row(f"{name}, filed without review", unreviewed)
        scams = sum(mail["phishing"] for mail, _ in unreviewed)
        notes.append(
            f"{name}: {pairs[0][1]['decided_by']}, {seconds:.1f} s a mail, {scams} scams filed without review"
        )
    print(*notes, sep="\n")


if __name__ == "__main__":
    main()
