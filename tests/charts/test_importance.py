"""Rankings side by side, elimination, and a pair of columns."""

import numpy as np
import pandas as pd
import pytest
from oracles.drawing import drawn, words
from sklearn.tree import DecisionTreeRegressor

import whyglass as wg
from whyglass import charts
from whyglass.data.column import Column

NAMES = ["</script><b>", "a.b", "x[0]", "it's"]
X = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 4)), columns=NAMES)
Y = 3 * X["a.b"] + X["x[0]"]


@pytest.fixture(scope="module")
def explainer():
    return wg.Explainer(DecisionTreeRegressor(max_depth=3, random_state=0).fit(X, Y), X, Y)


def data(chart, name):
    return pd.DataFrame(chart["datasets"][name])


def test_names_are_drawn_as_they_are(explainer):
    shuffled, splits = explainer.permutation_importance(), explainer.tree_importance()
    together = shuffled.beside(explainer.shap(X[:5]), splits)
    assert {"permutation", "mean |SHAP|", "gain", "cover", "frequency"} <= set(words(together))
    assert "Permutation: the drop in R², on 60 rows." in words(together)
    others = [shuffled, splits, explainer.rank1d(), explainer.rank2d()]
    for chart in [together, *(result.chart() for result in others)]:
        assert set(NAMES) <= set(words(chart))


def test_only_rankings_of_the_same_columns_go_side_by_side(explainer):
    grouped = explainer.permutation_importance(groups={"both": NAMES[:2]})
    with pytest.raises(ValueError, match="same columns"):
        grouped.beside(explainer.tree_importance())


def test_a_dissenting_ranking_is_marked_and_its_favourite_shown():
    usual = np.arange(500.0)[::-1]
    odd = np.where(np.arange(500) == 400, 1000, usual)
    cells = charts.rankings_data.datasets(range(500), {"a": usual, "b": usual, "c": odd})["cells"]
    assert cells["column"].nunique() == 20
    marked = cells.loc[cells["disputed"], ["column", "measure", "rank"]]
    assert marked.to_numpy().tolist() == [[400, "c", "1"]]


def test_elimination_marks_the_columns_that_stay(explainer):
    chart = explainer.eliminate_features(cv=2).chart(2)
    bars = [mark for mark in drawn(chart) if mark.get("strokeCap") == "round"]
    kept = [bar["strokeOpacity"] == 1 for bar in bars]
    assert data(chart, "stays").loc[kept, "label"].tolist() == ["a.b", "x[0]"]
    assert data(chart, "marker")["count"].tolist() == [2]
    assert set(NAMES) <= set(words(chart))


def test_a_pair_is_a_sample_of_real_rows_over_the_commonest_levels():
    position = np.arange(9000)
    levels = Column("level", pd.Series(np.where(position % 2, "common", position.astype(str))))
    numbers = Column("number", pd.Series(np.where(position % 3, position / 7, np.nan)))
    chart = charts.pair.chart(levels, numbers, position[1000:], 8000)
    points, names = data(chart, "points"), data(chart, "y_levels")["label"]
    np.testing.assert_allclose(points["x"], points["row"] / 7)
    assert points["row"].min() >= 1000
    assert names[points["y"].round()].tolist() == levels.values[points["row"]].tolist()
    text = " ".join(words(chart))
    assert "2,000 of 8,000 rows" in text
    assert "16 of 4,001 levels" in text


def test_a_table_without_numbers_still_draws():
    explainer = wg.Explainer(lambda rows: np.zeros(len(rows)), pd.DataFrame({"text": list("abab")}))
    for result in (explainer.rank1d(), explainer.rank2d("kendall")):
        assert "Left out (not numbers): text." in " ".join(words(result.chart()))
