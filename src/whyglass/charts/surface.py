"""Partial dependence on two columns, as a heat map under a sample of the real rows."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from whyglass.arrays import Floats, Ints
from whyglass.charts import points, points_data
from whyglass.charts.captions import row_labels, x_title, y_title
from whyglass.charts.display import Chart, Datasets, attach
from whyglass.charts.pdp import shown
from whyglass.charts.style import INK, styled
from whyglass.charts.wording import counted, figure, portion, titles
from whyglass.data.column import Column, value_text
from whyglass.data.sampling import sample_rows
from whyglass.models.output import Output

PLOT_WIDTH = 480
MOST_ACROSS = 12
MOST_DOWN = 20
MOST_ROWS = 400
LEVELS_TO_A_LINE = 5


class Side:
    """One axis: the grid's values that are drawn, in order, and the edges of their cells.

    Numbers with a missing value among them, or only one value, are laid out as levels.
    """

    def __init__(self, column: Column, grid: Sequence[Any], most: int) -> None:
        self.column = column
        distinct = list({value: k for k, value in enumerate(grid)}.values())
        self.kind = "level" if None in grid or len(distinct) == 1 else column.kind
        self.total = len(distinct)
        if self.kind == "level":
            kept = range(min(most, len(distinct)))
            if column.kind == "level":
                kept = shown(column, [grid[k] for k in distinct], most)  # type: ignore[assignment]
                self.total = max(self.total, points_data.level_count(column))
            self.kept = np.array(distinct)[kept]
            self.edges = np.arange(len(self.kept) + 1) - 0.5
        else:
            places, self.kept = np.unique(column.to_numbers(list(grid)), return_index=True)
            padded = np.pad(places, 1, "reflect", reflect_type="odd")
            self.edges = (padded[:-1] + padded[1:]) / 2
        self.values = [grid[k] for k in self.kept]
        self.labels = [value_text(value) for value in self.values]

    def places(self, rows: Ints, rng: np.random.Generator) -> Floats:
        """Where these rows are, or NaN. Levels and whole numbers are spread to show density."""
        spread = rng.uniform(-0.35, 0.35, len(rows))
        if self.kind == "level":
            return points_data.level_places(self.column, self.values, rows) + spread
        places = self.column.numbers[rows] + spread * (self.kind == "integer")
        return np.where((places >= self.edges[0]) & (places <= self.edges[-1]), places, np.nan)


@cache
def spec(
    across: str = "number", down: str = "number", height: int = 340, percent: bool = False
) -> Chart:
    """The heat map of two columns of these kinds, with its key in ``percent`` or plain numbers.

    Data sets: ``cells`` (``x``, ``x2``, ``y``, ``y2``; ``i`` and ``k``, positions in the grids
    across and down; ``value``; ``at``; ``reading``), ``rows`` (``row``, a position; ``x``; ``y``),
    ``titles``, and the labels of levels in ``heads`` (``x``, ``line``, ``room``, ``label``) and
    ``lanes`` (``y``, ``label``).
    """
    tight = {"zero": False, "nice": False}
    x = alt.X("x:Q", axis=None, scale=alt.Scale(**tight))  # type: ignore[arg-type]
    x = x if across == "level" else points.column_axis(alt.X, "x", across)
    y = points.lane() if down == "level" else points.column_axis(alt.Y, "y", down)
    colour = alt.Color(
        "value:Q",
        scale=alt.Scale(scheme="viridis"),
        legend=alt.Legend(
            title=None,
            gradientLength=min(height, 200),
            gradientThickness=12,
            format=".3~p" if percent else alt.Undefined,
        ),
    )
    layers = [
        alt.Chart(alt.NamedData("cells"))
        # The stroke closes the hairlines that antialiasing leaves between cells.
        .mark_rect(strokeWidth=0.6, stroke=alt.ExprRef("scale('color', datum.value)"), aria=False)
        .encode(
            x,
            y,
            colour,
            x2="x2",
            y2="y2",
            tooltip=["at:N", alt.Tooltip("reading:N", title="average")],
        ),
        alt.Chart(alt.NamedData("rows"))
        .mark_point(size=9, fill="white", stroke="black", strokeWidth=0.4, opacity=0.6, aria=False)
        .encode(x, y),
        y_title(),
    ]
    if down == "level":
        layers.append(row_labels("lanes", y=y))
    if across == "level":
        heads = alt.Chart(alt.NamedData("heads")).mark_text(
            y=alt.ExprRef("height + 11 + 13 * datum.line"),
            limit=alt.ExprRef("datum.room * width - 6"),
            color=INK,
        )
        layers.append(heads.encode(x, text="label:N", tooltip="label:N"))
    layers.append(x_title(56 if across == "level" else 32))
    return styled(alt.layer(*layers).properties(width=PLOT_WIDTH, height=height))


def arrange(
    columns: Sequence[Column], grids: Sequence[Sequence[Any]], average: Floats
) -> tuple[Side, Side, Floats]:
    """The sides across and down, and ``average`` to match. Levels go down, where names fit."""
    sizes = [len(g) * (c.kind == "level") for c, g in zip(columns, grids, strict=True)]
    first, second = (1, 0) if sizes[0] > sizes[1] else (0, 1)
    across = Side(columns[first], grids[first], MOST_ACROSS)
    down = Side(columns[second], grids[second], MOST_DOWN)
    return across, down, average.transpose(first, second)


def datasets(across: Side, down: Side, average: Floats, positions: Ints) -> Datasets:
    """The data sets of what `arrange` gave, with a sample of the rows of X at ``positions``."""
    i, k = np.indices((len(across.kept), len(down.kept))).reshape(2, -1)
    values = average[across.kept[i], down.kept[k]]
    cells = {
        "x": across.edges[i],
        "x2": across.edges[i + 1],
        "y": down.edges[k],
        "y2": down.edges[k + 1],
        "i": across.kept[i],
        "k": down.kept[k],
        "value": values,
        "at": [f"{first}, {second}" for first in across.labels for second in down.labels],
        "reading": [figure(value) for value in values],
    }
    drawn, rng = positions[sample_rows(len(positions), MOST_ROWS, 0)], np.random.default_rng(0)
    rows = {"row": drawn, "x": across.places(drawn, rng), "y": down.places(drawn, rng)}
    data = {
        "cells": pd.DataFrame(cells),
        "rows": pd.DataFrame(rows).dropna(),
        "titles": titles(across.column.label, down.column.label),
    }
    if down.kind == "level":
        data["lanes"] = pd.DataFrame({"y": range(len(down.labels)), "label": down.labels})
    if across.kind == "level":
        # Labels take turns on up to three lines, so that each has room to stay horizontal.
        x = np.arange(len(across.labels))
        lines = -(-len(x) // LEVELS_TO_A_LINE)
        heads = {"x": x, "line": x % lines, "room": lines / len(x), "label": across.labels}
        data["heads"] = pd.DataFrame(heads)
    return data


def chart(
    columns: Sequence[Column],
    grids: Sequence[Sequence[Any]],
    average: Floats,
    output: Output,
    positions: Ints,
) -> Chart:
    """``average`` is the first grid by the second, over the rows of X at ``positions``."""
    across, down, average = arrange(columns, grids, average)
    data = datasets(across, down, average, positions)
    pair = f"{columns[0].label} and {columns[1].label}"
    lines = [
        f"How does the prediction change with {pair} together?",
        f"Colour: the average of {counted(len(positions), 'rows')}. "
        f"Dots: {len(data['rows'])} of them. Far from the dots, the model is guessing.",
        *(
            f"{side.column.label}: {portion(len(side.kept), side.total, 'values')}."
            for side in (across, down)
            if len(side.kept) < side.total
        ),
    ]
    height = max(120, 22 * len(down.kept)) if down.kind == "level" else 340
    drawing = spec(across.kind, down.kind, height, output.kind == "probability")
    return attach(drawing, data, f"{output.name} by {pair}", lines)
