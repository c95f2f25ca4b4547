"""Several `biseo serve` nodes on one PostgreSQL database."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from postgres import SECRET, Node, eventually, items, meeting, output_of
from rig import TIMEOUT_S
from test_webhooks import LATER, Slack

SESSION = "/v1/agents/schedule/sessions/s1"
STREAM = {"headers": {"Accept": "text/event-stream"}, "stream": True}
SHORT_LEASE = "?lease_seconds=2"


@pytest.fixture
def background():
    pool = ThreadPoolExecutor(8)
    yield pool.submit
    pool.shutdown(wait=False)


@pytest.fixture
def start(tmp_path, model, database):
    """Starts a node, with options for its URL and settings."""
    with ExitStack() as nodes:
        yield lambda query="", **settings: nodes.enter_context(
            Node(tmp_path, model, database.url + query, **settings)
        )


@pytest.fixture
def here(start):
    return start().person("minsu")


@pytest.fixture
def there(start, here):
    """The same user as `here`, on another node."""
    return start().serving(here)


def send(account, text="회의"):
    key = {"Idempotency-Key": text.encode().hex()}
    return account.request("POST", f"{SESSION}/turns", json={"text": text}, headers=key)


def propose(account, agent, tool, session="s1", **args):
    path = f"/v1/agents/{agent}/sessions/{session}/calls"
    return account.api("POST", path, json={"tool": tool, "args": args})


def approve(account, turn, key=None):
    path = f"/v1/approvals/{turn['approvals'][0]['id']}"
    headers = {"Idempotency-Key": key}
    return account.request("POST", path, json={"approve": True}, headers=headers)


def held_reply(model, begin):
    """Gives the model's next reply, which stays open, once `begin` has made a node ask for it."""
    reply, waiting = model.streams(), len(model.script)
    begun = begin()
    eventually(lambda: len(model.script) < waiting)
    return reply, begun


def say(reply, text):
    reply.write(text)
    reply.end()


def events(response):
    """The name and the data of each event of a stream."""
    deadline = time.monotonic() + TIMEOUT_S
    for line in response.iter_lines(chunk_size=None):
        # Keep-alives would hold the connection's own time-out off for ever.
        assert time.monotonic() < deadline
        field, _, value = line.decode().partition(": ")
        if field == "event":
            name = value
        elif field == "data":
            yield name, json.loads(value)


def until(stream, last):
    heard = []
    while not heard or heard[-1][0] != last:
        heard.append(next(stream))
    return heard


def step_types(account):
    return [step["type"] for step in items(account, f"{SESSION}/events")]


def health(account):
    return account.request("GET", "/healthz").status_code


@pytest.mark.parametrize("schema", ["public", "office"])
def test_nodes_that_start_together_migrate_once(start, database, background, schema):
    # No table can be made meanwhile, so all three have found the database empty.
    with database.holding_up("pg_depend"):
        starting = [background(start, f"?schema={schema}") for _ in range(3)]
        eventually(lambda: database.waiting_for_locks() == 3)
    nodes = [it.result() for it in starting]
    assert database.sql(f"SELECT count(*) FROM {schema}.biseo_format") == "1"
    minsu = nodes[0].person("minsu")
    for number, node in enumerate(nodes):
        node.serving(minsu).call("schedule", "save_schedules", **meeting(f"M{number}"))
    assert minsu.titles() == ["M0", "M1", "M2"]


def test_a_turn_is_followed_and_approved_on_another_node(here, there, model):
    stream = events(there.request("GET", f"{SESSION}/events", **STREAM))
    model.saves()
    turn = send(here).json()
    heard = until(stream, "reply")
    assert [name for name, _ in heard] == ["start", "model", "call", "reply"]
    assert heard[2][1]["approval"] == turn["approvals"][0]

    assert approve(there, turn).json()["status"] == "done"
    assert here.titles() == ["회의"]
    heard += until(stream, "reply")
    assert [step for _, step in heard] == items(here, f"{SESSION}/events")
    here.api("DELETE", SESSION)
    assert next(stream)[0] == "deleted"


def test_one_node_runs_a_session_at_a_time(here, there, model, background):
    reply, first = held_reply(model, lambda: background(send, here, "one"))
    again = there.request(
        "POST",
        f"{SESSION}/turns",
        json={"text": "one"},
        headers=STREAM["headers"] | {"Idempotency-Key": b"one".hex()},
        stream=True,
    )
    second = background(send, there, "two")
    repeated = events(again)
    assert next(repeated)[0] == "start"
    say(reply, "First.")
    assert until(repeated, "turn")[-1][1] == first.result().json()
    assert second.result().json()["reply"] == "OK."
    assert step_types(here) == ["start", "model", "reply"] * 2
    assert len(model.requests) == 2
    assert model.requests[1]["messages"][-2]["content"] == "First."


