from itertools import permutations

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import whyglass as wg
from whyglass.charts import boundaries_data as drawing
from whyglass.charts.display import picture
from whyglass.methods.boundaries import COARSE, boundaries
from whyglass.methods.context import Context

X, codes = load_iris(return_X_y=True, as_frame=True)
y = np.array(["setosa", "versicolor", "virginica"])[codes]
PAIR = ("petal length (cm)", "petal width (cm)")
VOTERS = [
    ("logistic", LogisticRegression(max_iter=500)),
    ("gone", "drop"),
    ("tree", DecisionTreeClassifier(max_depth=3, random_state=0)),
    ("bayes", GaussianNB()),
]


def grid_rows(result, row):
    """The rows of ``to_frame``, built without the product's help."""
    index = result.to_frame().index.to_frame(index=False)
    rows = row.iloc[[0] * len(index)].reset_index(drop=True)
    return rows.assign(**{name: index[name].astype(row[name].dtype) for name in index})


@pytest.mark.parametrize(
    "ensemble",
    [
        VotingClassifier(VOTERS, voting="soft", weights=[1, 9, 2, 3]),
        VotingClassifier(VOTERS, voting="hard"),
        StackingClassifier(VOTERS, cv=2),
    ],
)
def test_regions_are_the_predictions_of_an_ensemble_and_its_members(ensemble):
    model = make_pipeline(StandardScaler(), ensemble).fit(X, y)
    result = wg.Explainer(model, X, y).boundaries(PAIR, row=70)
    frame, rows = result.to_frame(), grid_rows(result, X[70:71])
    assert list(frame) == [type(ensemble).__name__, "logistic", "tree", "bayes"]
    assert (frame.iloc[:, 0] == model.predict(rows)).all()
    for name in frame.columns[1:]:
        picks = ensemble.named_estimators_[name].predict(model[0].transform(rows))
        assert (frame[name] == ensemble.classes_[picks]).all()


def test_members_fitted_beforehand_keep_their_own_labels():
    labels = codes + 1
    part = GaussianNB().fit(X[50:], labels[50:])
    whole = GaussianNB().fit(X, labels)
    stack = StackingClassifier([("part", part), ("whole", whole)], cv="prefit").fit(X, labels)
    result = wg.Explainer(stack, X).boundaries(PAIR, row=0)
    rows = grid_rows(result, X[:1])
    assert (result.to_frame().part == part.predict(rows)).all()
    assert (result.to_frame().whole == whole.predict(rows)).all()


class Contrary(SVC):
    """Its probabilities disagree with its labels everywhere, as SVC's do near a boundary."""

    def predict_proba(self, rows):
        return np.eye(3)[self.decision_function(rows).argmin(axis=1)]


def test_other_models_are_matched_by_label_and_follow_predict():
    main = Contrary().fit(X, y)
    models = {"svm": main, "two classes": GaussianNB().fit(X.iloc[50:, ::-1], y[50:])}
    result = boundaries(Context(main, X), PAIR, None, models, cells=COARSE)
    assert result.regions.shape == (2, COARSE, COARSE)
    rows = grid_rows(result, X.quantile([0.5], interpolation="lower"))
    for name, model in models.items():
        assert (result.to_frame()[name] == model.predict(rows[model.feature_names_in_])).all()


@pytest.mark.parametrize("voting", ["hard", "soft"])
def test_reweighting_equals_a_voting_classifier_with_those_weights(voting, monkeypatch):
    model = VotingClassifier(VOTERS, voting=voting).fit(X, y)
    result = boundaries(Context(model, X), tuple(X.columns[1:3]), None, None, cells=COARSE)
    rows = grid_rows(result, X.quantile([0.5], interpolation="lower"))
    for member in model.estimators_:
        monkeypatch.setattr(member, "predict", None)
        monkeypatch.setattr(member, "predict_proba", None)
    pictures = set()
    for a, b, c in [(1, 1, 2), (0, 1, 1), (0.1, 0.2, 0.3), (5, 0, 1)]:
        real = clone(model).set_params(weights=[a, 1, b, c]).fit(X, y)
        again = result.reweighted([a, b, c])
        assert (again.to_frame().VotingClassifier == real.predict(rows)).all()
        pictures.add(again.regions.tobytes())
    assert len(pictures) > 1
    assert result.reweighted({"bayes": 4}).weights == (1, 1, 4)
    for bad in ([1, 1], [0, 0, 0], [1, -1, 1], [1, np.nan, 1], {"tre": 1}):
        with pytest.raises(ValueError, match="'tree'"):
            result.reweighted(bad)


