import pandas as pd
import pytest
from widgets.visitor import Visitor

import whyglass as wg


def test_a_row_with_a_list_in_it_is_shown_and_explained():
    X = pd.DataFrame({"size": [1.0, 2, 6], "tags": [["a", "b"], ["c"], []]})
    explorer = wg.explore(lambda rows: rows["size"] + rows["tags"].map(len), X)
    asked = {"row": 0, "edits": [], "target": 0, "scale": "auto"}
    first, shap, *_ = Visitor(explorer).ask("row.explain", **asked)
    assert first["row"]["cells"][1]["text"] == "['a', 'b']"
    assert list(shap["values"]) == pytest.approx([-2, 1])
