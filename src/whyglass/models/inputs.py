"""Which of the user's columns a model takes, and in what order."""

from collections.abc import Hashable
from inspect import ismethod
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from whyglass.data.names import locate
from whyglass.data.table import Table
from whyglass.data.tables import is_named
from whyglass.models.unwrapping import ANSWERS, transforms, unwrap
from whyglass.trees import library


def fitted_names(first: Any) -> list[str] | None:
    """The column names that a model's first step saw in training, if it saw any."""
    names = _recorded(_receiver(first))
    # LightGBM and CatBoost make names up for an array's columns.
    made_up = all(name in (f"Column_{j}", str(j)) for j, name in enumerate(names))
    return None if made_up else names


def input_columns(first: Any, table: Table) -> list[int]:
    """The positions of the columns to give the model, in its order."""
    first = _receiver(first)
    wanted = _recorded(first)
    known = set(wanted)
    present = [_as_fitted(name, known) for name in table.names]
    # Names that look made up may be the user's own after all: 0, 1, 2 in some other order.
    if wanted and is_named(table) and (fitted_names(first) or known == set(present)):
        needed = _needed(first, wanted).union(present)
        return locate([name for name in wanted if name in needed], present, "X")
    expected = len(wanted) or getattr(first, "n_features_in_", None)
    if expected and expected != table.width:
        raise ValueError(
            f"X has {table.width} columns, but the model was fitted on {expected}. "
            "Pass the same columns, in the same order."
        )
    return list(range(table.width))


def _receiver(first: Any) -> Any:
    """The object that is handed the user's rows."""
    if ismethod(first) and first.__name__ in ANSWERS:
        steps, final = unwrap(first.__self__)
        return _receiver([*steps, final][0])
    if isinstance(first, Pipeline):
        return _receiver(next((step for _, step in first.steps if transforms(step)), None))
    return first


def _recorded(first: Any) -> list[str]:
    """The names that a model has for its columns, whether or not it made them up."""
    names: Any = getattr(first, "feature_names_in_", None)
    if names is None and library(first) == "lightgbm":
        names = getattr(first, "booster_", first).feature_name()
    elif names is None and library(first) in ("xgboost", "catboost"):
        names = getattr(first, "feature_names_", getattr(first, "feature_names", None))
    return [] if names is None else [str(name) for name in names]


def _needed(first: Any, wanted: list[str]) -> set[str]:
    """A ColumnTransformer does without the columns that none of its branches reads."""
    if not hasattr(first, "_transformer_to_input_indices"):
        return set(wanted)
    kept = (name for name, step, _ in first.transformers_ if step != "drop")
    return {wanted[j] for name in kept for j in first._transformer_to_input_indices[name]}


def _as_fitted(name: Hashable, known: set[str]) -> str:
    """A name as the model recorded it.

    XGBoost joins the levels of a MultiIndex with spaces. LightGBM writes spaces as underscores.
    """
    joined = " ".join(map(str, name)) if isinstance(name, tuple) else str(name)
    spellings = (str(name), joined, joined.replace(" ", "_"))
    return next((text for text in spellings if text in known), str(name))


def wants_array(first: Any, table: Table) -> bool:
    """Whether a scikit-learn model was fitted on an array, and would warn at each named frame."""
    return (
        is_named(table)
        and all(isinstance(name, str) for name in table.names)
        and type(first).__module__.startswith("sklearn.")
        and hasattr(first, "n_features_in_")
        and not hasattr(first, "feature_names_in_")
    )


def quickest(estimator: Any, rows: Any) -> Any:
    """The rows in the form that the estimator reads soonest, with the same answers.

    XGBoost spends 80 microseconds on each column of a frame, at every call.
    """
    if not (isinstance(rows, pd.DataFrame) and type(estimator).__module__.startswith("xgboost.")):
        return rows
    dtypes = set(rows.dtypes)
    if not all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in dtypes):
        return rows
    booster = estimator.get_booster() if hasattr(estimator, "get_booster") else estimator
    if "c" in (booster.feature_types or ()):
        return rows  # It must see that a column of categories has come as numbers.
    with np.errstate(over="ignore"):
        return np.ascontiguousarray(rows.to_numpy(np.float32))
