from itertools import combinations, product

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC

import whyglass as wg
from whyglass.charts.counterfactuals import CAUTION
from whyglass.charts.display import picture


@pytest.fixture(scope="module")
def loans():
    rng = np.random.default_rng(0)
    n = 600
    X = pd.DataFrame(
        {
            "age": rng.integers(18, 70, n),
            "income": rng.lognormal(10, 0.5, n).round().astype(np.int32),
            "rate": rng.uniform(1, 9, n).round(1).astype(np.float32),
            "job": rng.choice(["clerk", "chef", "pilot", None], n),
            "region": pd.Categorical(rng.choice(["n", "s"], n), ["s", "unused", "n"]),
            "owner": rng.random(n) < 0.4,
        },
        index=rng.permutation(n) // 2,
    )
    score = X.age / 15 + X.income / 12_000 - X.rate / 2 + 2 * (X.job == "pilot") + X.owner
    return X, np.where(score + rng.normal(0, 0.5, n) > 4, "yes", "no")


@pytest.fixture(scope="module", params=["forest", "boosting"])
def lender(request, loans):
    final = {
        "forest": RandomForestClassifier(15, random_state=0),
        "boosting": HistGradientBoostingClassifier(max_iter=20, random_state=0),
    }[request.param]
    encode = make_column_transformer(
        (OneHotEncoder(sparse_output=False), ["job", "region"]), remainder="passthrough"
    )
    return make_pipeline(encode, final).fit(*loans)


def changed(row, frame):
    old, new = row.iloc[0], frame
    return [
        [c for c in new if not (pd.isna(old[c]) and pd.isna(r[c])) and old[c] != r[c]]
        for _, r in new.iterrows()
    ]


def test_answers_are_valid_real_and_have_nothing_to_spare(loans, lender):
    X, _ = loans
    ex = wg.Explainer(lender, X)
    for i in np.flatnonzero(lender.predict(X) == "no")[:3].tolist():
        row, result = X.iloc[[i]], ex.counterfactuals(i, to="yes")
        frame = result.to_frame()
        assert len(frame.drop_duplicates()) == 3
        assert frame.dtypes.equals(X.dtypes)
        assert list(frame.index) == [X.index[i]] * 3
        assert (lender.predict(frame) == "yes").all()
        np.testing.assert_allclose(result.predictions, lender.predict_proba(frame)[:, 1])
        lesser = []
        for k, columns in enumerate(changed(row, frame)):
            assert list(result.changes().query(f"answer == {k}").column) == columns
            answer = frame.iloc[[k]]
            for name in columns:
                old, new = row[name].iloc[0], answer[name].iloc[0]
                lesser.append(answer.assign(**{name: row[name].array}))
                if name in ("age", "income", "rate"):
                    assert X[name].min() <= new <= X[name].max()
                    step = np.sign(old - new) * (0.1 if name == "rate" else 1)
                    lesser.append(answer.assign(**{name: round(float(new + step), 1)}))
                else:
                    assert new in set(X[name].dropna())
        assert (lender.predict(pd.concat(lesser).astype(X.dtypes)) == "no").all()


def test_locks_and_directions_hold_and_calls_repeat(loans, lender):
    X, _ = loans
    i = int(np.flatnonzero((lender.predict(X) == "no") & (X.age < 50))[0])
    options = {"to": "yes", "fixed": ["income", "job"], "directions": {"age": "up", "rate": "down"}}
    frame = wg.Explainer(lender, X).counterfactuals(i, **options).to_frame()
    assert len(frame) > 0
    assert not {"income", "job"} & {c for columns in changed(X.iloc[[i]], frame) for c in columns}
    assert (frame.age >= X.age.iloc[i]).all()
    assert (frame.rate <= X.rate.iloc[i]).all()
    again = wg.Explainer(lender, X).counterfactuals(X.iloc[[i], ::-1], **options)
    pd.testing.assert_frame_equal(again.to_frame(), frame)


