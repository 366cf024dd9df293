"""The rows over two columns, each of numbers, dates or levels."""

from functools import cache
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from whyglass.arrays import Floats, Ints
from whyglass.charts.captions import x_title, y_title
from whyglass.charts.display import Chart, Datasets, attach
from whyglass.charts.style import ACCENT, INK, MUTED, WIDTH, styled
from whyglass.charts.wording import portion, titles
from whyglass.data.column import Column, plain, value_text
from whyglass.data.sampling import sample_rows

MOST_POINTS = 2000
MOST_LEVELS = {"x": 6, "y": 16}
FEW_VALUES = 30
JITTER = 0.3
HEIGHT = 320


@cache
def spec(across: str = "number", up: str = "number") -> Chart:
    """A scatter plot of columns of these kinds.

    Data sets: ``points`` (``row``, the position in the table; ``x`` and ``y``, a place on the
    column's axis or near a level's position; ``x_text``; ``y_text``), ``x_levels`` and
    ``y_levels`` (``x`` or ``y``, ``label``), ``corners`` (``x``, ``y``) and ``titles``.
    """
    x, y = _channel("x", across), _channel("y", up)
    tooltip = [
        "row:Q",
        alt.Tooltip("x_text:N", title="across"),
        alt.Tooltip("y_text:N", title="up"),
    ]
    faint = alt.ExprRef("length(data('points')) > 500 ? 0.3 : 0.6")
    layers = [
        alt.Chart(alt.NamedData("points"))
        .mark_circle(color=ACCENT, size=20, opacity=faint, aria=False)
        .encode(x=x, y=y, tooltip=tooltip),
        alt.Chart(alt.NamedData("corners")).mark_circle(opacity=0, aria=False).encode(x=x, y=y),
        x_title(),
        y_title(),
    ]
    if across == "level":
        room = alt.ExprRef("width / max(1, length(data('x_levels'))) - 6")
        names = alt.Chart(alt.NamedData("x_levels")).encode(x=x, text="label:N", tooltip="label:N")
        layers.append(names.mark_text(y=HEIGHT + 12, color=MUTED, limit=room))
    if up == "level":
        names = alt.Chart(alt.NamedData("y_levels")).encode(y=y, text="label:N", tooltip="label:N")
        layers.append(names.mark_text(x=-8, align="right", color=INK, limit=150))
    return styled(alt.layer(*layers).properties(width=WIDTH - 60, height=HEIGHT))


def oriented(first: Column, second: Column) -> tuple[Column, Column]:
    """The columns across and up. Levels run down the side, where their names have room."""
    sizes = [len(own.counts) if own.kind == "level" else -1 for own in (first, second)]
    return (second, first) if sizes[0] > sizes[1] else (first, second)


def datasets(across: Column, up: Column, rows: Ints) -> Datasets:
    """A sample of the ``rows`` that have a place on both axes. Missing is a level, not a number."""
    x, x_levels = _places(across, rows, "x")
    y, y_levels = _places(up, rows, "y")
    placed = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    drawn = placed[sample_rows(len(placed), MOST_POINTS, 0)]
    points = {"row": rows[drawn], "x": x[drawn], "y": y[drawn]}
    texts = {
        f"{channel}_text": [value_text(value) for value in column.values.array.take(rows[drawn])]
        for channel, column in (("x", across), ("y", up))
    }
    ends = {
        channel: [-0.5, len(levels) - 0.5] if levels else [*at[drawn[:1]]] * 2 or [0, 0]
        for channel, at, levels in (("x", x, x_levels), ("y", y, y_levels))
    }
    return {
        "points": pd.DataFrame(points | texts),
        "x_levels": pd.DataFrame({"x": range(len(x_levels)), "label": x_levels}),
        "y_levels": pd.DataFrame({"y": range(len(y_levels)), "label": y_levels}),
        "corners": pd.DataFrame(ends),
        "titles": titles(across.label, up.label),
    }


def chart(first: Column, second: Column, rows: Ints, total: int) -> Chart:
    """``rows`` are positions in the columns, and a sample of ``total`` rows."""
    across, up = oriented(first, second)
    data = datasets(across, up, rows)
    lines = ["How do these two columns go together?", portion(len(data["points"]), total, "rows")]
    spread = any(_is_spread(column, rows) for column in (across, up))
    lines[-1] += ", spread a little so that equal values show." if spread else "."
    for channel, column in (("x", across), ("y", up)):
        if column.kind != "level":
            continue
        count = column.values.take(rows).nunique(dropna=False)
        if count > MOST_LEVELS[channel]:
            shown = portion(MOST_LEVELS[channel], count, "levels")
            lines.append(f"The most frequent {shown} of {column.label}.")
    return attach(spec(across.kind, up.kind), data, f"{up.label} against {across.label}", lines)


def _channel(name: str, kind: str) -> Any:
    scale: dict[str, Any] = {"zero": False, "nice": False, "padding": 0 if kind == "level" else 8}
    axis = {"title": None, "tickCount": 6, "labelOverlap": True}
    if kind == "date":
        scale = {"type": "utc", "padding": 8}
    if kind == "integer":
        axis["tickMinStep"] = 1
    return {
        "field": name,
        "type": "temporal" if kind == "date" else "quantitative",
        "scale": scale | {"reverse": kind == "level" and name == "y"},
        "axis": None if kind == "level" else axis,
    }


def _is_spread(column: Column, rows: Ints) -> bool:
    if column.kind == "integer":
        return len(np.unique(column.numbers[rows])) <= FEW_VALUES
    return column.kind == "level"


def _places(column: Column, rows: Ints, channel: str) -> tuple[Floats, list[str]]:
    """Each row's place, NaN if it has none, and the names of the levels that are drawn."""
    # A row keeps its own offset, so that it holds still when the cohort changes.
    offsets = np.random.default_rng(ord(channel)).uniform(-JITTER, JITTER, len(column.values))
    if column.kind != "level":
        return column.numbers[rows] + offsets[rows] * _is_spread(column, rows), []
    codes, found = pd.factorize(column.values.take(rows), use_na_sentinel=False)
    common = np.argsort(-np.bincount(codes), kind="stable")[: MOST_LEVELS[channel]]
    levels = {code: plain(found[code]) for code in common}
    rank = {level: k for k, level in enumerate(column.stops(*levels.values()))}
    order = sorted(levels, key=lambda code: rank.get(levels[code], len(rank)))
    place = np.full(len(found), np.nan)
    place[order] = np.arange(len(order))
    return place[codes] + offsets[rows], [value_text(levels[code]) for code in order]
