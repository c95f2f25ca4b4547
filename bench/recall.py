"""How long a search of one user's memory takes, by words and by meaning.

    python bench/recall.py target/release/biseo [ENTRIES]

The user has 100,000 made-up entries: half facts and half passages of conversations, half Korean
and half English. They go in through the binary. Their vectors are random, and are written straight
into the store: a search does the same work whatever they are, and encoding them all is slow.
Each query is sent over HTTP for that user and for one who has a single fact. Both embed it with
the real encoder, which is downloaded if need be, so the difference is the search.
"""

import http.client
import itertools
import json
import os
import random
import sqlite3
import statistics
import string
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

RUNS = 21
WORDS_IN_AN_ENTRY = 12
VOCABULARY = 20_000
#: The most facts in a call, and a number of passages that fits a session file.
BATCH = 10_000
COMMON_KOREAN = "회의는 내일 예산을 팀장님이 프로젝트 점심 보고서를 일정이"
COMMON_ENGLISH = "meeting report budget tomorrow project lunch manager schedule"
#: The oldest fact, which no other entry shares a word with.
NEEDLE = "여권은 서랍에 passport drawer"
QUERIES = {
    "a common Korean word": "회의",
    "a common English word": "meeting",
    "eight common Korean words": COMMON_KOREAN,
    "eight common English words": COMMON_ENGLISH,
    "a rare Korean word": "여권",
    "a rare English word": "passport",
}


def sentences() -> Iterator[str]:
    """Korean and English in turn, with words as frequent as Zipf's law has them."""
    chance = random.Random(1)
    syllables = [chr(0xAC00 + 13 * n) for n in range(800)]

    def vocabulary(common: str, letters: list[str], length: int) -> list[str]:
        rare = ("".join(chance.choices(letters, k=length)) for _ in range(VOCABULARY))
        return [*common.split(), *rare][:VOCABULARY]

    korean = vocabulary(COMMON_KOREAN, syllables, 3)
    english = vocabulary(COMMON_ENGLISH, list(string.ascii_lowercase), 7)
    weights = list(itertools.accumulate(1 / (n + 1) for n in range(VOCABULARY)))
    for words in itertools.cycle([korean, english]):
        yield " ".join(chance.choices(words, cum_weights=weights, k=WORDS_IN_AN_ENTRY))


