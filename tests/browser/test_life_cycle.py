"""Reloads, restarts, interrupts and removals, with one view of every kind on the page."""

import os
import signal

import pytest
from browser.gestures import prediction, slider_value, type_value
from browser.pages import NOTEBOOK
from browser.shown import assert_shows
from browser.test_row import LOANS
from playwright.sync_api import expect

EVERY_KIND = """
import whyglass as wg
from browser import media, rivals, scenes
from IPython.display import display
views = [
    wg.explore(*scenes.loans()),
    wg.explore(*scenes.loans(), row=7).panel('whatif'),
    wg.compare(*rivals.additive()),
    wg.explore_text(*media.messages()),
    wg.explore_image(*media.digits(), fill=0),
    wg.ShapleyGame.boy_in_tree(),
]
display(*views)
w = views[0]
"""
KINDS = 6
UNTIL_INTERRUPTED = """
import contextlib, time
with contextlib.suppress(KeyboardInterrupt):
    while True: time.sleep(0.01)
"""
SLOW = """
import whyglass as wg
from browser import gated, scenes
model = gated.Gated()
w = wg.explore(model, scenes.fussy()[1]); display(w)
"""
NUMBERS = """views => views.map(view => [...view.querySelectorAll('*')].flatMap(
  ({ dataset }) => dataset.value ?? dataset.shap ?? dataset.weight ?? []).sort())"""
GONE = "Python has stopped or restarted."
THREADS = "[t.name for t in __import__('threading').enumerate() if 'whyglass' in t.name]"


def show_every_kind(tab):
    tab.show(EVERY_KIND)
    return settled(tab, KINDS)


def settled(tab, count):
    views = tab.page.locator(".whyglass")
    expect(views).to_have_count(count, timeout=90_000)
    tab.settle()
    return views


def assert_gone(tab, count, cure):
    views = settled(tab, count)
    for view in views.all():
        expect(view.locator("> [role=alert]")).to_contain_text(GONE, timeout=60_000)
        expect(view.locator("> [role=alert]")).to_contain_text(cure)
        expect(view.locator("> [inert] > *").first).to_have_css(
            "filter", "grayscale(1) opacity(0.3)"
        )


def test_every_kind_survives_a_reload_and_a_lost_connection(lab):
    views = show_every_kind(lab)
    lab.run("w.row = 3; w.cohort = scenes.loans()[1]['age'] > 50")
    lab.run("views[2].row = 9; views[3].document = 4")
    lab.settle()
    type_value(views.first, "age", "61")
    views.last.get_by_role("button", name="tutorial").click()
    lab.until("w.edits == {'age': 61}")
    lab.settle()
    assert_shows(views.first, 3, age=61)
    before = views.evaluate_all(NUMBERS)
    assert all(before)

    lab.reload()
    assert settled(lab, KINDS).evaluate_all(NUMBERS) == before
    assert_shows(views.first, 3, age=61)
    size = lab.value("len(w.selection)")
    expect(views.first.get_by_label("Cohort", exact=True)).to_have_attribute("data-size", str(size))

    with lab.disconnected():
        expect(lab.page.get_by_text("Python cannot be reached.")).to_have_count(KINDS)
    lab.settle()
    type_value(views.first, "age", "22")
    lab.settle()
    assert_shows(views.first, 3, age=22)


def test_a_view_that_was_slow_to_load_still_hears_its_kernel(lab):
    lab.page.evaluate(
        """() => {
          window.patient = AbortSignal.timeout;
          AbortSignal.timeout = () => {
            window.hurried = true;
            return { addEventListener: (_, expire) => expire() };
          };
        }"""
    )
    try:
        view = lab.show(LOANS + "; w.row = 2; w")
    finally:
        lab.page.evaluate("() => { AbortSignal.timeout = window.patient }")
    assert_shows(view, 2)
    lab.run("w.row = 5")
    lab.settle()
    assert_shows(view, 5)
    assert lab.page.evaluate("() => window.hurried")
    # The page logs this only if nothing was waiting for the model yet.
    assert set(lab.errors) <= {"[anywidget] Failed to initialize model."}
    lab.errors.clear()


