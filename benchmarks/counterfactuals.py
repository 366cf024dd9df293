"""Counterfactuals on tree Pipelines: seconds, validity and columns changed, beside DiCE.

DiCE (``dice-ml``) requires the ``xgboost`` package, which overwrites ``xgboost-cpu``. Install it
with ``pip install --no-deps dice-ml raiutils``.
"""

import contextlib
import io
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import dice_ml
import numpy as np
import pandas as pd
from harness import options, with_text
from raiutils.exceptions import UserConfigValidationException
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import whyglass as wg

ROWS = 20
ANSWERS = 3
MODELS = {
    "forest": RandomForestClassifier(100, min_samples_leaf=3, random_state=0),
    "boosting": HistGradientBoostingClassifier(random_state=0),
}
Finder = Callable[[pd.DataFrame, list[str]], pd.DataFrame]


def ours(explainer: wg.Explainer, row: pd.DataFrame, fixed: list[str]) -> pd.DataFrame:
    return explainer.counterfactuals(row, to=1, fixed=fixed, n=ANSWERS).to_frame()


def dice(explainer: Any, row: pd.DataFrame, fixed: list[str]) -> pd.DataFrame:
    free = [name for name in row if name not in fixed]
    quiet = io.StringIO()
    try:
        with contextlib.redirect_stdout(quiet), contextlib.redirect_stderr(quiet):
            found = explainer.generate_counterfactuals(
                row, ANSWERS, desired_class=1, features_to_vary=free, random_seed=1
            )
    except UserConfigValidationException:  # its way to say that it found none
        return row[:0]
    return found.cf_examples_list[0].final_cfs_df_sparse[row.columns].astype(row.dtypes)


def measure(find: Finder, model: Any, rows: pd.DataFrame, fixed: list[str]) -> pd.DataFrame:
    """For each row: the seconds taken, the answers, the valid ones, and the columns they change."""
    lines = []
    for k in range(len(rows)):
        row = rows.iloc[[k]]
        start = time.perf_counter()
        found = find(row, fixed)
        seconds = time.perf_counter() - start
        valid = found[model.predict(found) == 1] if len(found) else found
        changed = pd.Series((valid.to_numpy() != row.to_numpy()).sum(axis=1))
        lines.append((seconds, len(found), len(valid), changed.min(), changed.mean()))
    return pd.DataFrame(lines, columns=["seconds", "answers", "valid", "fewest", "mean"])


def main() -> None:
    given = options(__doc__)
    X, y = with_text(given.rows, given.data)
    numbers = list(X.select_dtypes("number"))
    text = [name for name in X if name not in numbers]
    # DiCE takes neither missing values nor, in whole-number columns, its own samples.
    X = X.fillna("unknown").astype(dict.fromkeys(text, object) | dict.fromkeys(numbers, float))
    strong = ["capital_gain", "capital_loss", "sex", "race"] if given.data else numbers[:2]
    print("| case | by | median s | slowest s | valid | rows solved | fewest | mean | rows worse |")
    print("|---" * 9 + "|")
    for name, final in MODELS.items():
        encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
        steps = make_column_transformer((encoder, text), remainder="passthrough")
        model = make_pipeline(steps, final).fit(X, y)
        rows = X[model.predict(X) == 0][:ROWS]
        data = dice_ml.Data(
            dataframe=X.assign(label=y), continuous_features=numbers, outcome_name="label"
        )
        finders = {
            "whyglass": partial(ours, wg.Explainer(model, X)),
            "DiCE": partial(dice, dice_ml.Dice(data, dice_ml.Model(model, backend="sklearn"))),
        }
        for case, fixed in {f"{name}, all free": [], f"{name}, some fixed": strong}.items():
            if given.only in case:
                report(case, {by: measure(f, model, rows, fixed) for by, f in finders.items()})


def report(case: str, results: dict[str, pd.DataFrame]) -> None:
    """Columns changed are averaged over the rows that both solved."""
    fewest = pd.DataFrame({by: result["fewest"] for by, result in results.items()})
    both = fewest.notna().all(axis=1)
    for by, result in results.items():
        worse = (fewest[by].fillna(np.inf) > fewest.min(axis=1)).sum()
        print(
            f"| {case} | {by} | {result['seconds'].median():.2f} | {result['seconds'].max():.2f} "
            f"| {result['valid'].sum()} of {result['answers'].sum()} "
            f"| {fewest[by].count()} of {len(result)} | {result['fewest'][both].mean():.2f} "
            f"| {result['mean'][both].mean():.2f} | {worse} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
