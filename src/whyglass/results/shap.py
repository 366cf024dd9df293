"""SHAP values."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from whyglass import charts
from whyglass.arrays import Floats
from whyglass.data.column import value_text
from whyglass.data.table import Table
from whyglass.models.head import Scale
from whyglass.models.output import Output
from whyglass.results.base import Result

if TYPE_CHECKING:
    from whyglass.charts.contributions import Contributions
    from whyglass.charts.display import Chart


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ShapValues(Result):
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

    explained: Output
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

    @property
    def scale(self) -> Scale:
        return self.explained.scale

    @property
    def target(self) -> Hashable:
        """The class or output that is explained."""
        return self.explained.label

    def to_frame(self) -> pd.DataFrame:
        """The values, with the rows' index and the user's columns."""
        return pd.DataFrame(self.values, self.rows.index, self.rows.labels(), copy=True)

    def to_shap(self) -> Any:
        """The values as a ``shap.Explanation``, for shap's own plots."""
        import shap

        return shap.Explanation(
            self.values.copy(),
            base_values=np.full(len(self.values), self.base),
            data=self.rows.to_frame().to_numpy(),
            feature_names=[str(name) for name in self.rows.names],
        )

    def chart(self) -> Chart:
        """The waterfall of a single row."""
        return self.waterfall()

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
            labels=[f"{name} = {value_text(row.series(j)[0])}" for j, name in enumerate(row.names)],
            values=self.values[i],
            stderr=self.stderr[i],
            base=self.base,
            prediction=float(self.prediction[i]),
            output=self.explained,
            row=str(row.index[0]),
        )
