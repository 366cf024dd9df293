"""Partial dependence."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whyglass import charts
from whyglass.arrays import Floats, Ints
from whyglass.data.column import Column
from whyglass.results.explained import OutputResult

if TYPE_CHECKING:
    from whyglass.charts.display import Chart


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PartialDependence(OutputResult):
    """The prediction with one column, or two, set to each value of a grid.

    Attributes
    ----------
    points
        Each column's grid as plain values, with None for missing.
    average
        The mean over every row, with one axis for each column.
    individual
        Rows by the grid. For two columns it holds at most 8,000,000 numbers: beyond that, the
        surfaces of a seeded sample of the rows. ``average`` is still over all of them.
    index
        The labels of the rows in ``individual``.
    positions
        The positions in X of the rows in ``average``.
    """

    columns: tuple[Column, ...]
    points: tuple[tuple[Any, ...], ...]
    average: Floats
    individual: Floats
    index: pd.Index
    positions: Ints

    @property
    def grid(self) -> Any:
        """The values tried, as an array; for two columns, a pair of arrays."""
        grids = tuple(map(grid_array, self.columns, self.points, strict=True))
        return grids[0] if len(grids) == 1 else grids

    def to_frame(self) -> pd.DataFrame:
        """``average``, indexed by the grid."""
        axes = list(map(grid_index, self.columns, self.points, strict=True))
        index = axes[0] if len(axes) == 1 else pd.MultiIndex.from_product(axes)
        return pd.DataFrame({"average": self.average.flatten()}, index)

    def chart(self, *, centred: bool = False) -> Chart:
        """The average over some rows' own curves; for two columns, a heat map.

        Parameters
        ----------
        centred
            Draw each curve as its change from the first value on the axis. For one column only.
        """
        if len(self.columns) == 1:
            return charts.pdp.chart(
                self.columns[0], self.points[0], self.individual, self.explained, centred
            )
        if centred:
            raise ValueError("Only the curves of one column can be centred. Leave out centred.")
        return charts.surface.chart(
            self.columns, self.points, self.average, self.explained, self.positions
        )


def grid_array(column: Column, points: Sequence[Any]) -> NDArray[Any]:
    """Numbers as a numeric array, with NaN for missing; levels and times as objects."""
    if column.kind == "level" or column.is_time:
        return np.fromiter(points, object, len(points))
    numbers = np.array([np.nan if value is None else value for value in points])
    return numbers.astype(np.float64) if numbers.dtype == object else numbers


def grid_index(column: Column, points: Sequence[Any]) -> pd.Index:
    """A grid as the index of a frame."""
    return pd.Index(grid_array(column, points), name=column.name, tupleize_cols=False)
