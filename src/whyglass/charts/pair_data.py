"""The data sets and the notes of `whyglass.charts.pair`, without Altair."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from whyglass.arrays import Bools, Floats, Ints
from whyglass.charts.wording import portion, titles
from whyglass.data.column import Column, plain, value_text
from whyglass.data.sampling import sample_rows

MOST_POINTS = 2000
MOST_LEVELS = {"x": 6, "y": 16}
FEW_VALUES = 30
JITTER = 0.3


class Side(NamedTuple):
    """Some rows along one axis: their places, NaN for none; the levels drawn; and the jitter."""

    column: Column
    places: Floats
    levels: list[Any]
    jitter: float


def oriented(first: Column, second: Column) -> tuple[Column, Column]:
    """The columns across and up. Levels run down the side, where their names have room."""
    sizes = [len(own.counts) if own.kind == "level" else -1 for own in (first, second)]
    return (second, first) if sizes[0] > sizes[1] else (first, second)


def side(column: Column, rows: Ints, channel: str) -> Side:
    """Where ``rows`` lie along ``"x"`` or ``"y"``. Missing is a level, not a number."""
    # A row keeps its own offset, so that it holds still when the cohort changes.
    offsets = np.random.default_rng(ord(channel)).uniform(-1, 1, len(column.values))[rows]
    if column.kind != "level":
        numbers = column.numbers[rows]
        jitter = JITTER * (column.kind == "integer" and len(np.unique(numbers)) <= FEW_VALUES)
        return Side(column, numbers + jitter * offsets, [], jitter)
    codes, found = pd.factorize(column.values.take(rows), use_na_sentinel=False)
    common = np.argsort(-np.bincount(codes), kind="stable")[: MOST_LEVELS[channel]]
    levels = {code: plain(found[code]) for code in common}
    rank = {level: k for k, level in enumerate(column.stops(*levels.values()))}
    order = sorted(levels, key=lambda code: rank.get(levels[code], len(rank)))
    place = np.full(len(found), np.nan)
    place[order] = np.arange(len(order))
    return Side(column, place[codes] + JITTER * offsets, [levels[code] for code in order], JITTER)


def datasets(x: Side, y: Side, rows: Ints, cohort: Bools | None = None) -> dict[str, pd.DataFrame]:
    """A sample of the ``rows`` that have a place on both axes. ``cohort`` is a mask."""
    placed = np.flatnonzero(np.isfinite(x.places) & np.isfinite(y.places))
    drawn = placed[sample_rows(len(placed), MOST_POINTS, 0)]
    inside = np.ones(len(drawn), bool) if cohort is None else cohort[rows[drawn]]
    points: dict[str, Any] = {"row": rows[drawn], "name": rows[drawn], "inside": inside}
    data, ends = {}, {}
    for channel, own in (("x", x), ("y", y)):
        points[channel] = own.places[drawn]
        points[f"{channel}_text"] = list(map(value_text, own.column.values.array.take(rows[drawn])))
        names = [value_text(level) for level in own.levels]
        data[f"{channel}_levels"] = pd.DataFrame({channel: range(len(names)), "label": names})
        first = [*own.places[drawn[:1]]] * 2 or [0, 0]
        ends[channel] = [-0.5, len(names) - 0.5] if names else first
    return data | {
        "points": pd.DataFrame(points).sort_values("inside", kind="stable"),
        "chosen": pd.DataFrame({"x": [], "y": []}),
        "corners": pd.DataFrame(ends),
        "titles": titles(x.column.title, y.column.title),
    }


def notes(x: Side, y: Side, rows: Ints, drawn: int, total: int) -> list[str]:
    """Sentences on the rows and levels that are drawn."""
    spread = ", spread a little so that equal values show." if x.jitter or y.jitter else "."
    lines = [portion(drawn, total, "rows") + spread]
    for own in (x, y):
        if own.levels and len(own.levels) < (
            count := own.column.values.take(rows).nunique(dropna=False)
        ):
            shown = portion(len(own.levels), count, "levels")
            lines.append(f"The most frequent {shown} of {own.column.label}.")
    return lines
