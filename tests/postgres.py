"""A private PostgreSQL server on loopback, and nodes that share a store."""

import os
import random
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from office import STAFF
from rig import TIMEOUT_S, Account, ScriptedModel, Server

PROGRAMS = max(
    (it.parent for it in Path("/usr/lib/postgresql").glob("*/bin/initdb")), default=None
)
SECRET = "hunter2-of-the-database"
# PostgreSQL refuses to run as root.
AS_OWNER = ["runuser", "-u", "postgres", "--"] if os.geteuid() == 0 else []
# With the last two a crash loses recent commits, unless Biseo asks for better. It is the
# processes that crash here and never the machine, so nothing needs a sync.
SETTINGS = """
listen_addresses = '127.0.0.1'
unix_socket_directories = ''
fsync = off
synchronous_commit = off
wal_writer_delay = 10s
"""


def eventually(attempt: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + TIMEOUT_S
    while not (result := attempt()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def lasting_port() -> int:
    """A free port below those that the system hands out, so it stays free during a restart."""
    while True:
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", random.randrange(20000, 32000)))
            except OSError:
                continue
            return int(probe.getsockname()[1])


def output_of(*command: Any, cwd: Path | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


class Cluster:
    """Its user `biseo` needs `SECRET`, and has no rights beyond the databases that it owns."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="biseo-postgres-"))
        self.port = lasting_port()
        self._hand_over(self.folder)
        options = "-U admin -A trust -E UTF8 --no-locale --no-sync"
        self._run("initdb", *options.split())
        self._write("postgresql.auto.conf", f"port = {self.port}{SETTINGS}")
        self._write(
            "pg_hba.conf",
            "host all admin 127.0.0.1/32 trust\n"
            "host all biseo 127.0.0.1/32 scram-sha-256\n",
        )
        self.start()
        self.sql(f"CREATE USER biseo PASSWORD '{SECRET}'")

    def start(self) -> None:
        self._run("pg_ctl", "start", "-l", "log")

    def stop(self, mode: str = "fast") -> None:
        """The mode `immediate` is a crash."""
        self._run("pg_ctl", "stop", "-m", mode)

    @contextmanager
    def down(self, mode: str = "fast") -> Iterator[None]:
        self.stop(mode)
        try:
            yield
        finally:
            self.start()

    @contextmanager
    def with_tls(self, certificate: Path, key: Path) -> Iterator[None]:
        with self.down():
            self._write("server.crt", certificate.read_text())
            self._write("server.key", key.read_text())
            self._write("postgresql.conf", "ssl = on")
        try:
            yield
        finally:
            with self.down():
                self._write("postgresql.conf", "ssl = off")

    def new_database(self) -> "Database":
        name = f"test_{uuid.uuid4().hex}"
        self.sql(f"CREATE DATABASE {name} OWNER biseo")
        return Database(self, name)

    def psql(self, database: str) -> list[Any]:
        address = f"postgres://admin@127.0.0.1:{self.port}/{database}"
        return [f"{PROGRAMS}/psql", "-XqAt", "-v", "ON_ERROR_STOP=1", address]

    def sql(self, statements: str, database: str = "postgres") -> str:
        return output_of(*self.psql(database), "-c", statements)

    def _run(self, program: str, *args: str) -> None:
        command = [*AS_OWNER, f"{PROGRAMS}/{program}", "-D", self.folder, *args]
        output_of(*command, cwd=self.folder)

    def _write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)
        (self.folder / name).chmod(0o600)
        self._hand_over(self.folder / name)

    @staticmethod
    def _hand_over(path: Path) -> None:
        if AS_OWNER:
            shutil.chown(path, "postgres")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop("immediate")
        shutil.rmtree(self.folder)


@dataclass
class Database:
    cluster: Cluster
    name: str

    @property
    def url(self) -> str:
        return f"postgres://biseo:{SECRET}@127.0.0.1:{self.cluster.port}/{self.name}"

    def sql(self, statements: str) -> str:
        return self.cluster.sql(statements, self.name)

    def waiting_for_locks(self) -> int:
        waiting = "datname = current_database() AND wait_event_type = 'Lock'"
        return int(self.sql(f"SELECT count(*) FROM pg_stat_activity WHERE {waiting}"))

    @contextmanager
    def holding_up(self, table: str) -> Iterator[None]:
        """Whoever writes to the table meanwhile waits, in the middle of their transaction."""
        with subprocess.Popen(
            self.cluster.psql(self.name),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as psql:
            assert psql.stdin and psql.stdout
            lock = f"BEGIN; LOCK {table} IN EXCLUSIVE MODE; SELECT 'locked';"
            print(lock, file=psql.stdin, flush=True)
            assert psql.stdout.readline() == "locked\n"
            yield


class Node(Server):
    """`biseo serve` with the office agents, on the store at `data`."""

    def __init__(
        self, folder: Path, model: ScriptedModel, data: str, **options: Any
    ) -> None:
        own = Path(tempfile.mkdtemp(prefix="node-", dir=folder))
        usual = {"BISEO_AGENTS": "schedule,leave", "XDG_DATA_HOME": str(own)}
        super().__init__(own, model, BISEO_DATA=data, **usual | options)
        self.pid = self._process.pid

    def person(self, name: str) -> Account:
        """A new user with a token. They have no password, whose hash takes long."""
        self.cli("users", "add", name)
        return Account(self, name, self.cli("users", "token", name)["token"])

    def load_staff(self) -> None:
        self.cli("records", "import", "leave", "employees", "-", "-y", stdin=STAFF)

    def serving(self, account: Account) -> Account:
        """The same user, whose requests come to this node."""
        return replace(account, server=self)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def pause(self) -> None:
        self._process.send_signal(signal.SIGSTOP)

    def wake(self) -> None:
        self._process.send_signal(signal.SIGCONT)


def items(account: Account, path: str) -> list[Any]:
    """All pages of a list."""
    found, query = [], {"limit": 1000, "order": "asc"}
    while True:
        page = account.api("GET", path, params=query)
        found += page["items"]
        if page["next"] is None:
            return found
        query["cursor"] = page["next"]


def meeting(title: str, **details: Any) -> dict[str, Any]:
    """The arguments of `save_schedules`."""
    return {"items": [{"title": title, "when": "내일 3시", **details}]}
