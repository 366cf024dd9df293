"""Partial dependence of every class, and on every column."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd
from numpy.typing import NDArray

from whyglass import charts
from whyglass.arrays import Floats
from whyglass.data.arguments import require_count
from whyglass.data.column import Column
from whyglass.models.output import Output
from whyglass.results.base import Result
from whyglass.results.explained import OutputResult
from whyglass.results.pdp import grid_array, grid_index

if TYPE_CHECKING:
    from whyglass.charts.display import Chart


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ClassDependence(Result):
    """The average prediction of every class or output, with one column set to each value of a grid.

    Attributes
    ----------
    average
        Outputs by the grid.
    rows
        The number of rows in each average.
    """

    column: Column
    outputs: tuple[Output, ...]
    points: tuple[Any, ...]
    average: Floats
    rows: int

    @property
    def grid(self) -> NDArray[Any]:
        """The values tried."""
        return grid_array(self.column, self.points)

    def to_frame(self) -> pd.DataFrame:
        """A column for each class or output, indexed by the grid."""
        labels = [output.label for output in self.outputs]
        return pd.DataFrame(self.average.T, grid_index(self.column, self.points), labels, copy=True)

    def chart(self, *, centred: bool = False) -> Chart:
        """A curve for each; if ``centred``, as its change from the first value on the axis."""
        return charts.classes.chart(
            self.column, self.points, self.average, self.outputs, self.rows, centred
        )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ColumnDependences(OutputResult):
    """The partial dependence on each column in turn.

    Attributes
    ----------
    points, averages
        For each column, its grid and the average prediction at each value.
    rows
        The number of rows in each average.
    """

    columns: tuple[Column, ...]
    points: tuple[tuple[Any, ...], ...]
    averages: tuple[Floats, ...]
    rows: int

    def to_frame(self) -> pd.DataFrame:
        """A line for each value of each grid: ``column``, ``value`` and ``average``."""
        lines: list[tuple[Hashable, Any, float]] = [
            (column.name, value, mean)
            for column, grid, average in zip(self.columns, self.points, self.averages, strict=True)
            for value, mean in zip(grid, average, strict=True)
        ]
        frame = pd.DataFrame(lines, columns=["column", "value", "average"], dtype=object)
        return frame.astype({"average": float})

    def chart(self, most: int = 20) -> Chart:
        """A small plot for each of the ``most`` columns whose averages range widest."""
        require_count("most", most)
        parts = zip(self.columns, self.points, self.averages, strict=True)
        tiles = [charts.multiples_data.Tile(j, *part) for j, part in enumerate(parts)]
        return charts.multiples.chart(tiles, self.explained, self.rows, most)
