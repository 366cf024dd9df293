"""One column's SHAP values against its own values, coloured by another column."""

from functools import cache

import altair as alt

from whyglass.arrays import Floats
from whyglass.charts import points, points_data
from whyglass.charts.captions import row_labels, x_title, y_title, zero_rule
from whyglass.charts.dependence_data import datasets, find_partner
from whyglass.charts.display import Chart, attach
from whyglass.charts.style import INK, MUTED, WIDTH, styled
from whyglass.charts.wording import portion
from whyglass.data.column import Column
from whyglass.data.table import Table
from whyglass.models.output import Output

LANE_HEIGHT = 26


@cache
def spec(kind: str = "number", height: int = 300, live: bool = False) -> Chart:
    """A scatter for a column of this ``kind``; for levels, a swarm in a lane for each.

    Data sets: ``points`` (``row``, a position; ``value``; ``stderr``; ``colour``; ``holds`` and
    ``partner``, cells as text; and ``x``, or for levels ``y``), ``key`` (``slot``, ``colour``,
    ``label``, ``heading``, ``shift``) and ``titles``. Levels add ``lanes`` (``y``, ``label``,
    and an ``example`` row). Other kinds add ``missing``: points with no place on the axis, and a
    ``shift`` in pixels.

    A ``live`` chart rings the points in ``chosen``.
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
    if live:
        ring = alt.Chart(alt.NamedData("chosen")).mark_point(size=110, color=INK, opacity=1)
        across = alt.X("value:Q", axis=axis) if kind == "level" else x
        layers.append(ring.encode(across, y))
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
        partner = find_partner(rows, values, column)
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
