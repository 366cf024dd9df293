"""Partial dependence on one column, with its band and single rows' own curves (ICE).

In every data set ``x`` is a place on the column's axis, or a level's position among those drawn,
and ``y`` is a prediction. Levels run down the side, so that their names can be read.

``frame``
    One record: the axes' titles ``column`` and ``output``, and their limits ``left``, ``right``,
    ``low`` and ``high``. Nothing else moves an axis, so a live view redraws only what changed.
``average``
    ``x``, ``y``, ``label``, and the band's ``low`` and ``high``.
``individual``
    ``line``, ``x``, ``y``; and where lines can be clicked, ``row``.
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
from whyglass.charts.pdp_data import LINES, datasets, from_first, shown
from whyglass.charts.points import POSITION, column_axis
from whyglass.charts.points_data import level_count
from whyglass.charts.scales import number_text, output_axis, percent_text, unit_parameters
from whyglass.charts.style import ACCENT, INK, MUTED, PAPER, WIDTH, styled
from whyglass.data.column import Column
from whyglass.data.sampling import sample_rows
from whyglass.models.output import Output

BAND_ROWS = 10_000


class Plot:
    """The axes, titles and rug of curves over a column of kind ``axis``."""

    def __init__(self, axis: str, kind: str) -> None:
        self.levels, self._kind = axis == "level", kind
        self.along, self.across = ("y", "x") if self.levels else ("x", "y")
        ticks = column_axis(alt.X, "x", axis)["axis"].to_dict() | {"labelFlush": True}
        self.place = {
            "field": "x",
            "type": "temporal" if axis == "date" else "quantitative",
            "scale": {
                "type": "utc" if axis == "date" else "linear",
                "domain": _limits("left", "right"),
                "reverse": self.levels,
                "nice": False,
            },
            "axis": None if self.levels else ticks,
        }

    def layer(self, name: str, field: str = "y", **more: Any) -> alt.Chart:
        """A data set with its ``x`` along the column and ``field`` on the output's axis."""
        value = {
            "field": field,
            "type": "quantitative",
            "scale": {"domain": _limits("low", "high"), "nice": False, "zero": False},
            "axis": output_axis(self.across, domain=False, ticks=False, labelPadding=6),
        }
        more |= {self.along: self.place, self.across: value}
        return alt.Chart(alt.NamedData(name)).encode(**more)

    def readable(self, name: str, *fields: str) -> alt.Chart:
        """A layer whose tooltip has these fields, the column's value and the average."""
        reading = f"kind == 'probability' ? {percent_text('datum.y')} : {number_text('datum.y')}"
        tooltip = [
            *(alt.Tooltip(f"{field}:N") for field in fields),
            alt.Tooltip("label:N", title="value"),
            alt.Tooltip("reading:N", title="average"),
        ]
        return self.layer(name, tooltip=tooltip).transform_calculate(reading=reading)

    def guide(self, labelled: str) -> alt.Chart:
        """The rug; for levels, the names in the data set ``labelled``."""
        if self.levels:
            names = alt.Chart(alt.NamedData(labelled)).mark_text(x=-8, align="right", limit=150)
            return names.encode(y=self.place, text="label:N")
        rug = alt.Chart(alt.NamedData("rug")).mark_rule(
            y=alt.ExprRef("height - 6"), y2=alt.ExprRef("height"), color=MUTED, opacity=0.35
        )
        return rug.encode(x=self.place)

    def finish(self, marks: Sequence[alt.Chart], height: int) -> Chart:
        """The whole specification."""
        frame = alt.Chart(alt.NamedData("frame"))
        titles: dict[str, dict[str, Any]] = {
            "x": {"x": alt.ExprRef("width / 2"), "y": alt.ExprRef("height + 30")},
            "y": {"x": 0, "y": -12, "align": "left"},
        }
        layers = alt.layer(
            *(
                frame.mark_text(color=MUTED, limit=alt.ExprRef("width"), **titles[side]).encode(
                    text=f"{name}:N"
                )
                for name, side in (("column", self.along), ("output", self.across))
            ),
            *marks,
        )
        limits = [
            alt.param(name, expr=f"length(data('frame')) ? data('frame')[0].{name} : 0")
            for name in ("left", "right", "low", "high")
        ]
        units = [alt.param(each.name, each.value) for each in unit_parameters(kind=self._kind)]
        return styled(layers.add_params(*units, *limits).properties(width=WIDTH, height=height))


