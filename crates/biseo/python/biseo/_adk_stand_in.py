"""Stands in for `google.adk` and `google.genai.types` where they are not installed.

Any name can be imported, and any class keeps its arguments. That is enough to read an
agent, and to name the parts of it that Biseo does not support.
"""

from __future__ import annotations

import functools
import importlib
import os
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

from ._context import ToolContext


class _Constants(type):
    """Answers for enums, such as `HarmCategory.HARM_CATEGORY_HARASSMENT`."""

    def __getattr__(cls, name: str) -> str:
        if not name.isupper():
            raise AttributeError(_not_installed(f"{cls.__name__}.{name}"))
        return name


class _Kept(metaclass=_Constants):
    def __init__(self, *_: Any, **given: Any) -> None:
        vars(self).update(given)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(_not_installed(f"{type(self).__name__}.{name}"))


def _not_installed(what: str) -> str:
    return f"{what} needs google-adk, which is not installed in this agent's Python"


class FunctionTool(_Kept):
    __module__ = "google.adk"

    def __init__(
        self, func: Callable[..., Any], *, require_confirmation: Any = False
    ) -> None:
        self.func = func
        self._require_confirmation = require_confirmation


class _Model(_Kept):
    def __init__(self, model: str = "", **_: Any) -> None:
        self.model = model


class Blob(_Kept):
    data: bytes | None = None
    mime_type: str | None = None


class Content(_Kept):
    role: str | None = None
    parts: list[Part] | None = None


class Part(_Kept):
    text: str | None = None
    inline_data: Blob | None = None

    @classmethod
    def from_text(cls, *, text: str) -> Part:
        return cls(text=text)

    @classmethod
    def from_bytes(cls, *, data: bytes, mime_type: str) -> Part:
        return cls(inline_data=Blob(data=data, mime_type=mime_type))


_KNOWN: dict[str, type] = {
    **{kind.__name__: kind for kind in (FunctionTool, Blob, Content, Part)},
    **dict.fromkeys(("ToolContext", "CallbackContext", "Context"), ToolContext),
    **dict.fromkeys(("LiteLlm", "Gemini", "Claude"), _Model),
}


@functools.cache
def _class(name: str) -> type:
    if name in _KNOWN:
        return _KNOWN[name]
    if name == "Agent":
        return _class("LlmAgent")
    is_agent = name.endswith("Agent") or name == "Workflow"
    base = _class("BaseAgent") if is_agent and name != "BaseAgent" else _Kept
    return type(name, (base,), {"__module__": "google.adk"})


class _Module(ModuleType):
    """A lower-case name is a module or a built-in tool; only its name matters."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name[0].isupper():
            return _class(name)
        return importlib.import_module(f"{self.__name__}.{name}")

    def __call__(self, *_: Any, **__: Any) -> Any:
        raise RuntimeError(_not_installed(self.__name__))


class StandIn:
    """Goes last among the finders, so that whatever is installed comes first."""

    def __init__(self, is_adk_folder: bool) -> None:
        self._names = {"google", "google.adk", "google.genai"}
        if is_adk_folder:
            self._names.add("dotenv")

    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        parent = name.rpartition(".")[0]
        is_inside = isinstance(sys.modules.get(parent), _Module)
        if name == "google.genai.types":
            is_inside = isinstance(sys.modules[parent].__loader__, StandIn)
        if is_inside or name in self._names:
            loader: Any = self
            return ModuleSpec(name, loader, is_package=True)
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        is_bare = spec.name in ("google", "google.genai", "dotenv")
        module = (ModuleType if is_bare else _Module)(spec.name)
        if spec.name == "google.genai":
            vars(module)["__getattr__"] = _only_types
        if spec.name == "dotenv":
            vars(module).update(load_dotenv=_load_dotenv, __getattr__=_no_dotenv)
        return module

    def exec_module(self, module: ModuleType) -> None:
        pass


def _load_dotenv(*given: Any, **named: Any) -> bool:
    """ADK brings python-dotenv along, so agents call it. Biseo has read `.env` already."""
    path = given[0] if given else named.get("dotenv_path")
    if named.get("override") or (
        path and os.path.realpath(path) != os.path.realpath(".env")
    ):
        _no_dotenv("load_dotenv")
    return True


def _no_dotenv(name: str) -> NoReturn:
    if name.startswith("_"):
        raise AttributeError(name)
    raise ModuleNotFoundError("No module named 'dotenv'", name="dotenv")


def _only_types(name: str) -> ModuleType:
    if name == "types":
        return importlib.import_module("google.genai.types")
    if name.startswith("_"):
        raise AttributeError(name)
    raise ModuleNotFoundError("No module named 'google.genai'", name="google.genai")
