"""Accumulated local effects."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd
from numpy.typing import NDArray

from whyglass import charts
from whyglass.arrays import Floats
from whyglass.data.column import Column
from whyglass.results.explained import OutputResult
from whyglass.results.pdp import PartialDependence, grid_array, grid_index

if TYPE_CHECKING:
    from whyglass.charts.display import Chart


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class AccumulatedEffects(OutputResult):
    """A column's effect on the prediction, measured by small steps from real rows.

    Attributes
    ----------
    points
        The grid as plain values, with None for missing.
    average
        The effect at each value of the grid. Its mean over the rows' own values is zero.
    places
        Each row's own value on the axis; for levels, its position in the grid. Rows with a
        missing number, or with a level beyond the 100 most frequent, take no part.
    total
        The number of rows, including those that take no part.
    """

    column: Column
    points: tuple[Any, ...]
    average: Floats
    places: Floats
    total: int

    @property
    def grid(self) -> NDArray[Any]:
        """The edges of the bins, or the levels in the order in which they were accumulated."""
        return grid_array(self.column, self.points)

    def to_frame(self) -> pd.DataFrame:
        """``average``, indexed by the grid."""
        return pd.DataFrame({"average": self.average.copy()}, grid_index(self.column, self.points))

    def chart(self, pdp: PartialDependence | None = None) -> Chart:
        """The effect, and beside it the same column's partial dependence, centred likewise."""
        if pdp is not None and (
            [column.name for column in pdp.columns] != [self.column.name]
            or pdp.target != self.target
        ):
            raise ValueError(
                f"pdp must be the partial dependence of {self.explained.name} on "
                f"{self.column.label} alone."
            )
        beside = None if pdp is None else (pdp.points[0], pdp.average)
        return charts.ale.chart(
            self.column, self.points, self.average, self.places, self.explained, self.total, beside
        )
