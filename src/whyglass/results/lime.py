"""LIME's weights for one row of a table."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from whyglass import charts
from whyglass.arrays import Floats, Ints
from whyglass.data.table import Table
from whyglass.results.explained import OutputResult

if TYPE_CHECKING:
    from whyglass.charts.display import Chart

POOR_FIDELITY = 0.5
FEW_SAMPLES = 50
# About what a chart's labels have room for.
LABEL_CHARACTERS = 35


def poor_fit(fidelity: float) -> str | None:
    """What to tell the reader of a surrogate that fits badly; None if it does not."""
    if fidelity >= POOR_FIDELITY:
        return None
    return "Poor fit: these weights miss most of how the prediction varies nearby. Prefer SHAP."


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LimeWeights(OutputResult):
    """How much each condition that a row meets raises or lowers the prediction near that row.

    Attributes
    ----------
    columns
        The positions of the columns weighed: all, or in a wide sparse matrix those that the row
        stores.
    conditions, weights, stderr
        For each of those, the condition, its weight and the weight's standard error.
    intercept
        The surrogate's prediction where no condition holds.
    prediction
        The model's own prediction for the row.
    fidelity
        The share of the prediction's variation near the row that the surrogate reproduces, from 0
        to 1. Each sample is judged by a fit that left it out.
    effective_samples
        What the samples are worth once the kernel has weighted them.
    """

    row: Table
    columns: Ints
    conditions: tuple[str, ...]
    weights: Floats
    stderr: Floats
    intercept: float
    prediction: float
    fidelity: float
    kernel_width: float
    samples: int
    effective_samples: float

    @property
    def labels(self) -> list[str]:
        """The conditions for a chart. In a long one the column's name gives way, not the bounds."""
        labels = []
        for j, condition in zip(self.columns, self.conditions, strict=True):
            name = str(self.row.names[j])
            room = max(LABEL_CHARACTERS - len(condition) + len(name), 16)
            short = f"{name[: room - 7]}…{name[-6:]}"
            labels.append(condition.replace(name, short, 1) if len(name) > room else condition)
        return labels

    @property
    def local_prediction(self) -> float:
        """The surrogate's prediction for the row."""
        return self.intercept + float(self.weights.sum())

    @property
    def caution(self) -> str | None:
        """Why the weights should not be taken at face value, if there is a reason."""
        if self.effective_samples < FEW_SAMPLES:
            return "Too few samples lie near the row. Widen the kernel or draw more samples."
        if self.fidelity == 1 and not self.weights.any():
            return "The prediction was the same in every sample, so no condition has any weight."
        return poor_fit(self.fidelity)

    def to_frame(self) -> pd.DataFrame:
        """By column: ``condition``, ``weight`` and ``stderr``."""
        numbers = {"condition": self.conditions, "weight": self.weights, "stderr": self.stderr}
        return pd.DataFrame(numbers, self.row.labels()[self.columns])

    def chart(self) -> Chart:
        """The largest weights, with their standard errors and the surrogate's fidelity."""
        figure, name = charts.wording.figure, self.explained.name
        lines = [
            f"Which conditions raise or lower {name} near this row?",
            f"The model gives {figure(self.prediction)}, the surrogate "
            f"{figure(self.local_prediction)}. Fidelity {self.fidelity:.2f}, from "
            f"{self.samples:,} samples at kernel width {figure(self.kernel_width)}.",
            self.caution,
        ]
        if len(self.columns) < self.row.width:
            lines.append("Columns that this sparse row does not store were left as they are.")
        return charts.bars.chart(
            self.labels,
            self.weights,
            f"LIME for row {self.row.index[0]}",
            [line for line in lines if line],
            spread=self.stderr,
            signed=True,
            axis=f"weight on {name}, ± one standard error",
        )
