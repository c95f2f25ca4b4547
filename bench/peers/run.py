"""What every part is given: who runs, from which programs, and how much of it."""

import sys
from dataclasses import dataclass

from .model import Model
from .server import Options, Programs, Server


@dataclass(frozen=True)
class Run:
    programs: Programs
    contestants: list[type[Server]]
    quick: bool
    postgres: str | None

    @property
    def ours(self) -> list[type[Server]]:
        return [it for it in self.contestants if it.ours]

    def server(
        self, kind: type[Server], model: Model, options: Options | None = None
    ) -> Server:
        return kind(self.programs, model.url, options or Options())


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
