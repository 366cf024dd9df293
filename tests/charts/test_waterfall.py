import numpy as np
from charts.examples import contributions, marks
from oracles.drawing import words

from whyglass.charts import waterfall


def test_each_step_starts_where_the_last_ended():
    bars = sorted(marks(waterfall.chart(contributions([1, -2, 4])), "rect"), key=lambda b: b["y"])
    unit, origin = bars[0]["width"] / 4, bars[0]["x"]
    spans = [((bar["x"] - origin) / unit, bar["width"] / unit) for bar in bars]
    np.testing.assert_allclose(spans, [(0, 4), (2, 2), (2, 1)], atol=1e-9)


def test_the_long_tail_is_one_step_and_the_total_holds():
    chart = waterfall.chart(contributions([*range(10, 19), *[0.01] * 491]))
    assert len(marks(chart, "rect")) == 10
    assert {"491 others", "+4.91", "131"} <= set(words(chart))


def test_a_single_last_column_keeps_its_name():
    assert "c0 = 1" in words(waterfall.chart(contributions(range(1, 11))))
