import numpy as np
import pandas as pd
import polars as pl
import pytest
from lime.lime_tabular import LimeTabularExplainer
from scipy import sparse
from scipy.stats import spearmanr
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_diabetes, load_wine
from sklearn.ensemble import GradientBoostingRegressor, RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline

import whyglass as wg
from whyglass.charts.display import picture
from whyglass.methods.context import Context
from whyglass.methods.lime.tabular import Neighbourhood


@pytest.fixture(scope="module")
def people():
    rng = np.random.default_rng(0)
    n = 400
    X = pd.DataFrame(
        {
            "age": rng.integers(18, 80, n),
            "job": pd.Categorical(rng.choice(["a", "b", "c"], n), ["a", "b", "c", "unused"]),
            "</script><b>": pd.Series(rng.choice(["it's", "x[0]"], n), dtype=object),
            "children": pd.array(rng.choice([0, 1, 2, None], n), dtype="Int64"),
            "joined": pd.date_range("2020-01-01", periods=n, tz="Europe/Paris"),
            "score": rng.random(n).astype(np.float32),
            "member": rng.random(n) < 0.5,
            "constant": 7.5,
        }
    )
    X.loc[0, ["age", "job", "children"]] = [79, "b", None]
    return X.set_axis(rng.permutation(n) // 2)


def planted(X):
    return 3.0 * (X["job"] == "b") - 2.0 * X["children"].isna() + 1.0 * (X["member"] == 1)


def test_planted_reasons_are_recovered(people):
    result = wg.Explainer(planted, people).lime(0)
    frame = result.to_frame()
    expected = pd.Series(0.0, people.columns)
    expected[["job", "children", "member"]] = [3, -2, 1 if people["member"].iloc[0] else -1]
    np.testing.assert_allclose(frame["weight"], expected, atol=1e-3)
    assert frame.index.equals(people.columns)
    assert frame["condition"][["job", "children", "constant"]].tolist() == [
        "job = b",
        "children is missing",
        "constant = 7.5",
    ]
    assert frame["weight"]["constant"] == 0
    assert result.fidelity > 0.999
    assert result.caution is None
    assert result.local_prediction == pytest.approx(result.prediction, abs=1e-3)
    assert picture(result.chart()).startswith(b"\x89PNG")


def test_samples_keep_dtypes_and_hold_real_values(people):
    seen = []
    wg.Explainer(lambda X: seen.append(X) or planted(X), people).lime(3, samples=300)
    assert seen[-1].dtypes.equals(people.dtypes)
    assert all({*seen[-1][name]} <= {*people[name]} for name in people)


def test_the_same_call_gives_the_same_numbers(people):
    def weights(explainer):
        return explainer.lime(1, samples=200).weights.tolist()

    explainer = wg.Explainer(lambda X: X["age"] * X["score"], people)
    other = wg.Explainer(lambda X: X["age"] * X["score"], people, random_state=1)
    assert weights(explainer) == weights(explainer) != weights(other)


def test_a_level_that_the_data_lacks_is_weighed(people):
    row = people.iloc[[0]].assign(**{"</script><b>": "new"})
    result = wg.Explainer(lambda X: 5.0 * (X["</script><b>"] == "new"), people).lime(row)
    assert result.to_frame()["weight"]["</script><b>"] == pytest.approx(5, abs=1e-3)


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_matrix, pl.DataFrame])
def test_containers_agree(container):
    X, y = load_wine(return_X_y=True)
    model = RandomForestClassifier(5, random_state=0).fit(X, y)
    expected = wg.Explainer(model, pd.DataFrame(X)).lime(0, samples=300)
    predict = (
        (lambda X: model.predict_proba(X.to_numpy())[:, 2]) if container is pl.DataFrame else model
    )
    result = wg.Explainer(predict, container(X)).lime(0, samples=300)
    np.testing.assert_allclose(result.weights, expected.weights, atol=1e-12)


def test_a_wide_sparse_row_is_explained_by_its_stored_columns():
    X = sparse.random(
        300, 30_000, density=0.0005, format="csr", random_state=np.random.default_rng(0)
    )
    column = X[0].indices[2]
    result = wg.Explainer(lambda X: (X[:, column] > 0).toarray() * 2.0, X).lime(0, samples=500)
    weights = result.to_frame()["weight"]
    assert weights.index.tolist() == [f"x{j}" for j in sorted(X[0].indices)]
    assert weights.abs().idxmax() == f"x{column}"
    assert weights.max() > 1.9