@cache
def spec(axis: str = "number", kind: str = "value", height: int = 280, rows: bool = False) -> Chart:
    """The chart of a column of kind ``axis``, for an output of this ``kind``.

    With ``rows``, the rows' curves can be pointed at and clicked.
    """
    plot = Plot(axis, kind)
    layer, points = plot.layer, plot.readable("average")
    band = layer("average", "low", **{f"{plot.across}2": "high:Q"})
    near = alt.selection_point(
        "near", fields=["row"], on="pointerover", clear="pointerout", empty=False
    )
    # Thin lines are hard to hit, so each has a wide twin, unseen until it is pointed at.
    twins = layer(
        "individual",
        detail="row:N",
        tooltip=[POSITION],
        opacity=alt.condition(near, alt.value(0.4), alt.value(0)),
    ).add_params(near)
    twin: dict[str, Any] = {"color": ACCENT, "cursor": "pointer", "aria": False}
    if plot.levels:
        marks = [
            band.mark_rule(color=MUTED, opacity=0.18, strokeWidth=11),
            layer("individual").mark_circle(color=MUTED, opacity=0.3, size=10, aria=False),
            *[twins.mark_circle(size=90, **twin)] * rows,
            layer("held").mark_point(color=INK, shape="diamond", size=50, opacity=1, clip=True),
            points.mark_circle(color=INK, size=60, opacity=1),
            layer("own").mark_circle(color=ACCENT, size=44, opacity=1),
        ]
    else:
        thin: dict[str, Any] = {"color": MUTED, "opacity": 0.28, "strokeWidth": 0.7, "aria": False}
        marks = [
            band.mark_area(color=MUTED, opacity=0.12),
            layer("individual", detail="line:N").mark_line(**thin),
            *[twins.mark_line(strokeWidth=5, **twin)] * rows,
            layer("average").mark_line(color=INK, strokeWidth=2),
            # A line through one point has no ink.
            layer("average")
            .transform_joinaggregate(points="count()")
            .transform_filter("datum.points == 1")
            .mark_circle(color=INK, size=60, opacity=1),
            layer("held").mark_line(color=INK, strokeWidth=1.5, strokeDash=[4, 3], clip=True),
            layer("own").mark_line(color=ACCENT, strokeWidth=2.5),
            points.mark_circle(size=60 if rows else 200, opacity=0),
        ]
    ghost = layer("ghost").mark_point(color=MUTED, fill=PAPER, size=70, opacity=1)
    marker = layer("marker").mark_circle(color=ACCENT, stroke=PAPER, size=150, opacity=1)
    return plot.finish([plot.guide("average"), *marks, ghost, marker], height)


def chart(
    column: Column, grid: Sequence[Any], individual: Floats, output: Output, centred: bool = False
) -> Chart:
    """Partial dependence from each row's predictions: ``individual`` is rows by ``grid``."""
    kept, height, notes = narrow(column, grid)
    rows = len(individual)
    sample = individual[sample_rows(rows, BAND_ROWS, 0)][:, kept]
    band = "the middle 80%" + f" of {len(sample):,} of them" * (len(sample) < rows)
    lines = [
        f"How does the prediction change with {column.label}, all else held?",
        f"Bold: the average of {rows:,} rows. Band: {band}. "
        f"Faint: {min(rows, LINES)} of those rows.",
        *notes,
    ]
    data = datasets(column, [grid[k] for k in kept], sample, output, centred=centred)
    average = individual.mean(axis=0)[None, kept]
    x = data["average"]["x"].to_numpy()
    data["average"]["y"] = (from_first(x, average) if centred else average)[0]
    drawing = spec(column.kind, output.kind, height)
    return attach(drawing, data, f"{output.name} by {column.label}", lines)


def narrow(column: Column, grid: Sequence[Any]) -> tuple[list[int], int, list[str]]:
    """The positions in ``grid`` to draw, the height that they need, and a note of any left out."""
    kept = shown(column, grid)
    if not kept:
        raise ValueError(f"The grid for {column.label} has no value to plot. Add one.")
    if column.kind != "level":
        return kept, 280, []
    total = max(len(grid), level_count(column))
    note = f"The {len(kept)} most frequent of {total:,} levels."
    return kept, 24 * len(kept) + 8, [note] * (len(kept) < len(grid))


def _limits(first: str, last: str) -> list[dict[str, str]]:
    return [{"expr": first}, {"expr": last}]
