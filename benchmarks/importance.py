"""Permutation importance, elimination and pair rankings beside scikit-learn and pandas.

Each of whyglass's times includes making the Explainer, reading the model and checking the result.
"""

from functools import partial
from typing import Any

import numpy as np
from catboost import CatBoostClassifier
from harness import boosted, options, report, seconds, simulated, with_text
from lightgbm import LGBMClassifier
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import RFECV
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import whyglass as wg


def one_hot(X: Any, y: Any) -> Any:
    text = make_column_selector(dtype_exclude="number")
    encoder = make_column_transformer((OneHotEncoder(), text), remainder="passthrough")
    return make_pipeline(encoder, boosted(encoder.fit_transform(X), y))


def shuffling(case: str, fit: Any, X: Any, y: Any, scoring: str | None = None) -> None:
    model = fit(X, y)

    def ours() -> Any:
        return wg.Explainer(model, X, y).permutation_importance(scoring=scoring)

    def theirs() -> Any:
        return permutation_importance(model, X, y, scoring=scoring, random_state=0)

    found = ours()
    np.testing.assert_allclose(found.drops, theirs().importances, atol=1e-6)
    report(f"{case}, by {found.method}", seconds(ours), {"scikit-learn": seconds(theirs)})


def elimination(case: str, X: Any, y: Any) -> None:
    model = LogisticRegression().fit(X, y)
    ours = seconds(lambda: wg.Explainer(model, X, y).eliminate_features())
    report(case, ours, {"RFECV": seconds(lambda: RFECV(model).fit(X, y))})


def pairs(case: str, X: Any, measure: str) -> None:
    ours = seconds(lambda: wg.Explainer(lambda rows: np.zeros(len(rows)), X).rank2d(measure))
    report(case, ours, {"pandas": seconds(lambda: X.corr(measure))})


def main() -> None:
    chosen = options(__doc__)
    X, y = simulated(chosen.rows)
    text, labels = with_text(chosen.rows, chosen.data)
    wide, wide_y = simulated(chosen.rows, 200)
    fits = {
        "XGBoost": boosted,
        "LightGBM": LGBMClassifier(n_estimators=300, verbose=-1).fit,
        "CatBoost": CatBoostClassifier(300, verbose=0, allow_writing_files=False).fit,
        "random forest": RandomForestClassifier(random_state=0).fit,
        "logistic": LogisticRegression().fit,
        "MLP": make_pipeline(StandardScaler(), MLPClassifier(early_stopping=True)).fit,
    }
    cases = {name: partial(shuffling, fit=fit, X=X, y=y) for name, fit in fits.items()} | {
        "XGBoost, ROC AUC": partial(shuffling, fit=boosted, X=X, y=y, scoring="roc_auc"),
        "XGBoost, one-hot": partial(shuffling, fit=one_hot, X=text, y=labels),
        "logistic, wide array": partial(shuffling, fit=fits["logistic"], X=wide.values, y=wide_y),
        "elimination": partial(elimination, X=X, y=y),
        **{name: partial(pairs, X=X, measure=name) for name in ("pearson", "spearman", "kendall")},
    }
    print("| Case | whyglass, s | Peer, s | Ratio |\n|---|---|---|---|")
    for name, run in cases.items():
        if chosen.only in name:
            run(name)


if __name__ == "__main__":
    main()
