"""Partial dependence on one column, with its band and single rows' own curves (ICE).

In every data set ``x`` is a place on the column's axis, or a level's position among those drawn,
and ``y`` is a prediction. Levels run down the side, so that their names can be read.

``frame``
    One record: the axes' titles ``column`` and ``output``, and their limits ``left``, ``right``,
    ``low`` and ``high``. Nothing else moves an axis, so a live view redraws only what changed.
``average``
    ``x``, ``y``, ``label``, and the band's ``low`` and ``high``.
``individual``
    ``line``, ``x``, ``y``.
``rug``
    ``x``.
``own``, ``held``, ``marker``, ``ghost``
    ``x``, ``y``; empty until a live view fills them with one row's curve, a second average, the
    row's current value and its original one.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import altair as alt

from whyglass.arrays import Floats
from whyglass.charts.display import Chart, attach
from whyglass.charts.pdp_data import LINES, datasets, shown
from whyglass.charts.scales import number_text, output_axis, percent_text, unit_parameters
from whyglass.charts.style import ACCENT, INK, MUTED, PAPER, WIDTH, styled
from whyglass.data.column import Column
from whyglass.models.output import Output


@cache
def spec(axis: str = "number", kind: str = "value", height: int = 280) -> Chart:
    """The chart of a column of kind ``axis``, for an output of this ``kind``."""
    levels = axis == "level"
    along, across = ("y", "x") if levels else ("x", "y")
    place = {
        "field": "x",
        "type": "temporal" if axis == "date" else "quantitative",
        "scale": {
            "type": "utc" if axis == "date" else "linear",
            "domain": _limits("left", "right"),
            "reverse": levels,
            "nice": False,
        },
        "axis": None if levels else _column_axis(axis),
    }
    value_scale = {"domain": _limits("low", "high"), "nice": False, "zero": False}
    value_axis = output_axis(across, domain=False, ticks=False, labelPadding=6)

    def layer(name: str, field: str = "y", **more: Any) -> alt.Chart:
        value = {"field": field, "type": "quantitative", "scale": value_scale, "axis": value_axis}

        more |= {along: place, across: value}
        return alt.Chart(alt.NamedData(name)).encode(**more)

    reading = f"kind == 'probability' ? {percent_text('datum.y')} : {number_text('datum.y')}"
    tooltip = [alt.Tooltip("label:N", title="value"), alt.Tooltip("reading:N", title="average")]
    points = layer("average", tooltip=tooltip).transform_calculate(reading=reading)
    band = layer("average", "low", **{f"{across}2": "high:Q"})
    frame = alt.Chart(alt.NamedData("frame"))
    below: dict[str, Any] = {"x": alt.ExprRef("width / 2"), "y": alt.ExprRef("height + 30")}
    above: dict[str, Any] = {"x": 0, "y": -12, "align": "left"}
    titles = {"output": below, "column": above} if levels else {"column": below, "output": above}
    if levels:
        names = alt.Chart(alt.NamedData("average")).mark_text(x=-8, align="right", limit=150)
        marks = [
            band.mark_rule(color=MUTED, opacity=0.18, strokeWidth=11),
            layer("individual").mark_circle(color=MUTED, opacity=0.3, size=10, aria=False),
            names.encode(y=place, text="label:N"),
            layer("held").mark_point(color=INK, shape="diamond", size=50, opacity=1, clip=True),
            points.mark_circle(color=INK, size=60, opacity=1),
            layer("own").mark_circle(color=ACCENT, size=44, opacity=1),
        ]
    else:
        rug = alt.Chart(alt.NamedData("rug")).mark_rule(
            y=alt.ExprRef("height - 6"), y2=alt.ExprRef("height"), color=MUTED, opacity=0.35
        )
        thin: dict[str, Any] = {"color": MUTED, "opacity": 0.28, "strokeWidth": 0.7, "aria": False}
        marks = [
            band.mark_area(color=MUTED, opacity=0.12),
            layer("individual", detail="line:N").mark_line(**thin),
            rug.encode(x=place),
            layer("average").mark_line(color=INK, strokeWidth=2),
            layer("held").mark_line(color=INK, strokeWidth=1.5, strokeDash=[4, 3], clip=True),
            layer("own").mark_line(color=ACCENT, strokeWidth=2.5),
            points.mark_circle(size=200, opacity=0),
        ]
    layers = alt.layer(
        *(
            frame.mark_text(color=MUTED, limit=alt.ExprRef("width"), **at).encode(text=f"{name}:N")
            for name, at in titles.items()
        ),
        *marks,
        layer("ghost").mark_point(color=MUTED, fill=PAPER, size=70, opacity=1),
        layer("marker").mark_circle(color=ACCENT, stroke=PAPER, size=150, opacity=1),
    )
    limits = [
        alt.VariableParameter(
            name=name, expr=f"length(data('frame')) ? data('frame')[0].{name} : 0"
        )
        for name in ("left", "right", "low", "high")
    ]
    params = [*unit_parameters(kind=kind), *limits]
    return styled(layers.properties(width=WIDTH, height=height, params=params))


def chart(column: Column, grid: Sequence[Any], individual: Floats, output: Output) -> Chart:
    """Partial dependence from each row's predictions: ``individual`` is rows by ``grid``."""
    kept = shown(column, grid)
    if not kept:
        raise ValueError(f"The grid for {column.label} has no value to plot. Add one.")
    levels, rows = column.kind == "level", len(individual)
    lines = [
        f"How does the prediction change with {column.label}, all else held?",
        f"Bold: the average of {rows:,} rows. Band: the middle 80%. "
        f"Faint: {min(rows, LINES)} of those rows.",
    ]
    if levels and len(kept) < len(grid):
        total = max(len(grid), len(column.counts) + column.has_missing)
        lines.append(f"The {len(kept)} most frequent of {total:,} levels.")
    data = datasets(column, [grid[k] for k in kept], individual[:, kept], output)
    drawing = spec(column.kind, output.kind, 24 * len(kept) + 8 if levels else 280)
    return attach(drawing, data, f"{output.name} by {column.label}", lines)


def _limits(first: str, last: str) -> list[dict[str, str]]:
    return [{"expr": first}, {"expr": last}]


def _column_axis(kind: str) -> dict[str, Any]:
    axis = {"title": None, "grid": False, "tickCount": 6, "labelOverlap": True, "labelFlush": True}
    whole = {"tickMinStep": 1, "labelExpr": "format(datum.value, right < 1e4 ? 'd' : ',d')"}
    return axis | whole if kind == "integer" else axis
