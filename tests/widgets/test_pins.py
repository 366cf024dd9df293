import numpy as np
import pandas as pd
import polars as pl
import pytest
from browser.scenes import fussy, loans

import whyglass as wg
from whyglass.widgets.pins import LONGEST_NAME, MOST_PINS


def test_scenarios_come_back_whole_with_the_models_own_predictions():
    model, X, y = loans()
    explorer = wg.explore(model, X, y, row=3, edits={"age": 30})
    assert explorer.scenarios.empty
    explorer.pin("younger")
    explorer.row = 5
    explorer.edits = {"city": "Oslo", "income": 12.5}
    explorer.pin()
    rows = pd.concat([X.iloc[[3]].assign(age=30), X.iloc[[5]].assign(city="Oslo", income=12.5)])
    rows.index = pd.Index(["younger", "Scenario 2"], name="scenario")
    frame = explorer.scenarios
    pd.testing.assert_frame_equal(frame[X.columns], rows)
    np.testing.assert_allclose(frame[["P(lost)", "P(repaid)"]], model.predict_proba(rows))


def test_dtypes_and_a_column_named_like_the_prediction_are_kept():
    X = pd.DataFrame(
        {
            "prediction": np.float32([0.1, 0.2, 0.3]),
            "count": pd.array([1, None, 2**60 + 1], "Int64"),
            "size": pd.Categorical(["s", "m", None], ["s", "m", "l"], ordered=True),
            "day": pd.to_datetime(["2020-01-01", "2020-01-02", "2020-01-03"]),
        }
    )
    explorer = wg.explore(lambda rows: rows["prediction"] * 2, X)
    explorer.edits = {"prediction": 0.5, "count": None, "size": "l", "day": "2021-05-06"}
    explorer.pin()
    explorer.row = 2
    explorer.pin()
    frame = explorer.scenarios
    pd.testing.assert_frame_equal(frame[X.columns][1:], X[2:].set_axis(frame.index[1:]))
    assert frame["prediction (2)"].tolist() == pytest.approx([1.0, 0.6])


@pytest.mark.parametrize("container", [np.asarray, pl.DataFrame])
def test_other_containers_give_a_frame_too(container):
    X = container(np.arange(6.0).reshape(3, 2))
    explorer = wg.explore(lambda rows: np.asarray(rows).sum(axis=1), X, row=1, edits={0: 7})
    assert explorer.scenarios.shape == (0, 3)
    explorer.pin()
    assert explorer.scenarios.to_numpy().tolist() == [[7, 3, 10]]


def test_a_scenario_that_the_model_refuses_has_no_prediction():
    explorer = wg.explore(*fussy())
    explorer.pin()
    explorer.edits = {"a": 95}
    explorer.pin()
    np.testing.assert_array_equal(explorer.scenarios["prediction"], [10, np.nan])


def test_names_stay_distinct_from_python_and_from_the_browser():
    explorer = wg.explore(*fussy())
    for name in ["Scenario 2", None, "a", "a"]:
        explorer.pin(name)
    assert explorer.scenarios.index.tolist() == ["Scenario 2", "Scenario 3", "a", "a (2)"]
    long = {"name": "x" * LONGEST_NAME, "row": 0, "edits": []}
    explorer.set_state({"_pins": [long] * MOST_PINS})
    names = explorer.scenarios.index
    assert names.nunique() == MOST_PINS
    assert names.str.len().max() == LONGEST_NAME
    with pytest.raises(ValueError, match="At most 24"):
        explorer.pin()
    with pytest.raises(ValueError, match="name takes text"):
        explorer.pin(3)
