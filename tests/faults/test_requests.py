"""Each way in which a model can misbehave, in each request of each widget."""

import re
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest
from faults import patients
from faults.calls import METHODS, WIDGETS, assert_same, leaves, requests_of
from faults.patients import CHANGED, FATAL, HARMLESS, Classifier, Patient, X, y
from widgets.visitor import Visitor

import whyglass as wg

every_widget = pytest.mark.parametrize("widget", WIDGETS)
# These show the data or the layout, and nothing of the model's.
WITHOUT_MODEL = {
    *("_alive", "_left", "_recheck", "alive", "left", "content", "describe_cohort", "data.pair"),
    *("row.controls", "row.parse", "row.force", "row.waterfall", "boundaries.held"),
    *("boundaries.about", "importance.scorers", "effects.strengths"),
}


def answers(visitor):
    """By request, its parts or its error."""
    found = {}
    for name, params in requests_of(visitor.view).items():
        try:
            parts = visitor.ask(name, **params)
        except RuntimeError as error:
            found[name] = str(error)
        else:
            found[name] = parts
    return found


def numbers(name, parts):
    """The Row view's parts add up, in pieces of any size; elsewhere the last replaces the rest."""
    found = leaves(parts if name.startswith("row.") else parts[-1:])
    flat = np.concatenate([[], *(np.ravel(leaf) for leaf in found if not isinstance(leaf, str))])
    return set(flat[np.isfinite(flat)].tolist())


def assert_healthy(widget, found):
    for name, expected in healthy(widget).items():
        assert isinstance(found[name], str) == isinstance(expected, str), (name, found[name])
        if not isinstance(expected, str):
            assert numbers(name, found[name]) == numbers(name, expected), name


def opened(widget, fault=None):
    patient = Patient()
    patient.fault = fault
    return patient, Visitor(WIDGETS[widget](patient))


@cache
def healthy(widget):
    return answers(opened(widget)[1])


@every_widget
def test_the_requests_are_well_formed(widget):
    refused = {name: text for name, text in healthy(widget).items() if isinstance(text, str)}
    assert set(refused) <= {"effects.strengths"}, refused  # That one is for trees.


@every_widget
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (patients.raises, FATAL[patients.raises]),
        (patients.on_other_rows(patients.one_nan), FATAL[patients.one_nan]),
        (patients.a_row_short, FATAL[patients.a_row_short]),
    ],
    ids=["raises", "nan", "shape"],
)
def test_a_fault_is_shown_and_the_widget_recovers(widget, fault, message):
    patient, visitor = opened(widget)
    patient.fault = fault
    found = answers(visitor)
    told = {n for n, parts in found.items() if re.search(message, repr(leaves(parts)))}
    assert told
    for name in set(found) - told:
        expected = healthy(widget)[name]
        if isinstance(found[name], str):
            assert found[name] == expected, name
        else:
            assert numbers(name, found[name]) <= numbers(name, expected), name
    patient.fault = None
    assert_healthy(widget, answers(visitor))


@every_widget
def test_a_model_may_overwrite_its_input_and_its_output(widget):
    def both(patient, inputs, answer):
        for fault in HARMLESS:
            answer = fault(patient, inputs, answer)
        return answer

    assert_healthy(widget, answers(opened(widget, both)[1]))


@every_widget
def test_every_request_notices_a_change_even_with_its_answer_remembered(widget):
    patient, visitor = opened(widget)
    answers(visitor)
    patient.weight = 2.0
    answered = {name for name, found in answers(visitor).items() if CHANGED not in str(found)}
    assert answered <= WITHOUT_MODEL


@pytest.mark.parametrize(
    ("widget", "read"),
    [
        *((widget, "explanation") for widget in ("explorer", "comparison", "text", "image")),
        ("explorer", "scenarios"),
        ("explorer", "save_html"),
        ("text", "prediction"),
    ],
)
def test_what_python_reads_of_a_widget_notices_a_change(widget, read, tmp_path):
    patient, visitor = opened(widget)
    getattr(visitor.view, read)
    patient.weight = 2.0
    with pytest.raises(ValueError, match=CHANGED):
        getattr(visitor.view, read)(tmp_path / "page.html")
    assert not list(tmp_path.iterdir())


def test_widgets_and_a_cell_share_a_slow_model_that_is_not_thread_safe():
    patient = Patient()
    patient.fault = patients.slow
    model = Classifier(patient)
    explainer = wg.Explainer(model, X, y)
    expected = METHODS["shap"](explainer)
    visitors = [Visitor(explainer.explore()), Visitor(wg.explore(model, X, y))]
    with ThreadPoolExecutor(2) as pool:
        running = [pool.submit(answers, visitor) for visitor in visitors]
        for _ in range(20):
            assert_same(METHODS["shap"](explainer), expected)
    for found in running:
        assert_healthy("explorer", found.result())
    assert patient.overlapped == 0
