"""Counterfactuals."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from whyglass import charts
from whyglass.arrays import Floats
from whyglass.data.table import Table
from whyglass.results.explained import OutputResult

if TYPE_CHECKING:
    from whyglass.charts.display import Chart


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Counterfactuals(OutputResult):
    """Changed copies of one row, each of which the model gives the wanted prediction.

    Attributes
    ----------
    goal, bounds
        What was asked for, in words; and its ends, if it is a range.
    already
        Whether the row meets the goal as it is. There are then no answers.
    edits
        For each answer, the position and new value of each changed column.
    original, predictions
        The model's prediction for the row, and for each answer.
    """

    goal: str
    bounds: tuple[float, float] | None
    already: bool
    row: Table
    rows: Table
    edits: tuple[tuple[tuple[int, Any], ...], ...]
    original: float
    predictions: Floats

    def __len__(self) -> int:
        return len(self.edits)

    def __repr__(self) -> str:
        return f"{self.message}\n{self.changes()!r}" if self.edits else self.message

    @property
    def message(self) -> str:
        """The outcome of the search, in a sentence."""
        if self.already:
            return f"This row already has {self.goal}, so nothing needs to change."
        if not self.edits:
            return f"No allowed change was found that gives {self.goal}."
        return f"Found {len(self)} {'way' if len(self) == 1 else 'ways'} to get {self.goal}."

    def to_frame(self) -> pd.DataFrame:
        """The whole changed rows, in the columns of ``X``, each under the row's own label."""
        return self.rows.to_frame().set_axis(self.row.index.repeat(len(self)))

    def changes(self) -> pd.DataFrame:
        """A line for each changed cell: ``answer``, ``column``, ``old``, ``new``, ``prediction``.

        ``answer`` is a position in `to_frame`.
        """
        lines = [
            (k, self.row.names[j], self._old(j), new, self.predictions[k])
            for k, edit in enumerate(self.edits)
            for j, new in edit
        ]
        names = ["answer", "column", "old", "new", "prediction"]
        frame = pd.DataFrame(lines, columns=names, dtype=object)
        return frame.astype({"answer": int, "prediction": float})

    def chart(self) -> Chart:
        """Each answer's changes, beside the move in the prediction."""
        return charts.counterfactuals.chart(self.answers(), str(self.row.index[0]), self.goal)

    def answers(self) -> charts.counterfactuals.Answers:
        """The answers as `charts.counterfactuals.datasets` takes them."""
        return charts.counterfactuals.Answers(
            changes=[
                [(j, str(self.row.names[j]), self._old(j), new) for j, new in edit]
                for edit in self.edits
            ],
            original=self.original,
            predictions=self.predictions,
            bounds=self.bounds,
            output=self.explained,
            message=self.message,
        )

    def _old(self, column: int) -> Any:
        return self.row.cell(column)
