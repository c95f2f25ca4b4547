"""Figures as Markdown."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from .contestants import CONTESTANTS

Figures = dict[str, Any]
Results = dict[str, Figures]
"""A part's figures, by the contestant's key."""


@dataclass(frozen=True)
class Row:
    label: str
    key: str
    best: Callable[[list[float]], float] | None = None
    """`min` or `max`, in a row that has ratios."""


def number(value: float) -> str:
    """To three digits, but with no exponent and all of a whole number."""
    if isinstance(value, int) or abs(value) >= 99.95:
        return f"{value:,.0f}"
    return f"{value:#.3g}" if abs(value) >= 0.001 else f"{value:.5f}"


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"

    return "\n".join([line(header), "|---" * len(header) + "|", *map(line, rows)])


def in_order(results: Results) -> list[str]:
    return [key for key in CONTESTANTS if key in results]


def depths(results: Results, figure: str) -> list[int]:
    """The numbers of stored turns at which a figure was taken, from keys such as `cpu_ms@10`."""
    keys = (key.partition("@") for figures in results.values() for key in figures)
    return sorted({int(depth) for name, _, depth in keys if name == figure})


def table(title: str, rows: list[Row], results: Results) -> str:
    """A column for each contestant, and one for each of ours over the row's best peer."""
    keys = in_order(results)
    peers = [key for key in keys if not CONTESTANTS[key].ours]
    ours = [key for key in keys if peers and key not in peers]

    def cell(row: Row, key: str) -> str:
        value = results[key].get(row.key, "")
        return value if isinstance(value, str) else number(value)

    def ratio(row: Row, key: str) -> str:
        theirs = [results[it][row.key] for it in peers if row.key in results[it]]
        if not (row.best and theirs and row.best(theirs) and row.key in results[key]):
            return ""
        return number(results[key][row.key] / row.best(theirs))

    names = [CONTESTANTS[key].name for key in keys]
    ratios = [f"{CONTESTANTS[key].name.split(', ')[1]} ÷ best peer" for key in ours]
    return markdown(
        [title, *names, *ratios],
        (
            [row.label, *(cell(row, k) for k in keys), *(ratio(row, k) for k in ours)]
            for row in rows
        ),
    )