def test_removed_views_leave_no_thread_and_let_go_of_their_models(lab):
    lab.run("import gc, weakref")
    show_every_kind(lab)
    lab.run("first = [weakref.ref(view) for view in views]")
    show_every_kind(lab)
    lab.until("(gc.collect(), not any(ref() for ref in first))[1]")

    # What is on screen works without a name, and what has a name works off screen.
    lab.run("second = [weakref.ref(view) for view in views[1:]]; del views; gc.collect()")
    assert lab.value("all(ref() for ref in second)")
    lab.page.evaluate("() => jupyterapp.commands.execute('notebook:clear-cell-output')")
    lab.until("(gc.collect(), not any(ref() for ref in second))[1]")
    lab.until(f"not {THREADS}")
    assert_shows(lab.show("w.row = 8; display(w)"), 8)


@pytest.mark.parametrize("ending", ["close", "clear", "delete", "again", "tab"])
def test_work_stops_with_its_view(lab, ending):
    lab.show(SLOW)
    lab.run("model.endless(w)")
    lab.page.locator("[data-row='3']").click()
    lab.until("model.steps > 2")
    if ending == "close":
        lab.run("w.close()")
    elif ending == "again":
        lab.start("")
    elif ending == "tab":
        url = lab.page.evaluate(f"() => {NOTEBOOK}.context.path")
        lab.leave()
        lab.open(url)
    else:
        command = {"clear": "clear-cell-output", "delete": "delete-cell"}[ending]
        lab.page.evaluate("name => jupyterapp.commands.execute('notebook:' + name)", command)
    lab.until(f"model.stopped and not {THREADS}")
    if ending != "tab":
        lab.run("import gc, weakref; ref = weakref.ref(model); del model, w")
        lab.until("(gc.collect(), ref() is None)[1]")


def test_views_work_while_a_cell_runs_and_after_an_interrupt(lab):
    lab.start(EVERY_KIND + UNTIL_INTERRUPTED)
    try:
        views = settled(lab, KINDS)
        assert all(views.evaluate_all(NUMBERS))
        type_value(views.first, "age", "61")
        lab.settle()
        assert_shows(views.first, 0, age=61)
    finally:
        lab.interrupt()
    lab.until("w.edits == {'age': 61}")


def test_an_interrupt_leaves_background_work_to_finish(lab):
    view = lab.show(SLOW)
    lab.run("model.gate.clear()")
    view.locator("[data-row='3']").click()
    type_value(view, "a", "17")
    lab.until("model.waiting")
    lab.interrupt()
    lab.occupy("w.explanation")
    lab.release()
    lab.run("model.gate.set()")
    lab.settle()
    assert prediction(view) == pytest.approx(slider_value(view, "a") * slider_value(view, "b"))
    assert view.get_by_role("alert").count() == 0


def test_a_restart_and_a_shutdown_are_said_plainly(lab):
    show_every_kind(lab)
    lab.page.evaluate(f"() => {NOTEBOOK}.sessionContext.restartKernel()")
    assert_gone(lab, KINDS, "Run its cell again")

    view = lab.show(SLOW)
    assert view.get_by_role("alert").count() == 0
    lab.run("model.endless(w)")
    view.locator("[data-row='3']").click()
    lab.until("model.steps > 2")
    lab.page.evaluate(f"() => {NOTEBOOK}.sessionContext.shutdown()")
    try:
        assert_gone(lab, 1, "Run its cell again")
    finally:
        lab.page.evaluate(
            f"async () => void await {NOTEBOOK}.sessionContext.changeKernel({{ name: 'python3' }})"
        )


def test_voila_starts_afresh_on_a_reload_and_says_when_its_kernel_dies(voila):
    view = voila.show("import os; print('pid', os.getpid())\n" + LOANS)
    type_value(view, "age", "61")
    voila.settle()
    os.kill(int(voila.page.get_by_text("pid ").text_content().split()[1]), signal.SIGKILL)
    assert_gone(voila, 1, "Reload the page.")
    voila.page.reload()
    voila.settle()
    assert_shows(view, 0)
