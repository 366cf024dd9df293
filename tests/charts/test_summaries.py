"""Bars, matrices, the beeswarm and the dependence chart."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from oracles.drawing import drawn, words
from oracles.mixed import mixed_model, mixed_table

import whyglass as wg
from whyglass import charts
from whyglass.charts.style import LOWERS, RAISES
from whyglass.charts.wording import figure
from whyglass.data.tables import as_table

X = mixed_table()


@pytest.fixture(scope="module")
def shap():
    return wg.Explainer(mixed_model, X, background=X[:6]).shap()


def data(chart, name):
    return pd.DataFrame(chart["datasets"][name])


@pytest.mark.parametrize(
    ("value", "text"), [(0.012345, "+0.0123"), (-98765, "−98,800"), (0, "0"), (np.nan, "n/a")]
)
def test_figures_have_three_digits_and_a_sign(value, text):
    assert figure(value, signed=True) == text


@pytest.mark.parametrize(
    ("value", "text"), [(0.9998, "0.9998"), (1 - 1e-8, ">0.99999"), (1 - 1e-16, "1"), (1.0002, "1")]
)
def test_a_figure_just_short_of_one_does_not_read_as_one(value, text):
    assert figure(value) == text


def test_signed_bars_are_ordered_by_size_and_coloured_by_sign():
    labels = ["</script><b>", "same", "same", "x[0]"]
    chart = charts.bars.chart(
        labels, np.array([1, -4, 2, 0.5]), "T", "Q", spread=np.full(4, 0.25), signed=True, most=3
    )
    assert data(chart, "bars")["column"].tolist() == [1, 2, 0]
    bars = [mark for mark in drawn(chart) if mark["kind"] == "rect"]
    assert [bar["fill"] for bar in bars] == [LOWERS, RAISES, RAISES]
    assert bars[0]["width"] == pytest.approx(4 * bars[2]["width"])
    assert {"</script><b>", "−4 ± 0.25", "The largest 3 of 4 columns."} <= set(words(chart))


def test_interactions_show_the_whole_effect_of_the_strongest_pairs(shap):
    values = np.zeros((2, 60, 60))
    values[:, 7, 55] = values[:, 55, 7] = [0.25, -0.75]
    values[:, 3, 3] = 9
    chart = charts.interactions.chart(values, [f"c.{j}" for j in range(60)], shap.explained)
    cells = data(chart, "cells")
    assert cells.loc[cells["value"] > 0, ["a", "b", "value"]].to_numpy().tolist() == [[7, 55, 1]]
    assert {"c.7", "c.55", "The 20 of 60 columns with the strongest pairs."} <= set(words(chart))


def test_chart_is_the_waterfall_of_one_row_and_the_beeswarm_of_more(shap):
    one = shap.take(np.array([4]))
    assert one.chart()["datasets"] == shap.waterfall(4)["datasets"]
    assert shap.chart()["datasets"] == shap.beeswarm()["datasets"]


def test_beeswarm_points_are_the_values_in_lanes_by_importance(shap):
    chart = shap.beeswarm()
    points = data(chart, "points")
    np.testing.assert_array_equal(points["value"], shap.values[points["row"], points["column"]])
    ranking = shap.to_frame().abs().mean().sort_values(ascending=False).index
    assert data(chart, "lanes")["label"].tolist() == ranking.tolist()
    assert (X.columns[points["column"]] == ranking[points["y"].round().astype(int)]).all()
    marks = [mark for mark in drawn(chart) if mark["kind"] == "symbol"]
    assert [mark["fill"] for mark in marks[: X.size]] == points["colour"].fillna(
        "transparent"
    ).tolist()
    assert {"</script><b>", "it's", "a.b", "missing"} <= set(words(chart))


def test_colour_follows_numbers_names_levels_and_leaves_missing_hollow(shap):
    points = data(shap.beeswarm(), "points")
    count, job = (points[points["column"] == j].sort_values("row") for j in (1, 2))
    assert count["colour"].isna().tolist() == X["count"].isna().tolist()
    red = count["colour"].dropna().map(lambda colour: int(colour[1:3], 16)).to_numpy()
    assert (np.diff(red[np.argsort(X["count"].dropna().to_numpy())]) >= 0).all()
    assert red.max() > red.min()
    assert len(job.drop_duplicates(["holds", "colour"])) == job["colour"].nunique() + 1 == 4


def test_a_swarm_is_thickest_where_points_are_dense():
    values = np.concatenate([np.zeros(100), np.linspace(1, 5, 10)])
    offsets = charts.points_data.swarm(values, np.zeros(110, int))
    assert len(set(offsets[:100])) == 100
    assert 0.4 < np.abs(offsets).max() < 0.5
    assert not offsets[100:].any()


def test_errors_of_rows_are_not_averaged_away(shap):
    sampled = replace(shap, stderr=np.full(X.shape, 0.2), exact=False)
    bars = data(sampled.bar(), "bars")
    np.testing.assert_allclose(bars["value"], np.sort(np.abs(shap.values).mean(axis=0))[::-1])
    np.testing.assert_allclose(bars["high"] - bars["value"], 0.2)
    for draw, count in [
        (lambda result: result.beeswarm(), X.size),
        (lambda result: result.dependence("count"), len(X)),
        (lambda result: result.dependence("job"), len(X)),
    ]:
        faint = [m for m in drawn(draw(sampled)) if m["kind"] == "rule" and m.get("opacity") == 0.3]
        assert len(faint) == count


def test_dependence_is_coloured_by_the_partner_or_as_asked(shap):
    assert set(data(shap.dependence("a.b"), "key")["heading"]) == {"flag"}
    assert set(data(shap.dependence("flag"), "key")["heading"]) == {"a.b"}
    assert data(shap.dependence("job"), "key").empty
    chart = shap.dependence("count", colour="day")
    points = data(chart, "points")
    np.testing.assert_array_equal(points["x"].round(), X["count"].iloc[points["row"]].astype(float))
    assert data(chart, "missing")["row"].tolist() == list(range(0, 120, 9))
    assert {"day", "missing"} <= set(words(chart))


def test_many_rows_columns_and_levels_are_cut_and_counted(shap):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.normal(size=(5000, 500))).add_prefix("c")
    rows["c0"] = np.arange(5000).astype(str)
    values = rng.normal(size=rows.shape)
    large = replace(shap, rows=as_table(rows), values=values, stderr=np.zeros(rows.shape))
    assert "500 of 5,000 rows, 15 of 500 columns" in large.beeswarm().title.subtitle[1]
    assert "from 20 frequent levels of 5,000" in large.dependence("c0").title.subtitle[1]
    assert len(data(large.dependence("c1", "c0"), "key")) == 6
