"""A contestant's server: its folder, its process, and what can be read off them."""

import asyncio
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Self

from . import processes
from .wire import Response, connect, exchange

AGENTS = Path(__file__).parent / "agents"
INHERITED = ("PATH", "LANG", "LD_", "PG", "RUST_", "MALLOC_", "TOKIO_")


@dataclass(frozen=True)
class Programs:
    biseo: Path
    rust_agent: Path
    peers: Path
    """Their virtual environment."""
    scratch: Path
    """Where stores go. It must be a real disk, or syncing would be free."""


@dataclass(frozen=True)
class Options:
    agent: str = "weather"
    history_tokens: int | None = None
    """Biseo's window, if not its default. The peers have none."""
    postgres: str | None = None
    variables: dict[str, str] = field(default_factory=dict)


class Server:
    """Runs within `async with`, on a new store."""

    key: ClassVar[str]
    name: ClassVar[str]
    ours: ClassVar[bool] = False
    process: subprocess.Popen[bytes] | None = None

    def __init__(self, programs: Programs, model_url: str, options: Options) -> None:
        self.programs, self.model_url, self.options = programs, model_url, options

    def prepare(self) -> None:
        """Whatever is done once, before the first start."""

    def command(self) -> list[str | Path]:
        raise NotImplementedError

    def message(self, session: str, text: str, key: str | None = None) -> bytes:
        """The request that runs a turn."""
        raise NotImplementedError

    def state(self, session: str) -> bytes:
        """The request for a session's state."""
        raise NotImplementedError

    def variables(self) -> dict[str, str]:
        inherited = {k: v for k, v in os.environ.items() if k.startswith(INHERITED)}
        return inherited | {
            "HOME": str(self.folder),
            "OPENAI_BASE_URL": self.model_url,
            "OPENAI_API_KEY": "unused",
            "LEDGER": str(self.ledger),
            **self.options.variables,
        }

    async def __aenter__(self) -> Self:
        self.folder = Path(tempfile.mkdtemp("", self.key, self.programs.scratch))
        self.data, self.log = self.folder / "data", self.folder / "log"
        self.agent = self.folder / "agents" / self.options.agent
        self.ledger = self.folder / "ledger"
        self.data.mkdir()
        shutil.copytree(AGENTS, self.agent)
        try:
            self.prepare()
            await self.start()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    async def start(self) -> None:
        """Returns as soon as it takes connections."""
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port: int = probe.getsockname()[1]
        self.spawn()
        for _ in range(120_000):
            with suppress(ConnectionError):
                return (await connect(self.port)).close()
            if not self.is_running():
                break
            await asyncio.sleep(0.001)
        raise Failure(self, "it did not start")

    def spawn(self) -> None:
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command(),
                cwd=self.folder,
                env=self.variables(),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self.pid = self.process.pid

    def is_running(self) -> bool:
        return self.process is not None and self.process.poll() is None

    async def stop(self) -> None:
        if self.is_running():
            os.kill(self.pid, signal.SIGTERM)
            await until(lambda: not self.is_running(), seconds=10)
        self.kill()

    def kill(self) -> None:
        """SIGKILL, for its children too."""
        if self.process and self.is_running():
            for pid in processes.family(self.pid):
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            self.process.wait()

    async def ask(self, request: bytes) -> Response:
        return await exchange(self.port, request)

    async def cpu_seconds(self) -> float:
        """So far, with whatever it still does just after a reply."""
        await asyncio.sleep(0.05)
        return processes.cpu_seconds(self.pid)

    def stored_bytes(self) -> int:
        """The page count includes what is still in the WAL: it is the size after a checkpoint."""
        size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        sizes = []
        for file in self.data.glob("*.db"):
            with closing(sqlite3.connect(file)) as store:
                sizes.append(store.execute(size).fetchone()[0])
        if not sizes:
            raise Failure(self, "it has no store")
        return int(sum(sizes))


class Failure(Exception):
    """A contestant did not do what a measurement rests on."""

    def __init__(self, server: Server, what: str) -> None:
        log = server.log.read_text(errors="replace") if server.log.exists() else ""
        ending = f"\nIts log ends:\n{log[-3000:]}" if log else ""
        super().__init__(f"{server.name}: {what}{ending}")


async def until(condition: Callable[[], object], seconds: float) -> bool:
    """Whether it came true in time."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        await asyncio.sleep(0.005)
    return True
