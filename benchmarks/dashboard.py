"""explainerdashboard in the same browser, as the peer of the Explorer.

It gets only its three tabs that match ours. It explains every row before it shows any, so it is
stopped after a few seconds; its answer to an edit is timed on a few rows, which favours it.
"""

import logging
import multiprocessing
import os
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
from timing import Time
from workloads import Workload

PATIENCE = 8
FEW_ROWS = 20
REPEATS = 2
DRAWN = ".js-plotly-plot .bars .point"
REDRAWN = """([type, seconds]) => {
  const chart = document.querySelector('[id^=contributions-graph] .js-plotly-plot');
  window.redrawn = new Promise(done => addEventListener(type, ({ timeStamp }) => {
    chart.once('plotly_afterplot', () => done(performance.now() - timeStamp));
    setTimeout(() => done(NaN), 1000 * seconds);
  }, { capture: true, once: true }));
}"""

processes = multiprocessing.get_context("forkserver")
processes.set_forkserver_preload(["explainerdashboard", "xgboost", __name__])


def _serve(model: Any, X: Any, y: Any, kind: str, pipe: Connection) -> None:
    from explainerdashboard import ClassifierExplainer, ExplainerDashboard
    from werkzeug.serving import make_server

    warnings.simplefilter("ignore")
    logging.disable(logging.ERROR)
    sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: SIM115 - it lasts as long as the process
    pipe.send("started")
    route = {"linear": "linear", "black box": "kernel"}.get(kind, "tree")
    explainer = ClassifierExplainer(model, X, y, shap=route, na_fill=np.nan)
    tabs = ["importances", "whatif", "shap_dependence"]
    dashboard = ExplainerDashboard(explainer, tabs, shap_interaction=False)
    server = make_server("127.0.0.1", 0, dashboard.flask_server(), threaded=True)
    pipe.send(server.port)
    server.serve_forever()


@contextmanager
def _opened(browser: Any, work: Workload, rows: int | None) -> Iterator[tuple[Any, Time]]:
    """The page, or None if it was too slow, and the time from the call to its first chart."""
    from playwright.sync_api import TimeoutError as TooSlow

    X, model = work.X[:rows], work.model
    if work.kind == "Pipeline":  # it explains the encoded columns
        X, model = type(X)(model[0].transform(X)).add_prefix("f"), model[-1]
    ours, theirs = processes.Pipe()
    process = processes.Process(target=_serve, args=(model, X, work.y[:rows], work.kind, theirs))
    process.start()
    try:
        with closing(browser.new_page()) as page:
            ours.recv()
            start, drawn = time.perf_counter(), False
            if ours.poll(PATIENCE):
                page.goto(f"http://127.0.0.1:{ours.recv()}", wait_until="commit")
                try:
                    page.wait_for_selector(DRAWN, state="attached", timeout=1000 * PATIENCE)
                    drawn = True
                except TooSlow:
                    pass
            assert process.is_alive(), "explainerdashboard failed"
            yield page if drawn else None, Time(time.perf_counter() - start, "" if drawn else ">")
    finally:
        process.kill()
        process.join()


def opening(browser: Any, work: Workload) -> Time:
    with _opened(browser, work, None) as (_, elapsed):
        return elapsed


def gestures(browser: Any, work: Workload) -> dict[str, Time]:
    """From a ``click`` for another row, and from an ``input``, to the redrawn contributions."""
    with _opened(browser, work, FEW_ROWS) as (page, _):
        if page is None:
            return {}
        page.get_by_text("What if").first.click()
        another = page.get_by_role("button", name="Random Index").first
        box = page.locator("input[id^=feature-input][type=number]").first
        page.wait_for_selector("[id^=contributions-graph] .js-plotly-plot")
        acts = {"click": another.click, "input": lambda: box.fill(box.get_attribute("min"))}
        times: dict[str, list[float]] = {event: [] for event in acts}
        for event, act in [*acts.items()] * REPEATS:
            page.wait_for_timeout(700)
            page.evaluate(REDRAWN, [event, PATIENCE])
            act()
            times[event].append(page.evaluate("() => redrawn") / 1000)
    quickest = {event: np.nanmin([*own, np.inf]) for event, own in times.items()}
    return {
        event: Time(own) if own < np.inf else Time(PATIENCE, ">") for event, own in quickest.items()
    }
