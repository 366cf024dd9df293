"""Models whose trees are easily misread, through the methods that the catalogue's tests leave."""

from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pytest
from catboost import CatBoostRegressor
from known_faults import checks, panels
from lightgbm import LGBMRegressor
from sklearn.ensemble import ExtraTreesRegressor, HistGradientBoostingRegressor
from xgboost import XGBRegressor

RNG = np.random.default_rng(0)
# Whole numbers and halves, so that rows and stops lie on thresholds.
PLAIN = pd.DataFrame(RNG.integers(-2, 6, (90, 3)) / 2, columns=["c", "a", "b"])
PLAIN["b"] = RNG.permutation(90) / 2
Y = (PLAIN["c"] * PLAIN["a"] + 3 * (PLAIN["c"] == 0) + PLAIN["b"] / 20).to_numpy()
GAPS = PLAIN.assign(c=PLAIN["c"].mask(PLAIN.index % 5 == 2))
MARKED = GAPS.fillna(-999)
LEVELS = PLAIN.assign(
    c=PLAIN["c"].map(str).astype("category"), a=PLAIN["a"].map(str).astype("category")
)


def lightgbm(**options):
    return LGBMRegressor(n_estimators=6, min_child_samples=4, verbose=-1, n_jobs=1, **options)


def xgboost(**options):
    return XGBRegressor(n_estimators=6, max_depth=3, n_jobs=1, **options)


MODELS = {
    "lightgbm rf": lambda: (lightgbm(boosting_type="rf", subsample=0.7, subsample_freq=1), PLAIN),
    "lightgbm zero as missing": lambda: (lightgbm(zero_as_missing=True), GAPS),
    "lightgbm linear": lambda: (lightgbm(linear_tree=True), PLAIN),
    "lightgbm late NaN": lambda: (lightgbm(), PLAIN, GAPS),
    "xgboost marker": lambda: (xgboost(missing=-999), MARKED),
    "xgboost dropout": lambda: (xgboost(booster="dart", rate_drop=0.4), GAPS),
    "xgboost early stopping": lambda: (xgboost(early_stopping_rounds=2), PLAIN),
    "histogram categories": lambda: (
        HistGradientBoostingRegressor(max_iter=6, min_samples_leaf=4),
        LEVELS,
    ),
    "catboost combinations": lambda: (
        CatBoostRegressor(
            iterations=12,
            depth=4,
            cat_features=["c", "a"],
            max_ctr_complexity=2,
            verbose=0,
            thread_count=1,
            allow_writing_files=False,
        ),
        LEVELS,
    ),
    "extra trees": lambda: (ExtraTreesRegressor(2, random_state=0), GAPS),
}


@cache
def case(name):
    model, fitted_on, *given = MODELS[name]()
    stopping = {"eval_set": [(fitted_on, Y[::-1])], "verbose": False} if "early" in name else {}
    model.fit(fitted_on, Y, **stopping)
    return checks.Case(model, [*given, fitted_on][0], Y, tolerance=2e-6)


CHECKS = [
    checks.ale,
    checks.permutation_importance,
    checks.lime,
    checks.counterfactuals,
    checks.cohort,
    panels.sweeps,
]


@pytest.mark.filterwarnings("ignore:.*booster=dart")
@pytest.mark.parametrize(("name", "check"), list(product(MODELS, CHECKS)))
def test_every_method(name, check):
    check(case(name))
