import numpy as np
import pandas as pd
import pytest
from scipy import stats
from widgets.visitor import Visitor

import whyglass as wg

COHORT = [{"column": 1, "min": 0}]


@pytest.fixture(scope="module")
def X():
    rng = np.random.default_rng(0)
    z = rng.normal(size=(3000, 3))
    text = rng.choice(list("xyz"), 3000)
    frame = {"text": text, "a": z[:, 0], "b": np.exp(z[:, 1]), "c": z[:, 0] + z[:, 2]}
    return pd.DataFrame(frame, index=np.arange(3000) + 5000)


@pytest.fixture(scope="module")
def visitor(X):
    return Visitor(wg.explore(lambda rows: rows["a"], X))


@pytest.mark.parametrize(
    ("measure", "oracle"), [("variance", pd.Series.var), ("shapiro", lambda v: stats.shapiro(v)[0])]
)
def test_bars_follow_the_cohort_and_name_columns_by_their_place_in_x(X, visitor, measure, oracle):
    answer = visitor.ask("data.columns", measure=measure, most=2, target=0, cohort=COHORT)[-1]
    bars, scores = answer["data"]["bars"], X[X["a"] >= 0].iloc[:, 1:].apply(oracle).nlargest(2)
    assert X.columns[bars["column"].astype(int)].tolist() == scores.index.tolist()
    np.testing.assert_allclose(bars["value"], scores)
    assert answer["notes"] == ["The largest 2 of 3 columns.", "Left out (not numbers): text."]


@pytest.mark.parametrize("measure", ["pearson", "kendall"])
def test_cells_follow_the_cohort(X, visitor, measure):
    parts = visitor.ask("data.pairs", measure=measure, most=10, target=0, cohort=COHORT)
    cells, rows = parts[-1]["data"]["cells"], X[X["a"] >= 0]
    pairs = zip(cells["a"].astype(int), cells["b"].astype(int), strict=True)
    expected = [rows.iloc[:, a].corr(rows.iloc[:, b], measure) for a, b in pairs]
    np.testing.assert_allclose(cells["value"], expected)
    first_look = f"Measured on 300 of {len(rows):,} rows."
    assert (first_look in parts[0]["notes"]) == (measure == "kendall")
    assert first_look not in parts[-1]["notes"]


def test_what_cannot_be_measured_says_why(visitor):
    with pytest.raises(RuntimeError, match="Pass y"):
        visitor.ask("data.columns", measure="mutual_information", most=10, target=0)
    with pytest.raises(RuntimeError, match="no rows to measure"):
        visitor.ask("data.pairs", measure="pearson", most=10, target=0, cohort=[{"rows": []}])


def test_a_pair_draws_a_sample_that_holds_a_small_cohort_whole(X, visitor):
    answer = visitor.ask("data.pair", a=0, b=1, cohort=[{"column": 1, "min": 2}])[0]
    points = pd.DataFrame(answer["data"]["points"])
    rows = X.iloc[points["row"].astype(int)]
    np.testing.assert_array_equal(points["x"], rows["a"])
    assert [answer["axes"]["y"]["keys"][round(y)][1] for y in points["y"]] == rows["text"].tolist()
    assert points["name"].tolist() == rows.index.astype(str).tolist()
    assert set(points["row"][points["inside"]]) == set(np.flatnonzero(X["a"] >= 2))
    assert answer["notes"][0].startswith(f"{len(points):,} of 3,000 rows")


def test_the_selected_row_is_drawn_though_the_sample_left_it_out():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(3000, 2)), columns=["a", "b"])
    visitor = Visitor(wg.explore(lambda rows: rows["a"], X))
    sampled = set(visitor.ask("data.pair", a=0, b=1)[0]["data"]["points"]["row"])
    row = max(set(X.index) - sampled)
    points = pd.DataFrame(visitor.ask("data.pair", a=0, b=1, row=row)[0]["data"]["points"])
    assert len(points) == len(sampled)
    assert points.set_index("row").loc[row, ["x", "y"]].tolist() == X.loc[row].tolist()
