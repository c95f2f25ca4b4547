"""Figures as SVG. There is no background, and the colours are readable on white and on black."""

import math
from collections.abc import Callable
from html import escape

from .contestants import CONTESTANTS
from .tables import Results, depths, in_order, number

INK = "#78828c"
COLOURS = dict(
    zip(CONTESTANTS, ("#e0590b", "#b98000", "#2f81f7", "#1f9d55", "#a371f7"))
)
WIDTH = 720

Series = dict[str, list[tuple[float, float]]]


def text(x: float, y: float, words: str, anchor: str = "start", fill: str = INK) -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{fill}">{escape(words)}</text>'


def document(title: str, height: int, shapes: list[str]) -> str:
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"',
            f' viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13">',
            f"<title>{escape(title)}</title>",
            f'<g font-weight="bold" font-size="15">{text(8, 20, title)}</g>',
            *shapes,
            "</svg>\n",
        ]
    )


def bars(title: str, results: Results, figure: str) -> str:
    """Their scale is linear, so that lengths compare."""
    values = {key: results[key][figure] for key in in_order(results)}
    left, shapes = 185, []
    for index, (key, value) in enumerate(values.items()):
        top = 38 + 26 * index
        length = max(1, (WIDTH - left - 70) * value / max(values.values()))
        size = f'width="{length:.1f}" height="18"'
        shapes += [
            text(left - 8, top + 14, CONTESTANTS[key].name, "end"),
            f'<rect x="{left}" y="{top}" {size} fill="{COLOURS[key]}"/>',
            text(left + length + 6, top + 14, number(value)),
        ]
    return document(title, 42 + 26 * len(values), shapes)


def by_depth(title: str, results: Results, figure: str) -> str:
    stored = depths(results, figure)
    series: Series = {
        key: [(depth, results[key][f"{figure}@{depth}"]) for depth in stored]
        for key in in_order(results)
    }
    return lines(title, "stored turns", series, log=True)


def lines(title: str, across: str, series: Series, log: bool) -> str:
    """With `log`, both axes are logarithmic."""
    left, right, top, bottom = 92, WIDTH - 235, 44, 300
    xs = sorted({x for points in series.values() for x, _ in points})
    ys = [y for points in series.values() for _, y in points]
    x_ticks = xs if log else even_ticks(xs[-1])
    y_ticks = decades(min(ys), max(ys)) if log else even_ticks(max(ys))
    x_at, y_at = scale(x_ticks, left, right, log), scale(y_ticks, bottom, top, log)

    shapes = [text((left + right) / 2, bottom + 40, across, "middle")]
    shapes += [text(x_at(x), bottom + 20, f"{x:,.10g}", "middle") for x in x_ticks]
    for y in y_ticks:
        rule = f'd="M{left} {y_at(y):.1f}H{right}" stroke="{INK}" opacity="0.3"'
        shapes += [f"<path {rule}/>", text(left - 8, y_at(y) + 4, f"{y:,.10g}", "end")]
    label = 0.0
    for key, points in sorted(series.items(), key=lambda it: -it[1][-1][1]):
        places = [(f"{x_at(x):.1f}", f"{y_at(y):.1f}") for x, y in points]
        colour, last = COLOURS[key], points[-1][1]
        pen = f'fill="none" stroke="{colour}" stroke-width="2"'
        shapes.append(f'<polyline points="{" ".join(map(",".join, places))}" {pen}/>')
        if log:
            dot = f'r="3" fill="{colour}"'
            shapes += [f'<circle cx="{x}" cy="{y}" {dot}/>' for x, y in places]
        label = max(y_at(last) + 4, label + 16)  # Clear of the one above.
        words = f"{number(last)} {CONTESTANTS[key].name}"
        shapes.append(text(right + 10, label, words, fill=colour))
    return document(title, bottom + 50, shapes)


def scale(
    ticks: list[float], start: float, end: float, log: bool
) -> Callable[[float], float]:
    def bend(value: float) -> float:
        return math.log(value) if log else value

    low, span = bend(ticks[0]), bend(ticks[-1]) - bend(ticks[0]) or 1
    return lambda value: start + (end - start) * (bend(value) - low) / span


def decades(low: float, high: float) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    return [10.0**power for power in powers]


def even_ticks(high: float) -> list[float]:
    unit = 10.0 ** math.floor(math.log10(high / 5))
    step = next(unit * it for it in (1, 2, 5, 10) if high <= unit * it * 6)
    return [step * index for index in range(math.ceil(high / step) + 1)]
