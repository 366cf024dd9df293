"""Counterfactuals on tree Pipelines: how many are valid and how few columns change, beside DiCE."""

import contextlib
import io
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from cases.local import dice
from raiutils.exceptions import UserConfigValidationException
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from workloads import one_hot, simulated, with_text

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


def theirs(explainer: Any, row: pd.DataFrame, fixed: list[str]) -> pd.DataFrame:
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
    X, y = simulated(8000, 14)
    X = with_text(X)
    X = X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), object))
    print("| case | by | median s | slowest s | valid | rows solved | fewest | mean | rows worse |")
    print("|---" * 9 + "|")
    for name, final in MODELS.items():
        model = one_hot(final).fit(X, y)
        rows = X[model.predict(X) == 0][:ROWS]
        finders = {
            "whyglass": partial(ours, wg.Explainer(model, X)),
            "DiCE": partial(theirs, dice(model, X, y)),
        }
        for case, fixed in {
            f"{name}, all free": [],
            f"{name}, some fixed": list(X.columns[:2]),
        }.items():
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
