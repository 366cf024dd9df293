"""explainerdashboard in the same browser, as the peer of the Explorer.

It gets only its three tabs that match ours. It explains every row before it shows any, so it is
stopped after a few seconds.
"""

import io
import logging
import multiprocessing
import time
import warnings
from contextlib import closing, redirect_stderr, redirect_stdout, suppress
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
from playwright.sync_api import TimeoutError as TooSlow
from timing import Time
from workloads import Workload

PATIENCE = 6
DRAWN = ".js-plotly-plot .bars .point"

processes = multiprocessing.get_context("forkserver")
processes.set_forkserver_preload(["explainerdashboard", "xgboost", __name__])


def _serve(model: Any, X: Any, y: Any, kind: str, pipe: Connection) -> None:
    from explainerdashboard import ClassifierExplainer, ExplainerDashboard
    from werkzeug.serving import make_server

    warnings.simplefilter("ignore")
    logging.disable(logging.ERROR)
    pipe.send("started")
    route = {"linear": "linear", "black box": "kernel"}.get(kind, "tree")
    tabs = ["importances", "whatif", "shap_dependence"]
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):  # A failure still shows.
        explainer = ClassifierExplainer(model, X, y, shap=route, na_fill=np.nan)
        dashboard = ExplainerDashboard(explainer, tabs, shap_interaction=False)
        server = make_server("127.0.0.1", 0, dashboard.flask_server(), threaded=True)
        pipe.send(server.port)
        server.serve_forever()


def opening(browser: Any, work: Workload) -> Time | None:
    """From the call to the first chart; None if it fails on this workload."""
    X, model = work.X, work.model
    if work.kind == "Pipeline":  # it explains the encoded columns
        X, model = type(X)(model[0].transform(X)).add_prefix("f"), model[-1]
    ours, theirs = processes.Pipe()
    process = processes.Process(target=_serve, args=(model, X, work.y, work.kind, theirs))
    process.start()
    try:
        with closing(browser.new_page()) as page:
            ours.recv()
            start, mark = time.perf_counter(), ">"
            if ours.poll(PATIENCE):
                page.goto(f"http://127.0.0.1:{ours.recv()}", wait_until="commit")
                with suppress(TooSlow):
                    page.wait_for_selector(DRAWN, state="attached", timeout=1000 * PATIENCE)
                    mark = ""
            return Time(time.perf_counter() - start, mark) if process.is_alive() else None
    finally:
        process.kill()
        process.join()
