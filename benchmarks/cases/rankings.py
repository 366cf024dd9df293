"""Scores of the data, beside Yellowbrick's, SciPy's, pandas' and scikit-learn's.

Where whyglass measures a sample of a large table, the peers get as many rows.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.feature_selection import mutual_info_classif
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import QuantileTransformer
from timing import Race
from workloads import Workload
from yellowbrick.features import Rank1D, Rank2D

from cases import ANY_MODEL, Case

Measure = Callable[[pd.DataFrame, pd.Series], Any]


def _yellowbrick(kind: Any, name: str) -> Measure:
    return lambda X, _: kind.ranking_methods[name](X.to_numpy())


ALONE: dict[str, dict[str, Measure]] = {
    "shapiro": {"Yellowbrick": _yellowbrick(Rank1D, "shapiro")},
    "variance": {"pandas": lambda X, _: X.var()},
    "mutual_information": {"scikit-learn": mutual_info_classif},
}
PAIRED: dict[str, dict[str, Measure]] = {
    "pearson": {"Yellowbrick": _yellowbrick(Rank2D, "pearson")},
    "covariance": {"Yellowbrick": _yellowbrick(Rank2D, "covariance")},
    "spearman": {"Yellowbrick": _yellowbrick(Rank2D, "spearman")},
}


def ranking(work: Workload, method: str, measure: str) -> Race:
    """From an Explainer that exists, since the peers need no model."""
    ours = partial(getattr(work.explainer(), method), measure)
    rows = ours().n_rows
    X, y = work.X[:rows], work.y[:rows]
    if measure == "kendall":
        numbers, pairs = X.to_numpy().T.copy(), np.transpose(np.triu_indices(X.shape[1], 1))

        def kendall(n: int) -> None:
            for a, b in pairs[:n]:
                stats.kendalltau(numbers[a], numbers[b])

        return Race(ours, {"SciPy": kendall}, len(pairs))
    peers = (ALONE | PAIRED)[measure]
    return Race(ours, {name: lambda _, peer=peer: peer(X, y) for name, peer in peers.items()})


def nearest(work: Workload) -> Race:
    def theirs(_: int) -> None:
        ranks = QuantileTransformer().fit_transform(work.numbers)
        NearestNeighbors(n_neighbors=3, p=1, algorithm="brute").fit(ranks).kneighbors(ranks[:1])

    return Race(lambda: work.explainer().nearest_rows(0), {"scikit-learn": theirs})


CASES = {
    **{
        f"`{method}`, {measure}": Case(partial(ranking, method=method, measure=measure), ANY_MODEL)
        for method, measures in {"rank1d": ALONE, "rank2d": [*PAIRED, "kendall"]}.items()
        for measure in measures
    },
    "`nearest_rows`": Case(nearest, ANY_MODEL),
    "`oddities`": Case(lambda work: Race(lambda: work.explainer().oddities(0)), ANY_MODEL),
}
