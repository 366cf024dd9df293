"""Scores of the data's columns, and of their pairs."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from whyglass import charts
from whyglass.arrays import Floats, Ints
from whyglass.data.column import Column
from whyglass.data.table import Table
from whyglass.results.base import Result
from whyglass.results.importance import column_index

if TYPE_CHECKING:
    from whyglass.charts.display import Chart

# Each measure's title, the question that it answers, and its axis.
WORDING = {
    "shapiro": ("Shapiro-Wilk", "How close is each column to a normal curve?", "W; 1 is normal"),
    "variance": (
        "Variance",
        "How widely does each column vary?",
        "in each column's units, squared",
    ),
    "mutual_information": ("Mutual information", "How much does each column tell of {}?", "nats"),
    "pearson": ("Pearson correlation", "Which columns lie on a straight line together?", ""),
    "spearman": ("Spearman correlation", "Which columns rise and fall together?", ""),
    "kendall": ("Kendall correlation", "Which columns put pairs of rows in the same order?", ""),
    "covariance": ("Covariance", "Which columns vary together, in their own units?", ""),
}
NAMES_WIDTH = 60


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Ranking(Result):
    """A measure of the data.

    Attributes
    ----------
    n_rows, total_rows
        How many rows were measured, and of how many they are a seeded sample.
    """

    names: tuple[Hashable, ...]
    measure: str
    scores: Floats
    left_out: tuple[tuple[Hashable, str], ...]
    n_rows: int
    total_rows: int

    @property
    def skipped(self) -> dict[Hashable, str]:
        """The columns that the measure cannot take, each with the reason."""
        return dict(self.left_out)

    @property
    def question(self) -> str:
        """What the measure answers."""
        return WORDING[self.measure][1].format(getattr(self, "subject", None))

    def notes(self) -> list[str]:
        """Sentences on the rows and columns that were left out."""
        notes = []
        if self.n_rows < self.total_rows:
            notes.append(f"Measured on {self.n_rows:,} of {self.total_rows:,} rows.")
        for reason in dict.fromkeys(self.skipped.values()):
            names = [str(name) for name, own in self.skipped.items() if own == reason]
            count = max(1, int((np.cumsum([len(name) + 2 for name in names]) <= NAMES_WIDTH).sum()))
            shown = ", ".join(names[:count])
            shown = shown if len(shown) <= NAMES_WIDTH else f"{shown[:NAMES_WIDTH]}…"
            rest = f" and {len(names) - count:,} more" if count < len(names) else ""
            notes.append(f"Left out ({reason}): {shown}{rest}.")
        return notes


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ColumnRanking(Ranking):
    """A score for each column; NaN for those in ``skipped``."""

    subject: str | None

    def to_frame(self) -> pd.DataFrame:
        """``score`` by column."""
        return pd.DataFrame({"score": self.scores}, column_index(self.names))

    def chart(self) -> Chart:
        """Bars, highest first."""
        title, _, axis = WORDING[self.measure]
        taken = np.flatnonzero(~np.isnan(self.scores))
        return charts.bars.chart(
            [self.names[j] for j in taken],
            self.scores[taken],
            title,
            [self.question, *self.notes()],
            axis=axis,
        )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PairRanking(Ranking):
    """A score for each pair of the columns that the measure takes, over the rows that hold both.

    Attributes
    ----------
    positions
        Where each of ``names`` is in ``data``.
    rows
        The positions in ``data`` of the rows that were measured.
    """

    positions: Ints
    data: Table
    rows: Ints

    @property
    def limit(self) -> float | None:
        """The largest size that a score can have, if there is one."""
        return None if self.measure == "covariance" else 1

    def notes(self) -> list[str]:
        few = ["It takes two columns that it can measure."] if len(self.names) < 2 else []
        return [*super().notes(), *few]

    def to_frame(self) -> pd.DataFrame:
        """The symmetric matrix, by column on both axes."""
        index = column_index(self.names)
        return pd.DataFrame(self.scores, index, index.rename(None), copy=True)

    def chart(self) -> Chart:
        """A heat map of the pairs."""
        title = WORDING[self.measure][0]
        return charts.matrix.chart(
            self.names,
            self.scores,
            title,
            [self.question, *self.notes()],
            diverging=True,
            limit=self.limit,
        )

    def pair(self, a: Hashable, b: Hashable) -> Chart:
        """The rows over any two columns, whether of numbers, dates or levels."""
        data = self.data
        first, second = (Column(data.names[j], data.series(j)) for j in map(data.position, (a, b)))
        return charts.pair.chart(first, second, self.rows, self.total_rows)
