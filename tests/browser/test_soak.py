"""After thousands of hasty interactions the screen is right, and nothing has piled up."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from browser import scenes
from browser.gestures import listed_rows, open_tab, slider
from browser.shown import assert_shows
from browser.test_life_cycle import NUMBERS, THREADS
from playwright.sync_api import expect

import whyglass as wg
from whyglass.methods.summary import summarise

MONKEY = f"({Path(__file__).with_name('monkey.js').read_text()})"
START = """import gc, psutil, whyglass as wg
from browser import media, rivals, scenes
X = scenes.loans()[1]
"""
ROUNDS, STEPS = 20, 105
TEXTS = ["25", "47.5", "63", "300", "-4", "", "3O", "stolen card abroad"]
SCENARIO = [
    "w.row = #",
    "w.row = #; w.edits = {'income': #.5}",
    "w.edits = {'age': #, 'city': 'Oslo'}",
    "w.target = ['lost', 'repaid'][# % 2]",
    "w.feature = X.columns[# % 3]",
]
EXPLORER = [
    *SCENARIO,
    "w.scale = ['auto', 'prediction'][# % 2]",
    "w.cohort = X['age'] > #",
    "w.cohort = None",
    "w.tab = 'row'",
    "len(w.scenarios) < 20 and w.pin()",
]
# Bytes in use. The resident size also counts what the allocator keeps after it is freed.
KERNEL_SIZE = "[gc.collect(), len(gc.get_objects()), sum(psutil.heap_info()[:2])][1:]"
# What is imported on first use is no leak, but chance decides when that is.
IMPORTS = """import pkgutil, sklearn.feature_selection, whyglass
for module in pkgutil.walk_packages(whyglass.__path__, 'whyglass.'):
    module.name.endswith('__main__') or __import__(module.name)
