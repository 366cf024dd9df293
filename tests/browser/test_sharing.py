"""The Explorer as visitors meet it: served, restricted, and in the other hosts."""

from contextlib import ExitStack, closing
from pathlib import Path

import nbformat
import psutil
import pytest
from browser.gestures import drag, open_tab, prediction, slider, slider_value, type_value
from browser.hosts import Server
from browser.pages import OUTSIDE, Tab

ROOT = Path(__file__).parents[2]
AXE = ROOT / "node_modules/axe-core/axe.min.js"
TABS = ["Row", "What if", "Importance", "Effects", "Cohorts", "Data", "Boundaries"]
PLANE = """
import numpy as np, pandas as pd, whyglass as wg
from sklearn.linear_model import LinearRegression
X = pd.DataFrame({"a": np.arange(50.0), "b": np.arange(50.0) % 7})
explorer = wg.explore(LinearRegression().fit(X, 2 * X.a + X.b), X)
explorer
"""


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    arguments = ["whyglass", "demo", "--no-browser"]
    with closing(Server("demo", tmp_path_factory.mktemp("demo"), None, arguments)) as server:
        yield server


@pytest.fixture(scope="module")
def app():
    """The names that the demo's own code defines."""
    names = {}
    cells = nbformat.read(ROOT / "notebooks/app.ipynb", 4).cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    exec(code.rpartition("wg.explore")[0], names)
    return names


def visit(stack, chromium, url):
    tab = stack.enter_context(closing(Tab(chromium, None)))
    tab.page.route(OUTSIDE, lambda route: tab.blocked.append(route.request.url))  # left hanging
    tab.page.goto(url, wait_until="commit")
    return tab


def shown(tab):
    tab.page.locator(".whyglass[aria-busy=false]").wait_for()
    return tab.page.locator(".whyglass")


def test_five_visitors_each_keep_their_own_edits(chromium, demo, app):
    with ExitStack() as stack:
        tabs = [visit(stack, chromium, demo.url) for _ in range(5)]
        lengths = [36.5, 42, 45.25, 50, 57]
        for tab, length in zip(tabs, lengths, strict=True):
            type_value(shown(tab), "bill_length_mm", str(length))
        for tab, length in zip(tabs, lengths, strict=True):
            tab.page.locator(f"[role=slider][aria-valuenow='{length}']").wait_for()
            tab.settle()
            expected = app["model"].predict_proba(app["X"][:1].assign(bill_length_mm=length))
            assert prediction(tab.page) == pytest.approx(expected[0, 0])
            assert (tab.blocked, tab.errors) == ([], [])
        assert "make_pipeline" not in tabs[0].page.content()
    listening = [c for c in psutil.net_connections() if c.status == "LISTEN"]
    assert {c.laddr.ip for c in listening if c.laddr.port == demo.port} == {"127.0.0.1"}


def test_every_panel_of_the_app_is_accessible_and_fits_a_phone(chromium, demo):
    with ExitStack() as stack:
        tab = visit(stack, chromium, demo.url)
        view, page = shown(tab), tab.page
        page.add_script_tag(path=AXE)
        findings = []
        for title in TABS:
            open_tab(view, title)
            for theme, width in [("light", 1100), ("dark", 390)]:
                tab.set_theme(theme)
                page.set_viewport_size({"width": width, "height": 900})
                tab.settle()
                violations = page.evaluate("async () => (await axe.run('.whyglass')).violations")
                findings += [
                    (title, theme, found["id"], found["nodes"][0]["html"])
                    for found in violations
                    if found["impact"] in ("serious", "critical")
                ]
                edge = view.evaluate("e => e.getBoundingClientRect().left + e.scrollWidth")
                assert edge <= width, title
        assert findings == []


def test_what_is_left_out_never_reaches_the_browser(voila):
    frames = []
    voila.page.on("websocket", lambda socket: socket.on("framereceived", frames.append))
    view = voila.show("""
import numpy as np, pandas as pd, whyglass as wg
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
rng = np.random.default_rng(0)
X = pd.DataFrame(rng.normal(size=(120, 2)), columns=["height", "weight"])
X["zq_income"], X["zq_illness"] = rng.choice([7654321, 8765432], 120), ["zq_gout", "zq_flu"] * 60
y = (X.height > 0) ^ (X.zq_illness == "zq_gout")
encode = make_column_transformer((OneHotEncoder(), ["zq_illness"]), remainder="passthrough")
model = make_pipeline(encode, RandomForestClassifier(10, random_state=0)).fit(X, y)
wg.explore(model, X, y, columns=["height", "weight"])
""")
    for title in TABS:
        open_tab(view, title)
        voila.settle()
        assert view.get_by_role("alert").all_inner_texts() == []
    sent = b"".join(frame if isinstance(frame, bytes) else frame.encode() for frame in frames)
    sent += voila.page.content().encode()
    assert b"other columns" in sent
    assert [secret for secret in (b"zq_", b"7654321", b"8765432") if secret in sent] == []


def check_a_drag(view):
    for _ in drag(slider(view, "a"), [0.3, 0.8]):
        pass
    value = slider_value(view, "a")
    assert value > 30
    view.and_(view.page.locator("[aria-busy=false]")).wait_for()
    assert prediction(view) == pytest.approx(2 * value)


def test_notebook_7(chromium, lab):
    server = lab.server
    with ExitStack() as stack:
        url = f"{server.url}/notebooks/{server.write([PLANE])}?token={server.token}"
        tab = visit(stack, chromium, url)
        tab.await_kernel()
        tab.page.locator(".jp-CodeCell .cm-content").click()
        tab.page.keyboard.press("Control+Enter")
        check_a_drag(shown(tab))


def test_marimo_serves_one_visitor_after_another(chromium, tmp_path):
    cell = "".join(f"    {line}\n" for line in PLANE.splitlines())
    script = tmp_path / "app.py"
    script.write_text(f"import marimo\napp = marimo.App()\n@app.cell\ndef _():\n{cell}    return\n")
    arguments = ["marimo", "run", script, "--headless", "--no-token", "--host=127.0.0.1"]
    quiet = {"MARIMO_SERVER_SKIP_UPDATE_CHECK": "1"}
    with closing(Server("marimo", tmp_path, quiet, arguments)) as server, ExitStack() as stack:
        for _ in range(2):
            check_a_drag(shown(visit(stack, chromium, server.url)))
