"""Keeps a write tool, and any tool in an evaluation, from the outside world.

It catches mistakes; it is no sandbox.
"""

from __future__ import annotations

import os
import sys
import threading
import traceback
from typing import Any

_EVENTS = {
    event: deed
    for deed, events in {
        "use the network": """socket.__new__ socket.connect socket.bind socket.sendto
            socket.sendmsg socket.getaddrinfo socket.gethostbyname socket.gethostbyaddr
            socket.getnameinfo http.client.send smtplib.send imaplib.send
            ftplib.sendcmd poplib.putline""",
        "start a process": """subprocess.Popen os.system os.exec os.posix_spawn os.spawn
            os.fork os.forkpty os.startfile _posixsubprocess.fork_exec webbrowser.open""",
        "write a file": """open os.remove os.rename os.mkdir os.rmdir os.truncate os.link
            os.symlink os.chmod os.chown os.utime sqlite3.connect""",
    }.items()
    for event in events.split()
}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_HARMLESS_FILES = (os.devnull, "/dev/stdout", "/dev/stderr")


class OutsideEffect(RuntimeError):
    """A watched tool reached for the outside world."""


class Guard:
    """Leaving it raises what was refused, also if the tool caught that and went on."""

    def __init__(self) -> None:
        self._is_installed = False
        self._tool: str | None = None
        self._is_write = False
        self._bystanders: list[threading.Thread] = []
        self._refused: list[OutsideEffect] = []

    def watching(self, tool: str, is_write: bool) -> Guard:
        if not self._is_installed:
            # A hook slows everything a little and cannot be removed, so it comes late.
            sys.addaudithook(self._audit)
            self._is_installed = True
        current = threading.current_thread()
        self._bystanders = [it for it in threading.enumerate() if it is not current]
        self._tool, self._is_write, self._refused = tool, is_write, []
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self._tool = None
        if self._refused:
            raise self._refused[0] from None

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._tool is None or event not in _EVENTS:
            return
        # Before Python 3.14, its pipes are the only sign that multiprocessing spawns.
        if event == "open" and _caller() == "multiprocessing.popen_spawn_posix":
            event = "os.spawn"
        if _only_reads(event, arguments) or self._is_exempt():
            return
        if not self._is_write and _EVENTS[event] == "write a file":
            return
        refusal = OutsideEffect(
            f"`{self._tool}` is a write, which runs more than once, so it may not "
            f"{_EVENTS[event]}. Make that an action: a function of its own under "
            "`action:` in agent.yaml, which changes no record. `logging` and "
            "`tool_context.artifacts` work in a write."
            if self._is_write
            else f"`{self._tool}` may not {_EVENTS[event]} in an evaluation; "
            "the case needs a stub for it"
        )
        self._refused.append(refusal)
        raise refusal

    def _is_exempt(self) -> bool:
        """Imports, logging, asyncio's own wake-up pipe and libraries' own threads."""
        frames = [frame for frame, _ in traceback.walk_stack(sys._getframe())]
        modules = {frame.f_globals.get("__name__") for frame in frames}
        return (
            not modules.isdisjoint({"importlib._bootstrap", "logging"})
            or any(frame.f_code.co_name == "_make_self_pipe" for frame in frames)
            or (
                threading.current_thread() in self._bystanders
                and "concurrent.futures.thread" not in modules
            )
        )


def _caller() -> object:
    """The module whose call is being audited."""
    frame = sys._getframe(1).f_back
    return frame and frame.f_globals.get("__name__")


def _only_reads(event: str, arguments: tuple[Any, ...]) -> bool:
    if event == "open":
        path, _, flags = arguments
        return not flags & _WRITING or isinstance(path, int) or path in _HARMLESS_FILES
    if event == "sqlite3.connect":
        return any(part in str(arguments[0]) for part in (":memory:", "mode=ro"))
    return False
