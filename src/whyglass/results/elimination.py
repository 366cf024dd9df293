"""The outcome of recursive elimination."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from whyglass import charts
from whyglass.arrays import Bools, Floats, Ints
from whyglass.data.names import unknown
from whyglass.results.base import Result
from whyglass.results.importance import score_text

if TYPE_CHECKING:
    from whyglass.charts.display import Chart

_RANKINGS = {"coef_": "coefficient", "feature_importances_": "the model's own importance"}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Elimination(Result):
    """The cross-validated score for each number of columns, and which columns stay.

    Attributes
    ----------
    counts
        The numbers of columns that were tried, rising.
    scores
        Counts by folds.
    support
        Counts by columns: whether the column stays, when all rows decide.
    ranked_by
        ``"coef_"``, ``"feature_importances_"`` or ``"permutation importance"``.
    held_constant
        Whether columns were taken away by holding them at one value, since the model needs them.
    """

    names: tuple[Hashable, ...]
    counts: Ints
    scores: Floats
    support: Bools
    scoring: str
    subject: str | None
    ranked_by: str
    held_constant: bool

    @property
    def best(self) -> int:
        """The number of columns with the highest mean score; the fewest, in a tie."""
        return int(self.counts[self.scores.sum(axis=1).argmax()])

    @property
    def selected(self) -> list[Hashable]:
        """The columns that stay at the best number."""
        return self.kept(self.best)

    @property
    def rule(self) -> str:
        """How the columns were chosen, as a sentence."""
        how = "held at one value" if self.held_constant else "dropped"
        return f"The weakest by {_RANKINGS.get(self.ranked_by, self.ranked_by)} is {how} first."

    def kept(self, count: int) -> list[Hashable]:
        """The columns that stay when there are this many, in the order of ``X``."""
        counts = self.counts.tolist()
        if count not in counts:
            raise ValueError(unknown("step with this many columns:", count, counts))
        return [self.names[j] for j in np.flatnonzero(self.support[counts.index(count)])]

    def to_frame(self) -> pd.DataFrame:
        """``mean`` and ``std`` of the score, and the ``columns`` that stay, by their number."""
        frame = {
            "mean": self.scores.mean(axis=1),
            "std": self.scores.std(axis=1),
            "columns": [tuple(self.kept(count)) for count in self.counts.tolist()],
        }
        return pd.DataFrame(frame, pd.Index(self.counts, name="n_columns"))

    def chart(self, count: int | None = None) -> Chart:
        """The score against the number of columns, marked at ``count`` or at the best number."""
        count = self.best if count is None else len(self.kept(count))
        return charts.elimination.chart(
            self.names,
            self.counts,
            self.scores,
            self.support,
            count,
            score_text(self.scoring, self.subject),
            self.rule,
        )
