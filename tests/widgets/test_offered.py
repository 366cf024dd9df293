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