def test_two_approvals_at_once_take_effect_once(here, there, background):
    for number in range(5):
        turn = propose(here, "schedule", "save_schedules", **meeting(f"M{number}"))
        answers = [background(approve, it, turn) for it in [here, there]]
        codes = {it.result().json().get("code") for it in answers}
        assert codes == {None, "already_decided"}
    assert len(here.records()) == len(items(here, "/v1/receipts")) == 5


def test_another_node_cancels_a_turn_or_deletes_it(here, there, model, background):
    _, turn = held_reply(model, lambda: background(send, here, "one"))
    assert there.api("POST", f"{SESSION}/cancel") == {"cancelled": True}
    assert turn.result().json()["warnings"][0]["code"] == "cancelled"

    _, turn = held_reply(model, lambda: background(send, here, "two"))
    there.api("DELETE", SESSION)
    assert turn.result().json()["warnings"][0]["code"] == "cancelled"
    assert here.request("GET", SESSION).status_code == 404


def test_a_reminder_fires_and_is_delivered_once(start, database):
    minsu = start(BISEO_WEBHOOK_HOSTS="127.0.0.1").person("minsu")
    with Slack() as slack:
        minsu.api("PUT", "/v1/me/webhook", json={"url": slack.url})
        reminder = meeting("병원", when="오늘 3시", kind="reminder")
        minsu.call("schedule", "save_schedules", **reminder)
        # So both nodes have found it due before either has fired it.
        with database.holding_up("timers"):
            start(**LATER), start(**LATER)
            eventually(lambda: database.waiting_for_locks() == 2)
        assert "병원" in slack.next()[1]
        left = "SELECT (SELECT count(*) FROM outbox) + (SELECT count(*) FROM timers)"
        eventually(lambda: database.sql(left) == "0")
        assert len(slack.heard) == len(items(minsu, "/v1/notifications")) == 1


def test_another_node_finishes_a_killed_nodes_turn(here, there, model, background):
    held_reply(model, lambda: background(send, here))
    model.saves()
    here.server.kill()
    # Nobody asks for it: the other node finds it by itself.
    eventually(lambda: items(there, "/v1/approvals"))
    assert approve(there, send(there).json()).ok
    assert there.titles() == ["회의"]
    assert len(model.requests) == 2
    assert "took over an unfinished turn" in there.server.log.read_text()


def test_a_paused_node_that_wakes_up_commits_nothing(start, here, model, background):
    sleeper = start(SHORT_LEASE)
    stale, first = held_reply(model, lambda: background(send, sleeper.serving(here)))
    # The new holder has stored nothing yet, so only the fence can stop the old one.
    fresh, _ = held_reply(model, sleeper.pause)
    say(stale, "Stale.")
    sleeper.wake()
    assert first.result().status_code == 503
    assert step_types(here) == ["start"]

    say(fresh, "Fresh.")
    assert send(sleeper.serving(here)).json()["reply"] == "Fresh."
    assert step_types(here) == ["start", "model", "reply"]


def test_a_node_paused_within_a_commit_loses_its_locks(
    start, here, database, background
):
    sleeper = start(SHORT_LEASE)
    turn = propose(here, "schedule", "save_schedules", **meeting("회의"))
    with database.holding_up("receipts"):
        first = background(approve, sleeper.serving(here), turn, "yes")
        eventually(database.waiting_for_locks)
        sleeper.pause()
    done = approve(here, turn, "yes").json()
    sleeper.wake()
    assert first.result().status_code == 503
    assert approve(sleeper.serving(here), turn, "yes").json() == done
    assert here.titles() == ["회의"]


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_a_database_restart_gives_503_and_then_all_goes_on(
    here, there, cluster, model, background, mode
):
    here.call("schedule", "save_schedules", **meeting("Before"))
    reply, interrupted = held_reply(model, lambda: background(send, here))
    with cluster.down(mode):
        say(reply, "Never stored.")
        for answer in [interrupted.result(), send(there)]:
            assert (answer.status_code, answer.json()["code"]) == (503, "unavailable")
            assert answer.headers["Retry-After"]
        assert health(here) == health(there) == 503
    eventually(lambda: health(here) == health(there) == 200)
    eventually(lambda: step_types(there) == ["start", "model", "reply"])
    assert send(here).json()["reply"] == "OK."
    there.call("schedule", "save_schedules", **meeting("After"))
    assert here.titles() == ["After", "Before"]
    log = here.server.log.read_text()
    assert "PostgreSQL cannot be reached" in log and SECRET not in log


