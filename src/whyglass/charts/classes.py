"""Partial dependence of every class, or every output, on one column.

Data sets: ``frame`` and ``rug``, as in `whyglass.charts.pdp`; ``key`` (``line``; ``target``, a
position among the outputs; ``output``; ``colour``); ``classes`` (those, and ``x``, ``y`` and
``label``); and ``lanes`` (``x``, ``label``).
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import altair as alt

from whyglass.arrays import Floats
from whyglass.charts.classes_data import datasets
from whyglass.charts.display import Chart, attach
from whyglass.charts.pdp import Plot, narrow
from whyglass.charts.wording import counted, portion
from whyglass.data.column import Column
from whyglass.models.output import Output


@cache
def spec(axis: str = "number", kind: str = "probability", height: int = 280) -> Chart:
    """A line for each output; over levels, a dot in each lane."""
    plot, colour = Plot(axis, kind), alt.Color("colour:N", scale=None)
    points = plot.readable("classes", "output").encode(colour)
    lines = plot.layer("classes", detail="line:N", color=colour).mark_line(strokeWidth=2.5)
    key = alt.Chart(alt.NamedData("key")).encode(
        x=alt.value(alt.ExprRef("width + 18")),
        y=alt.value(alt.ExprRef("6 + 17 * datum.line")),
        tooltip="output:N",
    )
    marks = [
        plot.guide("lanes"),
        *[lines] * (not plot.levels),
        points.mark_circle(size=80, opacity=0.85 * plot.levels),
        key.mark_circle(size=70, opacity=1).encode(colour),
        key.mark_text(align="left", dx=9, limit=120).encode(text="output:N"),
    ]
    return plot.finish(marks, height)


def chart(
    column: Column,
    grid: Sequence[Any],
    averages: Floats,
    outputs: Sequence[Output],
    rows: int,
    centred: bool = False,
) -> Chart:
    """``averages`` is outputs by ``grid``, over this many rows."""
    kept, height, notes = narrow(column, grid)
    data = datasets(column, [grid[k] for k in kept], averages[:, kept], outputs, centred=centred)
    one, many = ("output", "outputs") if outputs[0].kind == "value" else ("class", "classes")
    if len(data["key"]) < len(outputs):
        notes.append(f"The {portion(len(data['key']), len(outputs), many)} that move most.")
    lines = [
        f"How does each {one} change with {column.label}, all else held?",
        f"The average of {counted(rows, 'rows')}.",
        *notes,
    ]
    drawing = spec(column.kind, outputs[0].kind, height)
    return attach(drawing, data, f"Every {one} by {column.label}", lines)
