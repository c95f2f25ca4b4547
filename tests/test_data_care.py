"""Backups, copies, checks, retention, export and erasure; a full disk and a damaged file."""

import base64
import gzip
import itertools
import json
import resource
import signal
import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
from command import ROOT
from postgres import PROGRAMS, SECRET, Node, eventually, items, meeting, output_of
from rig import binary
from test_nodes import approve, held_reply, propose, say, send
from test_webhooks import LATER, Slack

SCHEDULE = "/v1/agents/schedule"
FILE = f"{SCHEDULE}/sessions/s1/artifacts/plan.bin"
HOOKS = {"BISEO_WEBHOOK_HOSTS": "127.0.0.1"}
DAY_US = 24 * 3600 * 10**6


class Folder:
    """A SQLite store, with the `url` and `sql` of a PostgreSQL one."""

    def __init__(self, path):
        self.path, self.url, self.file = path, str(path), path / "biseo.db"

    def sql(self, statement):
        with closing(sqlite3.connect(self.file, timeout=60)) as connection, connection:
            rows = connection.execute(statement).fetchall()
        return "\n".join("|".join(map(str, row)) for row in rows)


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "store")


@pytest.fixture(params=["folder", "database"])
def store(request, biseo):
    """Each kind of store. `biseo` works on it."""
    store = request.getfixturevalue(request.param)
    biseo.env["BISEO_DATA"] = store.url
    return store


@pytest.fixture
def node(tmp_path, model, store):
    with Node(tmp_path, model, store.url, **HOOKS) as node:
        yield node


def all_that_is_kept(store):
    """The bytes of a folder's files, or a dump of all tables."""
    if isinstance(store, Folder):
        return b"".join(it.read_bytes() for it in store.path.glob("biseo.db*"))
    return output_of(f"{PROGRAMS}/pg_dump", store.cluster.psql(store.name)[-1]).encode()


def use_everything(account, word, webhook="http://127.0.0.1/unused"):
    """Leaves `word` in every kind of thing that a user can have. Gives a turn that waits."""
    account.send("s1", f"{word} message")
    state = {"note": f"{word}\0", "user:big": [word, 2**64 - 1]}
    account.api("PUT", f"{SCHEDULE}/sessions/s1/state", json=state)
    account.api("POST", FILE, data=word.encode() + bytes(range(256)))
    account.api("POST", f"{SCHEDULE}/memory", json={"facts": [f"{word} fact"]})
    account.call(
        "schedule", "save_schedules", **meeting(f"{word} 회의", members=["철수"])
    )
    account.call("leave", "request_leave", when="7월 21일", reason=f"{word} reason")
    gone = account.call("schedule", "save_schedules", **meeting(f"{word} undone"))
    account.api("POST", f"/v1/receipts/{gone['receipts'][0]['id']}/undo")
    reminder = meeting(f"{word} reminder", when="오늘 3시", kind="reminder")
    account.call("schedule", "save_schedules", **reminder)
    account.api("PUT", "/v1/me/webhook", json={"url": f"{webhook}/{word}"})
    return propose(
        account, "schedule", "save_schedules", "s2", **meeting(f"{word} plan")
    )


def all_that_is_shown(account):
    lists = [
        *(f"{SCHEDULE}/{it}" for it in ["sessions", "sessions/s1/events", "memory"]),
        f"{SCHEDULE}/records/schedules",
        "/v1/agents/leave/records/leave_requests",
        *(f"/v1/{it}" for it in ["approvals", "receipts", "tokens"]),
    ]
    shown = {path: items(account, path) for path in lists}
    assert all(shown.values())
    for path in [f"{SCHEDULE}/sessions/s1/state", "/v1/me/webhook", FILE]:
        shown[path] = account.request("GET", path).content
    search = f"{SCHEDULE}/memory/search?q=fact"
    shown[search] = [it["text"] for it in account.api("GET", search)["items"]]
    return shown


