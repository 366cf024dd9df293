"""Summaries of many rows' SHAP values: the beeswarm, and bars of their mean size."""

from collections.abc import Hashable, Sequence
from functools import cache

import altair as alt
import numpy as np
import pandas as pd

from whyglass.arrays import Floats, Ints
from whyglass.charts import bars, bars_data, points, points_data
from whyglass.charts.captions import row_labels, x_title, zero_rule
from whyglass.charts.display import Chart, Datasets, attach
from whyglass.charts.style import GRID, MUTED, styled
from whyglass.charts.wording import counted, portion, titles
from whyglass.data.column import Column, value_text
from whyglass.data.sampling import sample_rows
from whyglass.data.table import Table
from whyglass.models.output import Output

MOST_COLUMNS = 15
MOST_ROWS = 500
LANE_HEIGHT = 34
KEY_WIDTH = 112


@cache
def spec(lanes: int = MOST_COLUMNS) -> Chart:
    """A lane of points for each column, with the key to its colours on the right.

    Data sets: ``points`` (``row`` and ``column``, positions; ``value``; ``stderr``; ``y``;
    ``colour``; ``holds``, the cell as text), ``lanes`` (``column``, ``y``, ``label``), ``key``
    (``y``, ``slot``, ``colour``, ``label``) and ``titles``.
    """
    y = points.lane()
    x = alt.X("value:Q", axis=alt.Axis(title=None, tickCount=5, labelOverlap=True))
    slot = f"width + 18 + datum.slot * {KEY_WIDTH}"
    names = alt.Chart(alt.NamedData("key")).mark_text(
        align="left", dx=7, color=MUTED, fontSize=10, limit=KEY_WIDTH - 18
    )
    layers = [
        alt.Chart(alt.NamedData("lanes"))
        .mark_rule(x=0, x2=alt.ExprRef(f"width + {2 * KEY_WIDTH}"), color=GRID, strokeWidth=0.6)
        .transform_calculate(y="datum.y - 0.5")
        .encode(y=y),
        zero_rule("x"),
        points.whiskers("points", "x", y=y),
        points.dots("points", 14, x=x, y=y, tooltip=points.tooltip("holds")),
        row_labels("lanes", y=y),
        points.dots("key", 44, x=alt.value(alt.ExprRef(slot)), y=y),
        names.encode(x=alt.value(alt.ExprRef(slot)), y=y, text="label:N", tooltip="label:N"),
        x_title(),
    ]
    return styled(alt.layer(*layers).properties(width=440, height=LANE_HEIGHT * lanes))


def datasets(
    rows: Table,
    values: Floats,
    stderr: Floats,
    output: Output,
    most: int = MOST_COLUMNS,
    positions: Ints | None = None,
) -> Datasets:
    """The ``most`` columns of largest mean size over all rows, drawn for a sample of the rows.

    ``positions`` are what the field ``row`` holds; by default the rows are numbered from zero.
    """
    order = np.argsort(-np.abs(values).mean(axis=0), kind="stable")[: bars_data.at_least_one(most)]
    drawn = sample_rows(len(rows), MOST_ROWS, 0)
    sample = rows.take(drawn)
    colours, key = [], []
    holds: list[str] = []
    for lane, j in enumerate(order.tolist()):
        column = Column(j, sample.series(j))
        found = points_data.colouring(column, 3 if column.kind == "level" else 2)
        colours += found.colours
        holds += map(value_text, column.values.array)
        key += _key(lane, found.key)
    lanes = np.repeat(np.arange(len(order)), len(drawn))
    cells = (np.tile(drawn, len(order)), order[lanes])
    marks = {
        "row": cells[0] if positions is None else positions[cells[0]],
        "column": cells[1],
        "value": values[cells],
        "stderr": stderr[cells],
        "y": lanes + points_data.swarm(values[cells], lanes),
        "colour": colours,
        "holds": holds,
    }
    labels = [str(rows.names[j]) for j in order]
    return {
        "points": pd.DataFrame(marks),
        "lanes": pd.DataFrame({"column": order, "y": range(len(order)), "label": labels}),
        "key": pd.DataFrame(key, columns=["y", "slot", "colour", "label"]),
        "titles": titles(f"SHAP value: change in {points_data.units(output)}"),
    }


def chart(
    rows: Table, values: Floats, stderr: Floats, output: Output, most: int = MOST_COLUMNS
) -> Chart:
    """The beeswarm of ``values``, which is rows by columns."""
    data = datasets(rows, values, stderr, output, most)
    lanes = len(data["lanes"])
    lines = [
        "Which columns move the output most, and which of their values move it which way?",
        f"{portion(MOST_ROWS, len(rows), 'rows')}, {portion(lanes, rows.width, 'columns')}. "
        "Colour is the row's value in that column.",
        *[points_data.ESTIMATED] * bool(stderr.any()),
    ]
    return attach(spec(lanes), data, f"SHAP values for {output.name}", lines)


def bar(
    names: Sequence[Hashable],
    values: Floats,
    stderr: Floats,
    output: Output,
    most: int = bars_data.MOST_BARS,
) -> Chart:
    """Each column's mean absolute value."""
    lines = [f"How far does each column move the output, over {counted(len(values), 'rows')}?"]
    if stderr.any():
        lines.append("These are estimates: whiskers give the rows' mean standard error.")
    return bars.chart(
        names,
        np.abs(values).mean(axis=0),
        f"Mean size of SHAP values for {output.name}",
        lines,
        # Rows share their random draws, so the error of their mean need not shrink.
        spread=stderr.mean(axis=0),
        most=most,
        axis=f"mean |SHAP value|: change in {points_data.units(output)}",
    )


def _key(lane: int, entries: list[tuple[str | None, str]]) -> list[tuple[object, ...]]:
    """Two entries to a line. Where that leaves no room, grey speaks for itself."""
    if len(entries) > 4:
        entries = [entry for entry in entries if entry[0] != points_data.OTHER]
    shift = 0.17 * (len(entries) > 2)
    return [(lane + shift * (k // 2 * 2 - 1), k % 2, *entry) for k, entry in enumerate(entries)]
