"""Models on simulated data, the same in a kernel and in the test that checks its screen."""

from functools import cache

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

HOSTILE = ["</script><b>", "a.b", "x[0]", "it's", "__proto__"]


@cache
def loans():
    """A boosted classifier behind an encoder, on a shuffled index."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "age": rng.integers(18, 80, 200),
            "income": rng.normal(50, 15, 200).round(2),
            "city": rng.choice(["Lund", "Oslo", "Turku"], 200),
        },
        index=rng.permutation(200) + 1000,
    )
    score = (X["age"] - 45) / 12 + (X["income"] - 50) / 10 + (X["city"] == "Oslo")
    y = np.where(score + rng.logistic(size=200) > 0, "repaid", "lost")
    encoder = make_column_transformer((OneHotEncoder(), ["city"]), remainder="passthrough")
    model = make_pipeline(encoder, HistGradientBoostingClassifier(max_iter=25, min_samples_leaf=8))
    return model.fit(X, y), X, y


def repaid(rows, **values):
    """That classifier's probability of repayment, with some columns set to values."""
    return loans()[0].predict_proba(rows.assign(**values))[:, 1]


def fussy():
    """A function that refuses a missing ``a``, and one over 90."""

    def model(rows):
        if rows["a"].isna().any() or (rows["a"] > 90).any():
            raise ValueError("a is out of bounds")
        return rows["a"] * rows["b"]

    X = pd.DataFrame({"a": [*range(10, 50), 100], "b": np.linspace(1, 3, 41)})
    return model, X


def hostile():
    """Names and levels that would be markup, a path or an expression if taken for code."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(1, 9, (20, 4)), columns=HOSTILE[:4])
    X[HOSTILE[4]] = rng.choice(HOSTILE, 20)

    def model(rows):
        return rows[HOSTILE[:4]].sum(axis=1) + rows[HOSTILE[4]].str.len()

    return model, X
