"""Three nodes under load, while they are killed and paused and the database restarts.

`CHAOS_SECONDS` makes it longer and `CHAOS_SEED` picks other faults. `pytest -s` shows its figures.
"""

import itertools
import os
import random
import re
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import requests
from postgres import Node, eventually, items, lasting_port, meeting
from rig import TIMEOUT_S, ScriptedModel, tool_call

SECONDS = float(os.environ.get("CHAOS_SECONDS", "15"))
SEED = int(os.environ.get("CHAOS_SEED", "1"))
CLIENTS = 8
LEASE_S = 2
MEETINGS_PER_SESSION = 3
SCHEDULE = "/v1/agents/schedule"


class Secretary(ScriptedModel):
    """Saves the meeting that the last message names. Each is on a day of its own."""

    def reply_to(self, body):
        title, day = re.search(r"(M(\d+))", body["messages"][-1]["content"]).groups()
        year, day = divmod(int(day), 12 * 28)
        when = f"{2027 + year}-{day // 28 + 1:02}-{day % 28 + 1:02} 15:00"
        # So that faults also meet turns that wait for their model.
        time.sleep(0.02)
        return tool_call(
            "save_schedules", **meeting(title, when=when, members=["민수"])
        )


class Fleet:
    """The nodes, and the faults that befall them."""

    def __init__(self, folder, model, database):
        self.cluster, self.chance = database.cluster, random.Random(SEED)
        url = f"{database.url}?lease_seconds={LEASE_S}"
        self.start = lambda address: Node(folder, model, url, listen=address)
        self.addresses, self.nodes, self.wakings = [], [], []

    def kill(self):
        number = self.chance.randrange(3)
        self.nodes[number].__exit__()
        time.sleep(self.chance.uniform(0, 1))
        self.nodes[number] = self.start(self.addresses[number])

    def pause(self):
        """For longer than its lease, and into the faults that follow."""
        node = self.chance.choice(self.nodes)
        node.pause()
        pause = self.chance.uniform(1.2, 2) * LEASE_S
        self.wakings.append(threading.Timer(pause, node.wake))
        self.wakings[-1].start()

    def restart_database(self):
        with self.cluster.down("fast"):
            time.sleep(self.chance.uniform(0, 0.5))

    def crash_database(self):
        with self.cluster.down("immediate"):
            time.sleep(self.chance.uniform(0, 0.5))

    def __enter__(self):
        for _ in range(3):
            self.addresses.append(f"127.0.0.1:{lasting_port()}")
            self.nodes.append(self.start(self.addresses[-1]))
        return self

    def __exit__(self, *_):
        for waking in self.wakings:
            waking.cancel()
        for node in self.nodes:
            node.__exit__()


class Load:
    """Clients that ask for a meeting and approve it, each request on any node."""

    def __init__(self, addresses):
        self.addresses, self.numbers = addresses, itertools.count()
        self.stopping = threading.Event()
        # Each meeting's owner, session, title and receipt; and why requests were sent again.
        self.acknowledged, self.retries = [], []

    def run(self, account):
        chance = random.Random(f"{SEED} {account.name}")
        for count in itertools.count():
            if self.stopping.is_set():
                return
            session = f"s{count // MEETINGS_PER_SESSION}"
            title = f"M{next(self.numbers)}"
            path = f"{SCHEDULE}/sessions/{session}/turns"
            turn = self.post(account, chance, path, title, {"text": title})
            assert turn["status"] == "waiting", turn
            path = f"/v1/approvals/{turn['approvals'][0]['id']}"
            turn = self.post(account, chance, path, f"{title}!", {"approve": True})
            (receipt,) = turn["receipts"]
            self.acknowledged.append((account.name, session, title, receipt["id"]))

    def post(self, account, chance, path, key, body):
        headers = {"Authorization": f"Bearer {account.token}", "Idempotency-Key": key}

        def attempt():
            url = f"http://{chance.choice(self.addresses)}{path}"
            try:
                # It gives up on a paused node while that still holds the session.
                answer = requests.post(url, json=body, headers=headers, timeout=1.5)
            except requests.Timeout:
                return self.retries.append("time-out")
            except requests.RequestException:
                return self.retries.append("no connection")
            if answer.status_code == 503:
                return self.retries.append("503")
            assert answer.ok, answer.text
            return answer.json()

        return eventually(attempt)

    def goes_on(self, clients):
        enough = len(self.acknowledged) + CLIENTS
        eventually(
            lambda: len(self.acknowledged) >= enough or any(it.done() for it in clients)
        )
        for client in clients:
            assert not client.done(), client.result()


def test_nothing_is_lost_or_doubled(tmp_path, database, biseo):
    with Secretary() as model:
        with Node(tmp_path, model, database.url) as node:
            node.load_staff()
            guest = node.person("minsu")
            people = [node.person(f"client{number}") for number in range(CLIENTS)]

        with (
            Fleet(tmp_path, model, database) as fleet,
            ThreadPoolExecutor(CLIENTS) as pool,
        ):
            load, faults, started = Load(fleet.addresses), Counter(), time.monotonic()
            clients = [pool.submit(load.run, person) for person in people]
            kinds = ["kill", "pause"] * 2 + ["restart_database", "crash_database"]
            try:
                while not faults or time.monotonic() - started < SECONDS:
                    for kind in fleet.chance.sample(kinds, len(kinds)):
                        load.goes_on(clients)
                        time.sleep(fleet.chance.uniform(0, 1))
                        getattr(fleet, kind)()
                        faults[kind] += 1
                load.goes_on(clients)
            finally:
                load.stopping.set()
            for client in clients:
                client.result(TIMEOUT_S)
            seconds = time.monotonic() - started

        # What is read back has been through one more crash.
        fleet.crash_database()
        with Node(tmp_path, model, database.url) as node:
            for person in map(node.serving, people):
                check_own(person, load.acknowledged)
            invitations = items(node.serving(guest), "/v1/notifications")
            assert len(invitations) == len(load.acknowledged)

    verified = biseo("verify", "--data", database.url)
    assert verified["faults"] == []
    assert {"503", "no connection"} <= set(load.retries)
    print(
        f"\nseed {SEED}, {seconds:.0f} s: {len(load.acknowledged)} meetings",
        f"faults: {dict(faults)}",
        f"retries: {dict(Counter(load.retries))}",
        f"verified: {verified}",
        sep="\n",
    )


def check_own(person, acknowledged):
    own = [it[1:] for it in acknowledged if it[0] == person.name]
    sessions, titles, receipts = zip(*own, strict=True)
    records = items(person, f"{SCHEDULE}/records/schedules")
    assert tuple(it["title"] for it in records) == titles
    assert tuple(it["id"] for it in items(person, "/v1/receipts")) == receipts
    assert items(person, "/v1/approvals") == []
    for session, meetings in Counter(sessions).items():
        steps = items(person, f"{SCHEDULE}/sessions/{session}/events")
        types = Counter(step["type"] for step in steps)
        assert (types["start"], types["reply"]) == (2 * meetings, 2 * meetings)
        assert (types["model"], types["decision"]) == (meetings, meetings)
