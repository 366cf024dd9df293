"""The charts of two-column partial dependence, ALE and cohorts."""

import numpy as np
import pandas as pd
import pytest
from oracles.drawing import drawn, words
from oracles.mixed import mixed_model, mixed_table

import whyglass as wg
from whyglass import charts
from whyglass.methods import cohorts
from whyglass.methods.context import Context

X = mixed_table()
EXPLAINER = wg.Explainer(mixed_model, X)


@pytest.mark.parametrize(
    ("pair", "grid"),
    [
        (("a.b", "day"), None),
        (("job", "count"), None),
        (("job", "flag"), None),
        (("count", "same"), ([20, None, 3], None)),
        (("count", "a.b"), ([20, 3, 20, 8], [1, -1])),
    ],
)
def test_each_cell_of_a_surface_shows_the_average_at_its_values(pair, grid):
    result = EXPLAINER.pdp(pair, grid=grid)
    chart = result.chart()
    cells = pd.DataFrame(chart["datasets"]["cells"])
    across_first = chart["datasets"]["titles"][0]["x"] == pair[0]
    average = result.average if across_first else result.average.T
    np.testing.assert_array_equal(cells["value"], average[cells["i"], cells["k"]])
    assert len(cells) == len(set(result.points[0])) * len(set(result.points[1]))
    boxes = [m for m in drawn(chart) if (m["kind"], m["role"]) == ("rect", "mark")]
    area = sum(box["width"] * box["height"] for box in boxes)
    assert area == pytest.approx(chart.width * chart.height)


@pytest.mark.parametrize("column", ["count", "day", "job", "same"])
def test_pdp_lies_on_ale_where_the_column_does_not_interact(column):
    result = EXPLAINER.ale(column)
    chart = result.chart(EXPLAINER.pdp(column, grid=result.grid))
    data = chart["datasets"]
    own = data["lanes" if column == "job" else "effect"]
    assert [p["value"] for p in data["pdp"]] == pytest.approx([p["value"] for p in own])
    assert column in words(chart)


def test_many_levels_are_cut_and_counted():
    rows = pd.DataFrame({"id": np.arange(5000).astype(str), "x": np.arange(5000) % 2})
    explainer = wg.Explainer(lambda t: t["x"], rows)
    assert "20 of 5,000 levels" in explainer.ale("id").chart().title.subtitle[1]
    assert "id: 20 of 5,000 values." in explainer.pdp(("id", "x")).chart().title.subtitle


def test_a_cohorts_bars_add_up_with_the_columns_left_out(monkeypatch):
    monkeypatch.setattr(cohorts, "SLOW_ROWS", 30)
    context = Context(mixed_model, X, mixed_model(X), background=X[:3])
    result = cohorts.compare_cohort(context, {"column": "job", "levels": ["</script><b>", None]})
    bars = charts.cohorts_data.datasets(result.to_frame(), most=2)["bars"]
    assert bars["label"].iloc[[0, -1]].tolist() == ["job", "4 others"]
    assert bars["value"].sum() == pytest.approx(result.cohort.output - result.rest.output)
    text = " ".join(words(result.chart()))
    assert "Cohort: job is </script><b> or missing" in text
    assert f"30 of {result.cohort.size} rows in the cohort" in text
    assert "nothing to compare" in " ".join(words(cohorts.compare_cohort(context, []).chart()))
