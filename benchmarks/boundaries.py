"""Decision boundaries of a voting classifier and its members, beside mlxtend's."""

import io
from functools import partial
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from harness import options, report, seconds, simulated
from mlxtend.plotting import plot_decision_regions
from sklearn.ensemble import RandomForestClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from whyglass import charts
from whyglass.charts.display import picture, records
from whyglass.methods.boundaries import COARSE, FINE, boundaries
from whyglass.methods.context import Context
from whyglass.results.boundaries import Boundaries


def redrawn(result: Boundaries) -> object:
    """What a live view is sent."""
    return records(charts.boundaries_data.datasets(result.plane())["regions"])


def mlxtend(model: Any, X: Any, y: Any) -> None:
    """The same four panels. It has no live view, so every change draws them again."""
    figure, axes = plt.subplots(2, 2)
    held = dict(enumerate(X[0].tolist()[2:], 2))
    for panel, member in zip(axes.flat, [model, *model.estimators_], strict=True):
        plot_decision_regions(
            X,
            y,
            member,
            ax=panel,
            filler_feature_values=held,
            filler_feature_ranges=dict.fromkeys(held, np.inf),
        )
    figure.savefig(io.BytesIO(), format="png")
    plt.close(figure)


def main() -> None:
    given = options(__doc__)
    plt.switch_backend("agg")
    X, y = (part.to_numpy() for part in simulated(given.rows, 6))
    voters = [
        ("logistic", LogisticRegression()),
        ("forest", RandomForestClassifier(100, max_depth=8, random_state=0)),
        ("bayes", GaussianNB()),
    ]
    model = VotingClassifier(voters, voting="soft").fit(X, y)
    context = Context(model, X, y)
    draw = partial(boundaries, context, (0, 1), context.row(0), None)
    fine = draw()
    cases = {
        "picture": lambda: picture(draw().chart()),
        "redraw, coarse": lambda: redrawn(draw(cells=COARSE)),
        "redraw, fine": lambda: redrawn(draw(cells=FINE)),
        "redraw, new weights": lambda: redrawn(fine.reweighted([1, 2, 3])),
    }
    peer = seconds(partial(mlxtend, model, X, y))
    for case, work in cases.items():
        if given.only in case:
            report(case, seconds(work), {"mlxtend": peer})


if __name__ == "__main__":
    main()
