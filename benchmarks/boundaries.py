"""Decision boundaries of a voting classifier and its members, beside mlxtend's.

The last cases time the panel in a real JupyterLab, so run ``npm run build`` first.
"""

import io
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import widget
from harness import options, report, seconds, simulated
from mlxtend.plotting import plot_decision_regions
from playwright.sync_api import sync_playwright
from sklearn.ensemble import RandomForestClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from whyglass import charts
from whyglass.charts.display import picture, records
from whyglass.methods.boundaries import COARSE, FINE, boundaries
from whyglass.methods.context import Context
from whyglass.results.boundaries import Boundaries

FIT = """
import sys
sys.path.insert(0, {folder!r})
import boundaries
model, X, y = boundaries.voting({rows})
"""
CALL = "import whyglass as wg\nwg.explore_boundaries(model, X, y, columns=(0, 1))"
# The view turns busy before anything else changes, and stays so until its regions are drawn.
REDRAW = """() => {
  window.redraw = new Promise(done => addEventListener('pointermove', async event => {
    done(await until('.whyglass[aria-busy=false]') - event.timeStamp);
  }, { capture: true, once: true }));
}"""
DRAG_STEPS = 30
IN_BROWSER = ["browser, held column", "browser, weight"]


def voting(rows: int) -> tuple[Any, Any, Any]:
    X, y = (part.to_numpy() for part in simulated(rows, 6))
    voters = [
        ("logistic", LogisticRegression()),
        ("forest", RandomForestClassifier(100, max_depth=8, random_state=0)),
        ("bayes", GaussianNB()),
    ]
    return VotingClassifier(voters, voting="soft").fit(X, y), X, y


def in_browser(rows: int) -> dict[str, float]:
    """The median seconds from a move of each kind of slider to the painted regions."""
    fit, found = FIT.format(rows=rows, folder=str(Path(__file__).resolve().parent)), {}
    with (
        tempfile.TemporaryDirectory() as cache,
        sync_playwright() as playwright,
        closing(widget.launch(playwright)) as browser,
        widget.notebook(browser, cache, fit) as lab,
    ):
        view = lab.show(CALL)
        sliders = view.get_by_role("slider")
        for case, slider in zip(IN_BROWSER, [sliders.last, sliders.first], strict=True):
            times: list[float] = []
            shares = 0.3 + np.arange(DRAG_STEPS) * 0.37 % 0.6
            for step, _ in enumerate(widget.drag(slider, shares)):
                if step:
                    times.append(lab.page.evaluate("() => redraw"))
                lab.settle()
                lab.page.evaluate(REDRAW)
            lab.settle()
            found[case] = float(np.median(times)) / 1000
    return found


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
    model, X, y = voting(given.rows)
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
    if any(given.only in case for case in IN_BROWSER):
        for case, ours in in_browser(given.rows).items():
            report(case, ours, {"mlxtend": peer})


if __name__ == "__main__":
    main()
