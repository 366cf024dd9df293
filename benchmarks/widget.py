"""Times the Explorer in a real JupyterLab, on XGBoost and simulated data.

Run ``npm run build`` first, then ``python benchmarks/widget.py``.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from browser.gestures import drag
from browser.hosts import Server
from browser.pages import Lab, launch

FIT = """
import sys
sys.path.insert(0, {folder!r})
import workloads
X, y = workloads.simulated({rows})
model = workloads.boosted(X, y)
"""
FRAME = 1 / 60
CALL = "import whyglass as wg\nif 'w' in globals(): w.close()\nw = wg.explore(model, X, y)\nw"

# A task queued from an animation frame runs just after that frame is painted.
WATCH = """() => {
  window.painted = () => new Promise(done => requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => done(performance.now());
    port2.postMessage(0);
  }));
  window.until = selector => new Promise(done => {
    const look = () => {
      if (!document.querySelector(selector)) return;
      observer.disconnect();
      done(painted());
    };
    const observer = new MutationObserver(look);
    observer.observe(document.body, { subtree: true, childList: true, attributes: true });
  });
  window.steps = [];
  addEventListener('pointermove', async event => {
    if (event.buttons) steps.push(await painted() - event.timeStamp);
  }, true);
}"""
STAGES = {
    "prediction and table": ".whyglass:has([role=status][data-value]):has([data-row])",
    "SHAP values and sliders": ".whyglass:has([data-shap]):has([role=slider])",
    "everything": ".whyglass[aria-busy=false]",
}
CLICK = """async row => {
  const current = until(`.whyglass[aria-busy=false] [data-row='${row}'][aria-selected=true]`);
  const explained = until(
    `.whyglass:has([data-row='${row}'][aria-selected=true]) [data-shap][data-dimmed=false]`);
  const start = performance.now();
  document.querySelector(`[data-row='${row}']`).click();
  return [await explained - start, await current - start];
}"""


@contextmanager
def notebook(browser: Any, cache: str, fit: str) -> Iterator[Lab]:
    """A new JupyterLab whose kernel has the model, and has not imported whyglass."""
    with (
        tempfile.TemporaryDirectory() as home,
        closing(Server("lab", home, {"XDG_CACHE_HOME": cache})) as server,
        closing(Lab(browser, server)) as lab,
    ):
        lab.run(fit)
        lab.page.evaluate(WATCH)
        yield lab


def report(what: str, times: Any) -> None:
    tail = f"  p95 {np.percentile(times, 95):6.1f} ms" if np.size(times) > 1 else ""
    print(f"{what:<58}{np.median(times):9.1f} ms{tail}")


def time_opening(lab: Lab, what: str) -> None:
    lab.page.evaluate(
        "stages => { window.start = performance.now(); window.stages = stages.map(until) }",
        list(STAGES.values()),
    )
    lab.start(CALL)
    times = lab.page.evaluate("async () => (await Promise.all(stages)).map(at => at - start)")
    for stage, elapsed in zip(STAGES, times, strict=True):
        report(f"Call to {stage}, {what}", elapsed)


def time_drag(lab: Lab, count: int) -> list[float]:
    """The milliseconds from each step's input to its paint."""
    slider = lab.page.get_by_role("slider").nth(1)
    slider.hover()
    lab.page.wait_for_timeout(1500)  # A drag is timed once what it needs has been fetched ahead.
    lab.page.evaluate("() => { steps.length = 0 }")
    rng = np.random.default_rng(0)
    for _ in drag(slider, 0.5 + 0.35 * np.sin(np.arange(1, count + 1) / 5)):
        time.sleep(rng.uniform(0, FRAME))  # A hand does not move in step with the frames.
    lab.settle()
    return lab.page.evaluate("() => steps")


def time_clicks(lab: Lab, count: int) -> np.ndarray:
    """For each click, the milliseconds to the row's explanation, and to everything."""
    times = []
    for row in range(1, count + 1):
        while not lab.page.locator(f"[data-row='{row}']").count():
            lab.page.get_by_role("button", name="Next page").click()
            lab.settle()
        lab.page.wait_for_timeout(500)
        times.append(lab.page.evaluate(CLICK, row))
    return np.transpose(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"rows": 10_000, "steps": 200, "clicks": 20}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    fit = FIT.format(rows=options.rows, folder=str(Path(__file__).resolve().parent))
    with (
        tempfile.TemporaryDirectory() as cache,
        sync_playwright() as playwright,
        closing(launch(playwright)) as browser,
    ):
        with notebook(browser, cache, fit) as lab:
            time_opening(lab, "first run ever")
            # Wait for what is fetched ahead, so that all of it is compiled for the next kernel.
            lab.page.get_by_role("button", name="missing").first.wait_for(state="attached")
        with notebook(browser, cache, fit) as lab:
            time_opening(lab, "new kernel")
            report("Drag step, chart following", time_drag(lab, options.steps))
            lab.page.get_by_label("Plotted column").select_option(label="c19")
            lab.page.get_by_role("slider").nth(1).press("ArrowRight")
            lab.page.get_by_text("average at").wait_for()
            report("Drag step, chart held", time_drag(lab, options.steps))
            explained, whole = time_clicks(lab, options.clicks)
            report("Row click to its explanation", explained)
            report("Row click to everything", whole)


if __name__ == "__main__":
    main()
