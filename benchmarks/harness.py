"""What the benchmarks share: workloads, a timer and the table that they print."""

import argparse
import gc
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder


def options(description: str | None) -> argparse.Namespace:
    """The command line of every benchmark."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--rows", type=int, default=10_000, help="rows in the table")
    parser.add_argument("--data", type=Path, help="a folder with adult.csv.gz; else simulated")
    parser.add_argument("--only", default="", help="run the cases whose names contain this")
    return parser.parse_args()


def simulated(rows: int, columns: int = 20, seed: int = 0) -> tuple[pd.DataFrame, pd.Series]:
    """Normal, skewed and whole-number columns, and a noisy label with curves and interactions."""
    rng = np.random.default_rng(seed)
    z = rng.normal(size=(rows, columns))
    effects = np.sin(z * rng.uniform(0.5, 2, columns)) + 0.5 * z * np.roll(z, 1, axis=1)
    score = effects @ (2 / np.sqrt(1 + np.arange(columns))) + rng.logistic(size=rows)
    z[:, 1::3] = np.exp(z[:, 1::3])
    z[:, 2::3] = np.round(3 * z[:, 2::3])
    return pd.DataFrame(z).add_prefix("c"), pd.Series((score > 0).astype(int), name="label")


def with_text(rows: int, data: Path | None) -> tuple[pd.DataFrame, pd.Series]:
    """Adult, or a simulated table of its shape: six numeric columns and eight of text."""
    if data:
        adult = pd.read_csv(data / "adult.csv.gz").sample(rows, random_state=0, ignore_index=True)
        return adult.drop(columns="income"), adult["income"].str.contains(">").astype(int)
    X, y = simulated(rows, 14)
    for name, levels in zip(X.columns[6:], [2, 5, 6, 7, 8, 14, 16, 40], strict=True):
        X[name] = "level " + pd.cut(X[name].rank(), levels, labels=False).astype(str)
    return X, y


def coded(X: pd.DataFrame) -> pd.DataFrame:
    """Text as numbers, which is all that the peers take."""
    text = X.select_dtypes(exclude="number")
    return X.assign(**{name: text[name].astype("category").cat.codes for name in text}).astype(
        float
    )


def boosted(X: Any, y: Any) -> Any:
    """The reference model: XGBoost with 300 trees of depth 6."""
    from xgboost import XGBClassifier

    return XGBClassifier(n_estimators=300, max_depth=6, learning_rate=0.1).fit(X, y)


def one_hot(X: pd.DataFrame, y: Any) -> Pipeline:
    """The reference model behind a one-hot encoder."""
    text = make_column_selector(dtype_exclude="number")
    encoder = OneHotEncoder(sparse_output=False, handle_unknown="ignore")
    encode = make_column_transformer((encoder, text), remainder="passthrough")
    return make_pipeline(encode, boosted(encode.fit_transform(X), y))


def seconds(work: Callable[[], object], repeats: int = 5, patience: float = 2.0) -> float:
    """The median time of ``work``, after a run to warm up. Slow work is timed only once."""
    times = []
    for _ in range(1 + repeats):
        gc.collect()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
        if len(times) == 2 and times[1] > patience:
            break
    return float(np.median(times[1:]))


def report(case: str, ours: float, peers: Mapping[str, float]) -> None:
    """One line of a Markdown table: our time, each peer's, and the ratio to the fastest."""
    others = ", ".join(f"{name} {value:.3g}" for name, value in peers.items())
    print(f"| {case} | {ours:.3g} | {others} | {min(peers.values()) / ours:.1f}x |", flush=True)
