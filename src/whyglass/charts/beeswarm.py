"""Summaries of many rows' SHAP values: the beeswarm, and bars of their mean size."""

from collections.abc import Hashable, Sequence
from functools import cache
from typing import Any

import altair as alt

from whyglass.arrays import Floats
from whyglass.charts import bars, bars_data, points, points_data
from whyglass.charts.beeswarm_data import MOST_COLUMNS, MOST_ROWS, datasets, mean_sizes
from whyglass.charts.captions import choosable, row_labels, x_title, zero_rule
from whyglass.charts.display import Chart, attach
from whyglass.charts.style import ACCENT, GRID, INK, MUTED, styled
from whyglass.charts.wording import counted, portion
from whyglass.data.table import Table
from whyglass.models.output import Output

LANE_HEIGHT = 34
KEY_WIDTH = 104
GAUGE_WIDTH = 110


@cache
def spec(lanes: int = MOST_COLUMNS, live: bool = False) -> Chart:
    """A lane of points for each column, between its mean size and the key to its colours.

    Data sets: ``points`` (``row`` and ``column``, positions; ``value``; ``stderr``; ``y``;
    ``colour``; ``holds``, the cell as text), ``lanes`` (``column``; ``y``; ``label``; the mean as
    ``size``, text, and ``share``, of the largest), ``key`` (``y``, ``slot``, ``colour``,
    ``label``), ``titles`` and, in a live view, ``own``: the selected row's points.
    """
    y = points.lane()
    x = alt.X("value:Q", axis=alt.Axis(title=None, tickCount=5, labelOverlap=True))
    slot = f"width + 18 + datum.slot * {KEY_WIDTH}"
    names = alt.Chart(alt.NamedData("key")).mark_text(
        align="left", dx=7, color=MUTED, fontSize=10, limit=KEY_WIDTH - 18
    )
    lines = alt.Chart(alt.NamedData("lanes"))
    tip = alt.ExprRef(f"{-GAUGE_WIDTH} + 48 * datum.share")
    heads = alt.Chart(alt.sequence(0, 1))
    head: dict[str, Any] = {"y": -9, "align": "left", "color": MUTED, "aria": False}
    layers = [
        choosable("lanes", GAUGE_WIDTH + 4, y=y, y2="y2:Q").transform_calculate(
            y2="datum.y + 0.5", y="datum.y - 0.5"
        ),
        lines.mark_rule(x=-GAUGE_WIDTH, x2=tip, color=ACCENT, strokeWidth=12).encode(y=y),
        lines.mark_text(x=tip, dx=4, align="left").encode(y=y, text="size:N"),
        heads.mark_text(x=-GAUGE_WIDTH, text="mean |SHAP|", **head),
        heads.mark_text(x=alt.ExprRef("width + 14"), text="the column's value", **head),
        lines.mark_rule(
            x=-GAUGE_WIDTH, x2=alt.ExprRef(f"width + {2 * KEY_WIDTH}"), color=GRID, strokeWidth=0.6
        )
        .transform_calculate(y="datum.y - 0.5")
        .encode(y=y),
        zero_rule("x"),
        points.whiskers("points", "x", y=y),
        points.dots("points", 14, x=x, y=y, tooltip=points.tooltip("holds")),
        row_labels("lanes", y=y).encode(x=alt.value(-GAUGE_WIDTH)),
        points.dots("key", 44, x=alt.value(alt.ExprRef(slot)), y=y),
        names.encode(x=alt.value(alt.ExprRef(slot)), y=y, text="label:N", tooltip="label:N"),
        x_title(),
    ]
    if live:
        own = alt.Chart(alt.NamedData("own"))
        layers.append(
            own.mark_tick(orient="vertical", size=22, thickness=2, color=INK, opacity=1).encode(
                x, y
            )
        )
    return styled(alt.layer(*layers).properties(width=440, height=LANE_HEIGHT * lanes))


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
        mean_sizes(values),
        f"Mean size of SHAP values for {output.name}",
        lines,
        # Rows share their random draws, so the error of their mean need not shrink.
        spread=stderr.mean(axis=0),
        most=most,
        axis=f"mean |SHAP value|: change in {points_data.units(output)}",
    )