@pytest.mark.parametrize("seed", range(3))
def test_as_few_changes_as_brute_force_needs(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 4, (500, 6))
    model = RandomForestClassifier(8, random_state=0).fit(X, X @ rng.normal(1, 0.5, 6) > 11)
    every = np.array(list(product(range(4), repeat=6)))
    good = every[model.predict(every)]
    ex = wg.Explainer(model, X)
    for i in np.argsort(X.sum(axis=1))[[0, 20, 150]].tolist():
        found = ex.counterfactuals(i, to=True).to_frame().to_numpy()
        assert (found[0] != X[i]).sum() == (good != X[i]).sum(axis=1).min()


def test_few_large_calls():
    X = np.random.default_rng(0).normal(size=(500, 14))
    calls = []

    def model(rows):
        calls.append(len(rows))
        return rows.sum(axis=1)

    ex = wg.Explainer(model, X)
    assert len(ex.counterfactuals(np.zeros(14), to=(4.5, None))) == 3
    assert len(calls) <= 15
    assert sum(calls) <= 20_000


def test_known_smallest_change_and_a_narrow_range():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"a": rng.integers(0, 100_000, 2000), "b": rng.uniform(0, 10, 2000)})
    ex = wg.Explainer(lambda rows: rows.a / 1000 + rows.b, X)
    row = {"a": 10_000, "b": 5.0}
    assert ex.counterfactuals(row, to=(51.2335, None), fixed="b").to_frame().a.tolist() == [46_234]
    narrow = ex.counterfactuals(row, to=(12.3401, 12.3431), n=2).to_frame()
    assert sorted(narrow.to_numpy().tolist()) == [[7343, 5.0], [10_000, 2.343]]


def test_a_way_is_found_across_a_plateau():
    X = np.random.default_rng(0).uniform(size=(1000, 12))
    ex = wg.Explainer(lambda rows: (rows[:, 3:9] > 0.4).all(axis=1) * 1.0, X)
    found = ex.counterfactuals(np.full(12, 0.1), to=(1, 1)).to_frame().to_numpy()[0]
    np.testing.assert_allclose(found, [0.1] * 3 + [0.4] * 6 + [0.1] * 3, atol=2e-3)


def test_many_changes_in_a_wide_table():
    X = np.random.default_rng(0).integers(0, 2, (200, 100))
    ex = wg.Explainer(lambda rows: rows[:, ::5].sum(axis=1), X)
    found = ex.counterfactuals(np.zeros(100, int), to=(9, None), n=2).to_frame()
    assert found.sum(axis=1).tolist() == [9, 9]


@pytest.mark.parametrize("threshold", [0.1, 0.9])
def test_the_models_own_threshold_decides(threshold):
    rng = np.random.default_rng(0)
    X = rng.uniform(-3, 3, (400, 1))
    y = X[:, 0] + rng.logistic(size=400) > 0
    model = FixedThresholdClassifier(LogisticRegression(), threshold=threshold).fit(X, y)
    result = wg.Explainer(model, X).counterfactuals(int(X.argmin()), to=True)
    assert result.predictions == pytest.approx([threshold], abs=1e-3)


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_matrix, pl.DataFrame])
def test_containers_and_class_scores(container):
    X = np.random.default_rng(0).normal(size=(200, 3))
    model = LinearSVC().fit(container(X), X.argmax(axis=1) + 99)
    i = int(np.flatnonzero(X.argmax(axis=1) == 0)[0])
    result = wg.Explainer(model, container(X)).counterfactuals(i, to=101)
    assert len(result) > 0
    assert (model.predict(container(result.to_frame().to_numpy())) == 101).all()