class Bench:
    def __init__(self, binary: str, folder: Path) -> None:
        self.binary, self.folder, self.agent = binary, folder, str(folder / "aide")
        (folder / "aide").mkdir()
        (folder / "aide/agent.yaml").write_text("instruction: Help.\nmemory: true\n")
        self.env = os.environ | {
            "BISEO_DATA": str(folder / "data"),
            # No model is called.
            "BISEO_MODEL": "openai-chat/unused",
            "OPENAI_BASE_URL": "http://127.0.0.1:9/v1",
        }

    def biseo(self, *args: str, stdin: str = "", **env: str) -> Any:
        command = [self.binary, *args, "--json"]
        printed = subprocess.check_output(
            command, input=stdin.encode(), env=self.env | env
        )
        return json.loads(printed)

    def add_facts(self, user: str, facts: list[str]) -> None:
        command = ["memory", "add", self.agent, "--file=-", f"--user={user}"]
        self.biseo(*command, stdin="\n".join(facts))

    def add_conversation(self, session: str, passages: list[str]) -> None:
        turns = [
            {"at": "2026-07-08T09:00:00+00:00[UTC]", "message": asked, "reply": said}
            for asked, said in zip(passages[::2], passages[1::2])
        ]
        file = self.folder / "session.json"
        whole = {"biseo_session": 1, "agent": "aide", "state": {}, "turns": turns}
        file.write_text(json.dumps(whole))
        options = [f"--session={session}", "--user=large"]
        self.biseo("session", "import", self.agent, str(file), *options)

    def index(self, user: str, **env: str) -> Any:
        command = ["memory", "search", self.agent, "any", "--wait", f"--user={user}"]
        return self.biseo(*command, **env)

    def fill(self, entries: int) -> None:
        self.add_facts("small", [NEEDLE])
        if not (found := self.index("small"))["by_meaning"]:
            sys.exit(f"the encoder could not be had: {found['warnings']}")
        texts = itertools.chain([NEEDLE], sentences())
        for first in range(0, entries // 2, BATCH):
            count = min(BATCH, entries // 2 - first)
            self.add_facts("large", list(itertools.islice(texts, count)))
            self.add_conversation(f"s{first}", list(itertools.islice(texts, count)))
        # With no encoder, a search takes the conversations in and embeds nothing.
        self.index("large", BISEO_CACHE=str(self.folder / "empty"), HF_HUB_OFFLINE="1")
        with closing(sqlite3.connect(self.folder / "data/biseo.db")) as store, store:
            print(f"{add_vectors(store):,} entries")

    def measure(self) -> None:
        tokens = {}
        for user in ["large", "small"]:
            self.biseo("users", "add", user)
            tokens[user] = self.biseo("users", "token", user)["token"]
        command = [self.binary, "serve", self.agent, "--listen=127.0.0.1:0", "--json"]
        with subprocess.Popen(
            command, env=self.env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as server:
            try:
                assert server.stdout
                address = urlsplit(json.loads(server.stdout.readline())["url"]).netloc
                with closing(http.client.HTTPConnection(address)) as connection:
                    report(connection, tokens["large"], tokens["small"])
            finally:
                server.terminate()


def add_vectors(store: sqlite3.Connection) -> int:
    """Gives each of the large user's entries a vector like the small user's. Says how many."""
    owner = "(SELECT key FROM memory_owners WHERE user_name = 'large')"
    [(dimensions,)] = store.execute("SELECT length(vector) FROM memory_vectors")
    rows = store.execute(f"SELECT key FROM memories WHERE owner = {owner} ORDER BY key")
    keys, chance = [key for (key,) in rows], random.Random(1)
    signs = bytes(ord("1" if 0 < byte < 128 else "0") for byte in range(256))
    for block, members in itertools.groupby(keys, lambda key: key >> 8):
        sketches = bytearray()
        for key in members:
            vector = chance.randbytes(dimensions)
            store.execute("INSERT INTO memory_vectors VALUES (?, ?)", (key, vector))
            sketches.append(key & 0xFF)
            for at in range(0, dimensions, 64):
                bits = int(vector[at : at + 64].translate(signs), 2)
                sketches += bits.to_bytes(8, "little")
        row = (block, dimensions // 8, sketches)
        store.execute("INSERT INTO memory_sketches VALUES (?, ?, ?)", row)
    store.execute("UPDATE memories SET embedded = 1")
    store.execute(
        "UPDATE memory_owners SET model = (SELECT max(model) FROM memory_owners)"
    )
    return len(keys)


def search(
    connection: http.client.HTTPConnection, token: str, query: str
) -> tuple[float, list[str]]:
    """Milliseconds, and what was found."""
    path = f"/v1/agents/aide/memory/search?q={quote(query)}"
    started = time.perf_counter()
    connection.request("GET", path, headers={"Authorization": f"Bearer {token}"})
    found = json.load(connection.getresponse())
    took = (time.perf_counter() - started) * 1000
    if not found.get("by_meaning") or found["warnings"]:
        sys.exit(f"the search was not a whole one: {found}")
    return took, [entry["text"] for entry in found["items"]]


def report(connection: http.client.HTTPConnection, large: str, small: str) -> None:
    search(connection, small, "Loads the encoder")
    for name, query in QUERIES.items():
        first, found = search(connection, large, query)
        if not found or (query in NEEDLE and NEEDLE not in found):
            sys.exit(f"the search for {query} found {found}")
        rounds = [
            [search(connection, token, query)[0] for token in (large, small)]
            for _ in range(RUNS)
        ]
        whole, embedding = (statistics.median(side) for side in zip(*rounds))
        print(
            f"{name}, median ms: search {whole - embedding:.1f};"
            f" with HTTP and the query's embedding {whole:.1f} (first {first:.1f})"
        )


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(sys.argv[1], Path(scratch))
        bench.fill(int(sys.argv[2]) if len(sys.argv) == 3 else 100_000)
        bench.measure()
