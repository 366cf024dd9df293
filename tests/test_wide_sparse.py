"""A sparse matrix that would take 8 GB if it were dense."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import manhattan_distances
from sklearn.preprocessing import maxabs_scale
from widgets.visitor import Visitor

import whyglass as wg
from whyglass.data.column import Column
from whyglass.data.tables import as_table
from whyglass.methods.boundaries import typical_row
from whyglass.methods.context import Context

ROWS, WIDTH, STORED = 100_000, 10_000, 8
SCENARIO = {"row": 0, "target": 1, "scale": "auto", "edits": []}


@pytest.fixture(scope="module")
def problem():
    rng = np.random.default_rng(0)
    columns = (WIDTH * rng.random(ROWS * STORED) ** 3).astype(np.int32)
    cells = rng.integers(1, 5, len(columns)).astype(float)
    X = sparse.csr_matrix((cells, columns, np.arange(0, len(cells) + 1, STORED)), (ROWS, WIDTH))
    X.sum_duplicates()
    y = X @ rng.normal(size=WIDTH) > 0
    return LogisticRegression().fit(X[:3000], y[:3000]), X, y


def test_no_method_or_panel_makes_it_dense(problem):
    model, X, y = problem
    ex = wg.Explainer(model, X, y)
    explorer = ex.explore()
    visitor = Visitor(explorer)
    tracemalloc.start()
    try:
        for result in (ex.shap(X[:50]), ex.pdp(3, grid=[0, 1]), ex.ale(3), ex.boundaries((1, 2))):
            result.chart()
        ex.oddities(0)
        ex.nearest_rows(0)
        visitor.ask("row.explain", **SCENARIO, plotted=1)
        visitor.ask("row.sweeps", scenario=SCENARIO, columns=[0])
        visitor.ask("row.realism", **SCENARIO | {"edits": [{"column": 1, "key": "900"}]})
        visitor.ask("whatif.start", **SCENARIO)
        visitor.ask("boundaries.about")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
        explorer.close()
    assert peak < 300_000_000


def test_a_counterfactual_adds_the_one_column_that_matters(problem):
    _, X, _ = problem
    assert X[0, 7777] == 0

    def model(rows):
        return rows[:, [7777]].toarray()[:, 0]

    ex = wg.Explainer(model, X)
    assert ex.counterfactuals(0, to=(2, 2.5)).edits == (((7777, 2),),)
    assert ex.counterfactuals(0, to=(2, 2.5), fixed=["x7777"]).edits == ()


def test_nearest_rows_are_those_of_scikit_learn(problem):
    model, X, _ = problem
    scaled = maxabs_scale(X)
    nearest = np.argsort(manhattan_distances(scaled, scaled[[5]])[:, 0])[:3]
    found = wg.Explainer(model, X).nearest_rows(5)
    np.testing.assert_array_equal(found, X[nearest].toarray())


def test_the_table_finds_stored_and_absent_cells():
    X = sparse.csr_array(np.array([[7.5, 1], [0, 1], [0, 0], [1, 7.5]]))
    visitor = Visitor(wg.explore(lambda rows: rows.sum(axis=1), X))
    for text, rows in {"7.5": [0, 3], "0": [0, 1, 2]}.items():  # row 0 is found by its index
        query = {"target": 0, "descending": False, "measure": "position", "page": 0}
        (page,) = visitor.ask("row.table", search=text, **query)
        assert [row["position"] for row in page["rows"]] == rows


def test_columns_and_the_typical_row_are_those_of_the_dense_matrix():
    rng = np.random.default_rng(0)
    dense = rng.normal(size=(51, 6)) * (rng.random((51, 6)) < [0, 0.1, 0.4, 0.6, 0.9, 1])
    dense[:, 2], dense[0, 4] = dense[:, 2].round(), np.nan
    table = as_table(sparse.csr_array(dense))
    for j in range(table.width):
        own, plain = table.column(j), Column(j, as_table(dense).series(j))
        assert (own.kind, own.stops()) == (plain.kind, plain.stops())
    typical = typical_row(Context(lambda rows: np.ones(rows.shape[0]), table.native))
    medians = np.nanquantile(dense, 0.5, axis=0, method="lower")
    np.testing.assert_array_equal(typical.native.toarray()[0], medians)
