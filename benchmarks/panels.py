"""Each panel of the Explorer in a real JupyterLab, for each kind of model and table."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import brushes
import dashboard
import numpy as np
import widget
from platformdirs import user_cache_path
from playwright.sync_api import sync_playwright
from ratios import Cell
from timing import Outcome
from workloads import Workload

FIT = """
import sys
sys.path.insert(0, {folder!r})
from workloads import Workload
work = Workload({kind!r}, {size!r})
model, X, y = work.model, work.X, work.y
"""
OPENING, DRAG, CLICK = "Explorer: opening", "Explorer: a step of a drag", "Explorer: a row's click"
# The tabs that the peer has too. It has drawn them by the time that it opens.
SHARED_TABS = ("Importance", "Effects")
RACED = (OPENING, *(f"Explorer: {tab} tab" for tab in SHARED_TABS))


def ours(lab: Any, work: Workload) -> dict[str, float]:
    """Seconds for each gesture; for a tab, from the click to its first picture."""
    lab.run("if 'w' in globals(): w.close()")
    lab.run(FIT.format(folder=str(Path(__file__).resolve().parent), **vars(work)))
    lab.page.evaluate(
        "stage => { window.start = performance.now(); window.opened = until(stage) }",
        widget.STAGES["SHAP values and sliders"],
    )
    lab.start(widget.CALL)
    found = {OPENING: lab.page.evaluate("async () => await opened - start")}
    lab.settle()
    found[CLICK] = np.median(widget.time_clicks(lab, 3)[0])
    found[DRAG] = np.median(widget.time_drag(lab, 20))
    for tab in lab.page.locator(".whyglass").get_by_role("tab", selected=False).all_inner_texts():
        first = brushes.first_picture(lab, tab)
        found[f"Explorer: {tab} tab"] = first + found[OPENING] * (tab in SHARED_TABS)
    return {name: float(milliseconds) / 1000 for name, milliseconds in found.items()}


def measure(workloads: Iterable[Workload], only: str) -> Iterator[Cell]:
    if not re.search(only, "Explorer"):
        return
    with (
        sync_playwright() as playwright,
        closing(widget.launch(playwright)) as browser,
        widget.notebook(browser, str(user_cache_path()), "") as lab,
    ):
        lab.page.evaluate(brushes.WATCH)
        for k, work in enumerate(workloads):
            if k == 0:
                ours(lab, work)  # imports and compiles; widget.py times those
            found = ours(lab, work)
            lab.run("w.close()")
            opening = dashboard.opening(browser, work)
            for name, elapsed in found.items():
                peer = {"explainerdashboard": opening} if opening and name in RACED else {}
                yield Cell(name, work.kind, work.size, Outcome(elapsed, 0, peer))
