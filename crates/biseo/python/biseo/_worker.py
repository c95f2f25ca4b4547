"""A worker's life: import the file, say what it offers, then run one call at a time."""

from __future__ import annotations

import faulthandler
import functools
import inspect
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from types import FunctionType, MethodType, ModuleType
from typing import Any, BinaryIO

from . import _adk, _call
from ._adk_stand_in import StandIn
from ._channel import Channel, Link
from ._function import Function, source_of
from ._loader import Folder, sources
from ._plain import is_a
from ._shape import Unfit

Functions = dict[str, Callable[..., Any]]

_NEVER_TOOLS = {
    *sys.stdlib_module_names,
    "biseo",
    "pydantic",
    "dotenv",
    "langchain_core",
}


def serve(incoming: BinaryIO, outgoing: BinaryIO, start: dict[str, Any]) -> None:
    _end_with(os.getppid())
    sys.meta_path.append(StandIn(is_adk_folder=start["file"] == "agent.py"))
    sources.update(start["sources"] or {})
    channel, folder = (
        Channel(incoming, outgoing),
        Folder(start["folder"], start["file"]),
    )
    try:
        module = folder.import_file()
        adk = _adk.Reader()
        agent = adk.root_agent(module)
        functions = _functions(module, folder) | adk.functions
    except BaseException as error:  # noqa: BLE001
        channel.send({"failed": folder.explain(error)})
        return

    @functools.cache
    def tool(name: str) -> Function:
        if name not in functions:
            raise LookupError(f"{folder.place()} no longer has a function `{name}`")
        return Function(name, functions[name])

    offers = [[name, _offer(name, tool, it, folder)] for name, it in functions.items()]
    offers += _langchain_tools(module, folder)
    channel.send({"loaded": {"offers": offers, "adk_agent": agent, "sources": sources}})
    while (call := channel.receive()) is not None:
        _alarm(call["seconds"])
        link = Link(channel)
        try:
            ending = _call.run(tool(call["tool"]), link, call, folder)
        except (LookupError, Unfit) as error:
            ending = _call.broke(error, folder)
        link.close()
        _alarm(0)
        channel.send(ending)


def _functions(module: ModuleType, folder: Folder) -> Functions:
    found = {}
    for name, value in list(vars(module).items()):
        if not (_is_function(value) or _adk.is_adk(value, "FunctionTool")):
            continue
        function = _adk.function_in(value)
        if function is None or name.startswith("_"):
            continue
        library = (getattr(source_of(function), "__module__", "") or "").split(".")[0]
        if library not in _NEVER_TOOLS or folder.owns(_place(function)[0] or ""):
            found[name] = function
    return found


def _langchain_tools(module: ModuleType, folder: Folder) -> list[list[Any]]:
    """Why they cannot be tools."""
    advice = "is a LangChain tool. Remove `@tool`, and list the plain function."
    return [
        [name, {"Err": f"{folder.place()}: `{name}` {advice}"}]
        for name, value in vars(module).items()
        if is_a(type(value), "langchain_core", "BaseTool")
    ]


def _is_function(value: Any) -> bool:
    """Reads no attribute of it, since a lazy object may act on any."""
    return callable(value) and (
        issubclass(type(value), (FunctionType, MethodType, functools.partial))
        or inspect.getattr_static(value, "__wrapped__", None) is not None
    )


def _place(function: Any) -> tuple[str | None, int | None]:
    code = getattr(source_of(function), "__code__", None)
    return (code.co_filename, code.co_firstlineno) if code else (None, None)


def _offer(
    name: str, tool: Callable[[str], Function], function: Any, folder: Folder
) -> dict[str, Any]:
    """The tool, or why it cannot be one. That only matters if the author lists it."""
    try:
        made = tool(name)
        offer = {"description": made.description, "parameters": made.schema}
        if made.untyped:
            offer["notice"] = (
                f"{folder.place(*_place(function))}: `{name}` has no hint for "
                f"`{'`, `'.join(made.untyped)}`, so it gets whatever the model sends. "
                "Add one: `When` for a date, `ToolContext` for the context."
            )
        return {"Ok": offer}
    except Exception as error:  # noqa: BLE001
        fault = error if isinstance(error, Unfit) else f"{error!r}. Simplify its hints."
        return {
            "Err": f"{folder.place(*_place(function))}: `{name}` cannot be a tool: {fault}"
        }


def _end_with(parent: int) -> None:
    """Shows where a crash or a hang was, and ends this process if Biseo dies."""
    faulthandler.enable(all_threads=False)
    if sys.platform == "win32":
        return

    def stop(*_: object) -> None:
        try:
            _call.show_waits()
        finally:
            os._exit(128 + signal.SIGTERM)

    signal.signal(signal.SIGTERM, stop)
    faulthandler.register(signal.SIGTERM, all_threads=False, chain=True)
    # A multiprocessing pool ends its own processes this way, and that is no hang.
    os.register_at_fork(
        after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL)
    )

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.25)
        # An idle worker has seen its pipe close, and gets this long to end by itself.
        time.sleep(0.25)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=watch, name="biseo-watch", daemon=True).start()


def _alarm(seconds: int) -> None:
    """Ends a call that outlives Biseo in C code, where the watching thread cannot run."""
    if sys.platform != "win32":
        signal.alarm(seconds)
