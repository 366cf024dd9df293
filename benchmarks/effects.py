"""Partial dependence with ICE lines for every column, beside scikit-learn on the same grids."""

import warnings
from typing import Any

import pandas as pd
from harness import boosted, coded, one_hot, options, report, seconds, with_text
from sklearn.inspection import partial_dependence
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import whyglass as wg


def compare(case: str, model: Any, X: pd.DataFrame) -> None:
    def ours() -> list[Any]:
        ex = wg.Explainer(model, X)
        return [ex.pdp(name) for name in X]

    grids = {name: result.grid for name, result in zip(X, ours(), strict=True)}
    text = list(X.select_dtypes(exclude="number"))

    def theirs() -> None:
        for name, grid in grids.items():
            values = {"custom_values": {name: grid}, "categorical_features": text or None}
            partial_dependence(model, X, [name], kind="both", method="brute", **values)

    report(f"PDP with ICE, {case}", seconds(ours), {"scikit-learn": seconds(theirs, 1)})


def main() -> None:
    warnings.simplefilter("ignore")
    chosen = options(__doc__)
    text, y = with_text(chosen.rows, chosen.data)
    numbers = coded(text)
    text = text.fillna("?").astype(dict.fromkeys(text.select_dtypes("number"), float))
    network = make_pipeline(StandardScaler(), MLPClassifier((32,), max_iter=30, random_state=0))
    linear = make_pipeline(StandardScaler(), LogisticRegression())
    cases = {
        "XGBoost": lambda: (boosted(numbers, y), numbers),
        "XGBoost behind a one-hot Pipeline": lambda: (one_hot(text, y), text),
        "neural network": lambda: (network.fit(numbers, y), numbers),
        "logistic regression": lambda: (linear.fit(numbers, y), numbers),
    }
    for case, fit in cases.items():
        if chosen.only in case:
            compare(case, *fit())


if __name__ == "__main__":
    main()