@pytest.fixture(scope="module")
def mixed():
    rng = np.random.default_rng(0)
    n = 700
    table = pd.DataFrame(
        {
            "a.b": np.where(rng.random(n) < 0.1, np.nan, rng.normal(size=n)).astype(np.float32),
            "x[0]": rng.integers(0, 3000, n),
            "it's": pd.Categorical(rng.choice(["</script><b>", "b", None], n)),
            "day": pd.Timestamp("2024-01-01", tz="UTC") + pd.to_timedelta(np.arange(n), "D"),
            "code": rng.choice([1, 5, 20], n),
            "many": [f"level {k}" for k in rng.integers(0, 200, n)],
            "constant": 2.5,
        },
        index=np.arange(n)[::-1],
    )
    encode = make_column_transformer(
        (OneHotEncoder(sparse_output=False), ["it's", "code", "many"]),
        (FunctionTransformer(lambda d: d.day.dt.month.to_frame()), ["day"]),
        remainder="passthrough",
    )
    labels = rng.choice([99, 100], n)
    return (
        make_pipeline(encode, DecisionTreeClassifier(random_state=0)).fit(table, labels),
        table,
        labels,
    )


def test_any_two_columns(mixed):
    model, table, labels = mixed
    context = Context(model, table, labels)
    for pair in list(permutations(table, 2))[::4]:
        result = boundaries(context, pair, context.row(3), None, cells=20)
        picks = result.to_frame().iloc[:, 0]
        assert (picks == model.predict(grid_rows(result, table[3:4]))).all()
        data = drawing.datasets(result.plane())
        points = data["points"]
        assert 0 < len(points) <= 500
        assert points[["x", "y"]].stack().between(0, 1).all()
        assert (points.label == labels[points.row].astype(str)).all()
        for ticks in (data["x_ticks"], data["y_ticks"]):
            assert ticks["at"].between(0, 1).all()
            assert len(ticks) == ticks.label.nunique() > 0


def test_each_point_is_drawn_on_the_region_of_its_own_prediction():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"n": rng.integers(0, 30, 300), "level": rng.choice(list("abcd"), 300)})
    encode = make_column_transformer((OneHotEncoder(), ["level"]), remainder="passthrough")
    model = make_pipeline(encode, DecisionTreeClassifier()).fit(table, rng.integers(0, 3, 300))
    for pair in permutations(table):
        data = drawing.datasets(wg.Explainer(model, table).boundaries(pair).plane())
        both = data["points"].merge(data["regions"], "cross", suffixes=("", "1"))
        under = both[((both.x - both.x1) * (both.x - both.x2) < 0)]
        under = under[(under.y - under.y1) * (under.y - under.y2) < 0]
        assert under.row.tolist() == list(range(300))
        assert (under.class1 == model.predict(table)).all()


def test_rectangles_cover_each_cell_once():
    regions = np.random.default_rng(0).integers(0, 3, (2, 5, 4)).repeat(3, 1).repeat(2, 2)
    found = drawing.rectangles(regions, np.arange(9), np.arange(16))
    painted = np.full(regions.shape, -1)
    for panel, x, x2, low, high, picked in found.to_numpy():
        painted[panel, low:high, x:x2] += picked + 1
    assert (painted == regions).all()
    assert len(found) <= 40


def test_chart_says_what_is_left_out_and_keeps_text_as_data(mixed):
    model, table, labels = mixed
    chart = wg.Explainer(model, table, labels).boundaries(("it's", "x[0]"), row=0).chart()
    assert picture(chart).startswith(b"\x89PNG")
    spec = chart.to_dict()
    assert "</script><b>" in [tick["label"] for tick in spec.pop("datasets")["x_ticks"]]
    assert "500 of 700 rows" in str(spec.pop("title"))
    assert not any(text in str(spec) for text in ("</script>", "it's", "x[0]"))
    many = wg.Explainer(model, table).boundaries(("many", "day")).chart()
    assert f"16 of {table.many.nunique()} levels" in str(many["title"].subtitle)


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_matrix, pl.DataFrame])
def test_containers(container):
    model = DecisionTreeClassifier(random_state=0).fit(X.to_numpy(), y)
    expected = wg.Explainer(model, X.to_numpy()).boundaries((2, 3)).regions
    data = container(X.to_numpy())
    model = clone(model).fit(data, y)
    assert (wg.Explainer(model, data).boundaries((2, 3)).regions == expected).all()


def test_bad_arguments():
    ex = wg.Explainer(GaussianNB().fit(X, y), X)
    regressor = LinearRegression().fit(X, codes)
    for call, message in [
        (lambda: ex.boundaries(PAIR[0]), "a pair"),
        (lambda: ex.boundaries((PAIR[0], PAIR[0])), "two different"),
        (lambda: ex.boundaries((PAIR[0], "petal width")), "Did you mean"),
        (lambda: ex.boundaries(PAIR, models={"r": regressor}), "'r' predicts numbers"),
        (lambda: ex.boundaries(PAIR, models={"c": GaussianNB().fit(X, codes)}), "same labels"),
        (lambda: ex.boundaries(PAIR).reweighted([1]), "Only a VotingClassifier"),
        (lambda: wg.Explainer(regressor, X).boundaries(PAIR), "need a classifier"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
