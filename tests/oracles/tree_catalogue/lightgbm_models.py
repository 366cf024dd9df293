"""LightGBM's wrappers and boosters."""

from functools import partial

import lightgbm
import numpy as np
from oracles.tree_catalogue import data
from oracles.tree_catalogue.data import N_ROWS, WEIGHTS, fitted

_SMALL = {"num_leaves": 7, "min_child_samples": 5, "min_data_per_group": 5, "cat_smooth": 1}
_QUIET = {"n_jobs": 1, "verbose": -1}


def _maker(kind):
    return lambda **params: partial(kind, **{"n_estimators": 6} | _SMALL | _QUIET | params)


regressor, classifier = _maker(lightgbm.LGBMRegressor), _maker(lightgbm.LGBMClassifier)


def booster(build):
    def bare():
        model, X = build()
        return model.booster_, X

    return bare


def _logistic(y, margin):
    probability = 1 / (1 + np.exp(-margin))
    return probability - y, probability * (1 - probability)


def _stopped_with_extra_trees():
    train, signal, shown = data.plain()
    model = lightgbm.train(
        _SMALL | _QUIET | {"learning_rate": 0.3, "early_stopping_round": 3},
        lightgbm.Dataset(train, signal),
        valid_sets=[lightgbm.Dataset(train, signal / 2)],
        keep_training_booster=True,
    )
    assert 1 < model.best_iteration < model.current_iteration()
    return model, shown


def _continued_with_other_zeros():
    """The first trees compare zeros, and the later ones take them for missing."""
    first, _ = fitted(regressor(n_estimators=3), data.gaps)()
    return fitted(regressor(zero_as_missing=True), data.gaps, init_model=first)()


_FOREST = {"boosting_type": "rf", "subsample": 0.6, "subsample_freq": 1}

READABLE = {
    "lightgbm": fitted(regressor(), data.infinite, sample_weight=WEIGHTS),
    "lightgbm-single-leaf": fitted(regressor(), target="constant"),
    "lightgbm-late-missing": fitted(regressor(), data.late_gaps),
    "lightgbm-missing-unused": fitted(regressor(use_missing=False), data.gaps),
    "lightgbm-zero-as-missing": fitted(regressor(zero_as_missing=True), data.gaps),
    "lightgbm-continued": _continued_with_other_zeros,
    "lightgbm-large-integers": fitted(regressor(), data.large_integers),
    "lightgbm-large-integer-frame": fitted(regressor(), data.large_integer_frame),
    "lightgbm-single-precision": fitted(regressor(), data.single_precision),
    "lightgbm-nullable": fitted(regressor(), data.nullable),
    "lightgbm-polars": fitted(regressor(), data.polars_numbers),
    "lightgbm-sparse": fitted(regressor(), data.scattered),
    "lightgbm-sparse-zero-as-missing": fitted(regressor(zero_as_missing=True), data.scattered),
    "lightgbm-categories": fitted(regressor(), data.unseen_categories),
    "lightgbm-ordered-categories": fitted(regressor(), data.ordered_categories),
    "lightgbm-category-codes": fitted(regressor(), data.codes, categorical_feature=[1, 3]),
    "lightgbm-large-codes": fitted(regressor(), data.large_codes, categorical_feature=[1, 3]),
    "lightgbm-forest": fitted(regressor(**_FOREST)),
    "lightgbm-forest-binary": fitted(classifier(**_FOREST), target="two"),
    "lightgbm-forest-multiclass": fitted(classifier(**_FOREST), target="three"),
    "lightgbm-dart": fitted(regressor(boosting_type="dart", drop_rate=0.5, skip_drop=0)),
    "lightgbm-early-stopping": fitted(
        regressor(n_estimators=50, early_stopping_round=2), stops_early=True
    ),
    "lightgbm-ranker": fitted(
        _maker(lightgbm.LGBMRanker)(), target="three", group=[20] * (N_ROWS // 20)
    ),
    "lightgbm-binary": fitted(classifier(), data.categories, "two words"),
    "lightgbm-steep-sigmoid": fitted(classifier(sigmoid=2.5), target="two"),
    "lightgbm-multiclass": fitted(classifier(), data.categories, "three words"),
    "lightgbm-one-versus-all": fitted(
        classifier(objective="multiclassova", sigmoid=0.7), target="three"
    ),
    "lightgbm-custom-objective": fitted(classifier(objective=_logistic), target="two words"),
    "lightgbm-poisson": fitted(regressor(objective="poisson"), target="positive"),
    "lightgbm-gamma": fitted(regressor(objective="gamma"), target="positive"),
    "lightgbm-tweedie": fitted(regressor(objective="tweedie"), target="positive"),
    "lightgbm-square-root": fitted(regressor(reg_sqrt=True)),
    "lightgbm-cross-entropy": fitted(regressor(objective="cross_entropy"), target="share"),
    "lightgbm-softplus": fitted(regressor(objective="cross_entropy_lambda"), target="share"),
    "lightgbm-booster-extra-trees": _stopped_with_extra_trees,
    "lightgbm-booster-binary": booster(fitted(classifier(), data.unseen_categories, "two")),
    "lightgbm-booster-sparse": booster(fitted(classifier(), data.scattered_columns, "three")),
}
UNREADABLE = {
    "lightgbm-linear-leaves": fitted(regressor(linear_tree=True)),
}
