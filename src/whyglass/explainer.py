"""The entrance: one model, its data, and every method.

Each method imports its own module, so that a call loads only the libraries that it needs.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from whyglass.methods.context import Context, ScaleChoice
from whyglass.methods.shapley import values
from whyglass.models.watch import confirmed_methods
from whyglass.results.shap import ShapValues

if TYPE_CHECKING:
    from whyglass.results.ale import AccumulatedEffects
    from whyglass.results.boundaries import Boundaries
    from whyglass.results.cohorts import CohortComparison
    from whyglass.results.counterfactuals import Counterfactuals
    from whyglass.results.elimination import Elimination
    from whyglass.results.importance import PermutationImportance, TreeImportance
    from whyglass.results.interactions import Interactions
    from whyglass.results.lime import LimeWeights
    from whyglass.results.rankings import ColumnRanking, PairRanking
    from whyglass.widgets.explorer import Explorer


@confirmed_methods
class Explainer:
    """Explains a fitted model in the user's own columns, units and labels.

    Parameters
    ----------
    model
        A fitted estimator or Pipeline, a native booster, or a function from rows (in the
        container of ``X``) to numbers. It is not copied: after refitting it, make a new explainer.
    X
        A pandas or polars frame, a NumPy array or a SciPy sparse matrix. It is copied.
    y
        The true labels or values, by position. Methods that score the model need them.
    background
        The rows from which absent columns are taken, used whole. By default ``X``, or 256 of its
        rows spread evenly over the sorted predictions. ``"tree_path"`` gives path-dependent
        TreeSHAP instead.
    target
        The class label or output to explain. By default the last class, or the first output.
        A method's own ``target`` overrides it.
    scale
        ``"auto"`` explains on the scale where the model adds up, such as log-odds.
        ``"prediction"`` explains the probability, or the target's own units.
    random_state
        The seed of every sample.
    """

    def __init__(
        self,
        model: Any,
        X: Any,
        y: Any = None,
        *,
        background: Any = None,
        target: Hashable | None = None,
        scale: ScaleChoice = "auto",
        random_state: int = 0,
    ) -> None:
        self._context = Context(
            model,
            X,
            y,
            background=background,
            target=target,
            scale=scale,
            random_state=random_state,
        )

    def __repr__(self) -> str:
        table, output = self._context.table, self._context.output()
        return f"<Explainer of {output.name}: {len(table):,} rows, {table.width:,} columns>"

    @property
    def background(self) -> pd.DataFrame:
        """The background rows."""
        return self._context.background.to_frame()

    def explore(self, *, columns: Iterable[Hashable] | None = None, **options: Any) -> Explorer:
        """The Explorer widget.

        Parameters
        ----------
        columns
            The columns to offer; by default all. The others never reach the browser, and are
            explained together as one.
        options
            ``panels``, the names of the panels to offer, and values for the Explorer's traits,
            such as ``row`` and ``feature``.
        """
        from whyglass.methods.offering import offer
        from whyglass.widgets.explorer import Explorer

        context = self._context
        return Explorer(context if columns is None else offer(context, columns), **options)

    def shap(
        self, rows: Any = None, *, budget: int | None = None, target: Hashable | None = None
    ) -> ShapValues:
        """SHAP values: how much each column moves each row's output from the base value.

        Parameters
        ----------
        rows
            A table like ``X``; by default all of ``X``.
        budget
            The most rows to send to the model for each explained row, where no tree or linear
            route applies. By default values are exact if that takes at most 65,536.
        """
        context = self._context
        if budget is None:
            return values.explain(context, context.rows(rows), context.output(target))
        return values.explain_within(context, context.rows(rows), target, budget)

    def interactions(self, rows: Any = None, *, target: Hashable | None = None) -> Interactions:
        """SHAP interaction values of a tree model: rows by columns by columns.

        Each pair's effect is shared equally between its two cells, so summing the last axis gives
        the SHAP values.
        """
        from whyglass.methods.shapley.interactions import interactions

        context = self._context
        return interactions(context, context.rows(rows), context.output(target))

    def pdp(
        self,
        column: Any = None,
        *,
        grid: Any = None,
        target: Hashable | None = None,
        classes: bool = False,
    ) -> Any:
        """Partial dependence and each row's own curve (ICE), on the prediction scale.

        Parameters
        ----------
        column
            A column, or a pair ``(a, b)`` of columns. By default every column, side by side.
        grid
            The values to try; for a pair, one sequence for each column. By default round values
            over the column's range, or its levels.
        classes
            Whether to give one column's curve for every class at once.
        """
        from whyglass.methods.effects.pdp import pdp, pdp_of_classes, pdp_of_columns

        if classes:
            if column is None or target is not None:
                raise ValueError("classes=True takes one column and no target.")
            return pdp_of_classes(self._context, column, grid)
        if column is None:
            if grid is not None:
                raise ValueError("A grid needs a column. Name one, or leave out grid.")
            return pdp_of_columns(self._context, target)
        return pdp(self._context, column, grid, target)

    def ale(
        self, column: Hashable, *, bins: int = 20, target: Hashable | None = None
    ) -> AccumulatedEffects:
        """Accumulated local effects: a column's effect, measured only near the real rows.

        Each row moves across its own bin, of at most ``bins`` that hold about equally many rows.
        """
        from whyglass.methods.effects.ale import ale

        return ale(self._context, column, bins, target)

    def permutation_importance(
        self,
        *,
        scoring: Any = None,
        n_repeats: int = 5,
        groups: Mapping[Hashable, Sequence[Hashable]] | None = None,
        target: Hashable | None = None,
    ) -> PermutationImportance:
        """How far the model's score drops when each column is shuffled.

        Parameters
        ----------
        scoring
            A scikit-learn scorer or its name. By default accuracy, or R squared.
        n_repeats
            The number of shuffles of each column.
        groups
            Named sets of columns to shuffle together, in place of single columns.
        """
        from whyglass.methods.importance.permutation import permutation_importance

        return permutation_importance(self._context, scoring, n_repeats, groups, target)

    def tree_importance(self, *, target: Hashable | None = None) -> TreeImportance:
        """Gain, cover and frequency of each column, as totals over all of a tree model's splits."""
        from whyglass.methods.importance.splits import tree_importance

        return tree_importance(self._context, target)

    def eliminate_features(
        self, *, scoring: Any = None, cv: Any = 5, step: int = 1, target: Hashable | None = None
    ) -> Elimination:
        """Recursive elimination: the cross-validated score for each number of columns.

        It refits clones of the model, dropping the ``step`` weakest columns each time.
        ``scoring`` is as for `permutation_importance`. ``cv`` is a number of folds, a splitter, or
        a list of ``(train, test)`` positions.
        """
        from whyglass.methods.importance.elimination import eliminate_features

        return eliminate_features(self._context, scoring, cv, step, target)

    def cohort(self, cohort: Any, *, target: Hashable | None = None) -> CohortComparison:
        """Some rows against the rest: size, score, and the columns that set their outputs apart.

        ``cohort`` is a boolean mask over ``X``, a filter, or a list of filters that all hold.
        """
        from whyglass.methods.cohorts import compare_cohort

        return compare_cohort(self._context, cohort, target)

    def rank1d(self, measure: str = "shapiro", *, target: Hashable | None = None) -> ColumnRanking:
        """A score for each column: ``"shapiro"``, ``"variance"`` or ``"mutual_information"``."""
        from whyglass.methods.importance.rankings import rank1d

        return rank1d(self._context, measure, target)

    def rank2d(self, measure: str = "pearson", *, target: Hashable | None = None) -> PairRanking:
        """A score for each pair: ``"pearson"``, ``"spearman"``, ``"kendall"``, ``"covariance"``."""
        from whyglass.methods.importance.rankings import rank2d

        return rank2d(self._context, measure, target)

    def lime(
        self,
        row: Any,
        *,
        samples: int = 5000,
        kernel_width: float | None = None,
        target: Hashable | None = None,
    ) -> LimeWeights:
        """LIME: a linear model of readable conditions, fitted around one row.

        Parameters
        ----------
        row
            A position in ``X`` or a one-row table.
        samples
            The number of altered rows to send to the model.
        kernel_width
            How far the neighbourhood reaches. By default 0.75 times the square root of the
            number of columns that vary.
        """
        from whyglass.methods.lime.tabular import lime

        context = self._context
        output = context.output(target, "prediction")
        return lime(context, context.row(row), output, samples, kernel_width)

    def counterfactuals(
        self,
        row: Any,
        *,
        to: Any,
        fixed: Sequence[Hashable] = (),
        directions: Mapping[Hashable, Literal["up", "down"]] | None = None,
        n: int = 3,
        target: Hashable | None = None,
    ) -> Counterfactuals:
        """A few different small changes to a row that give another prediction.

        Parameters
        ----------
        row
            A position in ``X`` or a one-row table.
        to
            A class label, or a ``(low, high)`` range for the prediction. None leaves an end open.
        fixed
            Columns that may not change.
        directions
            Columns that may move only ``"up"`` or ``"down"``.
        n
            The most answers to give.
        """
        from whyglass.methods.counterfactuals import counterfactuals

        context = self._context
        return counterfactuals(context, context.row(row), to, fixed, directions or {}, n, target)

    def summary(self, row: Any, *, target: Hashable | None = None) -> str:
        """A row's prediction and its main reasons, in two plain sentences."""
        from whyglass.methods.summary import summarise

        context = self._context
        return summarise(values.explain(context, context.row(row), context.output(target)), 0)

    def oddities(self, row: Any) -> list[str]:
        """The ways in which a row has left the data, a sentence for each."""
        from whyglass.methods.realism import oddities

        return [oddity.text for oddity in oddities(self._context, self._context.row(row))]

    def nearest_rows(self, row: Any, n: int = 3) -> pd.DataFrame:
        """The ``n`` rows of ``X`` that are most like a row, nearest first."""
        from whyglass.methods.realism import nearest_rows

        context = self._context
        return context.table.take(nearest_rows(context, context.row(row), n)).to_frame()

    def boundaries(
        self,
        columns: tuple[Hashable, Hashable],
        *,
        row: Any = None,
        models: Mapping[str, Any] | None = None,
        target: Hashable | None = None,
    ) -> Boundaries:
        """A classifier's regions over two columns, beside those of each member of an ensemble.

        Parameters
        ----------
        columns
            The columns across and up.
        row
            Where the other columns are held. By default at their typical values.
        models
            Other fitted classifiers to draw, by name.
        """
        from whyglass.methods.boundaries import boundaries

        context = self._context
        held = None if row is None else context.row(row)
        return boundaries(context, columns, held, models, target)


def explore(
    model: Any,
    X: Any,
    y: Any = None,
    *,
    background: Any = None,
    target: Hashable | None = None,
    scale: ScaleChoice = "auto",
    random_state: int = 0,
    **options: Any,
) -> Explorer:
    """The Explorer widget for a model. It takes what `Explainer` and `Explainer.explore` take."""
    explainer = Explainer(
        model, X, y, background=background, target=target, scale=scale, random_state=random_state
    )
    return explainer.explore(**options)
