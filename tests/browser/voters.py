"""A voting classifier on simulated data, and a check of drawn regions against a model."""

from functools import cache

import numpy as np
import pandas as pd
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

CELLS = 160


@cache
def voters():
    """The columns ``a`` and ``b`` run from -3 to 3, so that their grid is known."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.uniform(-3, 3, (90, 4)).round(3), columns=list("abcd"))
    X.loc[[0, 1], ["a", "b"]] = [[-3, -3], [3, 3]]
    y = np.array(["x", "y", "z"])[np.digitize(X["a"] + X["b"] + X["c"], [-1.5, 1.5])]
    members = [
        ("linear", LogisticRegression()),
        ("tree", DecisionTreeClassifier(max_depth=3, random_state=0)),
        ("bayes", GaussianNB()),
    ]
    return VotingClassifier(members, voting="soft").fit(X, y), X, y


def disagreeing(rectangles, model, row):
    """In how many cells of the grid over ``a`` and ``b`` the rectangles differ from ``predict``."""
    drawn = np.full((CELLS, CELLS), -1)
    for box in rectangles:
        x, x2, y, y2 = (round(box[side] * CELLS) for side in ("x", "x2", "y", "y2"))
        drawn[y:y2, x:x2] = box["class"]
    a, b = np.meshgrid(*[np.linspace(-3, 3, CELLS)] * 2)
    grid = row.iloc[[0] * CELLS**2].assign(a=a.ravel(), b=b.ravel())
    return np.count_nonzero(drawn.ravel() != np.searchsorted(model.classes_, model.predict(grid)))
