import numpy as np
import pandas as pd
import pytest
from charts.examples import marks
from oracles.drawing import words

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