"""


def play(lab, view, seed, steps, lines):
    lab.run("w._picture.close()")  # Drawing one at each checkpoint would take most of the time.
    counts = view.evaluate(MONKEY, {"seed": seed, "steps": steps, "lines": lines, "texts": TEXTS})
    rest(lab)
    return counts


def rest(lab):
    """Changes to traits go one at a time, so several round trips may follow the last action."""
    for _ in range(2):
        lab.settle()
        lab.until("not w._requests._open")
    lab.settle()


def assert_current(lab, view):
    """Whichever panel is open shows what a new Explainer gives for the state that Python has."""
    model, X, y = scenes.loans()
    state = lab.value("[w.row, w.edits, w.target, w.scale, w.tab, w.cohort is not None]")
    row, edits, target, scale, tab, has_cohort = state
    edits = {name: np.nan if value is None else value for name, value in edits.items()}
    members = X.index.isin(lab.value("w.selection.index.tolist()"))
    chances = model.predict_proba(X)[:, list(model.classes_).index(target)]
    chips = view.get_by_role("status", name="Cohort")
    sizes = chips.evaluate_all("all => all.map(chip => +chip.dataset.size)")
    assert sizes == [members.sum()] * has_cohort
    if tab == "cohorts" and 0 < members.sum() < len(X):
        shown = view.locator("[data-measure=score]").evaluate_all(
            "all => all.map(cell => +cell.dataset.value)"
        )
        assert shown == pytest.approx([model.score(X[s], y[s]) for s in (members, ~members)])
    if tab != "row":
        chip = view.get_by_role("status", name="Selected row")
        assert chip.locator("b").text_content() == f"Row {X.index[row]}" + ", edited" * bool(edits)
        open_tab(view, "Row")
        rest(lab)

    assert_shows(view, row, target, scale, **edits)
    edited = X.iloc[[row]].assign(**edits)
    for name in ("age", "income"):
        shown = float(slider(view, name).get_attribute("aria-valuenow") or "nan")
        np.testing.assert_equal(shown, edited[name].iloc[0])
    fresh = wg.Explainer(model, X, target=target, scale=scale).shap(edited)
    assert view.locator(".wg-words p").text_content() == summarise(fresh)
    rows = listed_rows(view)
    assert members[rows].all()
    listed = [float(text.strip("<>%")) for text in view.locator("td.wg-strong").all_inner_texts()]
    np.testing.assert_allclose(listed, 100 * chances[rows], atol=0.51)
    assert view.locator("[data-dimmed=true]").count() == 0


def sizes(lab, view):
    """What the kernel and the page hold, with the same things on screen each time."""
    lab.run("w.tab = 'data'; w.row = 0; w.edits = {}; w.cohort = None; w.feature = 'age'")
    rest(lab)
    lab.run("w.tab = 'row'")
    rest(lab)
    lab.until(f"not {THREADS}")
    objects, memory = lab.value(KERNEL_SIZE)
    session = lab.page.context.new_cdp_session(lab.page)
    for _ in range(2):
        session.send("HeapProfiler.collectGarbage")
    page = session.send("Memory.getDOMCounters")
    return {
        "objects": objects,
        "memory": memory,
        "threads": lab.value("psutil.Process().num_threads()"),
        "heap": session.send("Runtime.getHeapUsage")["usedSize"],
        "nodes": page["nodes"],
        "listeners": page["jsEventListeners"],
    }


def test_the_explorer_stays_right_and_does_not_grow(lab):
    view = lab.show(IMPORTS + START + "w = wg.explore(*scenes.loans()); display(w)")
    done, held = Counter(), []
    for seed in range(ROUNDS):
        lab.run(f"w.tab = w.panels[{seed} % len(w.panels)]")
        lab.settle()
        done.update(play(lab, view, seed, STEPS, EXPLORER))
        assert_current(lab, view)
        assert lab.errors == []
        # The first half fills the caches, and loads every panel's code.
        if seed % 5 == 4:
            held.append(sizes(lab, view))
    assert done.total() > 2000
    assert min(done[kind] for kind in ("row", "drag", "type", "brush", "sort", "python")) > 20
    slack = {
        "objects": 5000,
        "memory": 10e6,
        "threads": 0,
        "heap": 2e6,
        "nodes": 50,
        "listeners": 10,
    }
    grown = {name: held[-1][name] - held[1][name] for name in slack}
    assert {name: size for name, size in grown.items() if size > slack[name]} == {}

    # Every panel, from the caches that all this has filled, and from a new Explainer.
    lab.run("w.row = 11; w.edits = {'age': 40}; w.cohort = X['age'] > 30; w._pins = ()")
    lab.show(
        "names = ['row', 'edits', 'feature', 'target', 'scale', 'cohort', 'pinned']\n"
        "new = wg.explore(*scenes.loans(), **{name: getattr(w, name) for name in names})\n"
        "display(w, new)"
    )
    views = lab.page.locator(".whyglass")
    expect(views).to_have_count(2)
    for tab in lab.value("w.panels"):
        lab.run(f"w.tab = new.tab = {tab!r}")
        rest(lab)
        lab.until("not new._requests._open")
        old, new = views.all_inner_texts()
        assert old == new


OTHERS = {
    "comparison": ("wg.compare(*rivals.additive()", SCENARIO, "row edits target scale feature"),
    "text": (
        "wg.explore_text(*media.messages()",
        ["w.document = #", "w.text = 'refund # iban'", "w.method = 'shap'", "w.target = 'card'"],
        "document text dropped target method",
    ),
    "image": (
        "wg.explore_image(*media.digits(), fill=0",
        ["w.image = #", "w.target = # % 10", "w.method = 'lime'"],
        "image hidden target method",
    ),
    "game": ("wg.ShapleyGame.boy_in_tree(", ["w.payoffs = dict.fromkeys(w.payoffs, #)"], "payoffs"),
}


@pytest.mark.parametrize("kind", OTHERS)
def test_every_other_kind_ends_as_a_new_one_begins(lab, kind):
    call, lines, names = OTHERS[kind]
    view = lab.show(START + f"w = {call}); display(w)")
    play(lab, view, 0, 150, lines)
    shown = view.evaluate(f"view => ({NUMBERS})([view])[0]")
    assert shown
    lab.show(
        f"old, w = w, {call})\n"
        f"for name in {names.split()}: setattr(w, name, getattr(old, name))\n"
        "display(w)"
    )
    rest(lab)
    fresh = view.evaluate(f"view => ({NUMBERS})([view])[0]")
    np.testing.assert_allclose(np.sort(np.double(shown)), np.sort(np.double(fresh)), atol=1e-5)
