import sys
from contextlib import closing

import nbformat
import pytest
from browser import scenes, shown
from browser.gestures import drag, listed_rows, prediction, slider, slider_value
from browser.pages import NOTEBOOK, Tab
from nbclient import NotebookClient
from playwright.sync_api import expect

import whyglass as wg

LOANS = "import whyglass as wg; from browser import scenes\nw = wg.explore(*scenes.loans()); w"
PICTURE = "img[class^=whyglass-]"


@pytest.fixture
def opened(chromium, tmp_path):
    """Saves a view and opens the file offline. The page may ask for nothing but itself."""
    path, asked, logged = tmp_path / "page.html", [], []
    with closing(Tab(chromium, None)) as tab:
        tab.page.context.set_offline(True)
        tab.page.on("request", lambda request: asked.append(request.url))
        tab.page.on("console", lambda line: line.type == "error" and logged.append(line.text))

        def open_page(view, **options):
            view.save_html(path, **options)
            assert path.stat().st_size < 5_000_000
            tab.page.goto(path.as_uri())
            tab.settle()
            return tab, tab.page.locator(".whyglass")

        yield open_page
    assert (set(asked), tab.errors, logged) == ({path.as_uri()}, [], [])


def assert_shows(view, *scenario, **edits):
    shown.assert_shows(view, *scenario, **edits)
    expect(view.get_by_role("alert")).to_have_count(0)


def test_a_saved_page_shows_the_models_own_output(opened):
    live = wg.explore(*scenes.loans(), row=3, edits={"age": 61, "income": 42.4251})
    live.pin("Older")
    live.row, live.edits = 8, {"income": 77.77}
    tab, view = opened(live)
    assert listed_rows(view) == [3, 8]
    assert_shows(view, 8, income=77.77)

    seen = set()
    for _ in drag(slider(view, "age"), [0.05, 0.4, 0.95]):
        tab.settle()
        assert_shows(view, 8, age=slider_value(view, "age"))
        seen.add(prediction(view))
    assert len(seen) == 3
    slider(view, "income").hover()
    tab.settle()
    assert_shows(view, 8, age=slider_value(view, "age"))

    view.get_by_label("city", exact=True).select_option(label="Oslo")
    view.get_by_label("Class").select_option(label="lost")
    tab.settle()
    assert_shows(view, 8, "lost", city="Oslo")

    view.get_by_role("button", name="Older").click()
    view.get_by_role("button", name="Waterfall").click()
    tab.settle()
    assert_shows(view, 3, "lost", age=61, income=42.4251)
    view.locator("[data-row='8']").click()
    tab.settle()
    assert_shows(view, 8, "lost")

    expect(view.get_by_label("What this page contains")).to_contain_text("2 of the data's 200 rows")
    expect(view.get_by_role("img", name="Mean absolute SHAP")).to_contain_text("income")
    expect(tab.page.locator("footer")).to_contain_text("vega-lite")
    tab.page.emulate_media(color_scheme="dark")
    expect(view).to_have_attribute("data-theme", "dark")


def test_given_rows_are_paged_and_what_needs_a_kernel_is_off(opened):
    tab, view = opened(wg.explore(*scenes.loans()), rows=range(10, 19))
    assert listed_rows(view) == [*range(10, 16)]
    view.get_by_role("button", name="Next page").click()
    view.locator("[data-row='17']").click()
    tab.settle()
    assert listed_rows(view) == [16, 17, 18]
    assert_shows(view, 17)
    expect(view.get_by_label("Search rows")).to_be_disabled()
    expect(view.get_by_label("age value")).to_be_disabled()


def test_users_text_stays_text_in_a_saved_page(opened):
    model, X = scenes.hostile()
    live = wg.explore(model, X.set_axis([f"<!--<script>{k}" for k in range(len(X))]))
    live.pin("</script><b>pin")
    _, view = opened(live)
    assert sorted(view.locator(".wg-name").all_inner_texts()) == sorted(scenes.HOSTILE)
    for name in scenes.HOSTILE:
        expect(view.get_by_role("img", name="Mean absolute SHAP")).to_contain_text(name)
    expect(view.get_by_role("button", name="</script><b>pin")).to_contain_text("<!--<script>0")
    assert view.page.locator("script").count() == 2
    assert prediction(view) == model(X).iloc[0]


def test_a_reopened_notebook_shows_the_last_picture(lab):
    view = lab.show(LOANS)
    picture = lab.page.locator(PICTURE)
    picture.wait_for(state="attached")
    first = picture.get_attribute("src")
    lab.run("w.row = 5")
    expect(picture).not_to_have_attribute("src", first, timeout=60_000)
    expect(picture).to_be_hidden()
    expect(view).to_be_visible()
    drawn = lab.run("print(w.explanation._repr_mimebundle_()[0]['image/png'], end='')")

    name = lab.page.evaluate(
        f"async () => {{ await {NOTEBOOK}.context.save(); return {NOTEBOOK}.context.path }}"
    )
    saved = nbformat.read(lab.server.root / name, 4)
    assert saved.cells[0].outputs[1].data["image/png"].strip() == drawn
    nbformat.write(saved, lab.server.root / "reopened.ipynb")
    lab.start("")
    # On a new kernel: without any, ipywidgets throws at some later moment.
    reopened = lab.page.evaluate_handle(
        "() => jupyterapp.commands.execute('docmanager:open', { path: 'reopened.ipynb' })"
    )
    try:
        lab.page.wait_for_function(f"one => {NOTEBOOK} === one", arg=reopened)
        lab.await_kernel()
        expect(picture).to_be_visible(timeout=60_000)
        assert picture.get_attribute("src").endswith(drawn)
    finally:
        reopened.evaluate("async one => { await one.sessionContext.shutdown(); one.dispose() }")


def test_a_notebook_run_without_a_browser_holds_the_picture():
    cells = [f"import sys; sys.path[:0] = {sys.path!r}", LOANS]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    widget, picture = NotebookClient(notebook, timeout=180).execute().cells[1].outputs
    assert "application/vnd.jupyter.widget-view+json" in widget.data
    expected = wg.explore(*scenes.loans()).explanation._repr_mimebundle_()[0]["image/png"]
    assert picture.data["image/png"] == expected