def test_a_few_rows_borrow_values_from_a_larger_background(people):
    result = wg.Explainer(planted, people.iloc[:1], background=people).lime(0)
    assert result.to_frame()["weight"]["job"] == pytest.approx(3, abs=1e-3)


@pytest.mark.parametrize("task", ["regression", "classification"])
def test_rankings_agree_with_the_lime_package(task):
    if task == "regression":
        X, y = load_diabetes(return_X_y=True)
        model = GradientBoostingRegressor(n_estimators=40, random_state=0).fit(X, y)
        predict, target, levels = model.predict, None, [1]
        X[:, 1] = X[:, 1] > 0  # lime takes levels as whole numbers
    else:
        X, y = load_wine(return_X_y=True)
        model = RandomForestClassifier(30, random_state=0).fit(X, y)
        predict, target, levels = model.predict_proba, 1, []
    peer = LimeTabularExplainer(
        X, task, categorical_features=levels, feature_selection="none", random_state=0
    )
    explainer = wg.Explainer(model, X, target=target)
    for row in (0, 70, 150):
        pairs = peer.explain_instance(X[row], predict).local_exp[1]
        theirs = np.array([weight for _, weight in sorted(pairs)])
        ours = explainer.lime(row).weights
        assert np.corrcoef(ours, theirs)[0, 1] > 0.97
        assert spearmanr(ours, theirs).statistic > 0.85
        assert np.abs(ours).argmax() == np.abs(theirs).argmax()


def test_other_widths_and_classes_need_no_model_calls(monkeypatch):
    X, y = load_wine(return_X_y=True)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    model = LogisticRegression().fit(X, y)
    expected = wg.Explainer(model, X).lime(0, kernel_width=1.5, target=0)
    context = Context(model, X)
    around = Neighbourhood(context, context.row(0))
    monkeypatch.setattr(context.model, "predict", None)
    results = [around.explain(context.output(k, "prediction"), 1.5) for k in range(3)]
    np.testing.assert_array_equal(results[0].weights, expected.weights)
    # Probabilities add up to one, so what one class gains the others lose.
    np.testing.assert_allclose(sum(result.weights for result in results), 0, atol=1e-10)
    narrow = around.explain(context.output(0, "prediction"), 0.01)
    assert np.isfinite(narrow.weights).all()
    assert "Widen the kernel" in narrow.caution


def test_a_poor_fit_is_stated_on_the_chart(people):
    result = wg.Explainer(lambda X: np.sin(1000 * X["score"]), people).lime(0)
    assert result.fidelity < 0.1
    assert any("Poor fit" in line for line in result.chart().to_dict()["title"]["subtitle"])


def test_a_long_name_is_shortened_before_its_bounds():
    X = pd.DataFrame({"a_column_with_a_very_long_name_indeed_2024": np.arange(101)})
    result = wg.Explainer(lambda X: X.sum(axis=1), X).lime(40, samples=100)
    assert result.labels == ["25 < a_column_with_a_ve…d_2024 ≤ 50"]


def test_a_constant_model_or_a_single_row_gives_zero_weights(people):
    for model, X in ((lambda X: np.full(len(X), 0.1), people), (planted, people.iloc[:1])):
        result = wg.Explainer(model, X).lime(0, samples=100)
        assert not result.weights.any()
        assert "same in every sample" in result.caution


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"samples": 5}, "samples=9"),
        ({"samples": 100.5}, "whole number"),
        ({"kernel_width": 0}, "positive"),
        ({"kernel_width": np.nan}, "positive"),
    ],
)
def test_bad_options_are_refused(people, options, message):
    with pytest.raises(ValueError, match=message):
        wg.Explainer(planted, people).lime(0, **options)


def test_a_column_that_the_pipeline_drops_weighs_exactly_nothing():
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 3)), columns=["a", "id", "b"])
    keep = make_column_transformer(("passthrough", ["a", "b"]))
    model = make_pipeline(keep, LinearRegression()).fit(rows, rows.a + rows.b)
    weights = wg.Explainer(model, rows).lime(0).to_frame()["weight"]
    assert weights["id"] == 0
    assert (weights[["a", "b"]] != 0).all()