def test_dates_gaps_codes_and_ordered_levels():
    rng = np.random.default_rng(0)
    days = pd.date_range("2020-01-01", periods=900, tz="Europe/Paris")
    X = pd.DataFrame(
        {
            "day": days,
            "count": pd.array([None, *rng.integers(0, 50, 899)], "Int64"),
            "code": rng.choice([10, 20, 50], 900),
            "size": pd.Categorical(["S", "M", "L"] * 300, ["S", "M", "L"], ordered=True),
            "id": [f"c{k}" for k in range(900)],
        }
    )
    X.loc[0, "code"] = 10

    def model(rows):
        assert rows.dtypes.equals(X.dtypes)
        tests = rows.day >= days[517], rows["count"].fillna(0) > 40, rows.code > 12
        return sum(test.astype(float) for test in (*tests, rows["size"] > "S", rows.id == "c5"))

    result = wg.Explainer(model, X).counterfactuals(0, to=(1, 9), n=4, directions={"size": "up"})
    new = dict(result.changes()[["column", "new"]].to_numpy())
    assert new == {"day": days[517], "count": 41, "code": 20, "size": "M"}


def test_a_realistic_answer_is_preferred():
    rng = np.random.default_rng(0)
    group = np.repeat([0, 1], 300)
    X = pd.DataFrame({"group": group, "tied": group, "free": rng.integers(0, 100, 600)})
    ex = wg.Explainer(lambda rows: rows.tied + (rows.free > 95), X)
    found = ex.counterfactuals({"group": 0, "tied": 0, "free": 1}, to=(1, 2), n=1)
    assert found.edits == (((2, 96),),)


def test_none_found_and_already_there(loans, lender):
    X, _ = loans
    ex = wg.Explainer(lender, X)
    i = int(lender.predict_proba(X)[:, 1].argmin())
    there = ex.counterfactuals(i, to="no")
    assert there.already
    assert "already" in repr(there)
    for fixed in (list(X), list(X.drop(columns="region"))):
        none = ex.counterfactuals(i, to="yes", fixed=fixed)
        assert not none.already
        assert none.to_frame().empty
        assert none.to_frame().dtypes.equals(X.dtypes)
        assert none.changes().empty
        assert "No allowed change was found" in str(none.chart().to_dict()["datasets"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"to": "Yes"}, "Did you mean 'yes'"),
        ({"to": (0.9, 0.1)}, "lower end first"),
        ({"to": (np.nan, 1)}, "is empty"),
        ({"to": (60, 80)}, "between 0 and 1"),
        ({"to": ("a", "b")}, "a number or None"),
        ({"fixed": ["agee"]}, "Did you mean 'age'"),
        ({"directions": {"age": "higher"}}, "'up' or 'down'"),
        ({"directions": {"job": "up"}}, "no order"),
        ({"n": 0}, "positive whole number"),
    ],
)
def test_bad_arguments(loans, lender, options, message):
    with pytest.raises(ValueError, match=message):
        wg.Explainer(lender, loans[0]).counterfactuals(0, **{"to": "yes"} | options)


def test_a_regressor_needs_a_range_and_a_function_of_probabilities_does_not():
    X = np.random.default_rng(0).normal(size=(100, 2))
    with pytest.raises(ValueError, match=r"\(low, high\) range"):
        wg.Explainer(LinearRegression().fit(X, X), X).counterfactuals(0, to=1)
    model = LogisticRegression().fit(X, X[:, 0] > 0)
    found = wg.Explainer(model.predict_proba, X).counterfactuals(int(X[:, 0].argmin()), to=1)
    assert model.predict(found.to_frame().to_numpy()).all()


def test_chart_keeps_text_as_data_and_warns_once():
    names = ["</script><b>", "a.b", "x[0]", "it's"]
    X = pd.DataFrame(list(product(["it's", "</script>"], repeat=4)), columns=names)
    ex = wg.Explainer(lambda rows: (rows == "</script>").sum(axis=1), X)
    result = ex.counterfactuals(0, to=(2, 2), n=6)
    assert {tuple(c) for c in changed(X[:1], result.to_frame())} == set(combinations(names, 2))
    chart = result.chart().to_dict()
    lines = chart.pop("datasets")["changes"]
    assert {line["name"] for line in lines} == set(names)
    assert {line["text"] for line in lines} == {"it's → </script>"}
    assert "script" not in str(chart).replace("description", "")
    assert str(chart).count(CAUTION) == 1
    assert picture(result.chart()).startswith(b"\x89PNG")
