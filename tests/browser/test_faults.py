import pytest
from browser.gestures import prediction, type_value
from faults.patients import CHANGED, Patient, X
from playwright.sync_api import expect

START = """import whyglass as wg
from faults import patients
patient = patients.Patient()
w = wg.explore(patients.Classifier(patient), patients.X, patients.y); w"""


def test_a_failing_model_is_reported_until_it_recovers_and_a_changed_one_for_good(lab):
    view = lab.show(START)
    alerts, status = view.get_by_role("alert"), view.locator("[aria-label=Prediction]")
    lab.run("patient.fault = patients.one_nan; w.row = 3")
    expect(alerts.first).to_contain_text("NaN or infinity")
    lab.settle()
    assert status.get_attribute("data-value") is None

    lab.run("patient.fault = None; w.row = 5")
    lab.run("w.row = 3")
    expect(alerts).to_have_count(0)
    lab.settle()
    assert prediction(view) == pytest.approx(Patient()(X[3:4])[0, 1])

    # With the focus already there and no work under way, it is the edit that finds out.
    view.get_by_label("a value", exact=True).focus()
    lab.settle()
    lab.until("not w._requests._open")
    lab.run("patient.weight = 2")
    type_value(view, "a", "2.5")
    expect(alerts.first).to_contain_text(CHANGED)
    lab.settle()
    assert status.get_attribute("data-value") is None


def test_a_changed_model_is_reported_as_soon_as_the_pointer_returns(lab):
    view = lab.show(START)
    lab.page.mouse.move(0, 0)
    lab.until("not w._requests._open")
    lab.run("patient.weight = 2")
    view.get_by_text("What drives this prediction?").hover(force=True)
    expect(view).to_have_attribute("data-link", "outdated")
