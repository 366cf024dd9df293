"""SHAP interaction values."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from whyglass import charts
from whyglass.arrays import Floats
from whyglass.data.table import Table
from whyglass.results.explained import OutputResult

if TYPE_CHECKING:
    from whyglass.charts.display import Chart


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Interactions(OutputResult):
    """Each row's SHAP values, divided among pairs of columns.

    Attributes
    ----------
    values
        Rows by columns by columns, on ``scale``. A pair's effect is shared equally between its
        two cells, and the diagonal holds what each column does alone.
    """

    rows: Table
    values: Floats
    base: float
    method: str

    def to_frame(self) -> pd.DataFrame:
        """The values, with a line for each row and column."""
        return self._printed().copy()

    def _printed(self) -> pd.DataFrame:
        labels = self.rows.labels()
        index = pd.MultiIndex.from_product([self.rows.index.to_flat_index(), labels])
        return pd.DataFrame(self.values.reshape(len(index), -1), index, labels, copy=False)

    def chart(self) -> Chart:
        """The matrix of mean absolute interaction strengths."""
        return charts.interactions.chart(self.values, self.rows.names, self.explained)