def test_a_backup_of_a_store_in_use_has_all_that_was_acknowledged(
    node, biseo, tmp_path, model
):
    minsu, acknowledged, done = node.person("minsu"), [], threading.Event()

    def write():
        for title in map("M{}".format, itertools.count()):
            minsu.store([{"title": title, "date": "2026-07-09"}])
            acknowledged.append(title)
            if done.is_set():
                return

    with ThreadPoolExecutor() as pool:
        writing = pool.submit(write)
        try:
            eventually(lambda: len(acknowledged) >= 5)
            before = len(acknowledged)
            copied = biseo("backup", "live.backup")
        finally:
            done.set()
        writing.result()
    assert (tmp_path / "live.backup").stat().st_mode & 0o077 == 0
    assert "exists already" in biseo("backup", "live.backup", status=1)["error"]
    assert "left as it is" in biseo("restore", "live.backup", status=1)["error"]

    assert biseo("restore", "live.backup", "--data", "new") == copied
    assert biseo("verify", "--data", "new")["records"] == copied["records"] >= before
    with Node(tmp_path, model, str(tmp_path / "new")) as restored:
        titles = [it["title"] for it in restored.serving(minsu).records()]
    assert titles == acknowledged[: copied["records"]]


def test_everything_survives_copies_both_ways_and_a_backup(
    folder, database, biseo, tmp_path, model
):
    with Slack() as slack:
        with Node(tmp_path, model, folder.url, **HOOKS) as node:
            node.load_staff()
            minsu = node.person("minsu")
            waiting = use_everything(minsu, "zebra", slack.url)
            first = send(minsu).json()
            shown = all_that_is_shown(minsu)

        back, restored = str(tmp_path / "back"), f"{database.url}?schema=restored"
        copied = biseo("copy", database.url, "--data", folder.url)
        assert biseo("copy", back, "--data", database.url) == copied
        assert biseo("backup", "all.backup", "--data", database.url) == copied
        assert biseo("restore", "all.backup", "--data", restored) == copied
        refused = biseo("copy", database.url, "--data", folder.url, status=1)
        assert "left as it is" in refused["error"]

        for url in [database.url, back, restored]:
            with Node(tmp_path, model, url, **LATER) as node:
                me = node.serving(minsu)
                assert all_that_is_shown(me) == shown
                # It goes on as the original would have: timers, keys, approvals and new rows.
                assert "zebra reminder" in slack.next()[1]
                assert send(me).json() == first
                assert approve(me, waiting).json()["receipts"]
                node.person("lead").send("s1", "안녕")
            assert biseo("verify", "--data", url)["faults"] == []


def test_verify_names_what_another_program_has_changed(node, store, biseo):
    minsu = node.person("minsu")
    titles = ["Changed", "Removed", "Unproven", "Intact"]
    turns = [minsu.call("schedule", "save_schedules", **meeting(it)) for it in titles]
    changed, removed, unproven, _ = (it["id"] for it in minsu.records())
    receipts = [turn["receipts"][0]["id"] for turn in turns]
    minsu.send("s1", "안녕")
    minsu.api("POST", FILE, data=b"1234")
    assert biseo("verify")["records"] == 4

    store.sql("UPDATE records SET fields = replace(fields, 'Changed', 'Forged')")
    store.sql(f"DELETE FROM records WHERE id = '{removed}'")
    store.sql(f"DELETE FROM receipts WHERE id = '{receipts[2]}'")
    s1 = "(SELECT key FROM sessions WHERE id = 's1')"
    store.sql(f"DELETE FROM events WHERE seq = 2 AND session = {s1}")
    store.sql("UPDATE artifact_contents SET bytes = substr(bytes, 2)")
    faults = set(biseo("verify", status=1)["faults"])
    record = "record schedule/schedules"
    assert faults >= {
        f"{record}/{changed} is not as receipt {receipts[0]} left it",
        f"{record}/{removed} is missing, though receipt {receipts[1]} stored it",
        f"{record}/{unproven} has no receipt",
        f"receipt {receipts[2]} of session calls of minsu with schedule is missing",
        "session s1 of minsu with schedule has lost steps",
        "file plan.bin of minsu has lost bytes",
    }
    assert receipts[3] not in "".join(faults)


