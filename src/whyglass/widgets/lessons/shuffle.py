"""Permutation importance, one shuffle at a time; ``js/views/shuffle.tsx`` draws it."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from whyglass.data.column import value_text
from whyglass.data.sampling import sample_rows
from whyglass.methods.context import Context
from whyglass.methods.importance.permutation import Groups, permutation_importance
from whyglass.methods.importance.scoring import Scoring
from whyglass.methods.importance.shuffling import draw_orders
from whyglass.results.importance import PermutationImportance, score_text
from whyglass.widgets.core.base import View
from whyglass.widgets.core.params import Param
from whyglass.widgets.core.requests import interactive
from whyglass.widgets.core.specs import stored_spec

REPEATS = 10
MOST_ROWS = 5000
DRAWN = 300
LISTED = 10


class Shuffle(View):
    """Watch a column being shuffled, the predictions move and the score drop.

    The ten shuffles of a column, and their scores, are those of `Explainer.permutation_importance`.
    Of over 5,000 rows, a seeded sample of that many is used.

    Parameters
    ----------
    model, X, y
        As for `Explainer`. Pass rows that the model was not fitted on.
    column
        The column that is chosen at first.
    scoring
        A scikit-learn scorer or its name. By default accuracy, or R squared.
    target, random_state
        As for `Explainer`.
    """

    def __init__(
        self,
        model: Any,
        X: Any,
        y: Any,
        column: Hashable | None = None,
        *,
        scoring: Any = None,
        target: Hashable | None = None,
        random_state: int = 0,
    ) -> None:
        self._context = context = Context(model, X, y, target=target, random_state=random_state)
        self._scoring, self._output = scoring, context.output(scale="prediction")
        self._rows = sample_rows(len(context.table), MOST_ROWS, context.seed)
        scores = Scoring(context, scoring, None, "Shuffle", self._rows)
        self._table = context.table.take(self._rows)
        # Turn 0 leaves every value where it is.
        unmoved = np.arange(len(self._rows))
        self._orders = np.vstack([unmoved, draw_orders(len(unmoved), REPEATS, context.seed)])
        self._drawn = sample_rows(len(unmoved), DRAWN, context.seed)
        truth = scores.y if scores.y.ndim == 1 else scores.y[:, self._output.index]
        self._truth, classes = truth[self._drawn], scores.task.classes
        self._label = None
        if classes is not None:
            self._label = classes[self._output.index if len(context.model.outputs) > 1 else -1]
        self._before = context.model.evaluate(self._table.take(self._drawn), self._output)
        info = {
            "columns": [str(name) for name in context.table.names],
            "column": 0 if column is None else context.table.position(column),
            "score": score_text(scores.name, scores.subject),
            "output": self._output.name,
            "kind": self._output.kind,
            "repeats": REPEATS,
            "rows": len(unmoved),
        }
        super().__init__("shuffle", info)

    @interactive
    def shuffled(self, params: Param) -> dict[str, Any]:
        """The rows, predictions and drops in score after ``turn`` shuffles of a column."""
        table, drawn = self._table, self._drawn
        column, turn = params["column"].index(table.width), params["turn"].integer(0, REPEATS)
        sources = np.repeat(drawn[:, None], table.width, axis=1)
        sources[:, column] = moved = self._orders[turn, drawn]
        after = self._context.model.evaluate(table.mix(sources), self._output)
        scored, values = self._scored(column), table.series(column)
        listed = [
            {
                "row": str(table.index[row]),
                "source": str(table.index[source]),
                "was": value_text(values[row]),
                "now": value_text(values[source]),
                "truth": value_text(truth),
            }
            for row, source, truth in zip(drawn[:LISTED], moved, self._truth, strict=False)
        ]
        places, bands = self._places()
        return {
            "spec": stored_spec("shuffle", self._output.kind, self._label is not None),
            "points": pd.DataFrame({"truth": places, "before": self._before, "after": after}),
            "bands": bands,
            "listed": listed,
            "column": column,
            "baseline": scored.baseline,
            "drops": list(scored.drops[0, :turn]),
        }

    def _scored(self, column: int) -> PermutationImportance:
        context = self._context
        group: Groups = {"shuffled": [context.table.names[column]]}
        return context.cached(
            ("shuffle", column),
            lambda: permutation_importance(context, self._scoring, REPEATS, group, rows=self._rows),
        )

    def _places(self) -> tuple[Any, list[dict[str, Any]]]:
        """Each drawn row's place along the axis of the truth, and the names of its classes."""
        if self._label is None:
            return self._truth.astype(np.float64), []
        rest = set(self._truth.tolist()) - {self._label}
        names = [value_text(*rest) if len(rest) == 1 else "another class", value_text(self._label)]
        spread = np.random.default_rng(0).uniform(-0.35, 0.35, len(self._truth))
        bands = [{"truth": k, "label": f"truly {name}"} for k, name in enumerate(names)]
        return (self._truth == self._label) + spread, bands
