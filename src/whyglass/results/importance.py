"""How much each column matters to a model."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from whyglass import charts
from whyglass.arrays import Floats, Ints
from whyglass.results.base import Result
from whyglass.results.shap import ShapValues

if TYPE_CHECKING:
    from whyglass.charts.display import Chart


def column_index(names: tuple[Hashable, ...], title: str = "column") -> pd.Index:
    """Columns' names as the axis of a frame."""
    return pd.Index(names, name=title, tupleize_cols=False)


def score_text(scoring: str, subject: str | None) -> str:
    """A scorer's name as it reads in a sentence."""
    words = {"r2": "R²", "neg": "negative", "roc": "ROC", "auc": "AUC", "f1": "F1", "d2": "D²"}
    text = " ".join(words.get(word, word) for word in scoring.split("_"))
    return text if subject is None else f"{text} for {subject}"


def shap_note(values: ShapValues) -> str:
    """What a ranking by mean absolute SHAP value is of."""
    scale = "" if values.scale == "prediction" else f" on the {values.scale} scale"
    rows = charts.wording.counted(len(values.rows), "rows")
    note = f"SHAP: of {values.explained.name}{scale}, on {rows}"
    if values.exact:
        return f"{note}."
    return f"{note}; estimates, typically ± {charts.wording.figure(values.stderr.mean())}."


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Importance(Result):
    """One or more rankings of the columns, or of groups of them."""

    names: tuple[Hashable, ...]

    def beside(self, *others: Importance | ShapValues) -> Chart:
        """These rankings and those of other results side by side, to see where they disagree."""
        rankings: dict[str, Floats] = {}
        notes = []
        for result in (self, *others):
            if not isinstance(result, Importance | ShapValues):
                raise TypeError(
                    "beside takes the results of permutation_importance, tree_importance and "
                    f"shap, not {type(result).__name__}."
                )
            if isinstance(result, ShapValues):
                names, own = result.rows.names, {"mean |SHAP|": np.abs(result.values).mean(axis=0)}
                notes.append(shap_note(result))
            else:
                names, own = result.names, result.rankings()
            if isinstance(result, PermutationImportance):
                notes.append(result.note)
            if names != self.names:
                raise ValueError("Rankings go side by side only if they are of the same columns.")
            for title, values in own.items():
                rankings[f"{title} {len(rankings) + 1}" if title in rankings else title] = values
        return charts.rankings.chart(self.names, rankings, notes=notes)

    def rankings(self) -> dict[str, Floats]:
        """Each measure's values by column, under its heading."""
        return {str(title): own.to_numpy(np.float64) for title, own in self.to_frame().items()}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PermutationImportance(Importance):
    """How far the score drops when a column, or a group of columns, is shuffled.

    Attributes
    ----------
    drops
        Columns by repeats: ``baseline`` less the score after the shuffle.
    baseline
        The score of the rows as they are.
    subject
        The class or output that is scored; None where the score is of the whole model.
    method
        ``"trees"`` where only the paths that a shuffle changes were walked, ``"terms"`` where a
        linear model's were moved, or ``"predictions"``.
    """

    drops: Floats
    baseline: float
    scoring: str
    subject: str | None
    n_rows: int
    grouped: bool
    method: str

    @property
    def mean(self) -> Floats:
        return self.drops.mean(axis=1)

    @property
    def std(self) -> Floats:
        """The standard deviation over the repeats."""
        return self.drops.std(axis=1)

    @property
    def axis(self) -> str:
        """What the numbers are, in words."""
        score = score_text(self.scoring.removeprefix("neg_"), self.subject)
        return f"{'rise' if self.scoring.startswith('neg_') else 'drop'} in {score}"

    @property
    def note(self) -> str:
        """What this ranking is of, for where it stands beside others."""
        return f"Permutation: the {self.axis}, on {self.n_rows:,} rows."

    @property
    def axis_title(self) -> str:
        """``axis``, with the score or loss that it starts from."""
        start = -self.baseline if self.scoring.startswith("neg_") else self.baseline
        return f"{self.axis}, from {charts.wording.figure(start)}"

    def rankings(self) -> dict[str, Floats]:
        return {"permutation": self.mean}

    def to_frame(self) -> pd.DataFrame:
        """``mean`` and ``std`` by column."""
        index = column_index(self.names, "group" if self.grouped else "column")
        return pd.DataFrame({"mean": self.mean, "std": self.std}, index)

    def chart(self) -> Chart:
        """Bars of the mean, with whiskers of one standard deviation."""
        what = "group" if self.grouped else "column"
        repeats = self.drops.shape[1]
        return charts.bars.chart(
            self.names,
            self.mean,
            "Permutation importance",
            [
                f"How much worse does the model score when a {what} is shuffled?",
                f"Mean ± standard deviation of {charts.wording.counted(repeats, 'shuffles')} of "
                f"{self.n_rows:,} rows.",
            ],
            spread=self.std,
            axis=self.axis_title,
            what=f"{what}s",
        )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TreeImportance(Importance):
    """Totals by column over all of a model's splits, for all classes or outputs.

    Attributes
    ----------
    gain
        What the splits achieved in training, in the library's own measure.
    cover
        The training weight that reached them.
    frequency
        Their number.
    """

    gain: Floats
    cover: Floats
    frequency: Ints

    def to_frame(self) -> pd.DataFrame:
        """``gain``, ``cover`` and ``frequency`` by column."""
        totals = {"gain": self.gain, "cover": self.cover, "frequency": self.frequency}
        return pd.DataFrame(totals, column_index(self.names))

    def chart(self) -> Chart:
        """The three rankings side by side."""
        return charts.rankings.chart(
            self.names,
            self.rankings(),
            "Tree importance",
            "Which columns did the trees split on in training? Totals over all trees.",
        )