def test_a_mistyped_store_does_not_pass_for_an_empty_one(store, biseo, tmp_path):
    for command in [
        "verify",
        "backup nothing.backup",
        "copy elsewhere",
        "prune --days 1",
        "users export minsu",
        "users erase minsu",
    ]:
        assert "there is no store" in biseo(*command.split(), status=1)["error"]
    assert list(tmp_path.iterdir()) == []


def text_of(biseo, *args, program=None):
    done = subprocess.run(
        [program or binary(), *args],
        cwd=biseo.folder,
        env=biseo.env | {"BISEO_LANG": "en"},
        capture_output=True,
        text=True,
        check=False,
    )
    return done.stdout + done.stderr


def test_a_mistyped_url_is_refused_and_not_shown(biseo, tmp_path):
    biseo("users", "add", "minsu", "--data", "me@corp=1")
    biseo.env.pop("BISEO_DATA", None)
    login = "me:hunter2@127.0.0.1/x"
    libpq = "host=127.0.0.1 password=hunter2"
    for typo in [f"postgres:/{login}", f"postgres//{login}", login, libpq]:
        biseo.write("etc/biseo.toml", f"data = '{typo}'")
        for command in [
            ["copy", typo, "--data", "me@corp=1"],
            ["verify", "--data", typo],
            ["users", "list", "--config", "etc/biseo.toml"],
        ]:
            said = text_of(biseo, *command)
            assert "mistyped URL" in said and "hunter2" not in said
    assert "hunter2" not in text_of(biseo, "verify", "--data", *libpq.split())
    assert not list(tmp_path.rglob("*hunter2*"))

    (tmp_path / "a:b@c").mkdir()
    biseo("users", "add", "minsu", "--data", "a:b@c")


def test_data_care_names_the_store(folder, database, biseo):
    sqlite = f"SQLite {folder.path}\n"
    postgres = f"PostgreSQL 127.0.0.1:{database.cluster.port}/{database.name}\n"
    biseo("users", "add", "minsu", "--data", folder.url)
    for command, data, words in [
        (["copy", database.url], folder.url, f"From: {sqlite}To: {postgres}"),
        (["backup", "b"], database.url, f"From: {postgres}To: b\n"),
        (["restore", "b"], "new", f"From: b\nTo: SQLite {biseo.folder / 'new'}\n"),
        (["verify"], database.url, f"Store: {postgres}"),
    ]:
        said = text_of(biseo, *command, "--data", data)
        assert words in said and SECRET not in said


