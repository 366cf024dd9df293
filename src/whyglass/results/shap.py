"""SHAP values."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from whyglass import charts
from whyglass.arrays import Floats, Ints
from whyglass.data.column import Column, value_text
from whyglass.data.table import Table
from whyglass.results.explained import OutputResult

if TYPE_CHECKING:
    from whyglass.charts.contributions import Contributions
    from whyglass.charts.display import Chart


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ShapValues(OutputResult):
    """How much each column moves each row's output away from the base value.

    Attributes
    ----------
    values
        Rows by columns, on ``scale``.
    base
        The average output over the background.
    prediction
        The model's own prediction for each row, as a probability or in the target's units.
    stderr
        The standard error of each value; zero where it is exact.
    method
        The route that gave the values, with the reason if a faster one could not.
    """

    rows: Table
    values: Floats
    base: float
    prediction: Floats
    stderr: Floats
    exact: bool
    method: str

    @property
    def output(self) -> Floats:
        """Each row's output on ``scale``: the base value plus the row's values."""
        return self.base + self.values.sum(axis=1)

    def to_frame(self) -> pd.DataFrame:
        """The values, with the rows' index and the user's columns."""
        return self._printed().copy()

    def _printed(self) -> pd.DataFrame:
        return pd.DataFrame(self.values, self.rows.index, self.rows.labels(), copy=False)

    def to_shap(self) -> Any:
        """The values as a ``shap.Explanation``, for shap's own plots."""
        import shap

        columns = [Column(j, self.rows.series(j)) for j in range(self.rows.width)]
        return shap.Explanation(
            self.values.copy(),
            base_values=np.full(len(self.values), self.base),
            data=np.column_stack([_for_shap(column) for column in columns]),
            feature_names=[str(name) for name in self.rows.names],
        )

    def take(self, positions: Ints) -> ShapValues:
        """The result for some of its rows, such as a cohort's."""
        return replace(
            self,
            rows=self.rows.take(positions),
            values=self.values[positions],
            prediction=self.prediction[positions],
            stderr=self.stderr[positions],
        )

    def chart(self) -> Chart:
        """The waterfall of a single row, or the beeswarm of more."""
        return self.waterfall() if len(self.values) == 1 else self.beeswarm()

    def beeswarm(self, most: int = 15) -> Chart:
        """A point for each row's value, for the ``most`` important columns."""
        return charts.beeswarm.chart(self.rows, self.values, self.stderr, self.explained, most)

    def bar(self, most: int = 20) -> Chart:
        """The mean absolute value of the ``most`` important columns."""
        return charts.beeswarm.bar(self.rows.names, self.values, self.stderr, self.explained, most)

    def dependence(self, column: Hashable, colour: Hashable | None = None) -> Chart:
        """A column's SHAP values against its own values.

        Parameters
        ----------
        colour
            The column that colours the points. By default the one that interacts most strongly
            with ``column``, if any clearly does.
        """
        j = self.rows.position(column)
        partner = None if colour is None else self.rows.position(colour)
        return charts.dependence.chart(
            self.rows, self.values, self.stderr, self.explained, j, partner
        )

    def force(self, i: int = 0) -> Chart:
        """The force bar of the row at position ``i``: what pushes its output up and down."""
        return charts.force.chart(self._contributions(i))

    def waterfall(self, i: int = 0) -> Chart:
        """The steps from the base value to the output of the row at position ``i``."""
        return charts.waterfall.chart(self._contributions(i))

    def _contributions(self, i: int) -> Contributions:
        if not -len(self.values) <= i < len(self.values):
            raise IndexError(f"There is no row at position {i}: the result has {len(self.values)}.")
        row = self.rows.take([i])
        return charts.contributions.Contributions(
            labels=[f"{name} = {value_text(row.cell(j))}" for j, name in enumerate(row.names)],
            values=self.values[i],
            stderr=self.stderr[i],
            base=self.base,
            prediction=float(self.prediction[i]),
            output=self.explained,
            row=str(row.index[0]),
        )


def _for_shap(column: Column) -> Any:
    """shap's plots take floats and text; they fail on dates, ``pd.NA`` and text mixed with NaN."""
    if (column.kind != "level" and not column.is_time) or column.values.dtype == bool:
        return column.values.to_numpy(np.float64, na_value=np.nan)
    return np.array([value_text(value) for value in column.values], dtype=object)
