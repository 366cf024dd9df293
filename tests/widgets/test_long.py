"""The Explorer on a million rows."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from widgets.visitor import Visitor

import whyglass as wg
from whyglass.models.model import Model

ROWS = 1_000_000
SCENARIO = {"row": 0, "target": 1, "scale": "auto", "edits": []}
PAGE = {"target": 1, "descending": False, "search": "", "page": 0}
OPENING = {
    "row.explain": {"plotted": 0},
    "row.controls": {"columns": [0, 1, 2]},
    "row.table": {**PAGE, "measure": "position"},
    "row.effects": {"columns": [0]},
    "row.sweeps": {"scenario": SCENARIO, "columns": [0, 1, 2]},
    "importance.swarm": {},
    "importance.permutation": {},
    "effects.partial": {"column": 0, "centred": False, "classes": False},
    "cohorts.histograms": {"subjects": [{"column": 0}, {"on": "truth"}], "predicted": False},
    "data.pairs": {"measure": "pearson", "most": 10},
    "boundaries.draw": {"across": 0, "up": 1, "dragged": True},
    "whatif.start": {},
}


@pytest.fixture(scope="module")
def problem():
    rng = np.random.default_rng(0)
    towns = np.array(["Oslo", "Bergen", "Alta", None], object)
    X = pd.DataFrame(
        {
            "size": rng.normal(size=ROWS),
            "count": rng.integers(1000, 9000, ROWS),
            "town": towns[rng.integers(4, size=ROWS)],
        }
    )
    X.loc[ROWS - 2, "town"] = "Ålesund"
    y = X["size"] + rng.normal(size=ROWS) > 0
    encoder = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), ["town"]), remainder="passthrough"
    )
    return make_pipeline(encoder, LogisticRegression(max_iter=1000)).fit(X[:500], y[:500]), X, y


def test_every_tab_opens_from_a_sample_and_sends_little(problem, monkeypatch):
    given, feed = [], Model.feed
    monkeypatch.setattr(
        Model, "feed", lambda m, rows, *more: given.append(len(rows)) or feed(m, rows, *more)
    )
    explorer = wg.explore(*problem)
    visitor = Visitor(explorer)
    for name, params in OPENING.items():
        assert visitor.ask(name, **SCENARIO | params)
    explorer.close()
    assert visitor.received < 2_000_000
    # The most is for curves: a few hundred rows at each point of a grid.
    assert sum(given) < ROWS / 10


def test_the_table_is_sorted_and_searched_over_every_row(problem):
    model, X, _ = problem
    explorer = wg.explore(*problem)
    visitor = Visitor(explorer)

    def listed(**query):
        (found,) = visitor.ask("row.table", **PAGE | query)
        return [row["position"] for row in found["rows"]], found["total"]

    assert listed(column=0, descending=True) == (X["size"].nlargest(6).index.tolist(), ROWS)
    assert listed(column=0, page=1)[0] == X["size"].nsmallest(12).index[6:].tolist()
    last = [ROWS - 2, *X.index[X["town"] == "Oslo"][:5]]
    assert listed(column=2, descending=True)[0] == last
    assert listed(measure="position", search="ålesund") == ([ROWS - 2], 1)
    holding = X.index[(X["count"] == 1234) | (X.index == 1234)]
    assert listed(measure="position", search="1234") == (holding[:6].tolist(), len(holding))
    lowest = np.argsort(model.predict_proba(X)[:, 1], kind="stable")[:6]
    assert listed(measure="prediction")[0] == lowest.tolist()
    explorer.close()
