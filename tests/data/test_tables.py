import numpy as np
import pandas as pd
import polars as pl
import pytest
from oracles.shapley import brute_force
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from xgboost import XGBRegressor

import whyglass as wg
from whyglass.data.tables import as_table, compressed, conform

CELLS = np.random.default_rng(0).integers(0, 4, (12, 3)).astype(float)
Y = CELLS[:, 0] * CELLS[:, 1] + CELLS[:, 2]
NAMES = ["x0", "x1", "x2"]
FORMATS = ["csr", "csc", "coo", "lil", "dok", "bsr", "dia"]
CONTAINERS = {
    "array": np.array,
    "float32": lambda cells: cells.astype(np.float32),
    "integers": lambda cells: cells.astype(np.int8),
    "objects": lambda cells: cells.astype(object),
    "Fortran order": np.asfortranarray,
    "pandas": lambda cells: pd.DataFrame(cells, columns=NAMES),
    "polars": lambda cells: pl.DataFrame(cells, NAMES),
    "sparse integers": lambda cells: sparse.csr_array(cells.astype(int)),
    **{
        name: getattr(sparse, name)
        for form in FORMATS
        for name in (f"{form}_matrix", f"{form}_array")
    },
}


def dense(rows):
    return np.array(rows.toarray() if sparse.issparse(rows) else rows, dtype=float)


def product(rows):
    cells = dense(rows)
    return cells[:, 0] * cells[:, 1] + cells[:, 2]


EXPECTED = brute_force(product, CELLS, CELLS)


@pytest.mark.parametrize("container", CONTAINERS)
def test_every_container_gives_the_same_values(container):
    found = wg.Explainer(product, CONTAINERS[container](CELLS)).shap()
    np.testing.assert_allclose(found.values, EXPECTED, atol=1e-9)


@pytest.mark.parametrize("own", list(CONTAINERS)[:10])
def test_rows_may_come_in_another_container(own):
    X = CONTAINERS[own](CELLS)

    def model(rows):
        assert type(rows) is type(X) or isinstance(X, sparse.sparray | sparse.spmatrix)
        assert isinstance(rows, sparse.spmatrix) == isinstance(X, sparse.spmatrix)
        return product(rows)

    explainer = wg.Explainer(model, X)
    expected = brute_force(product, CELLS[:3] / 2, CELLS)
    for other in ("array", "float32", "objects", "pandas", "polars", "coo_matrix", "csr_array"):
        found = explainer.shap(CONTAINERS[other](CELLS[:3] / 2))
        np.testing.assert_allclose(found.values, expected, atol=1e-9, err_msg=other)
    for row in (CELLS[1], sparse.csr_array(CELLS)[1]):
        np.testing.assert_allclose(explainer.shap(row).values, EXPECTED[[1]], atol=1e-9)


@pytest.mark.parametrize("container", list(CONTAINERS)[:12])
def test_vary_tries_every_combination_and_leaves_the_table(container):
    table = as_table(CONTAINERS[container](CELLS[:2]))
    varied = table.vary({2: [0, 0.5], 0: [7, None, 0]})
    expected = [[a, row[1], c] for row in CELLS[:2] for c in (0, 0.5) for a in (7, np.nan, 0)]
    np.testing.assert_array_equal(dense(varied.native), expected)
    np.testing.assert_array_equal(dense(table.native), CELLS[:2])
    np.testing.assert_array_equal(varied.series(1), dense(varied.native)[:, 1])


def overwrite(rows):
    answer = product(rows)
    if isinstance(rows, pl.DataFrame):
        rows[0, "x0"] = -1.0
        rows.drop_in_place("x1")
    elif isinstance(rows, pd.DataFrame):
        rows.iloc[:, :] = -1.0
        rows["extra"] = 1
    elif sparse.issparse(rows):
        rows.data[:] = -1
    else:
        rows[:] = -1
    return answer


@pytest.mark.parametrize("container", ["array", "pandas", "polars", "csr_matrix", "csr_array"])
def test_a_model_that_writes_to_its_input_harms_nothing(container):
    X = CONTAINERS[container](CELLS)
    explainer = wg.Explainer(overwrite, X, background=X)
    for rows in (None, X):
        np.testing.assert_allclose(explainer.shap(rows).values, EXPECTED, atol=1e-9)
    np.testing.assert_array_equal(dense(X), CELLS)


@pytest.mark.parametrize("container", ["array", "pandas", "polars", "csr_matrix"])
@pytest.mark.parametrize("final", [Ridge, KNeighborsRegressor])
def test_a_step_that_scales_in_place_harms_nothing(container, final):
    make = CONTAINERS[container]
    found = []
    for copy in (True, False):
        model = make_pipeline(StandardScaler(copy=copy, with_mean=False), final())
        X = make(CELLS.copy())
        found.append(wg.Explainer(model.fit(make(CELLS.copy()), Y), X).shap().values)
        np.testing.assert_array_equal(dense(X), CELLS)
    np.testing.assert_allclose(*found, atol=1e-9)


