"""A value that a person gives reaches the model as it was given, or is refused with the cause."""

from datetime import date, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from widgets.visitor import Visitor

import whyglass as wg

DAYS = [date(2020, 1, k) for k in range(1, 9)]
COLUMNS = {
    "cents": pd.Series(np.arange(8) / 100),
    "whole": pd.Series(np.arange(8)),
    "byte": pd.Series(np.arange(8), dtype="uint8"),
    "nullable": pd.Series(np.arange(8), dtype="Int64"),
    "money": pd.Series([Decimal(k) / 100 for k in range(8)]),
    "day": pd.Series(DAYS),
    "zoned": pd.Series(pd.date_range("2020-10-20", periods=8, tz="Europe/Oslo")),
    "wait": pd.Series(pd.to_timedelta(np.arange(8), "D")),
    "size": pd.Series(list("SMLSMLSM"), dtype="category"),
}
USED = [
    ("cents", "0.425", 0.425),
    ("cents", "−1e-3", -0.001),
    ("whole", "2.5", 2.5),
    ("whole", "9007199254740993", 2**53 + 1),
    ("whole", str(2**70), 2**70),
    ("byte", "300", 300),
    ("byte", "-1", -1),
    ("nullable", "0.425", 0.425),
    ("money", "0.425", Decimal("0.425")),
    ("day", "2031-02-03", date(2031, 2, 3)),
    ("zoned", "2020-10-25T04:30+01:00", pd.Timestamp("2020-10-25 03:30", tz="UTC")),
    ("wait", "2.5", timedelta(days=2.5)),
    ("wait", "1 day 4 h 30 min", timedelta(days=1, minutes=270)),
    ("wait", "-1 day 4 h", -timedelta(hours=28)),
    ("size", "L", "L"),
]
REFUSED = [
    ("cents", "0,425", "finite number"),
    ("cents", "nan", "finite number"),
    ("whole", "1e999", "finite number"),
    ("money", "$4", "finite number"),
    ("money", "NaN", "finite number"),
    ("day", "2020-02-30", "a date"),
    ("day", "01/02/2020", "year first"),
    ("day", "2020-01-02 10:00", "without a time of day"),
    ("zoned", "2020-03-29 02:30", "a date"),
    ("wait", "soon", "length of time"),
    ("wait", "inf", "length of time"),
    ("size", "XL", "no level 'XL'"),
]


def recorded(name, container=pd.DataFrame):
    """An explainer of one column, and the cells that its model has been given."""
    seen = []

    def model(rows):
        seen.extend(rows[name].to_list())
        return np.zeros(len(rows))

    return wg.Explainer(model, container({name: COLUMNS[name]})), seen


@pytest.mark.parametrize(("name", "text", "value"), USED)
def test_a_value_is_used_as_given(name, text, value):
    ex, seen = recorded(name)
    visitor = Visitor(ex.explore())
    (cell,) = visitor.ask("row.parse", column=0, text=text)
    visitor.view.set_state({"edits": [{"column": 0, "key": cell["key"]}]})
    calls = [
        lambda: visitor.view.explanation,
        lambda: ex.pdp(name, grid=[value]),
        lambda: ex.shap({name: value}),
        lambda: ex.lime({name: value}, samples=50),
    ]
    for call in calls:
        seen.clear()
        call()
        assert value in seen
    visitor.view.close()


@pytest.mark.parametrize(("name", "text", "cause"), REFUSED)
def test_an_unfit_value_is_refused_with_the_cause(name, text, cause):
    ex, _ = recorded(name)
    view = ex.explore()
    with pytest.raises(RuntimeError, match=cause):
        Visitor(view).ask("row.parse", column=0, text=text)
    with pytest.raises(ValueError, match=cause):
        view.edits = {name: text}
    with pytest.raises(ValueError, match=cause):
        ex.pdp(name, grid=[text])
    assert view.edits == {}
    view.close()


@pytest.mark.parametrize(("name", "text", "value"), USED)
def test_polars_takes_it_as_given_too(name, text, value):
    ex, seen = recorded(name, lambda columns: pl.from_pandas(pd.DataFrame(columns)))
    seen.clear()
    ex.pdp(name, grid=[value])
    # A Decimal column of two places widens to floats for a third.
    assert (float(value) if isinstance(value, Decimal) else value) in seen
