"""Refitting copies of a model on fewer of its columns."""

from collections.abc import Hashable, Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from whyglass.arrays import Ints
from whyglass.data.table import Table
from whyglass.methods.context import Context
from whyglass.trees import library

# Settings that point at columns, and would point at others once some are gone.
_POINTING = {
    *("categorical_features", "categorical_feature", "categorical_column", "cat_features"),
    *("text_features", "embedding_features", "ignored_features", "feature_types"),
    *("monotonic_cst", "monotone_constraints", "interaction_cst", "interaction_constraints"),
    *("feature_weights", "feature_contri", "categories"),
}
_UNSET = (None, "auto", "from_dtype", "pairwise", "no_interactions")
_CURE = "Use permutation_importance, which needs no refitting."


class Refitter:
    """Fits clones on some of the columns of ``table``, the ones that the model takes.

    Attributes
    ----------
    holds
        Whether a column is taken away by holding it at one value. That is for models that need
        every column to be there, as when a function or a setting points at one.
    """

    def __init__(self, context: Context, y: NDArray[Any], train: Ints, used: Ints) -> None:
        self.table = context.table.select(context.model.columns)
        self.y = y
        self._seed = context.seed
        self._commonest = cache(lambda j: self.table.series(j).mode())
        self._template = refittable(context.model.estimator)
        self._fitted_entry = _entry(_chosen(context.model.estimator))
        self.holds = _points_at_columns(self._template)
        if not self.holds and len(used) > 1:
            try:
                for kept in (used[:1], used[-1:]):
                    self.fit(kept, train)
            except Exception:  # whatever the model raises; a real fault comes up again in `fit`
                self.holds = True

    def rows(self, kept: Ints, rows: Ints) -> Table:
        """These rows, as a model that was fitted on the ``kept`` columns takes them."""
        if not self.holds:
            return self.table.select(kept.tolist()).take(rows)
        gone = np.setdiff1d(np.arange(self.table.width), kept).tolist()
        held = {j: self._commonest(j) for j in gone}
        first = np.zeros(len(rows), np.intp)
        return self.table.take(rows).assign(
            {j: value.array.take(first) for j, value in held.items() if len(value)}
        )

    def fit(self, kept: Ints, rows: Ints) -> Any:
        """A new model, fitted on these columns of these rows."""
        try:
            # Cloning refuses CatBoost's lists of columns, which its constructor copies.
            model = self._template
            model = (
                type(model)(**model.get_params()) if library(model) == "catboost" else clone(model)
            )
            _seed(model, self._seed)
            if not self.holds:
                self._narrow(model, kept)
            model.fit(self.rows(kept, rows).native, self.y[rows])
        except Exception as error:
            raise ValueError(
                f"A copy of the model could not be refitted on {len(kept)} columns, by "
                f"fit(X, y) alone: {error}\n{_CURE}"
            ) from error
        return model

    def _narrow(self, model: Any, kept: Ints) -> None:
        """Take the columns that are gone out of each ColumnTransformer's lists."""
        names = self.table.names
        gone = set(names) - {names[j] for j in kept}
        entry = _entry(model)
        for part in _parts(model):
            if isinstance(part, ColumnTransformer):
                part.transformers = [
                    (name, step, self._selection(name, columns, part is entry, kept, gone))
                    for name, step, columns in part.transformers
                ]

    def _selection(
        self, name: str, columns: Any, is_entry: bool, kept: Ints, gone: set[Hashable]
    ) -> Any:
        if isinstance(columns, str):
            return [] if columns in gone else columns
        if _by_name(columns):
            present = set(self.table.names) if is_entry else set(columns)
            return [column for column in columns if column in present - gone]
        if not is_entry or callable(columns):
            return columns
        place = {old: new for new, old in enumerate(kept.tolist())}
        was = self._fitted_entry._transformer_to_input_indices[name]
        now = [place[old] for old in was if old in place]
        return now[0] if now and np.isscalar(columns) else now


def _chosen(model: Any) -> Any:
    """A search stands for the model that it chose, and a frozen model for the one inside."""
    if isinstance(model, FrozenEstimator):
        return _chosen(model.estimator)
    return _chosen(model.best_estimator_) if hasattr(model, "best_estimator_") else model


def refittable(model: Any) -> Any:
    """The estimator of which to fit copies. Without one, a TypeError says why."""
    model = _chosen(model)
    if not (hasattr(model, "fit") and hasattr(model, "get_params")):
        raise TypeError(
            f"Elimination refits the model, and a {type(model).__name__} cannot be refitted. Pass "
            f"an estimator with scikit-learn's fit and get_params. {_CURE}"
        )
    if any(isinstance(part, FrozenEstimator) for part in _parts(model)):
        raise TypeError(f"Elimination refits the model, but a part of it is frozen. {_CURE}")
    return model


def _parts(model: Any) -> Iterator[Any]:
    yield model
    yield from (part for part in model.get_params().values() if hasattr(part, "get_params"))


def _seed(model: Any, seed: int) -> None:
    """Without a seed, scikit-learn fits differently each time. The boosters have their own."""
    for part in _parts(model):
        unseeded = getattr(part, "random_state", 0) is None
        if unseeded and type(part).__module__.startswith("sklearn."):
            part.random_state = seed


def _entry(model: Any) -> Any:
    """The step that receives the user's rows."""
    return _entry(model.steps[0][1]) if isinstance(model, Pipeline) else model


def _by_name(columns: Any) -> bool:
    return np.ndim(columns) == 1 and all(isinstance(column, str) for column in columns)


def _points_at_columns(model: Any) -> bool:
    """Whether anything that `Refitter` cannot rewrite may rely on where a column is."""
    for key, value in model.get_params().items():
        unset = isinstance(value, str | None) and value in _UNSET
        if key.rpartition("__")[2] in _POINTING and not unset:
            return True
    for part in _parts(model):
        if isinstance(part, FunctionTransformer):
            if not isinstance(part.func, np.ufunc | None):
                return True
        elif isinstance(part, ColumnTransformer) and part is not _entry(model):
            lists = (columns for _, _, columns in part.transformers)
            if not all(isinstance(own, str) or callable(own) or _by_name(own) for own in lists):
                return True
        elif _is_foreign_transformer(part):
            return True
    return False


def _is_foreign_transformer(part: Any) -> bool:
    transforms = hasattr(part, "transform") and not hasattr(part, "predict")
    return transforms and not type(part).__module__.startswith("sklearn.")
