"""Times the redrawing of a voting classifier's regions under a drag, in a real JupyterLab."""

import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import widget
from playwright.sync_api import sync_playwright
from sklearn.ensemble import RandomForestClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from workloads import simulated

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
IN_BROWSER = ["Boundaries, for a held column", "Boundaries, for a weight"]


def voting(rows: int) -> tuple[Any, Any, Any]:
    X, y = (part.to_numpy() for part in simulated(rows, 6))
    voters = [
        ("logistic", LogisticRegression()),
        ("forest", RandomForestClassifier(100, max_depth=8, random_state=0)),
        ("bayes", GaussianNB()),
    ]
    return VotingClassifier(voters, voting="soft").fit(X, y), X, y


def in_browser(rows: int) -> dict[str, list[float]]:
    """The milliseconds from a move of each kind of slider to the painted regions."""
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
            found[case] = times
    return found


if __name__ == "__main__":
    for case, milliseconds in in_browser(10_000).items():
        widget.report(case, milliseconds)
