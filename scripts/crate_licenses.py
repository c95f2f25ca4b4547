"""Write THIRD-PARTY-CRATES.txt: the licences of the crates in this platform's binary.

    python scripts/crate_licenses.py

It fails on a licence that is not in ACCEPTED. Identical texts are written once.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
# MPL-2.0 binds only that crate's own files, whose source we must point to.
ACCEPTED = {
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "ISC",
    "MIT",
    "MIT-0",
    "MPL-2.0",
    "Unicode-3.0",
    "Zlib",
}
LEGAL_FILE = re.compile(r"(?i)(un)?licen[cs]e|copying|copyright|notice")
PREFACE = """\
The Rust crates in this build of Biseo, and then the licence files that they carry.
They are unmodified. `cargo info NAME@VERSION` fetches the source of each.
A crate with no such file is under the standard text of its licence, with its authors as holders.
"""


def cargo(*arguments: str) -> str:
    command = ["cargo", *arguments, "--locked"]
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def linked_crates() -> list[dict[str, Any]]:
    edges = "--edges=normal,no-proc-macro"
    tree = cargo("tree", "--package=biseo-cli", edges, "--prefix=none")
    linked = set(re.findall(r"(?m)^(\S+) v(\S+)", tree))
    known = json.loads(cargo("metadata", "--format-version=1"))["packages"]
    return [
        it for it in known if it["source"] and (it["name"], it["version"]) in linked
    ]


def is_accepted(expression: str) -> bool:
    """Whether an SPDX expression can be met with the accepted licences alone."""
    while group := re.search(r"\(([^()]*)\)", expression):
        verdict = "MIT" if is_accepted(group[1]) else "refused"
        expression = expression.replace(group[0], verdict)
    choices = re.split(" OR |/", expression)
    return any(set(it.strip().split(" AND ")) <= ACCEPTED for it in choices)


def legal_texts(folder: Path) -> list[str]:
    """Those in inner folders too, which cover bundled C code and data."""
    files = [it for it in sorted(folder.rglob("*")) if LEGAL_FILE.match(it.name)]
    files = [it for it in files if it.is_file() and it.suffix != ".rs"]
    return [it.read_text(encoding="utf-8", errors="replace").strip() for it in files]


def main() -> None:
    lines, carriers = [PREFACE], defaultdict(list)
    for crate in linked_crates():
        name, licence = f"{crate['name']} {crate['version']}", crate["license"]
        if not is_accepted(licence or ""):
            sys.exit(f"{name} is under {licence}: replace it, or add to ACCEPTED")
        lines.append(f"{name}  {licence}  {crate['repository'] or ''}".rstrip())
        texts = legal_texts(Path(crate["manifest_path"]).parent)
        if not texts:
            authors = ", ".join(crate["authors"]) or f"those of {crate['name']}"
            lines.append(f"    No licence file. Authors: {authors}")
        for text in dict.fromkeys(texts):
            carriers[text].append(name)
    for text, names in carriers.items():
        lines += ["", "=" * 80, ", ".join(names), "=" * 80, "", text]
    output = ROOT / "THIRD-PARTY-CRATES.txt"
    output.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
