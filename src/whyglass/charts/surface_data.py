"""The data sets of `whyglass.charts.surface`, which need no Altair."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from whyglass.arrays import Floats, Ints
from whyglass.charts import points_data
from whyglass.charts.pdp_data import shown
from whyglass.charts.wording import figure, titles
from whyglass.data.column import Column, value_text
from whyglass.data.sampling import sample_rows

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


def arrange(
    columns: Sequence[Column], grids: Sequence[Sequence[Any]], average: Floats
) -> tuple[Side, Side, Floats]:
    """The sides across and down, and ``average`` to match. Levels go down, where names fit."""
    sizes = [len(g) * (c.kind == "level") for c, g in zip(columns, grids, strict=True)]
    first, second = (1, 0) if sizes[0] > sizes[1] else (0, 1)
    across = Side(columns[first], grids[first], MOST_ACROSS)
    down = Side(columns[second], grids[second], MOST_DOWN)
    return across, down, average.transpose(first, second)


def datasets(across: Side, down: Side, average: Floats, positions: Ints) -> dict[str, pd.DataFrame]:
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
        "titles": titles(across.column.title, down.column.title),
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
