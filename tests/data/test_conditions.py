import numpy as np
import pandas as pd
import pytest

from whyglass.data.column import Column
from whyglass.data.conditions import Conditions

rng = np.random.default_rng(0)


def around(values, value):
    return Conditions(Column("x", pd.Series(values))).around(value)


@pytest.mark.parametrize(
    ("values", "value", "text"),
    [
        (np.arange(101), 10, "x ≤ 25"),
        (np.arange(101), 50, "25 < x ≤ 50"),
        (np.arange(101), 1000, "x > 75"),
        ([0] * 95 + [1, 2, 3, 4, 5], 0, "x = 0"),
        ([0] * 95 + [1, 2, 3, 4, 5], 3, "x > 0"),
        ([9] * 95 + [1, 2, 3, 4, 5], 9, "x = 9"),
        ([1, 2, 3] * 5, 2, "x = 2"),
        ([True, False], True, "x = True"),
        ([1.5, np.nan], np.nan, "x is missing"),
        (pd.date_range("2021-01-01", periods=101), pd.Timestamp("2021-01-02"), "x ≤ 2021-01-26"),
    ],
)
def test_conditions_read_plainly(values, value, text):
    assert around(values, value).text == text


@pytest.mark.parametrize(
    "values",
    [
        rng.normal(size=300),
        37.77 + rng.random(300) / 1e4,
        rng.lognormal(size=300) * 1e-9,
        rng.integers(0, 10**9, 300),
        (rng.integers(0, 10, 300) / 10).astype(np.float32),
        np.append(rng.normal(size=300), [np.nan, np.inf]),
    ],
)
def test_a_condition_is_true_of_the_rows_that_it_reads_as(values):
    for value in values[:12]:
        condition = around(values, value)
        # The values as a person would read them.
        read = [float(str(x)) for x in values]
        claim = compile(condition.text.replace("≤", "<=").replace(" = ", " == "), "", "eval")
        assert condition.holds.tolist() == [eval(claim, {"x": x}) for x in read]
        assert condition.holds[values == value].all()
        assert 0.1 < condition.holds.mean() < 0.4
