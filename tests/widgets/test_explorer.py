import re
from pathlib import Path

import numpy as np
import pytest
from browser.scenes import loans
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression

import whyglass as wg
from whyglass.widgets.explorer import PANELS

JS = Path(__file__).parents[2] / "js"


@pytest.fixture
def explorer():
    return wg.explore(*loans(), row=3, edits={"age": 30})


def state(explorer):
    return [getattr(explorer, name) for name in ("row", "edits", "feature", "target", "scale")]


def test_the_explanation_is_right_as_soon_as_a_trait_is_set(explorer):
    model, X, _ = loans()
    explorer.target = "lost"
    explorer.edits = {**explorer.edits, "city": "Oslo"}
    row = X.iloc[[3]].assign(age=30, city="Oslo")
    assert explorer.explanation.output == pytest.approx(-model.decision_function(row))
    explorer.scale = "prediction"
    assert explorer.explanation.output == pytest.approx(model.predict_proba(row)[:, 0])
    explorer.row = -1
    assert (explorer.row, explorer.edits) == (199, {})
    assert explorer.explanation.to_frame().index.tolist() == [X.index[-1]]


def test_it_opens_on_the_predicted_class_and_the_strongest_column():
    X, y = load_iris(return_X_y=True, as_frame=True)
    model = LogisticRegression(max_iter=500).fit(X, y)
    explorer = wg.explore(model, X, y, row=60)
    assert explorer.target == 1
    assert explorer.feature == np.abs(model.coef_[1] * (X.iloc[60] - X.mean())).idxmax()
    assert wg.explore(model, X, y, row=60, target=0).target == 0


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("row", 200, "no row at position 200"),
        ("row", 1.5, "takes a position"),
        ("edits", {"agee": 1}, "Did you mean 'age'"),
        ("edits", {"income": 1, "age": "old"}, "finite number"),
        ("edits", [1], "takes a dict"),
        ("feature", "height", "no column 'height'"),
        ("target", "late", "no class 'late'"),
        ("scale", "logit", "no scale"),
    ],
)
def test_a_bad_value_raises_and_changes_nothing(explorer, name, value, message):
    before = state(explorer)
    with pytest.raises(ValueError, match=message):
        setattr(explorer, name, value)
    assert state(explorer) == before


def test_a_misspelt_option_and_an_edit_in_place_are_refused(explorer):
    with pytest.raises(TypeError, match="Did you mean 'feature'"):
        wg.explore(*loans(), featur="age")
    with pytest.raises(TypeError, match="Assign edits whole"):
        explorer.edits["age"] = 31


def test_a_browser_sets_a_row_and_its_edits_together(explorer):
    explorer.set_state({"row": 5, "edits": [{"column": 1, "key": "0.425"}], "_feature": 2})
    assert state(explorer)[:3] == [5, {"income": 0.425}, "city"]


@pytest.mark.parametrize(
    "change",
    [
        {"row": 200},
        {"row": 1, "target": -1},
        {"edits": [{"column": 0, "key": "nan"}]},
        {"edits": [{"column": 2, "key": "[1]"}]},
        {"edits": {"age": 3}},
        {"_feature": "age"},
        {"_info": {}},
        {"tab": "os"},
    ],
)
def test_a_browsers_bad_change_is_dropped_whole(explorer, change):
    before = state(explorer), explorer.get_state()
    explorer.set_state(change)
    assert (state(explorer), explorer.get_state()) == before


def test_the_typescript_contract_matches(explorer):
    source = (JS / "explorer" / "contract.ts").read_text()

    def fields(interface):
        body = re.search(rf"interface {interface} {{\n(.*?)\n}}", source, re.DOTALL)[1]
        return set(re.findall(r"^  (\w+)\??:", body, re.MULTILINE))

    assert fields("Traits") == set(explorer.traits(shared=True))
    assert fields("Info") == set(explorer._info)
    assert {path.stem for path in (JS / "panels").glob("*.tsx")} == set(PANELS)