def test_writes_work_again_once_the_database_is_no_longer_read_only(start, database):
    def rename():
        return minsu.request("PATCH", SESSION, json={"title": "회의"}).status_code

    # One connection does all of this node's writes.
    minsu = start("?connections=4").person("minsu")
    minsu.send("s1", "안녕")
    alter = f"ALTER DATABASE {database.name} SET default_transaction_read_only"
    database.cluster.sql(f"{alter} = on")
    database.cluster.sql(
        "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity"
        f" WHERE datname = '{database.name}'"
    )
    assert rename() == 503
    database.cluster.sql(f"{alter} = off")
    assert rename() == 200


def test_data_care_waits_whatever_limit_the_database_sets(biseo, database, background):
    biseo.env["BISEO_DATA"] = database.url
    biseo("users", "add", "minsu")
    database.sql(f"ALTER ROLE biseo IN DATABASE {database.name} SET lock_timeout = 1")
    with database.holding_up("sessions"):
        erased = background(biseo, "users", "erase", "minsu", "--yes")
        eventually(lambda: erased.done() or database.waiting_for_locks())
    assert erased.result()["account"]


def test_a_store_is_made_in_a_database_that_publishes_its_changes(biseo, database):
    database.sql("CREATE PUBLICATION everything FOR ALL TABLES")
    biseo("users", "add", "minsu", "--data", database.url)
    assert biseo("users", "list", "--data", database.url)[0]["name"] == "minsu"


def approved_together(database, background, *proposals):
    """The calls' outcomes, when each plan has passed its checks before any is stored."""
    with database.holding_up("receipts"):
        answers = [background(approve, *it) for it in proposals]
        eventually(lambda: database.waiting_for_locks() == len(proposals))
    return sorted(it.result().json()["calls"][0]["outcome"] for it in answers)


def test_two_nodes_cannot_overdraw_a_leave_balance(here, there, database, background):
    here.server.load_staff()
    # Ten working days each, of fifteen.
    july = propose(here, "leave", "request_leave", "a", when="7월 20일부터 31일까지")
    fall = propose(there, "leave", "request_leave", "b", when="9월 7일부터 18일까지")
    outcomes = approved_together(database, background, (here, july), (there, fall))
    assert outcomes == ["ok", "refused"]
    stored = items(here, "/v1/agents/leave/records/leave_requests")
    assert [request["days"] for request in stored] == [10]


def test_two_nodes_cannot_book_one_person_twice(here, there, database, background):
    here.server.load_staff()
    proposals = []
    for person in [here.server.person("lead"), there.server.person("jiyoung")]:
        propose(person, "schedule", "find_common_slots", members=["민수"], when="내일")
        proposals.append((person, propose(person, "schedule", "book_slot", number=1)))
    assert approved_together(database, background, *proposals) == ["ok", "refused"]
    assert len(here.records()) == 1


def test_nul_large_integers_and_long_texts_survive(here, there, model):
    # PostgreSQL compresses an index entry before it checks its size.
    chance = random.Random(1)
    noise = "".join(chr(chance.randrange(0x20000, 0x2A000)) for _ in range(900))
    word = "".join(chance.choices("абвгдежзиклмнопрстуфхцчшэюя", k=1900))
    state = {
        "text": "a\0b\x01\x01c\x01\x02\\u0000",
        "numbers": [2**53 + 1, -(2**63), 2**64 - 1, 0.1, 1e300],
        noise[:64]: {"a\0": 1},
    }
    here.api("PUT", f"{SESSION}/state", json=state)
    assert there.api("GET", f"{SESSION}/state") == state

    model.says("re\0ply")
    send(here, "zebra\0\x01crossing")
    assert there.api("GET", SESSION)["title"] == "zebra\0\x01crossing"
    assert items(there, f"{SESSION}/events")[-2]["text"] == "re\0ply"

    here.store([{"title": noise, "date": "2026-07-09", "notes": "a\0b"}])
    assert [(it["title"], it["notes"]) for it in there.records()] == [(noise, "a\0b")]

    memory = "/v1/agents/schedule/memory"
    here.api("POST", memory, json={"facts": [noise, word]})
    for query, text in [("zebra", "zebra\0\x01crossing"), (word[:99], word)]:
        found = there.api("GET", f"{memory}/search", params={"q": query})
        assert [entry["text"] for entry in found["items"]] == [text]

    file = f"/v1/agents/schedule/sessions/{noise[:200]}/artifacts/{noise[200:400]}"
    here.api("POST", file, data=bytes(range(256)))
    assert there.request("GET", file).content == bytes(range(256))


def test_the_holds_of_a_dead_process_are_cleared_away(here, database):
    database.sql("INSERT INTO holds VALUES ('schedule', 'minsu', 'gone', 7, 1)")
    here.send("s1", "안녕")
    eventually(lambda: database.sql("SELECT count(*) FROM holds") == "0")


