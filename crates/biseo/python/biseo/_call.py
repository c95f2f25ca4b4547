"""Runs one call, and words how it ended."""

from __future__ import annotations

import contextlib
import functools
import inspect
import json
import os
import sys
import traceback
from collections.abc import Awaitable
from typing import TYPE_CHECKING, Any

from ._channel import Link
from ._context import ToolContext
from ._function import Function
from ._guard import Guard, OutsideEffect
from ._loader import Folder
from ._plain import plain
from ._reply import Ask, Reply, Stop
from ._shape import Invalid

if TYPE_CHECKING:
    import asyncio

_guard = Guard()


def run(
    function: Function, link: Link, call: dict[str, Any], folder: Folder
) -> dict[str, Any]:
    """The message that ends the call, whatever the tool does."""
    try:
        try:
            return _run(function, ToolContext(link, call), call)
        except BaseException as error:
            stop = _stop_in(error)
            if stop is None:
                raise
            return _stopped(stop)
    except BaseException as error:  # noqa: BLE001
        return broke(error, folder)


def broke(error: BaseException, folder: Folder) -> dict[str, Any]:
    """One line for the model, and the traceback without our own frames for the author."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        it for it in report.stack if not it.filename.startswith("<biseo")
    ]
    kind = "" if isinstance(error, OutsideEffect) else type(error).__name__
    message = ": ".join(filter(None, [kind, str(report).strip().partition("\n")[0]]))
    own = [it for it in report.stack if folder.owns(it.filename)]
    place = f" ({os.path.basename(own[-1].filename)}:{own[-1].lineno})" if own else ""
    whole = "".join(report.format())
    return {"broke": {"message": message, "place": place, "traceback": whole}}


def _run(
    function: Function, context: ToolContext, call: dict[str, Any]
) -> dict[str, Any]:
    is_write = call["effect"] == "write"
    is_watched = is_write or call["trial"]
    with (
        _guard.watching(call["tool"], is_write)
        if is_watched
        else contextlib.nullcontext()
    ):
        try:
            bound = function.bind(call["args"], context)
        except Invalid as error:
            return {"invalid": str(error)}
        result = bound()
        if inspect.isawaitable(result):
            result = _await(result, leave_nothing=is_write)
        if isinstance(result, Stop):
            raise result
        reply = _reply(result)
        # A receipt would say that it was done.
        if call["effect"] != "read" and (reason := _reported_error(reply.get("data"))):
            return {"refused": reason}
        return {"done": reply | context.state._report()}


def _reported_error(result: Any) -> str | None:
    """The reason in `{"status": "error", …}` or `{"error": …}`, as ADK's tools fail."""
    if not isinstance(result, dict):
        return None
    is_bare_error = list(result) == ["error"] and result["error"]
    if result.get("status") != "error" and not is_bare_error:
        return None
    match [value for key, value in result.items() if key != "status"]:
        case [str(reason)] if reason:
            return reason
    return json.dumps(result, ensure_ascii=False)


@functools.cache
def _loop() -> asyncio.AbstractEventLoop:
    """One loop for all calls, because async clients stay bound to their first."""
    import asyncio

    return asyncio.new_event_loop()


def _await(result: Awaitable[Any], leave_nothing: bool) -> Any:
    import asyncio

    loop = _loop()
    earlier = asyncio.all_tasks(loop)
    try:
        return loop.run_until_complete(result)
    finally:
        # A write's stray task would otherwise go on during another call, unguarded.
        if leave_nothing and (strays := asyncio.all_tasks(loop) - earlier):
            for task in strays:
                task.cancel()
            loop.run_until_complete(asyncio.wait(strays))


def show_waits() -> None:
    """Prints where async code waits, which the thread's own stack does not show."""
    if not _loop.cache_info().currsize:
        return
    import asyncio

    for task in asyncio.all_tasks(_loop()):
        frames = []
        awaited: Any = task.get_coro()
        while frame := getattr(awaited, "cr_frame", None):
            frames.append((frame, frame.f_lineno))
            awaited = awaited.cr_await
        stack = "".join(traceback.StackSummary.extract(frames).format())
        print(f"Waiting (most recent call last):\n{stack}", end="", file=sys.stderr)


def _reply(result: Any) -> dict[str, Any]:
    if not isinstance(result, Reply):
        result = plain(result, "the result")
        is_text = isinstance(result, str) and result.strip()
        return {"sentence": result} if is_text else {"data": result}
    return {
        "sentence": None if result.sentence is None else str(result.sentence),
        "ends_turn": bool(result.ends_turn),
        "data": plain(result.data, "the result"),
        "summary": None if result.summary is None else str(result.summary),
        "warnings": [[str(code), str(text)] for code, text in result.warnings.items()],
    }


def _stop_in(error: BaseException) -> Stop | None:
    """A task group wraps what its tasks raise."""
    if type(error).__name__ == "BaseExceptionGroup":
        return _stop_in(getattr(error, "exceptions", [None])[0])
    return error if isinstance(error, Stop) else None


def _stopped(stop: Stop) -> dict[str, Any]:
    if stop.ticket is not None:
        return {"passed_on": stop.ticket}
    if not isinstance(stop, Ask):
        return {"refused": str(stop)}
    choices = [
        [str(it.label), str(it.argument), plain(it.value, "a choice")]
        for it in stop.choices
    ]
    return {"asked": {"question": str(stop), "choices": choices}}
