"""One small simulated table held cleanly, and every method's numbers for any other form of it."""

import numpy as np
import pandas as pd
from widgets.visitor import Visitor

import whyglass as wg

RNG = np.random.default_rng(0)
X = pd.DataFrame(
    {
        "age": RNG.integers(20, 70, 45).astype(float),
        "debt": RNG.integers(0, 900, 45) / 4,
        "rate": RNG.normal(size=45).round(2),
    }
)
SCORE = (X["age"] - 45) / 15 + (X["debt"] > 110) * X["rate"]
CODES = pd.qcut(SCORE, 3, labels=False).to_numpy()


def answers(model, X, y, columns, target, to, **options):
    """Numbers by method. ``columns`` are the names of age, debt and rate, in that order."""
    ex = wg.Explainer(model, X, y, target=target, **options)
    a, b, _ = columns
    order = [ex.background.columns.tolist().index(name) for name in columns]
    older = {"column": a, "min": 45}
    view = ex.explore(row=3, edits={a: 33})
    found = {
        "shap": ex.shap().values[:, order],
        "pdp": ex.pdp(a).individual,
        "surface": ex.pdp((a, b), grid=([30, 60], [0, 200])).to_frame(),
        "ale": ex.ale(b).to_frame(),
        "rank1d": ex.rank1d().to_frame().loc[list(columns)],
        "rank2d": np.sort(ex.rank2d().scores, axis=None),
        "cohort": [*ex.cohort(older).difference[order], ex.cohort(older).cohort.score],
        "boundaries": ex.boundaries((a, b), row=3).regions,
        "points": ex.boundaries((a, b), row=3).points.classes,
        "nearest": ex.nearest_rows(3).iloc[:, order],
        "baseline": ex.permutation_importance(scoring="neg_log_loss", n_repeats=1).baseline,
        "edited": view.explanation.values[:, order],
        "table": [line["error"] == "wrong" for line in table(view)],
    }
    view.close()
    if order == sorted(order):  # Random draws go by position.
        found |= {
            "permutation": ex.permutation_importance().drops,
            "lime": ex.lime(3, samples=200).weights,
            "counterfactuals": ex.counterfactuals(3, to=to, n=1).to_frame(),
        }
    return {name: np.asarray(value, float) for name, value in found.items()}


def table(view):
    query = {"target": 0, "measure": "position", "descending": False, "search": "", "page": 0}
    return Visitor(view).ask("row.table", **query)[0]["rows"]


def assert_same(found, expected):
    for name, numbers in found.items():
        np.testing.assert_allclose(numbers, expected[name], atol=1e-9, err_msg=name)
