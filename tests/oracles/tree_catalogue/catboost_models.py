"""CatBoost's models."""

from functools import partial

import catboost
import numpy as np
from oracles.tree_catalogue import data
from oracles.tree_catalogue.data import N_ROWS, WEIGHTS, fitted

_SMALL = {"iterations": 6, "depth": 3, "learning_rate": 0.4, "border_count": 16}
_QUIET = {"verbose": False, "allow_writing_files": False, "thread_count": 1}


def _maker(kind):
    return lambda **params: partial(kind, **_SMALL | _QUIET | params)


regressor, classifier = _maker(catboost.CatBoostRegressor), _maker(catboost.CatBoostClassifier)


def bare(**params):
    return partial(catboost.CatBoost, _SMALL | _QUIET | params)


def _rescaled():
    model, X = fitted(regressor())()
    model.set_scale_and_bias(-1.7, 0.4)
    return model, X


_LABELS = {"cat_features": [1, 3]}
_WORDS = {
    "cat_features": [3],
    "text_features": [1],
    "dictionaries": [{"dictionary_id": "Word", "occurrence_lower_bound": "1"}],
    "feature_calcers": ["BoW"],
}

READABLE = {
    "catboost": fitted(regressor(), data.infinite, sample_weight=WEIGHTS),
    "catboost-empty-leaves": fitted(regressor(depth=8, iterations=2)),
    "catboost-missing-highest": fitted(regressor(nan_mode="Max"), data.gaps),
    "catboost-late-missing": fitted(regressor(nan_mode="Forbidden"), data.late_gaps),
    "catboost-large-integers": fitted(regressor(), data.large_integers),
    "catboost-single-precision": fitted(regressor(), data.single_precision),
    "catboost-sparse": fitted(regressor(), data.scattered),
    "catboost-rescaled": _rescaled,
    "catboost-best-model": fitted(regressor(iterations=20), stops_early=True),
    "catboost-depthwise": fitted(regressor(grow_policy="Depthwise"), data.gaps),
    "catboost-lossguide": fitted(
        classifier(grow_policy="Lossguide", depth=5, max_leaves=8, **_LABELS), data.text, "three"
    ),
    "catboost-one-hot": fitted(regressor(one_hot_max_size=10, **_LABELS), data.text),
    "catboost-target-statistics": fitted(regressor(**_LABELS), data.text),
    "catboost-object-array": fitted(regressor(one_hot_max_size=4, **_LABELS), data.text_array),
    "catboost-polars": fitted(regressor(**_LABELS), data.polars_text),
    "catboost-binary": fitted(classifier(**_LABELS), data.text, "two words"),
    "catboost-multiclass": fitted(classifier(**_LABELS), data.text, "three words"),
    "catboost-one-versus-all": fitted(
        classifier(loss_function="MultiClassOneVsAll"), target="three"
    ),
    "catboost-cross-entropy": fitted(classifier(loss_function="CrossEntropy"), target="share"),
    "catboost-several-labels": fitted(classifier(loss_function="MultiLogloss"), target="labels"),
    "catboost-several-outputs": fitted(regressor(loss_function="MultiRMSE"), target="values"),
    "catboost-poisson": fitted(regressor(loss_function="Poisson"), target="positive"),
    "catboost-tweedie": fitted(
        regressor(loss_function="Tweedie:variance_power=1.5"), target="positive"
    ),
    "catboost-uncertainty": fitted(regressor(loss_function="RMSEWithUncertainty")),
    "catboost-ranker": fitted(
        _maker(catboost.CatBoostRanker)(), target="three", group_id=np.arange(N_ROWS) // 20
    ),
    "catboost-bare-binary": fitted(bare(loss_function="Logloss"), target="two"),
    "catboost-bare-poisson": fitted(bare(loss_function="Poisson"), target="positive"),
}
UNREADABLE = {
    "catboost-combinations": fitted(
        regressor(max_ctr_complexity=4, iterations=20, depth=4, **_LABELS), data.crossed_text
    ),
    "catboost-text": fitted(classifier(**_WORDS), data.text, "two"),
}
