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
EDITS = 3
DRAWN = ".js-plotly-plot .bars .point"
# The contributions are the first chart.
REDRAWN = """() => {
  const chart = document.querySelector('.js-plotly-plot');
  window.redrawn = new Promise(done => addEventListener('input', ({ timeStamp }) => {
    chart.once('plotly_afterplot', () => done(performance.now() - timeStamp));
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
    tabs = ["whatif", "importances", "shap_dependence"]
    dashboard = ExplainerDashboard(explainer, tabs, index="0", shap_interaction=False)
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


def edit(browser: Any, work: Workload) -> Time | None:
    """From a typed value to the redrawn contributions."""
    with _opened(browser, work, FEW_ROWS) as (page, _):
        times = []
        for k in range(EDITS if page else 0):
            page.wait_for_timeout(700)
            page.evaluate(REDRAWN)
            page.locator("input[id^=feature-input][type=number]").first.fill(str(k + 2))
            times.append(page.evaluate("() => redrawn") / 1000)
        return Time(float(np.median(times))) if times else None
