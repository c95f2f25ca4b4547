"""Imports the author's file, and says where it went wrong if it does."""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
import traceback
from binascii import a2b_base64, b2a_base64
from importlib import machinery
from pathlib import Path
from types import CodeType, ModuleType

_PACKAGES = {"dotenv": "python-dotenv", "yaml": "pyyaml", "bs4": "beautifulsoup4"}

#: The author's files as the first worker read them, in base64. Later workers run the same code,
#: whatever has been saved since.
sources: dict[str, str] = {}


class _FromSource(machinery.SourceFileLoader):
    """A .pyc is trusted by size and whole seconds, which would hide a quick edit."""

    def get_code(self, fullname: str) -> CodeType:
        if self.path not in sources:
            sources[self.path] = b2a_base64(self.get_data(self.path)).decode()
        source = a2b_base64(sources[self.path])
        return compile(source, self.path, "exec", dont_inherit=True)


class Folder:
    """The agent's folder, which is the working directory."""

    def __init__(self, shown_as: str, file: str) -> None:
        self._shown_as = shown_as
        self._path = Path.cwd()
        self._file = Path(os.path.normpath(self._path / file))
        # The file is imported as part of a package, so that relative imports work.
        self._package = self._file.parent
        while (self._package.parent / "__init__.py").is_file():
            if self._package.parent == self._package:
                break
            self._package = self._package.parent

    def import_file(self) -> ModuleType:
        sys.path_hooks.insert(0, self._finder)
        # Python 3.13 has chosen a finder for the working directory before our code runs.
        sys.path_importer_cache.pop(str(self._path), None)
        stem = self._file.stem
        # A tools file named calendar.py must not replace the standard module.
        is_standard = stem in sys.stdlib_module_names
        for folder in (self._file.parent, self._path):
            if str(folder) not in sys.path:
                sys.path.insert(len(sys.path) if is_standard else 0, str(folder))
        package = self._import_package()
        if stem == "__init__" and self._file.parent == self._package:
            return package
        between = self._file.parent.relative_to(self._package).parts
        parent = importlib.import_module(".".join([package.__name__, *between]))
        name = f"{parent.__name__}.{stem.replace('.', '_')}"
        if name in sys.modules:
            return sys.modules[name]
        loader = _FromSource(name, str(self._file))
        spec = importlib.util.spec_from_file_location(name, self._file, loader=loader)
        assert spec
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        if not is_standard:
            # A neighbour's `import tools` gets this module, not a second copy.
            sys.modules.setdefault(stem, module)
        loader.exec_module(module)
        return module

    def _import_package(self) -> ModuleType:
        name, folder = self._package.name, str(self._package)
        if not _is_free(name, folder):
            name = "_agent"
        if self._file.name == "agent.py":
            # Google ADK lets an agent import the folders beside its own.
            sys.path.append(str(self._package.parent))
        init = self._package / "__init__.py"
        loader = _FromSource(name, str(init)) if init.is_file() else None
        spec = machinery.ModuleSpec(name, loader, origin=str(init), is_package=True)
        spec.submodule_search_locations = [folder]
        spec.has_location = loader is not None
        package = sys.modules[name] = importlib.util.module_from_spec(spec)
        if loader:
            loader.exec_module(package)
        return package

    def _finder(self, folder: str) -> machinery.FileFinder:
        if not self.owns(folder) or not os.path.isdir(folder):
            raise ImportError
        return machinery.FileFinder(
            folder,
            (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
            (_FromSource, machinery.SOURCE_SUFFIXES),
        )

    def owns(self, file: str) -> bool:
        """Whether it is the author's, and not a library's."""
        path = Path(file)
        is_inside = any(map(path.is_relative_to, (self._path, self._package)))
        is_standard = path.is_relative_to(Path(os.__file__).parent)
        return is_inside and not is_standard and "site-packages" not in path.parts

    def place(self, file: str | None = None, line: int | None = None) -> str:
        """`agent/tools.py:12`, as the author would type it."""
        relative = os.path.relpath(file or self._file, self._path)
        shown = os.path.normpath(os.path.join(self._shown_as, relative))
        return f"{shown}:{line}" if line else shown

    def explain(self, error: BaseException) -> str:
        """Why the import failed: the file, the line and a fix."""
        if isinstance(error, SyntaxError) and self.owns(error.filename or ""):
            place = self.place(error.filename, error.lineno)
            return _report(
                place, f"{type(error).__name__}: {error.msg}", error.text
            ) + (
                "\nCorrect the syntax there. The file must be saved as UTF-8."
                if "utf-8" in error.msg or "null bytes" in error.msg
                else "\nCorrect the syntax there."
            )
        frames = traceback.extract_tb(error.__traceback__)
        last = next((it for it in reversed(frames) if self.owns(it.filename)), None)
        place = self.place(last.filename, last.lineno) if last else self.place()
        fault = f"{type(error).__name__}: {error}"
        return f"{_report(place, fault, last and last.line)}\n{self._fix(error)}"

    def _fix(self, error: BaseException) -> str:
        missing = error.name if isinstance(error, ModuleNotFoundError) else None
        if missing and not missing.startswith(("_agent.", f"{self._package.name}.")):
            package = _PACKAGES.get(missing, missing.replace(".", "-"))
            return f"If it is a library, install it for this agent: {self._installer()} {package}"
        if isinstance(error, ImportError):
            return "Correct the name in that import."
        if isinstance(error, NameError):
            is_ours = error.name in sys.modules["biseo"].__all__
            ours = f"Add `from biseo import {error.name}`."
            return ours if is_ours else "Import or define that name first."
        return (
            "That line runs when the file is imported. Correct it, or move it into a "
            'function or under `if __name__ == "__main__":`.'
        )

    def _installer(self) -> str:
        import shlex

        venv = self._path / ".venv"
        shown = shlex.quote(self.place(str(venv)))
        if not venv.exists():
            return f"python3 -m venv {shown} && {shown}/bin/pip install"
        settings = venv / "pyvenv.cfg"
        # uv puts no pip into the environments that it makes.
        if settings.is_file() and b"\nuv = " in settings.read_bytes():
            return f"uv pip install --python {shown}"
        return f"{shown}/bin/pip install"


def _is_free(name: str, folder: str) -> bool:
    """Whether the folder can be imported by this name, and hides no other module."""
    if not name.isidentifier() or name in sys.modules:
        return False
    other = importlib.util.find_spec(name)
    return other is None or folder in (other.submodule_search_locations or ())


def _report(place: str, fault: str, line: object) -> str:
    return f"{place}: {fault}" + (f"\n    {str(line).strip()}" if line else "")
