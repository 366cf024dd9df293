"""scikit-learn's transformers that work column by column, and where each output comes from."""

from collections.abc import Callable
from typing import Any

import numpy as np

from whyglass.arrays import Ints

NO_COLUMN = -1


def scikit_name(step: Any) -> str | None:
    """The name of a step's type if it is scikit-learn's own. A subclass may do anything."""
    kind = type(step)
    return kind.__name__ if kind.__module__.startswith("sklearn.") else None


def follow(step: Any, owners: Ints) -> Ints | None:
    """The owners of a fitted step's outputs, given those of its inputs; None if not known."""
    rule = _RULES.get(scikit_name(step))
    return rule(step, owners) if rule else None


def _one_for_one(step: Any, owners: Ints) -> Ints:
    return owners


def _selector(step: Any, owners: Ints) -> Ints:
    return owners[step.get_support()]


def _imputer(step: Any, owners: Ints) -> Ints:
    # A column that was empty in training has NaN for its statistic, and is dropped.
    filled = owners if step.keep_empty_features else owners[step.statistics_ == step.statistics_]
    flags = step.indicator_.features_ if step.add_indicator else []
    return np.concatenate([filled, owners[flags]])


def _target_encoder(step: Any, owners: Ints) -> Ints:
    return owners.repeat(len(step.classes_) if step.target_type_ == "multiclass" else 1)


def _function(step: Any, owners: Ints) -> Ints | None:
    func = step.func
    elementwise = isinstance(func, np.ufunc) and func.signature is None and not step.kw_args
    return owners if func is None or elementwise else None


def _polynomial(step: Any, owners: Ints) -> Ints | None:
    factors = [set(owners[powers > 0]) - {NO_COLUMN} for powers in step.powers_]
    if any(len(columns) > 1 for columns in factors):
        return None
    return np.array([max(columns, default=NO_COLUMN) for columns in factors])


_ONE_FOR_ONE = (
    "Binarizer",
    "MaxAbsScaler",
    "MinMaxScaler",
    "OrdinalEncoder",
    "PowerTransformer",
    "QuantileTransformer",
    "RobustScaler",
    "StandardScaler",
)
_SELECTORS = (
    "GenericUnivariateSelect",
    "RFE",
    "RFECV",
    "SelectFdr",
    "SelectFpr",
    "SelectFromModel",
    "SelectFwe",
    "SelectKBest",
    "SelectPercentile",
    "SequentialFeatureSelector",
    "VarianceThreshold",
)
# By name, so that no part of scikit-learn is imported that the model does not use.
_RULES: dict[str | None, Callable[[Any, Ints], Ints | None]] = {
    **dict.fromkeys(_ONE_FOR_ONE, _one_for_one),
    **dict.fromkeys(_SELECTORS, _selector),
    "FunctionTransformer": _function,
    "KBinsDiscretizer": lambda step, owners: owners.repeat(
        1 if step.encode == "ordinal" else step.n_bins_
    ),
    "MissingIndicator": lambda step, owners: owners[step.features_],
    "OneHotEncoder": lambda step, owners: owners.repeat(step._n_features_outs),
    "PolynomialFeatures": _polynomial,
    "SimpleImputer": _imputer,
    "SplineTransformer": lambda step, owners: owners.repeat(step.n_features_out_ // len(owners)),
    "TargetEncoder": _target_encoder,
}
