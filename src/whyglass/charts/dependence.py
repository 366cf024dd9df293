"""One column's SHAP values against its own values, coloured by another column."""

from functools import cache
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from whyglass.arrays import Floats, Ints
from whyglass.charts import points, points_data
from whyglass.charts.captions import row_labels, x_title, y_title, zero_rule
from whyglass.charts.display import Chart, Datasets, attach
from whyglass.charts.pdp import shown
from whyglass.charts.style import INK, MUTED, WIDTH, styled
from whyglass.charts.wording import portion, titles
from whyglass.data.column import Column, value_text
from whyglass.data.partner import strongest_partner
from whyglass.data.sampling import sample_rows
from whyglass.data.table import Table
from whyglass.models.output import Output

MOST_ROWS = 2000
LANE_HEIGHT = 26


@cache
def spec(kind: str = "number", height: int = 300) -> Chart:
    """A scatter for a column of this ``kind``; for levels, a swarm in a lane for each.

    Data sets: ``points`` (``row``, a position; ``value``; ``stderr``; ``colour``; ``holds`` and
    ``partner``, cells as text; and ``x``, or for levels ``y``), ``key`` (``slot``, ``colour``,
    ``label``, ``heading``, ``shift``) and ``titles``. Levels add ``lanes`` (``y``, ``label``).
    Other kinds add ``missing``: points with no place on the axis, and a ``shift`` in pixels.
    """
    tooltip = points.tooltip("holds", "partner")
    axis = alt.Axis(title=None, tickCount=6, labelOverlap=True)
    if kind == "level":
        y = points.lane()
        layers = [
            zero_rule("x"),
            points.whiskers("points", "x", y=y),
            points.dots("points", 16, x=alt.X("value:Q", axis=axis), y=y, tooltip=tooltip),
            row_labels("lanes", y=y),
        ]
    else:
        x, y = points.column_axis(alt.X, "x", kind, padding=10), alt.Y("value:Q", axis=axis)
        aside = alt.value(alt.ExprRef("width + 34 + datum.shift"))
        heading = alt.Chart(alt.NamedData("missing")).transform_aggregate(
            rows="count()", groupby=["holds"]
        )
        layers = [
            zero_rule("y"),
            points.whiskers("points", "y", x=x),
            points.whiskers("missing", "y", x=aside),
            points.dots("points", 18, x=x, y=y, tooltip=tooltip),
            points.dots("missing", 18, x=aside, y=y, tooltip=tooltip),
            heading.mark_text(
                x=alt.ExprRef("width + 34"), y=alt.ExprRef("height + 13"), color=MUTED
            ).encode(text="holds:N"),
        ]
    left = alt.value(alt.ExprRef("width + 24 + datum.shift"))
    top = alt.value(alt.ExprRef("24 + 17 * datum.slot"))
    key = alt.Chart(alt.NamedData("key"))
    layers += [
        points.dots("key", 60, x=left, y=top),
        key.mark_text(align="left", dx=9, color=MUTED, limit=150).encode(
            x=left, y=top, text="label:N"
        ),
        key.transform_filter("datum.slot == 0")
        .mark_text(align="left", dx=-4, y=6, color=INK, limit=160)
        .encode(x=left, text="heading:N"),
        x_title(),
        y_title(),
    ]
    return styled(alt.layer(*layers).properties(width=WIDTH - 60, height=height))


def datasets(
    rows: Table,
    values: Floats,
    stderr: Floats,
    output: Output,
    column: int,
    partner: int | None,
    positions: Ints | None = None,
) -> Datasets:
    """A sample of the rows, from the most frequent levels if the column has many.

    ``positions`` are what the field ``row`` holds; by default the rows are numbered from zero.
    """
    own = Column(rows.names[column], rows.series(column))
    measure = f"SHAP value: change in {points_data.units(output)}"
    drawn, levels = _sample(own)
    other = None
    if partner is not None:
        other = Column(rows.names[partner], rows.take(drawn).series(partner))
    colours, entries = (
        points_data.colouring(other, 5) if other else points_data.one_colour(len(drawn))
    )
    marks = pd.DataFrame(
        {
            "row": drawn if positions is None else positions[drawn],
            "value": values[drawn, column],
            "stderr": stderr[drawn, column],
            "colour": colours,
            "holds": [value_text(value) for value in own.values.array[drawn]],
            "partner": [value_text(value) for value in other.values.array] if other else "none",
        }
    )
    key = pd.DataFrame(entries, columns=["colour", "label"]).assign(
        slot=range(len(entries)), heading=other.label if other else "", shift=0
    )
    if own.kind == "level":
        found, lanes = np.unique(points_data.level_places(own, levels, drawn), return_inverse=True)
        levels = [levels[int(k)] for k in found]
        return {
            "points": marks.assign(y=lanes + points_data.swarm(values[drawn, column], lanes)),
            "lanes": pd.DataFrame({"y": range(len(levels)), "label": map(value_text, levels)}),
            "key": key,
            "titles": titles(measure, own.label),
        }
    spread = np.random.default_rng(0).uniform(-1, 1, len(drawn))
    # Whole numbers are nudged sideways, or their points would hide each other.
    x = own.numbers[drawn] + 0.25 * spread * (own.kind == "integer")
    gaps = np.isnan(x)
    return {
        "points": marks.assign(x=x)[~gaps],
        "missing": marks[gaps].assign(shift=12 * spread[gaps]),
        "key": key.assign(shift=56 * gaps.any()),
        "titles": titles(own.label, measure),
    }


def chart(
    rows: Table,
    values: Floats,
    stderr: Floats,
    output: Output,
    column: int,
    partner: int | None = None,
) -> Chart:
    """The dependence of ``column``, coloured by ``partner`` or else by its strongest one."""
    own, note = Column(rows.names[column], rows.series(column)), ""
    if partner is None:
        sample = _sample(own)[0]
        partner = strongest_partner(rows.take(sample), values[sample], column)
        note = "Colour is the column that best explains the scatter."
        if partner is None:
            note = "No other column clearly explains any scatter."
    data = datasets(rows, values, stderr, output, column, partner)
    counts = portion(len(data["points"]) + len(data.get("missing", [])), len(rows), "rows")
    lanes = len(data.get("lanes", []))
    if 0 < lanes < points_data.level_count(own):
        counts += f", from {lanes} frequent levels of {points_data.level_count(own):,}"
    lines = [
        f"How does the contribution of {own.label} change with its value?",
        f"{counts}. {note}",
        *[points_data.ESTIMATED] * bool(stderr[:, column].any()),
    ]
    drawing = spec(own.kind, max(140, LANE_HEIGHT * lanes) if lanes else 300)
    return attach(drawing, data, f"SHAP values of {own.label} for {output.name}", lines)


def _sample(column: Column) -> tuple[Ints, list[Any]]:
    """The rows to draw, and the frequent levels from which they come."""
    if column.kind == "level":
        grid = column.grid()
        levels = [grid[k] for k in shown(column, grid)]
        named = column.values.isin([level for level in levels if level is not None]).to_numpy(bool)
        eligible = np.flatnonzero(named | (column.values.isna().to_numpy() & (None in levels)))
    else:
        levels, eligible = [], np.flatnonzero(~np.isinf(column.numbers))
    return eligible[sample_rows(len(eligible), MOST_ROWS, 0)], levels
