import pandas as pd
import pytest
from widgets.visitor import Visitor

import whyglass as wg

X = pd.DataFrame({"a": [1.0, 2, 3, 4], "b": [5.0, 6, 7, 9], "c": list("wxyz")})


def model(rows):
    return rows.a * rows.b


def test_a_panel_that_is_not_offered_cannot_be_reached():
    explorer = wg.explore(model, X, panels=["effects"])
    assert explorer.tab == "effects"
    with pytest.raises(RuntimeError, match=r"no request 'row\.table'"):
        Visitor(explorer).ask("row.table", target=0, measure="position")
    explorer.set_state({"tab": "row"})
    assert explorer.tab == "effects"
    with pytest.raises(ValueError, match="no panel 'row'"):
        explorer.panel("row")
    with pytest.raises(ValueError, match="Did you mean 'effects'"):
        wg.explore(model, X, panels=["efects"])


def test_the_selection_has_all_of_the_authors_columns():
    explorer = wg.explore(model, X, columns=["a"], cohort=X.a > 2, row=3, edits={"a": 10})
    pd.testing.assert_frame_equal(explorer.selection, X[2:])
    assert explorer.explanation.output[0] == pytest.approx(90)


def test_the_models_errors_cannot_quote_a_hidden_value():
    def fussy(rows):
        if (rows.a > 100).any():
            raise KeyError(f"too large beside {rows.c.iloc[0]!r}")
        return model(rows)

    def said(**options):
        asked = {"row": 3, "edits": [{"column": 0, "key": "500"}], "target": 0, "scale": "auto"}
        return Visitor(wg.explore(fussy, X, **options)).ask("row.explain", **asked)[-1]["error"]

    assert "too large beside 'z'" in said()
    assert "The model raised KeyError" in said(columns=["a"])
    assert "too large" not in said(columns=["a"])