def test_a_failed_restore_makes_no_store(store, biseo, tmp_path):
    biseo("users", "add", "minsu", "--data", "first")
    biseo("backup", "whole", "--data", "first")
    whole = (tmp_path / "whole").read_bytes()
    for words, content in {
        "cut off": whole[: len(whole) // 2],
        "compressed": gzip.compress(whole),
        "empty": b"",
        "no backup": b"some other file",
    }.items():
        (tmp_path / "bad").write_bytes(content)
        assert words in biseo("restore", "bad", status=1)["error"]
        assert "there is no store" in biseo("verify", status=1)["error"]
    assert not (tmp_path / "store").exists()
    assert "restore it into" in biseo("verify", "--data", "whole", status=1)["error"]


def test_a_server_whose_store_was_replaced_asks_for_a_restart(
    folder, biseo, tmp_path, model
):
    biseo.env["BISEO_DATA"] = folder.url
    with Node(tmp_path, model, folder.url) as node:
        minsu = node.person("minsu")
        biseo("backup", "b")
        folder.path.rename(tmp_path / "old")
        biseo("restore", "b")
        # Reads notice it too, with no write to tell them.
        eventually(lambda: minsu.request("GET", "/healthz").status_code == 503)
        assert minsu.request("GET", "/v1/me").status_code == 503
        assert try_import(minsu, "Lost").status_code == 503
        assert "restart Biseo" in node.log.read_text()
    with Node(tmp_path, model, folder.url) as node:
        assert try_import(node.serving(minsu), "Kept").json()["receipts"]


def test_the_admin_script_uses_the_store_in_the_secrets(database, biseo, tmp_path):
    script = (ROOT / "deploy/biseo-admin").read_text()
    script = script.replace("/etc/biseo", str(tmp_path))
    script = script.replace("runuser -u biseo -- /usr/local/bin/biseo", str(binary()))
    biseo.write("admin", script)
    biseo.write("biseo.toml", "data = 'old'")
    url = f"{database.url}?schema=hr&connections=4"
    biseo("users", "add", "minsu", "--data", url)
    for quote in ["", '"', "'"]:
        biseo.write("secrets.env", f"# The store\n\nBISEO_DATA={quote}{url}{quote}")
        said = text_of(biseo, "admin", "verify", program="sh")
        assert f"/{database.name}?schema=hr\nThe store is sound" in said


def test_a_folder_is_never_taken_for_a_uri(biseo, tmp_path):
    biseo("users", "add", "minsu", "--data", "file:data")
    assert (tmp_path / "file:data" / "biseo.db").exists()


def test_old_sessions_go_and_their_records_stay(node, store, biseo, tmp_path, model):
    def sessions():
        return sorted(it["id"] for it in items(minsu, f"{SCHEDULE}/sessions"))

    def age(session, days):
        aged = f"updated_at = updated_at - {days * DAY_US}"
        store.sql(f"UPDATE sessions SET {aged} WHERE id = '{session}'")

    minsu = node.person("minsu")
    minsu.call("schedule", "save_schedules", **meeting("Stays"))
    propose(minsu, "schedule", "save_schedules", "waits", **meeting("Waits"))
    for session in ["old", "new"]:
        minsu.send(session, f"{session} words")
    with ThreadPoolExecutor() as pool:
        reply, running = held_reply(model, lambda: pool.submit(send, minsu))
        for session, days in {"calls": 40, "s1": 40, "old": 5, "waits": 5}.items():
            age(session, days)
        assert "--yes" in biseo("prune", "--days", "30", status=2)["error"]
        biseo("prune", "--days", "30", "--yes", "--read-only", status=2)
        # Age is by the real clock, whatever the calendar is set to.
        pruned = biseo(
            "prune", "--days", "30", "--yes", "--now", "2999-01-01T00:00:00Z"
        )
        say(reply, "Done.")
        assert running.result().ok
    assert pruned == {"sessions": 1}
    assert sessions() == ["new", "old", "s1", "waits"]

    with Node(tmp_path, model, store.url, BISEO_PRUNE_AFTER_DAYS="3") as keeper:
        eventually(lambda: "deleted old sessions" in keeper.log.read_text())
    assert sessions() == ["new", "waits"]
    assert {it["session"] for it in items(minsu, f"{SCHEDULE}/memory")} <= {
        "new",
        "waits",
    }
    assert minsu.titles() == ["Stays"]
    assert biseo("verify")["receipts"] == 1


def test_one_user_is_exported_and_erased(node, store, biseo, tmp_path, model):
    node.load_staff()
    # Erasure leaves others' sessions as they are, and that import's shows the whole list.
    biseo("prune", "--days", "0", "--yes")
    minsu, jiyoung, lead = map(node.person, ["minsu", "jiyoung", "lead"])
    use_everything(minsu, "zebra")
    use_everything(jiyoung, "walrus")
    others = all_that_is_shown(jiyoung)
    assert "zebra" in json.dumps(items(lead, "/v1/notifications"))

    biseo("users", "export", "MINSU", "minsu.jsonl")
    again = biseo("users", "export", "jiyoung", "minsu.jsonl", status=1)
    assert "exists already" in again["error"]
    export = (tmp_path / "minsu.jsonl").read_text()
    lines = [json.loads(line) for line in export.splitlines()]
    with_word = {line["type"] for line in lines if "zebra" in json.dumps(line)}
    kinds = {"session", "step", "state", "approval", "receipt", "memory", "record"}
    assert with_word == kinds
    (file,) = (line["base64"] for line in lines if line["type"] == "file")
    assert base64.b64decode(file) == b"zebra" + bytes(range(256))
    assert (lines[0]["type"], lines[0]["name"]) == ("account", "minsu")
    assert "walrus" not in export and "/unused" not in export

    assert "--yes" in biseo("users", "erase", "minsu", status=2)["error"]
    biseo("users", "erase", "minsu", "--yes", "--read-only", status=2)
    assert b"zebra" in all_that_is_kept(store)
    with ThreadPoolExecutor() as pool:
        reply, running = held_reply(model, lambda: pool.submit(send, minsu, "zebra"))
        erased = biseo("users", "erase", "minsu", "--yes")
        say(reply, "Too late, zebra.")
        assert not running.result().ok
    # The meeting, the reminder, the leave and the row of the staff list.
    assert (erased["account"], erased["records"]) == (True, 4)
    kept = all_that_is_kept(store)
    for gone in [b"zebra", b"zebra".hex().encode(), b"minsu", "김민수".encode()]:
        assert gone not in kept
    assert minsu.request("GET", "/v1/me").status_code == 401
    assert all_that_is_shown(jiyoung) == others
    assert "walrus" in json.dumps(items(lead, "/v1/notifications"))
    assert biseo("verify")["faults"] == []
    assert "nothing of" in biseo("users", "export", "minsu", "again", status=1)["error"]


@contextmanager
def no_signal_at_the_size_limit():
    """The processes that start meanwhile get an error instead, as they do from a full disk."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGXFSZ])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def try_import(account, title):
    rows = json.dumps([{"title": title, "date": "2026-07-09", "notes": "x" * 20_000}])
    path = f"{SCHEDULE}/records/schedules/import?approve=true&session=s1"
    return account.request("POST", path, data=rows, headers={"Idempotency-Key": title})


def test_a_full_disk_refuses_writes_until_there_is_room(folder, biseo, tmp_path, model):
    with no_signal_at_the_size_limit(), Node(tmp_path, model, folder.url) as node:
        minsu, titles, unlimited = node.person("minsu"), [], resource.RLIM_INFINITY
        room = max(it.stat().st_size for it in folder.path.iterdir()) + 500_000
        resource.prlimit(node.pid, resource.RLIMIT_FSIZE, (room, unlimited))
        while (answer := try_import(minsu, f"M{len(titles):02}")).ok:
            assert answer.json()["receipts"] and len(titles) < 99
            titles.append(f"M{len(titles):02}")
        assert answer.status_code == 503
        assert titles and minsu.titles()[: len(titles)] == titles
        assert "disk" in node.log.read_text()

        resource.prlimit(node.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        titles.append(f"M{len(titles):02}")
        assert try_import(minsu, titles[-1]).json()["receipts"]
    with Node(tmp_path, model, folder.url) as node:
        assert node.serving(minsu).titles() == titles
    assert biseo("verify", "--data", folder.url)["faults"] == []


def test_a_commit_that_postgresql_has_no_room_for_is_refused(database, tmp_path, model):
    with Node(tmp_path, model, database.url) as node:
        minsu = node.person("minsu")
        # It fails at COMMIT itself, after every statement has succeeded.
        database.sql("""
            CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN RAISE disk_full; END';
            CREATE CONSTRAINT TRIGGER full_disk AFTER INSERT ON records
            INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION full_disk()""")
        assert try_import(minsu, "M1").status_code == 503
        assert minsu.titles() == items(minsu, "/v1/receipts") == []
        assert "free some disk space" in node.log.read_text()
        database.sql(
            "CREATE OR REPLACE FUNCTION full_disk() RETURNS trigger"
            " LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'"
        )
        assert try_import(minsu, "M1").json()["receipts"]
        assert minsu.titles() == ["M1"]


@pytest.fixture
def filled(folder, biseo):
    """A store of a few megabytes that nothing has open. `biseo` works on it."""
    biseo.env |= {"BISEO_DATA": folder.url, "BISEO_USER": "minsu"}
    row = {"date": "2026-07-09", "notes": "x" * 5000}
    biseo.write("rows.json", json.dumps([row | {"title": f"M{n}"} for n in range(100)]))
    biseo("records", "import", "schedule", "schedules", "rows.json", "--yes")
    return folder


def test_a_full_disk_leaves_no_half_backup_copy_or_export(filled, biseo, tmp_path):
    def refusal(*args):
        with no_signal_at_the_size_limit():
            done = subprocess.run(
                ["prlimit", "--fsize=700000", binary(), *args],
                cwd=tmp_path / "out",
                env=biseo.env,
                capture_output=True,
                text=True,
                check=False,
            )
        assert (done.returncode, done.stdout) == (1, ""), done.stderr
        return done.stderr

    (tmp_path / "out").mkdir()
    assert "disk" in refusal("backup", "half.backup")
    assert "cannot export to half.jsonl" in refusal(
        "users", "export", "minsu", "half.jsonl"
    )
    assert list((tmp_path / "out").iterdir()) == []

    assert "disk" in refusal("copy", "copy")
    biseo("backup", "whole.backup")
    assert "TMPDIR" in refusal("restore", "../whole.backup", "--data", "copy")
    assert list((tmp_path / "out").iterdir()) == []
    assert biseo("copy", "out/copy")["records"] == 100


def overwrite(file, offset, new):
    with file.open("r+b") as opened:
        opened.seek(offset)
        opened.write(new)


@pytest.mark.parametrize("damage", ["header", "page", "cut off", "emptied", "letter"])
def test_a_damaged_store_or_backup_is_a_clear_error(filled, biseo, tmp_path, damage):
    biseo("backup", "bad.backup")
    for file in [filled.file, tmp_path / "bad.backup"]:
        with closing(sqlite3.connect(file)) as connection:
            root = "SELECT rootpage FROM sqlite_schema WHERE name = 'records'"
            ((page,),) = connection.execute(root)
        whole = file.read_bytes()
        if damage == "header":
            overwrite(file, 0, b"\xff" * 100)
        elif damage == "page":
            overwrite(file, (page - 1) * 4096, b"\xff" * 4096)
        elif damage == "letter":
            with closing(sqlite3.connect(file)) as connection, connection:
                connection.execute(
                    "UPDATE records SET fields = replace(fields, 'M42', 'N42')"
                )
        else:
            file.write_bytes(whole[: len(whole) // 2 if damage == "cut off" else 0])

    assert (
        "damaged" in biseo("restore", "bad.backup", "--data", "new", status=1)["error"]
    )
    found = biseo("verify", status=1)
    assert found.get("faults") or "damaged" in found["error"]
    if damage != "letter":
        assert "damaged" in biseo("backup", "new.backup", status=1)["error"]
        assert not (tmp_path / "new.backup").exists()
        biseo.write("more.json", json.dumps([{"title": "More", "date": "2026-07-10"}]))
        more = ["records", "import", "schedule", "schedules", "more.json", "--yes"]
        assert "damaged" in json.dumps(biseo(*more, status=1))