def test_later_changes_to_x_do_not_reach_the_explainer():
    X = CELLS.copy()
    explainer = wg.Explainer(product, X)
    X[:] = 0
    np.testing.assert_allclose(explainer.shap().values, EXPECTED, atol=1e-9)


def test_stored_zeros_stay_apart_from_absent_cells():
    X = sparse.csr_matrix(CELLS)
    X.data[X.data == 1] = 0
    model = XGBRegressor(n_estimators=5, min_child_weight=0, n_jobs=1).fit(X, Y)
    found = wg.Explainer(lambda rows: model.predict(rows), X).shap(X[:4].astype(np.float32))
    np.testing.assert_allclose(found.values, brute_force(model.predict, X[:4], X), atol=1e-6)


def test_repeated_sparse_entries_add_up():
    X = sparse.csr_array(([1.0, 2.0, 4.0], [1, 1, 0], [0, 2, 3]), shape=(2, 2))
    mixed = as_table(X).mix(np.array([[1, 0]]))
    assert mixed.native.toarray().tolist() == [[4, 3]]
    assert X.nnz == 3


@pytest.mark.parametrize("cells", [0, 10**6])
def test_sparse_mix_of_a_short_or_a_long_table(monkeypatch, cells):
    monkeypatch.setattr(compressed, "BATCH_CELLS", cells)
    X = np.column_stack([CELLS, np.zeros(12)])
    sources = np.random.default_rng(1).integers(0, 12, (5, 4))
    mixed = as_table(sparse.csr_matrix(X)).mix(sources).native
    np.testing.assert_array_equal(mixed.toarray(), X[sources, range(4)])
    assert as_table(sparse.csr_matrix((12, 4))).mix(sources).native.nnz == 0


def test_arrays_of_text_are_never_cut_short():
    table = as_table(np.array([["a", "b"]]))
    assert table.vary({0: ["longer"]}).native.tolist() == [["longer", "b"]]
    assert table.vary({0: ["longer"]}).native.dtype.kind == "U"
    assert pd.isna(table.vary({0: [None]}).native[0, 0])


def test_arrays_of_objects_keep_their_own_blank():
    table = as_table(np.array([["a", 1.0], [None, np.nan], [np.nan, 2.0]], dtype=object))
    blank = table.take([0]).vary({0: [None], 1: [None]}).native[0]
    assert blank[0] is None
    assert np.isnan(blank[1])
    assert len(set(table.codes()[:, 0])) == 3


@pytest.mark.parametrize(
    ("X", "error", "message"),
    [
        (np.zeros((0, 3)), ValueError, "X is empty: it has 0 rows"),
        (pd.DataFrame(index=range(3)), ValueError, "3 rows and 0 columns"),
        (pl.DataFrame(), ValueError, "X is empty"),
        (sparse.csr_array((0, 3)), ValueError, "X is empty"),
        (CELLS[0], TypeError, r"not ndarray of shape \(3,\)"),
        (pd.Series([1]), TypeError, "not Series"),
        (np.ma.masked_equal(CELLS, 0), TypeError, "masked cells"),
        (pd.DataFrame(CELLS, columns=["a", "b", "a"]), ValueError, "repeats the column 'a'"),
    ],
)
def test_what_is_no_table_is_refused(X, error, message):
    with pytest.raises(error, match=message):
        wg.Explainer(product, X)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ({"age": 1}, "rows lacks the column 'hours'. Pass every column of X"),
        ({"age": 1, "Huors": 2}, "Is 'Huors' meant to be 'hours'"),
        (pd.DataFrame([[1, 2, 3]], columns=["age", "hours", "age"]), "repeats the column 'age'"),
        (np.zeros((1, 3)), "rows has 3 columns, but X has 2"),
        (pd.DataFrame(columns=["age", "hours"]), "rows is empty"),
        ({"age": "old", "hours": 2}, "Column 'age' holds int64"),
    ],
)
def test_rows_unlike_x_are_refused(rows, message):
    with pytest.raises(ValueError, match=message):
        conform(rows, as_table(pd.DataFrame({"age": [1], "hours": [2]})), "rows")


def test_mixing_a_frame_keeps_each_columns_values_and_dtype():
    frame = pd.DataFrame(
        {
            "a": [0.5, 1.5, np.nan],
            "b": [2.5, 3.5, 4.5],
            "c": [1, 2, 2**60 + 1],
            "d": [4, 5, 6],
            "e": pd.Series(["x", None, 3], dtype=object),
            "f": pd.Series(["p", "q", "r"], dtype=object),
            "g": pd.Categorical(["u", "v", "u"]),
            "h": pd.Categorical(["u", "v", "u"], ["v", "u"]),
            "i": pd.to_datetime(["2020-01-01", None, "2020-01-03"]),
            "j": pd.to_datetime(["2021-01-01", "2021-01-02", "2021-01-03"]),
            "k": pd.array([1, None, 3], "Int64"),
        }
    )
    sources = np.random.default_rng(0).integers(3, size=(8, frame.shape[1]))
    expected = {
        name: frame[name].iloc[at].reset_index(drop=True)
        for name, at in zip(frame, sources.T, strict=True)
    }
    pd.testing.assert_frame_equal(as_table(frame).mix(sources).native, pd.DataFrame(expected))