def certificate(folder, name, *options):
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    command += f" -subj /CN={name} -out {name}.crt -keyout {name}.key"
    output_of(*command.split(), *options, cwd=folder)
    return folder / f"{name}.crt"


def test_tls_checks_the_issuer_and_the_host_name(biseo, start, database, tmp_path):
    def refusal(url):
        return biseo("users", "list", "--data", url, status=1)["error"]

    ours, other = certificate(tmp_path, "ours"), certificate(tmp_path, "other")
    ours = ours.rename(tmp_path / "ours+1.crt")
    signed = "-CA ours+1.crt -CAkey ours.key -addext basicConstraints=CA:FALSE"
    signed += " -addext subjectAltName=IP:127.0.0.1"
    own = certificate(tmp_path, "db", *signed.split())
    url, full = database.url, "?sslmode=verify-full&sslrootcert="
    misnamed, port = url.replace("127.0.0.1", "localhost"), database.cluster.port
    assert "does not support TLS" in refusal(f"{url}?sslmode=require")

    with database.cluster.with_tls(own, own.with_suffix(".key")):
        minsu = start(f"{full}{ours}").person("minsu")
        minsu.call("schedule", "save_schedules", **meeting("회의"))
        encrypted = f"""SELECT bool_and(ssl) FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)
                        WHERE application_name = 'biseo' AND datname = '{database.name}'"""
        assert database.sql(encrypted) == "t"
        for accepted in [
            f"{url}?sslmode=require",
            f"{url.replace(f'127.0.0.1:{port}', '')}?hostaddr=127.0.0.1&port={port}",
            f"{misnamed}?sslmode=verify-ca&sslrootcert={ours}",
        ]:
            assert biseo("users", "list", "--data", accepted)[0]["name"] == "minsu"
        for untrusted in [
            f"{full}{other}",
            "?sslmode=verify-full",
            f"?sslmode=verify-ca&sslrootcert={other}",
            f"?sslrootcert={other}",
        ]:
            assert "UnknownIssuer" in (error := refusal(url + untrusted))
            assert "sslrootcert" in error
        assert 'not valid for name "localhost"' in refusal(f"{misnamed}{full}{ours}")

        biseo.env.update(PGSSLMODE="verify-full", PGSSLROOTCERT=str(ours))
        assert 'not valid for name "localhost"' in refusal(misnamed)
        assert biseo("users", "list", "--data", f"{misnamed}?sslmode=verify-ca")


def test_mistakes_are_explained_without_the_password(biseo, database):
    url, wrong = database.url, database.url.replace(SECRET, f"{SECRET}-2")
    biseo("users", "add", "minsu", "--data", url)
    biseo.write("unquoted.toml", f"data = {url}\n")
    for args, status, words in [
        (["verify", "--data", wrong], 1, "password authentication failed"),
        (["verify", "--data", f"{url}x"], 1, "CREATE DATABASE"),
        (["verify", "--data", f"{url}?sslmode=yes"], 1, "sslmode must be"),
        (["verify", "--data", f"{url}?pool=3"], 1, '"pool" is unknown'),
        (["verify", "--data", f"{url}?connections=1"], 1, "from 4 to 1000"),
        (["verify", "--data", url.replace("postgres", "mysql")], 1, "postgres://"),
        (["verify", "--config", "unquoted.toml"], 2, "line 1"),
        (["copy", "data", url], 2, "unexpected argument"),
        (["backup", url, "--data", url], 2, "biseo copy"),
        (["restore", url], 2, "biseo copy"),
        (["users", "export", "minsu", url, "--data", url], 1, "cannot export"),
        (["serve", url], 2, "agent"),
    ]:
        error = biseo(*args, status=status)["error"]
        assert words in error
        assert SECRET not in error + biseo.stderr


def test_the_password_may_come_from_the_environment(biseo, database):
    biseo.env["BISEO_DATA"] = database.url.replace(f":{SECRET}", "")
    biseo.env.pop("PGPASSWORD", None)
    assert "PGPASSWORD" in biseo("users", "list", status=1)["error"]
    biseo.env["PGPASSWORD"] = SECRET
    assert biseo("users", "list") == []


def test_a_node_shows_no_password_and_keeps_to_its_connections(
    start, database, background
):
    node = start("?connections=4", BISEO_LOG_LEVEL="debug")
    assert "--data THE_SAME_URL" in node.ready["first_account"]
    minsu = node.person("minsu")
    ours = (
        "FROM pg_stat_activity WHERE usename = 'biseo' AND datname = current_database()"
    )
    turns = [background(minsu.send, f"s{number}", "안녕") for number in range(24)]
    assert {turn.result()["reply"] for turn in turns} == {"OK."}
    eventually(lambda: int(database.sql(f"SELECT count(*) {ours}")) <= 4)
    assert SECRET not in node.log.read_text()
