"""A cohort compared with the rest of the rows."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from whyglass import charts
from whyglass.arrays import Bools, Floats
from whyglass.results.explained import OutputResult

if TYPE_CHECKING:
    from whyglass.charts.display import Chart


@dataclass(frozen=True, eq=False)
class Group:
    """One side of a comparison. A side with no rows has NaN for every mean.

    Attributes
    ----------
    score, prediction
        The comparison's metric and the mean prediction, over all ``size`` rows.
    output, values
        The mean output and each column's mean SHAP value, over ``explained_rows`` of them.
    stderr
        For each of ``values``, the error from sampling rows and from estimating SHAP values.
    exact
        Whether the explained rows' SHAP values are exact.
    """

    size: int
    explained_rows: int
    score: float
    prediction: float
    output: float
    values: Floats
    stderr: Floats
    exact: bool

    def __post_init__(self) -> None:
        self.values.flags.writeable = self.stderr.flags.writeable = False


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CohortComparison(OutputResult):
    """A cohort against the rest of X.

    Attributes
    ----------
    mask
        For each row of X, whether it is in the cohort.
    metric
        What the groups' ``score`` measures; None without ``y``.
    """

    columns: pd.Index
    description: str
    mask: Bools
    metric: str | None
    cohort: Group
    rest: Group

    @property
    def difference(self) -> Floats:
        """Each column's part of ``cohort.output - rest.output``, to which they add up."""
        return self.cohort.values - self.rest.values

    @property
    def stderr(self) -> Floats:
        """The standard error of each difference, at most: the sides' errors may be correlated."""
        return self.cohort.stderr + self.rest.stderr

    @property
    def sampled(self) -> bool:
        """Whether the SHAP means come from a sample of either side's rows."""
        return any(side.explained_rows < side.size for side in (self.cohort, self.rest))

    def summary(self) -> pd.DataFrame:
        """A line for each side: its size, score, mean prediction and mean output."""
        lines = [
            {
                "rows": side.size,
                **({self.metric: side.score} if self.metric else {}),
                "mean prediction": side.prediction,
                "explained rows": side.explained_rows,
                "mean output": side.output,
            }
            for side in (self.cohort, self.rest)
        ]
        return pd.DataFrame(lines, ["cohort", "rest"])

    def to_frame(self) -> pd.DataFrame:
        """By column: the mean SHAP value of each side, their difference, and its error."""
        sides = {"cohort": self.cohort.values, "rest": self.rest.values}
        numbers = {**sides, "difference": self.difference, "stderr": self.stderr}
        return pd.DataFrame(numbers, self.columns, copy=True)

    def chart(self) -> Chart:
        """Both sides' mean SHAP values, beside each column's part of the difference."""
        exact = self.cohort.exact and self.rest.exact
        return charts.cohorts.chart(
            self.to_frame(), self.summary(), self.description, self.explained, exact=exact
        )
