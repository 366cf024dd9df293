import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from browser.scenes import loans
from widgets.visitor import Visitor

import whyglass as wg


def size(explorer):
    """Of the cohort that a browser would send back."""
    sent = json.loads(json.dumps(explorer.get_state()["cohort"]))
    return Visitor(explorer).ask("describe_cohort", cohort=sent)[0]["size"]


def test_filters_and_masks_select_rows_of_x():
    model, X, y = loans()
    explorer = wg.explore(model, X, y)
    assert explorer.cohort is None
    pd.testing.assert_frame_equal(explorer.selection, X)
    for cohort, mask in [
        (X["age"] > 60, X["age"] > 60),
        ({"column": "city", "levels": ["Oslo", None]}, X["city"] == "Oslo"),
        ([{"on": "error", "levels": ["wrong"]}], model.predict(X) != y),
        ([{"on": "truth", "levels": ["lost"]}], y == "lost"),
        ([{"on": "prediction", "min": 0.8}], model.predict_proba(X)[:, 1] >= 0.8),
        (X["age"] > 99, X["age"] > 99),
    ]:
        explorer.cohort = cohort
        pd.testing.assert_frame_equal(explorer.selection, X[mask])
        assert size(explorer) == mask.sum()
    explorer.cohort = []
    assert explorer.cohort is None


def test_a_browsers_filters_come_by_position_and_need_no_correction():
    explorer = wg.explore(*loans())
    sent = [
        {"on": "column", "column": 0, "min": 30, "max": 50.5},
        {"on": "column", "column": 2, "levels": ['"Oslo"']},
        {"on": "prediction", "target": 0, "max": 0.5},
    ]
    explorer.set_state({"cohort": sent})
    assert explorer.cohort == [
        {"on": "column", "column": "age", "min": 30, "max": 50.5},
        {"on": "column", "column": "city", "levels": ["Oslo"]},
        {"on": "prediction", "target": "lost", "max": 0.5},
    ]
    assert explorer.get_state()["cohort"] == sent
    explorer.set_state({"cohort": [{"column": 0, "min": 9, "max": 1}]})
    assert explorer.get_state()["cohort"] == sent


def test_dates_and_large_identifiers_survive_the_round_trip():
    days = pd.date_range("2024-03-20", periods=20, tz="Europe/Oslo")
    X = pd.DataFrame({"day": days, "id": 2**60 + np.arange(20), "a": np.arange(20.0)})
    explorer = wg.explore(lambda rows: rows["a"], X)
    explorer.cohort = {"column": "day", "min": "2024-04-01"}
    assert size(explorer) == 8
    explorer.cohort = {"column": "id", "min": 2**60 + 17}
    assert size(explorer) == 3


def test_a_long_mask_stays_in_the_kernel():
    X = pl.DataFrame({"a": np.arange(100_000)})
    explorer = wg.explore(lambda rows: rows["a"].to_numpy(), X, cohort=X["a"] % 2 == 0)
    sent = explorer.get_state()["cohort"]
    assert len(json.dumps(sent)) < 100
    explorer.set_state({"cohort": [*sent, {"column": 0, "max": 4}]})
    assert explorer.selection["a"].to_list() == [0, 2, 4]


@pytest.mark.parametrize(
    ("cohort", "message"),
    [("age > 3", "boolean mask"), ([True], "has 1 values"), ({"column": "agee", "min": 1}, "age")],
)
def test_a_bad_cohort_raises_and_changes_nothing(cohort, message):
    explorer = wg.explore(*loans(), cohort={"column": "age", "min": 30})
    with pytest.raises(ValueError, match=message):
        explorer.cohort = cohort
    with pytest.raises(TypeError, match="Assign a cohort whole"):
        explorer.cohort.append(cohort)
    assert explorer.cohort == [{"on": "column", "column": "age", "min": 30}]
