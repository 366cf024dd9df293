"""Simulated tables of five columns, and targets that depend on all of them."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse

N_ROWS = 240
N_SHOWN = 48
COLOURS = ["red", "green", "blue", "amber", "teal", "plum"]
SIZES = [50, 7, 300, 12]
WEIGHTS = np.random.default_rng(1).uniform(0.2, 3, N_ROWS)


class Data(NamedTuple):
    train: object
    signal: np.ndarray
    shown: object  # the rows to explain, which may hold what training never saw


def _draw():
    random = np.random.default_rng(0)
    X = random.normal(size=(N_ROWS, 5))
    X[:, 1] = random.integers(len(COLOURS), size=N_ROWS)
    X[:, 3] = random.integers(len(SIZES), size=N_ROWS)
    X[:, 4] *= random.random(N_ROWS) < 0.5
    signal = X[:, 0] + 1.5 * (X[:, 1] % 2) + X[:, 2] * (X[:, 3] % 3 == 0) + 0.7 * (X[:, 3] == 1)
    signal += 0.8 * (X[:, 4] == 0) + 0.3 * random.normal(size=N_ROWS)
    return X, signal - signal.mean()


def _holes():
    return np.random.default_rng(2).random((N_ROWS, 5)) < 0.15


def _whole(X, signal):
    return Data(X, signal, X[:N_SHOWN].copy())


def plain():
    return _whole(*_draw())


def gaps(marker=np.nan):
    """Missing values that matter, and a column that has them only in the rows to explain."""
    X, signal = _draw()
    holes = _holes()
    train = np.where(holes & (np.arange(5) != 2), marker, X)
    shown = np.where(holes, marker, X)[:N_SHOWN]
    shown[::7, 0] = np.nan
    return Data(train, signal + 2.5 * (holes[:, 0] - 0.15) - 2 * (holes[:, 1] - 0.15), shown)


def marked_gaps():
    return gaps(-999.0)


def late_gaps():
    return plain()._replace(shown=gaps().shown)


def infinite():
    data = gaps()
    data.shown[1::5, 0], data.shown[2::5, 2] = np.inf, -np.inf
    return data


def large_integers():
    """Whole numbers that float32 cannot hold."""
    X, signal = _draw()
    return _whole((X * 4).astype(np.int64) + 2**25, signal)


def large_integer_frame():
    data = large_integers()
    return _whole(pd.DataFrame(data.train).add_prefix("x"), data.signal)


def single_precision():
    X, signal = _draw()
    return _whole(np.asfortranarray(X, dtype=np.float32), signal)


def scattered(container=sparse.csr_matrix):
    """Sparse, with some zeros that are stored."""
    X, signal = _draw()
    train = sparse.csr_matrix(X)
    train.data[::9] = 0
    return Data(container(train), signal, container(train[:N_SHOWN]))


def scattered_columns():
    return scattered(sparse.csc_array)


def codes():
    """Columns 1 and 3 are category codes; the rows to explain add invalid ones."""
    data = gaps()
    data.shown[:8, 1] = [-1, -0.5, 1.7, 40, 1e9, 6, -0.0, np.nan]
    return data


def large_codes():
    data = codes()
    data.train[:, 1] *= 1000
    data.shown[8:, 1] *= 1000
    return data


def _frame(X):
    whole = np.nan_to_num(X[:, [1, 3]], nan=-1).astype(int)
    columns = {
        "a.b": X[:, 0],
        "colour": pd.Categorical.from_codes(whole[:, 0], [*COLOURS, "unused"]),
        "it's": X[:, 2].astype(np.float32),
        "size": pd.Categorical.from_codes(whole[:, 1], SIZES),
        "mostly zero": X[:, 4],
    }
    return pd.DataFrame(columns, index=np.arange(len(X))[::-1] // 2)


def categories():
    """Category columns, whose levels come in another order in the rows to explain."""
    data = gaps()
    shown = _frame(data.shown)
    shown["colour"] = shown["colour"].cat.reorder_categories(["unused", *sorted(COLOURS)])
    return Data(_frame(data.train), data.signal, shown)


def unseen_categories():
    data = categories()
    data.shown["colour"] = data.shown["colour"].cat.add_categories("new")
    data.shown.iloc[::5, 1] = "new"
    data.shown.iloc[1::9, 1] = "unused"
    return data


def ordered_categories():
    data = unseen_categories()
    for X in (data.train, data.shown):
        X["colour"] = X["colour"].cat.as_ordered()
    return data


def accented_categories():
    data = gaps()
    X = _frame(data.train)
    X["colour"] = X["colour"].cat.rename_categories({"green": "grün", "plum": "紫"})
    return _whole(X, data.signal)


def text():
    """Text and integer labels without gaps, and labels that training never saw."""
    X, signal = _draw()
    X[_holes()[:, 0], 0] = np.nan
    data = _whole(_frame(X).astype({"colour": str, "size": int}), signal)
    data.shown.iloc[::5, 1] = "new"
    data.shown.iloc[1::9, 3] = 99
    return data


def crossed_text():
    """A target that depends on the pair of labels."""
    X, _ = _draw()
    data = text()
    return data._replace(signal=data.signal + 6 * ((X[:, 1] + X[:, 3]) % 2))


def text_array():
    data = text()
    return Data(data.train.to_numpy(), data.signal, data.shown.to_numpy())


def nullable():
    data = gaps()
    X = pd.DataFrame(data.train).add_prefix("x").astype({"x0": "Float64", "x1": "Int64"})
    return _whole(X.assign(x4=X["x4"] == 0), data.signal)


def _as_polars(data):
    return Data(pl.from_pandas(data.train), data.signal, pl.from_pandas(data.shown))


def polars_numbers():
    return _as_polars(nullable())


def polars_text():
    return _as_polars(text())


def polars_categories():
    data = gaps()
    X = pl.from_pandas(_frame(data.train).astype({"colour": object, "size": float}))
    X = X.cast({"colour": pl.Enum(COLOURS)})
    return Data(X, data.signal, X[:N_SHOWN])


def _three(signal):
    return np.digitize(signal, [-0.7, 0.7])


TARGETS = {
    "value": lambda signal: signal + 3,
    "constant": lambda signal: np.full(len(signal), 2.5),
    "values": lambda signal: np.column_stack([signal + 3, signal**2, -signal]),
    "positive": lambda signal: np.exp(signal / 2),
    "share": lambda signal: 1 / (1 + np.exp(1 - signal)),
    "two": lambda signal: (signal > 0.5).astype(int),
    "two words": lambda signal: np.where(signal > 0.5, "yes", "no"),
    "three": _three,
    "three words": lambda signal: np.array(["low", "mid", "high"])[_three(signal)],
    "rare class": lambda signal: np.where(np.arange(len(signal)) == 0, 99, 100 + _three(signal)),
    "labels": lambda signal: np.column_stack([signal > 0.5, abs(signal) > 1]).astype(int),
    "two and three": lambda signal: np.column_stack([signal > 0.5, _three(signal)]).astype(int),
}


def fitted(make, data=plain, target="value", *, stops_early=False, **options):
    """A builder of ``(model, X)``. To stop early, a model is validated on shuffled targets."""

    def build():
        train, signal, shown = data()
        y = TARGETS[target](signal)
        noisy = np.where(np.arange(N_ROWS) % 2, y, y[::-1]) if stops_early else None
        extra = {"eval_set": [(train, noisy)]} if stops_early else {}
        return make().fit(train, y, **options, **extra), shown

    return build
