import numpy as np
import pandas as pd
import pytest
from charts.examples import marks
from oracles.drawing import words
from oracles.mixed import mixed_model, mixed_table
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import partial_dependence

import whyglass as wg
from whyglass.charts import pdp
from whyglass.data.column import Column
from whyglass.models.output import Output

OUTPUT = Output(0, 0, "price", "value")


@pytest.mark.parametrize(
    "values", [pd.Series([0.5, 1.5, 4.5]), pd.Series(pd.to_datetime([0, 1, 4], unit="D"))]
)
def test_the_bold_line_is_the_average_over_the_columns_own_axis(values):
    individual = np.arange(100)[:, None] * np.array([0.0, 3.0, 1.0])
    chart = pdp.chart(Column("x[0]", values), values.tolist(), individual, OUTPUT)
    points = marks(chart, "line")
    bold = np.array([(point["x"], point["y"]) for point in points if point["strokeWidth"] == 2])
    steps = bold[1:] - bold[0]
    np.testing.assert_allclose(steps[1] / steps[0], [4, 1 / 3])
    assert len(points) == 3 * (1 + pdp.LINES)
    assert "100 rows" in chart.title.subtitle[1]
    assert {"x[0]", "price"} <= set(words(chart))


def test_of_many_levels_the_most_frequent_are_drawn_and_counted():
    column = Column("id", pd.Series([*(f"n{k}" for k in range(5000)), "~<b>", "~<b>", None, None]))
    grid = column.grid()
    chart = pdp.chart(column, grid, np.ones((2, len(grid))), OUTPUT)
    assert {"~<b>", "missing"} <= set(words(chart))
    assert "The 20 most frequent of 5,002 levels." in chart.title.subtitle


def test_centred_curves_start_from_the_lowest_value_whatever_the_grids_order():
    rows = pd.DataFrame({"a": [1.0, 2.0, 3.0], "b": [1.0, 2.0, 6.0]})
    explainer = wg.Explainer(lambda t: t["a"] * t["b"] + 100, rows)
    chart = explainer.pdp("a", grid=[5, 2, 3]).chart(centred=True)
    assert [point["y"] for point in chart["datasets"]["average"]] == [9, 0, 3]
    assert "change in prediction from 2" in words(chart)
    with pytest.raises(ValueError, match="one column"):
        explainer.pdp(("a", "b")).chart(centred=True)


def test_a_column_of_zeros_and_ones_has_those_two_labels():
    chart = pdp.chart(Column("flag", pd.Series([0, 1])), [0, 1], np.array([[50.0, 70.0]]), OUTPUT)
    assert [word for word in words(chart) if word in ("0", "1")] == ["0", "1"]


def test_all_classes_together_are_scikit_learns():
    X, y = load_iris(return_X_y=True, as_frame=True)
    model = RandomForestClassifier(5, random_state=0).fit(X, np.array(["a.b", "it's", "z"])[y])
    name, grid = X.columns[2], [1.0, 3.0, 6.0]
    result = wg.Explainer(model, X).pdp(name, grid=grid, classes=True)
    expected = partial_dependence(model, X, [name], custom_values={name: grid})["average"]
    np.testing.assert_allclose(result.to_frame()[model.classes_].T, expected)
    chart = result.chart(centred=True)
    assert len({point["stroke"] for point in marks(chart, "line")}) == 3
    assert set(model.classes_) <= set(words(chart))


def test_small_multiples_hold_each_columns_own_average_and_draw_the_widest():
    X = mixed_table()
    result = wg.Explainer(mixed_model, X).pdp()
    frame, explainer = result.to_frame(), wg.Explainer(mixed_model, X)
    for name, lines in frame.groupby("column"):
        alone = explainer.pdp(name, grid=lines["value"].tolist())
        np.testing.assert_allclose(lines["average"], alone.average)
    widest = frame.groupby("column")["average"].agg(np.ptp).nlargest(5).index.tolist()
    chart = result.chart(most=5)
    assert [word for word in words(chart) if word in X.columns] == widest
    assert "5 of 6 columns" in chart.title.subtitle[1]
