"""XGBoost's wrappers and boosters."""

from functools import partial

import numpy as np
import xgboost
from oracles.tree_catalogue import data
from oracles.tree_catalogue.data import N_ROWS, WEIGHTS, fitted


class OwnClassifier(xgboost.XGBClassifier):
    """A user's subclass, whose ``predict`` takes no options."""

    def predict(self, X):
        return super().predict(X)


def _maker(kind):
    defaults = {"n_estimators": 6, "max_depth": 3, "n_jobs": 1, "enable_categorical": True}
    return lambda **params: partial(kind, **defaults | params)


regressor, classifier = _maker(xgboost.XGBRegressor), _maker(xgboost.XGBClassifier)


def booster(build):
    def bare():
        model, X = build()
        return model.get_booster(), X

    return bare


def _squared_error(y, margin):
    return margin - y, np.ones(len(y))


def _survival():
    train, signal, shown = data.plain()
    times = np.exp(signal / 2)
    rows = xgboost.DMatrix(train, label_lower_bound=times, label_upper_bound=2 * times)
    return xgboost.train(
        {"objective": "survival:aft", "max_depth": 3, "nthread": 1}, rows, 5
    ), shown


_CODES = {"feature_types": ["q", "c", "q", "c", "q"]}
_DROPOUT = {"booster": "dart", "rate_drop": 0.5}
_VECTORS = {"multi_strategy": "multi_output_tree"}
_QUANTILES = {"objective": "reg:quantileerror", "quantile_alpha": [0.45, 0.5, 0.55]}
_STOPPED = fitted(
    regressor(n_estimators=30, early_stopping_rounds=3), stops_early=True, verbose=False
)

READABLE = {
    "xgboost": fitted(regressor(), data.infinite, sample_weight=WEIGHTS),
    "xgboost-single-leaves": fitted(regressor(), target="constant"),
    "xgboost-late-missing": fitted(regressor(), data.late_gaps),
    "xgboost-missing-marker": fitted(regressor(missing=-999), data.marked_gaps),
    "xgboost-large-integers": fitted(regressor(), data.large_integer_frame),
    "xgboost-nullable": fitted(regressor(), data.nullable),
    "xgboost-polars": fitted(regressor(), data.polars_numbers),
    "xgboost-sparse": fitted(regressor(), data.scattered),
    "xgboost-sparse-columns": fitted(regressor(), data.scattered_columns),
    "xgboost-categories": fitted(regressor(), data.categories),
    "xgboost-category-as-missing": fitted(regressor(missing=1), data.categories),
    "xgboost-accented-categories": fitted(regressor(), data.accented_categories),
    "xgboost-polars-categories": fitted(regressor(), data.polars_categories),
    "xgboost-category-codes": fitted(regressor(**_CODES), data.codes),
    "xgboost-pruned": fitted(
        regressor(tree_method="exact", gamma=8, max_depth=5, enable_categorical=False)
    ),
    "xgboost-early-stopping": _STOPPED,
    "xgboost-dropout": fitted(regressor(**_DROPOUT)),
    "xgboost-dropout-multiclass": fitted(classifier(**_DROPOUT), target="three"),
    "xgboost-forest": fitted(_maker(xgboost.XGBRFRegressor)()),
    "xgboost-forest-multiclass": fitted(_maker(xgboost.XGBRFClassifier)(), target="three"),
    "xgboost-ranker": fitted(
        _maker(xgboost.XGBRanker)(), target="three", qid=np.arange(N_ROWS) // 20
    ),
    "xgboost-binary": fitted(classifier(), data.categories, "two"),
    "xgboost-subclass": fitted(_maker(OwnClassifier)(), target="two"),
    "xgboost-multiclass": fitted(classifier(), data.gaps, "three"),
    "xgboost-softmax": fitted(classifier(objective="multi:softmax"), target="three"),
    "xgboost-softmax-of-two": fitted(
        classifier(objective="multi:softprob", num_class=2), target="two"
    ),
    "xgboost-logitraw": fitted(classifier(objective="binary:logitraw"), target="two"),
    "xgboost-hinge": fitted(classifier(objective="binary:hinge"), target="two"),
    "xgboost-hinge-regressor": fitted(regressor(objective="binary:hinge"), target="two"),
    "xgboost-several-labels": fitted(classifier(), target="labels"),
    "xgboost-several-outputs": fitted(regressor(), target="values"),
    "xgboost-vector-leaves": fitted(regressor(**_VECTORS), data.gaps, "values"),
    "xgboost-vector-leaves-multiclass": fitted(classifier(**_VECTORS), target="three"),
    "xgboost-logistic-regressor": fitted(regressor(objective="reg:logistic"), target="share"),
    "xgboost-poisson": fitted(regressor(objective="count:poisson"), target="positive"),
    "xgboost-gamma": fitted(regressor(objective="reg:gamma"), target="positive"),
    "xgboost-tweedie": fitted(regressor(objective="reg:tweedie"), target="positive"),
    "xgboost-cox": fitted(regressor(objective="survival:cox"), target="positive"),
    "xgboost-absolute-error": fitted(regressor(objective="reg:absoluteerror")),
    "xgboost-quantiles": fitted(regressor(**_QUANTILES)),
    "xgboost-expectiles": fitted(
        regressor(objective="reg:expectileerror", expectile_alpha=[0.2, 0.5, 0.8])
    ),
    "xgboost-custom-objective": fitted(regressor(objective=_squared_error)),
    "xgboost-booster-early-stopping": booster(_STOPPED),
    "xgboost-booster-binary": booster(fitted(classifier(), data.categories, "two")),
    "xgboost-booster-sparse": booster(fitted(classifier(), data.scattered_columns, "three")),
    "xgboost-booster-softmax": booster(
        fitted(classifier(objective="multi:softmax"), target="three")
    ),
    "xgboost-booster-survival": _survival,
}
UNREADABLE = {}
