"""Writes this version's frozen store: `python tests/freeze_store.py`.

It needs cargo, a PostgreSQL server in /usr/lib/postgresql, and requirements.txt.
"""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path
from shutil import copy

from command import ROOT
from postgres import PROGRAMS, Cluster, output_of

STORES = ROOT / "crates/biseo-cli/tests/stores"
WRITER = "frozen::this_version_has_a_store_with_every_kind_of_thing"
# Comments and psql's own commands name this server's version, and a random key.
NOT_SQL = re.compile(
    r"^(--.*|\\(un)?restrict .*|SET transaction_timeout.*|)\n", re.MULTILINE
)


def main() -> None:
    assert PROGRAMS, "there is no PostgreSQL server in /usr/lib/postgresql"
    write = ["cargo", "test", "--test", "cli", WRITER]
    env = os.environ | {"BISEO_FREEZE_STORE": "1"}
    subprocess.run(write, cwd=ROOT, env=env, check=True)

    metadata = output_of(
        "cargo", "metadata", "--no-deps", "--format-version=1", cwd=ROOT
    )
    binary = Path(json.loads(metadata)["target_directory"]) / "debug/biseo"
    folder = STORES / output_of(binary, "--version").split()[-1]
    with Cluster() as cluster, tempfile.TemporaryDirectory() as data:
        copy(folder / "biseo.db", data)
        url = cluster.new_database().url
        output_of(binary, "copy", url, "--data", data)
        dump = output_of(PROGRAMS / "pg_dump", "--no-owner", "--no-privileges", url)
    (folder / "postgres.sql").write_text(NOT_SQL.sub("", dump + "\n"), encoding="utf-8")
    print(f"Wrote {folder}")


if __name__ == "__main__":
    main()
