"""Accumulated local effects, with the partial dependence beside them."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import altair as alt

from whyglass.arrays import Floats
from whyglass.charts import points, points_data
from whyglass.charts.ale_data import Curve, datasets
from whyglass.charts.captions import row_labels, x_title, y_title, zero_rule
from whyglass.charts.display import Chart, attach
from whyglass.charts.pdp_data import LEVELS
from whyglass.charts.scales import sign_colour
from whyglass.charts.style import ACCENT, INK, MUTED, PAPER, WIDTH, styled
from whyglass.charts.wording import portion
from whyglass.data.column import Column
from whyglass.models.output import Output


@cache
def spec(kind: str = "number", height: int = 280, percent: bool = False) -> Chart:
    """Lines for a column of this ``kind``; for levels, a bar in a lane for each.

    Data sets: ``effect`` (``x``, ``value``, ``label``, ``reading``), ``pdp`` (``x``, ``value``),
    ``rug`` (``x``) and ``titles``. For levels ``y`` stands in for ``x``, ``effect`` is called
    ``lanes``, and there is no rug.
    """
    axis = alt.Axis(title=None, tickCount=6, labelOverlap=True)
    if percent:
        axis["format"] = ".4~p"
    tooltip = [alt.Tooltip("label:N", title="value"), alt.Tooltip("reading:N", title="effect")]
    pdp = alt.Chart(alt.NamedData("pdp"))
    if kind == "level":
        x, y = alt.X("value:Q", axis=axis), points.lane()
        bars = alt.Chart(alt.NamedData("lanes")).mark_rule(
            color=sign_colour("datum.value"), strokeWidth=13
        )
        layers = [
            bars.encode(x, y, x2=alt.datum(0), tooltip=tooltip),
            zero_rule("x"),
            pdp.mark_point(color=INK, fill=PAPER, shape="diamond", size=50, opacity=1).encode(x, y),
            row_labels("lanes", y=y),
        ]
    else:
        x, y = points.column_axis(alt.X, "x", kind), alt.Y("value:Q", axis=axis)
        effect = alt.Chart(alt.NamedData("effect")).encode(x, y)
        rug = alt.Chart(alt.NamedData("rug")).mark_tick(
            y=alt.ExprRef("height - 3"), orient="vertical", size=6, color=MUTED, opacity=0.35
        )
        layers = [
            zero_rule("y"),
            rug.encode(x),
            pdp.mark_line(color=INK, strokeWidth=1.5, strokeDash=[4, 3]).encode(x, y),
            effect.mark_line(color=ACCENT, strokeWidth=2.5),
            effect.mark_circle(color=ACCENT, size=34, opacity=1).encode(tooltip=tooltip),
        ]
    return styled(alt.layer(*layers, x_title(), y_title()).properties(width=WIDTH, height=height))


def chart(
    column: Column,
    grid: Sequence[Any],
    average: Floats,
    places: Floats,
    output: Output,
    total: int,
    pdp: Curve | None = None,
) -> Chart:
    """The effect as measured on the rows at ``places``, out of ``total``."""
    data = datasets(column, grid, average, places, output, pdp)
    lanes = len(data.get("lanes", []))
    notes = [f"Measured on {portion(len(places), total, 'rows')}; zero is their average."]
    if not lanes and len(places) < total:
        notes.append("The others have no value.")
    if lanes == LEVELS < points_data.level_count(column):
        notes.append(
            f"The most frequent {portion(lanes, points_data.level_count(column), 'levels')}."
        )
    lines = [
        f"How does the prediction change with {column.label}, near real rows?",
        " ".join(notes),
    ]
    if pdp:
        lines.append(f"{'Diamonds' if lanes else 'Dashed'}: partial dependence, centred likewise.")
    title = f"Accumulated local effect of {column.label} on {output.name}"
    drawing = spec(column.kind, 24 * lanes or 280, output.kind == "probability")
    return attach(drawing, data, title, lines)
