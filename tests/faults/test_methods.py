"""Each way in which a model can misbehave, in each public method."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial

import numpy as np
import pytest
from faults import patients
from faults.calls import DATA_METHODS, FUNCTIONS, METHODS, TREE_METHODS, assert_same
from faults.patients import CHANGED, FATAL, HARMLESS, Classifier, Patient, X, y
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import whyglass as wg

CASES = [*METHODS, *FUNCTIONS, "permutation_importance of a function"]
every_case = pytest.mark.parametrize("case", CASES)


def prepared(case, fault=None):
    """A patient, and a call that keeps its Explainer from one time to the next."""
    patient = Patient()
    patient.fault = fault
    if case in FUNCTIONS:
        return patient, partial(FUNCTIONS[case], patient)
    name = case.removesuffix(" of a function")
    explainer = wg.Explainer(Classifier(patient) if name == case else patient, X, y)
    return patient, partial(METHODS[name], explainer)


@cache
def healthy(case):
    return prepared(case)[1]()


def test_no_method_is_left_out():
    listed = {name.split()[0] for name in METHODS | TREE_METHODS | DATA_METHODS}
    public = {name for name in dir(wg.Explainer) if not name.startswith("_")}
    assert public - listed == {"explore", "background"}


@every_case
@pytest.mark.parametrize("fault", FATAL)
def test_a_fault_is_reported_and_leaves_nothing_behind(case, fault):
    patient, call = prepared(case)
    faults = [patients.on_other_rows(fault), fault]
    if fault is patients.a_column_more and case in FUNCTIONS:
        faults.pop()  # A function that does so from the start has three outputs.
    for patient.fault in faults:
        with pytest.raises((ValueError, ZeroDivisionError), match=FATAL[fault]):
            call()
    patient.fault = None
    assert_same(call(), healthy(case))


@every_case
@pytest.mark.parametrize("fault", HARMLESS)
def test_a_model_may_overwrite_its_input_and_its_output(case, fault):
    before = X.copy(), patients.IMAGES.copy()
    _, call = prepared(case, fault)
    first, second = call(), call()
    assert_same([first, second], [healthy(case)] * 2)
    assert_same([X, patients.IMAGES], before)


@every_case
def test_a_random_model_is_refused(case):
    with pytest.raises(ValueError, match="different answers for the same inputs"):
        prepared(case, patients.noisy)[1]()


@every_case
def test_a_model_that_changes_midway_is_refused(case):
    def change(patient, inputs, answer):
        patient.weight = 2.0
        return answer

    patient, call = prepared(case)
    patient.fault = patients.on_other_rows(change)
    with pytest.raises(ValueError, match=CHANGED):
        call()


@every_case
def test_an_interrupt_at_any_call_leaves_no_lock_thread_or_half_filled_cache(case):
    threads = set(threading.enumerate())
    patient, call = prepared(case)
    interrupts = 0
    for later in (1, 2, 3, 5):
        patient.fault = patients.at_call(len(patient.sizes) + later, patients.interrupted)
        try:
            assert_same(call(), healthy(case))
        except KeyboardInterrupt:
            interrupts += 1
    # A widget's work ahead of need may take an interrupt that is meant for the call.
    assert interrupts or case == "compare"
    patient.fault = None
    with ThreadPoolExecutor(1) as other:
        assert_same(other.submit(call).result(60), healthy(case))
    for thread in set(threading.enumerate()) - threads:
        thread.join(60)
        assert not thread.is_alive()


def test_explainers_that_share_a_model_call_it_one_at_a_time():
    patient = Patient()
    patient.fault = patients.slow
    estimator = Classifier(patient)
    models = [
        estimator,
        make_pipeline(FunctionTransformer(), estimator),
        estimator.predict_proba,
        lambda rows: estimator.predict_proba(rows),
        partial(Classifier.predict_proba, estimator),
    ]

    def own_scorer(model, rows, truth):
        return np.mean(model.predict(rows) == truth)

    def work(model):
        explainer = wg.Explainer(model, X, y, target=1)
        if model is estimator:
            explainer.permutation_importance(scoring=own_scorer)
        return [METHODS[name](explainer).to_frame() for name in ("shap", "pdp", "ale", "lime")]

    with ThreadPoolExecutor(len(models)) as pool:
        first, *others = pool.map(work, models)
    assert patient.overlapped == 0
    assert_same(first[0], healthy("shap").to_frame())
    assert_same(others, [first] * len(others))


def test_unrelated_models_do_not_wait_for_each_other():
    first, second = (wg.Explainer(Classifier(Patient()), X) for _ in range(2))
    with ThreadPoolExecutor(1) as other, first._context.model.lock:
        assert_same(other.submit(METHODS["shap"], second).result(60), healthy("shap"))


def test_a_model_that_takes_only_real_rows_can_still_be_watched():
    real = set(map(tuple, X.to_numpy()))
    patient = Patient()

    def strict(rows):
        assert real.issuperset(map(tuple, rows.to_numpy()))
        return patient(rows)

    explainer = wg.Explainer(strict, X, y)
    patient.weight = 2
    with pytest.raises(ValueError, match=CHANGED):
        explainer.shap()


def test_rounding_in_the_last_digits_is_not_randomness():
    def rounded(patient, inputs, answer):
        return answer * (1 + 1e-7 * (len(patient.sizes) % 2))

    found = prepared("shap", rounded)[1]()
    np.testing.assert_allclose(found.values, healthy("shap").values, atol=1e-6)


@pytest.mark.parametrize("payoff", [np.nan, np.inf, None, "1", [1, 2]])
def test_a_game_refuses_a_payoff_that_is_no_finite_number(payoff):
    game = wg.ShapleyGame(["a", "b"], len)
    with pytest.raises(ValueError, match=r"frozenset\(\['a'\]\).*finite number"):
        game.payoffs = lambda coalition: payoff if coalition == {"a"} else 0
    assert game.values == {"a": 1, "b": 1}
