"""Starts a worker: takes over the pipes, and receives the `biseo` package through them.

Any Python 3 must get as far as naming its version, so the syntax here is old.
"""

import sys

# Until our own imports are done, no file of the author's may shadow a standard module.
sys.path[:] = [entry for entry in sys.path if entry]

import gc

# Imports make no garbage, so looking for it only slows the start.
gc.disable()

import importlib.util
import json
import marshal
import os
from contextlib import suppress
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any


def compiled(sources: "dict[str, str]", cache: "str | None") -> "dict[str, CodeType]":
    """Compiling takes a third of a start, so its result is kept where that is possible."""
    digest = importlib.util.source_hash("".join(sources.values()).encode())
    name = f"{sys.implementation.cache_tag}-{sys.flags.optimize}-{digest.hex()}"
    path = cache and os.path.join(cache, name)
    if path:
        unusable = suppress(OSError, EOFError, ValueError, TypeError)
        with unusable, open(path, "rb") as kept:
            return dict(marshal.loads(kept.read()))
    code = {it: compile(text, f"<{it}>", "exec") for it, text in sources.items()}
    if path:
        with suppress(OSError):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(f"{path}.{os.getpid()}", "wb") as new:
                marshal.dump(code, new)
            os.replace(new.name, path)
    return code


class Embedded:
    """Imports modules that are in no file."""

    def __init__(self, code: "dict[str, CodeType]") -> None:
        self.code = code

    def find_spec(self, name: str, *_: Any, **__: Any) -> "ModuleSpec | None":
        if name not in self.code:
            return None
        loader: Any = self
        return ModuleSpec(name, loader, is_package=name == "biseo")

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(self.code[module.__name__], vars(module))  # noqa: S102


def main() -> None:
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Tools, their C libraries and their children read nothing, and print to stderr.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    version = sys.version_info
    outgoing.write(f"\nbiseo-worker {version.major}.{version.minor}\n".encode())
    outgoing.flush()
    line = incoming.readline()
    if line:
        start = json.loads(line)
        code = compiled(dict(start.pop("modules")), start["cache"])
        sys.meta_path.insert(0, Embedded(code))
        worker = importlib.import_module("biseo._worker")
        gc.freeze()
        gc.enable()
        worker.serve(incoming, outgoing, start)


if __name__ == "__main__":
    main()
