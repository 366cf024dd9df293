"""Times each panel's first picture and its answer to a brush, on the reference workload."""

import argparse
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import sync_playwright
from widget import CALL, FIT, launch, notebook, report

from browser.gestures import brush, open_tab  # isort: skip (widget puts tests/ on the path)

# A picture is a chart that is not dimmed, drawn from data that it did not have before.
WATCH = """() => {
  const charts = panel => [...panel.querySelectorAll('.wg-chart:not([data-dimmed=true])')]
    .map(chart => chart.querySelector('.wg-scroll > div').live)
    .filter(live => live && !live.running);
  const sets = live => Object.values(live.drawn.data).filter(records => records.length);
  window.watch = (type, hasty) => {
    const root = document.querySelector('.whyglass');
    const before = new Set(charts(root).flatMap(sets));
    window.watched = new Promise(done => addEventListener(type, async ({ timeStamp }) => {
      let first;
      for (let calm = 0; calm < 3 && !(hasty && first); ) {
        const now = await painted() - timeStamp;
        if (charts(root).flatMap(sets).some(records => !before.has(records))) first ??= now;
        calm = root.getAttribute('aria-busy') === 'false' ? calm + 1 : 0;
        if (calm === 1) window.whole = now;
      }
      done([first ?? NaN, window.whole]);
    }, { capture: true, once: true }));
  };
}"""


def timed(lab: Any, event: str, gesture: Any, hasty: bool = False) -> list[float]:
    """From the event to the first view's first new picture (NaN if it draws none), and its last."""
    lab.page.evaluate("([type, hasty]) => watch(type, hasty)", [event, hasty])
    gesture()
    return lab.page.evaluate("() => watched")


def first_picture(lab: Any, title: str) -> float:
    """From a click on a tab to its first picture, or to its controls if it opens on those alone."""
    view = lab.page.locator(".whyglass")
    first, whole = timed(lab, "click", lambda: open_tab(view, title), hasty=True)
    return whole if np.isnan(first) else first


def time_tab(lab: Any, title: str) -> None:
    """In a new Explorer, so that no other panel has done this one's work."""
    view = lab.show(CALL)
    if view.get_by_role("tab", selected=True).inner_text() == title:
        return
    first, whole = timed(lab, "click", lambda: open_tab(view, title))
    if not np.isnan(first):  # A panel may open on controls alone.
        report(f"{title}: click to first picture", first)
    report(f"{title}: click to everything", whole)


def time_brushes(lab: Any, title: str, count: int) -> None:
    """The brush is in a Cohorts panel: this tab, or one shown alone below it."""
    below = "" if title == "Cohorts" else ", w.panel('cohorts')"
    view = lab.show(f"{CALL}\nimport ipywidgets\nipywidgets.VBox([w{below}])")
    open_tab(view, title)
    lab.settle()
    histogram = lab.page.get_by_role("img", name="Histogram of c0", exact=True)
    times = []
    for low in np.linspace(-2, 0, count).tolist():
        times.append(timed(lab, "pointerup", lambda x=(low, low + 1.5): brush(histogram, x)))
        lab.settle()
    first, whole = np.transpose(times)
    if np.isnan(first).all():
        print(f"{title}: no chart follows the cohort")
        return
    report(f"{title}: brush to first answer", first)
    report(f"{title}: brush to everything", whole)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000)
    parser.add_argument("--brushes", type=int, default=10)
    parser.add_argument("--only", default="", help="time the tabs whose titles contain this")
    parser.add_argument("--cache", help="a warm cache folder; else a first pass fills a new one")
    options = parser.parse_args()
    fit = FIT.format(rows=options.rows, folder=str(Path(__file__).resolve().parent))
    with (
        tempfile.TemporaryDirectory() as folder,
        sync_playwright() as playwright,
        closing(launch(playwright)) as browser,
    ):
        for first_run in [False] if options.cache else [True, False]:
            print("First run ever" if first_run else "New kernel")
            with notebook(browser, options.cache or folder, fit) as lab:
                lab.page.evaluate(WATCH)
                titles = lab.show(CALL).get_by_role("tab").all_inner_texts()
                titles = [title for title in titles if options.only in title]
                for title in titles:
                    time_tab(lab, title)
                for title in [] if first_run else titles:
                    time_brushes(lab, title, options.brushes)


if __name__ == "__main__":
    main()
