"""How time and memory grow with the rows, and the Explorer's opening on a million of them.

Each call runs in a process of its own, on simulated data, together with its chart. Memory is read
from Linux. Run ``npm run build`` first, then ``python benchmarks/size.py``.
"""

import argparse
import dataclasses
import os
import re
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import whyglass as wg

TABLES = ("numbers", "text")
WARMING_ROWS = 6000
# Unless others are named, so that the whole run takes a few minutes.
TEXT_CALLS = ["shap", "pdp", "ale", "permutation_importance", "cohort", "explorer"]

OPEN = "import whyglass as wg\nif 'w' in globals(): w.close()\nw = wg.explore(model, X, y)\nw"
LISTEN = """() => {
  window.heard = [];
  jupyterapp.shell.currentWidget.sessionContext.session.kernel.anyMessage.connect(
    (_, { msg, direction }) => direction === 'recv' && heard.push(msg));
}"""
# Everything but the bundle.
SENT = """() => heard
  .filter(({ content }) => !content.data?.state?.code)
  .flatMap(({ buffers = [], ...rest }) =>
    [JSON.stringify(rest).length, ...buffers.map(buffer => buffer.byteLength)])
  .reduce((sum, size) => sum + size, 0)"""


def drawn_shap(ex: Any) -> Any:
    result = ex.shap()
    for chart in (result.bar(), result.dependence("c1"), result.force(0), result.waterfall(0)):
        chart.to_json()
    return result


def saved(ex: Any) -> None:
    with tempfile.TemporaryDirectory() as folder, closing(ex.explore()) as explorer:
        explorer.save_html(Path(folder, "page.html"))


CALLS: dict[str, Callable[[Any], Any]] = {
    "shap": drawn_shap,
    "interactions": lambda ex: ex.interactions(),
    "pdp": lambda ex: ex.pdp("c1"),
    "pdp-pair": lambda ex: ex.pdp(("c1", "c2"), grid=[np.linspace(-2, 2, 10)] * 2),
    "pdp-classes": lambda ex: ex.pdp("c1", classes=True),
    "pdp-all": lambda ex: ex.pdp(),
    "ale": lambda ex: ex.ale("c19"),
    "permutation_importance": lambda ex: ex.permutation_importance(n_repeats=2),
    "tree_importance": lambda ex: ex.tree_importance(),
    "eliminate_features": lambda ex: ex.eliminate_features(cv=2, step=19),
    "cohort": lambda ex: ex.cohort({"column": "c1", "min": 0}),
    "rank1d": lambda ex: ex.rank1d("variance"),
    "rank2d": lambda ex: ex.rank2d(),
    "lime": lambda ex: ex.lime(0),
    "counterfactuals": lambda ex: ex.counterfactuals(0, to=(0.75, 1)),
    "oddities": lambda ex: ex.oddities(0),
    "nearest_rows": lambda ex: ex.nearest_rows(0),
    "boundaries": lambda ex: ex.boundaries(("c1", "c2")),
    "save_html": saved,
}


def problem(table: str, rows: int) -> tuple[Any, pd.DataFrame, Any]:
    """A small XGBoost model and 20 columns. With ``"text"``, four are text, behind a Pipeline."""
    from sklearn.compose import make_column_transformer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder
    from xgboost import XGBClassifier

    rng = np.random.default_rng(0)
    X = pd.DataFrame({f"c{j}": rng.normal(size=rows) for j in range(20)})
    y = (X["c0"] + X["c1"] * X["c2"] + X["c19"] + rng.normal(size=rows) > 0).astype(int)
    model: Any = XGBClassifier(n_estimators=20, max_depth=4)
    if table == "text":
        levels, text = np.array([f"level {k}" for k in range(6)], object), list(X.columns[-4:])
        X[text] = levels[np.digitize(X[text], [-1, -0.5, 0, 0.5, 1])]
        encoder = make_column_transformer((OneHotEncoder(), text), remainder="passthrough")
        model = make_pipeline(encoder, model)
    return model.fit(X[:5000], y[:5000]), X, y


def memory(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def result_bytes(result: Any) -> int:
    """The arrays that a result holds. One number that stands for a whole array counts nothing."""
    fields = dataclasses.fields(result) if dataclasses.is_dataclass(result) else ()
    held = [getattr(result, field.name) for field in fields]
    return sum(a.nbytes for a in held if isinstance(a, np.ndarray) and all(a.strides))


def measure(table: str, call: str, rows: int) -> tuple[float, int, int]:
    """The ratio of times for all rows and for a tenth; working bytes; and the chart's bytes."""
    model, X, y = problem(table, rows)
    seconds = []
    for count in (WARMING_ROWS, rows // 10, rows):
        ex, result, chart = wg.Explainer(model, X[:count], y[:count]), None, ""
        Path("/proc/self/clear_refs").write_text("5")  # The peak starts again from here.
        before, start = memory("VmRSS"), time.perf_counter()
        result = CALLS[call](ex)
        if hasattr(result, "chart"):
            chart = result.chart().to_json(indent=None)
        seconds.append(time.perf_counter() - start)
    return seconds[2] / seconds[1], memory("VmHWM") - before - result_bytes(result), len(chart)


def open_explorer(table: str, rows: int) -> None:
    """In JupyterLab, whose kernel has the model and has not imported whyglass."""
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    from browser.hosts import Server
    from browser.pages import Lab, launch
    from playwright.sync_api import sync_playwright

    fit = f"import runpy\nmodel, X, y = runpy.run_path({__file__!r})['problem']({table!r}, {rows})"
    with (
        tempfile.TemporaryDirectory() as home,
        sync_playwright() as playwright,
        closing(launch(playwright)) as browser,
        closing(Server("lab", home, {})) as server,
        closing(Lab(browser, server)) as lab,
    ):
        lab.run(fit)
        lab.page.evaluate(LISTEN)
        for call in ("first call", "second call"):
            lab.page.evaluate("() => { heard.length = 0 }")
            start = time.perf_counter()
            lab.show(OPEN)
            seconds = time.perf_counter() - start
            lab.page.wait_for_timeout(3000)  # What is fetched ahead counts too.
            sent = lab.page.evaluate(SENT)
            print(f"Explorer, {call}: complete in {seconds:.2f} s; {sent / 1e6:.2f} MB sent")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=TABLES)
    calls = [*CALLS, "explorer"]
    parser.add_argument("--calls", nargs="+", choices=calls)
    options = parser.parse_args()
    os.environ["TQDM_DISABLE"] = "1"
    for table in options.tables:
        print(
            f"\n{f'{options.rows:,} rows of {table}':<28}time / a tenth's   working MB   chart kB"
        )
        for call in options.calls or (TEXT_CALLS if table == "text" else calls):
            if call == "explorer":
                open_explorer(table, options.rows)
                continue
            with ProcessPoolExecutor(1, max_tasks_per_child=1) as process:
                ratio, working, chart = process.submit(measure, table, call, options.rows).result()
            print(f"{call:<28}{ratio:16.1f}{working / 1e6:13.0f}{chart / 1e3:11.0f}", flush=True)


if __name__ == "__main__":
    main()
