import os
import time

import numpy as np
import pandas as pd
import pytest
from browser import scenes
from sklearn.linear_model import LinearRegression, LogisticRegression
from widgets.saved_pages import contents, numbers, payload

import whyglass as wg
from whyglass.widgets.saving import plan


@pytest.fixture
def path(tmp_path):
    return tmp_path / "page.html"


def patients(count=60):
    """Every row has a name, a label, an income, a visit and an outcome that no other row has."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "name": [f"person-{k:03}" for k in range(count)],
            "town": pd.Categorical(["Lund", "Oslo"] * (count // 2 - 1) + ["Rareville"] * 2),
            "income": rng.lognormal(10, 1, count),
            "children": [*rng.integers(0, 3, count - 1), 1717],
            "visit": pd.Timestamp("2020") + pd.to_timedelta(rng.integers(0, 10**8, count), "s"),
        },
        index=[f"label-{k:03}" for k in range(count)],
    )

    def model(rows):
        if rows["income"].isna().any():
            raise ValueError(f"No income for {X['name'].tolist()}")
        town = (rows["town"] == "Oslo").astype(float)
        days = (rows["visit"] - pd.Timestamp("2020")).dt.days.fillna(0)
        return np.sqrt(rows["income"]) * (1 + town) + rows["children"].fillna(0) + days / 7

    return model, X, rng.normal(1e6, 1e5, count)


def saved_rows(path):
    return [line["position"] for line in contents(path)["outputs"][0]["lines"]]


def test_a_page_holds_nothing_of_any_other_row(path):
    model, X, y = patients()
    view = wg.explore(model, X, y)
    view.row = 4
    view.pin("kept")
    view.row = 9
    view.save_html(path)

    text, found = payload(path).decode("latin-1") + path.read_text("utf-8"), contents(path)
    every = numbers(found)
    others = ~np.isin(np.arange(len(X)), [4, 9])
    for k, (label, row) in enumerate(X.iterrows()):
        for secret in (label, row["name"], f"{y[k]:.6g}", f"{row['visit']:%Y-%m-%d %X}"):
            assert (secret in text) != others[k], secret
        for secret in (row["income"], row["visit"].timestamp() * 1000, model(X.iloc[[k]]).item()):
            assert np.isclose(every, secret, rtol=1e-11, atol=0).any() != others[k]
    assert "Rareville" not in text
    assert "Lund" in text
    assert 1717 not in every

    shap = wg.Explainer(model, X).shap(X.iloc[[4, 20]]).to_frame()["income"].to_numpy(np.float32)
    assert [value in every for value in shap] == [True, False]
    for column in found["columns"]:
        assert all(count == 0 or count >= 5 for count in column["control"].get("histogram", []))
        assert [name for name, data in column["plots"][0]["data"].items() if data] == [
            *("frame", "average")
        ]
        if column["control"]["column"] == 2:
            incomes, stops = np.sort(X["income"]), column["control"]["stops"]
            reach = [incomes[4], incomes[-5], *X["income"].iloc[[4, 9]]]
            assert min(reach) <= stops[0]["x"] < stops[-1]["x"] <= max(reach)


def test_the_summaries_are_the_models_own(path):
    model, X, y = scenes.loans()
    wg.explore(model, X, y).save_html(path)
    found, explainer = contents(path), wg.Explainer(model, X)
    bars = found["outputs"][1]["importance"]["data"]["bars"]
    expected = explainer.shap().to_frame().abs().mean()
    np.testing.assert_allclose(bars["value"], expected[bars["label"]])

    age = next(c for c in found["columns"] if c["control"]["column"] == 0)["plots"][1]["data"]
    curves = np.array([model.predict_proba(X.assign(age=x))[:, 1] for x in age["average"]["x"]])
    np.testing.assert_allclose(age["average"]["y"], curves.mean(axis=1))
    for edge, share in (("low", 0.1), ("high", 0.9)):
        below, above = np.quantile(curves, [share - 0.02, share + 0.02], axis=1)
        assert np.all(
            (below - 1e-9 <= age["average"][edge]) & (age["average"][edge] <= above + 1e-9)
        )


def test_rows_names_exactly_what_is_saved(path):
    model, X, y = scenes.loans()
    view = wg.explore(model, X, y, edits={"age": 33})
    view.pin("private")
    for rows in ([7, -1], X.iloc[[199, 7]], np.isin(np.arange(200), [7, 199])):
        view.save_html(path, rows=rows)
        assert saved_rows(path) == [7, 199]
        assert b"private" not in payload(path)
        assert contents(path)["traits"]["edits"] == []


@pytest.mark.parametrize(
    ("rows", "error", "message"),
    [
        ([], ValueError, "from 1 to"),
        ([200], IndexError, "no row at position 200"),
        ("all", ValueError, "positions in X"),
        ([True, False], ValueError, "positions in X"),
        (scenes.loans()[1].head(1).assign(age=5), ValueError, "not exactly one row of X"),
        (range(198), ValueError, "give away the background"),
    ],
)
def test_unfit_rows_are_refused(path, rows, error, message):
    with pytest.raises(error, match=message):
        wg.explore(*scenes.loans()).save_html(path, rows=rows)
    assert not path.exists()


def test_a_wide_table_of_many_classes_fits_or_is_refused(path):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(400, 500)), np.arange(400) % 40
    view = wg.explore(LogisticRegression(max_iter=500).fit(X, y), X, y)
    view.save_html(path)
    assert path.stat().st_size < 5_000_000
    found = contents(path)
    opening = found["traits"]
    assert opening["_info"]["outputs"][opening["target"]]["label"] == str(view.target)
    assert found["left"]["outputs"] == 40 - len(found["outputs"])
    strongest = np.argsort(-np.abs(view.explanation.values[0]))[:9]
    assert {*strongest} <= {column["control"]["column"] for column in found["columns"]}

    before = path.read_bytes()
    with pytest.raises(ValueError, match="do not fit in a page of 5 MB"):
        view.save_html(path, rows=range(400))
    assert path.read_bytes() == before


def test_a_slow_model_is_cut_short_and_keeps_its_errors(path, monkeypatch):
    X = np.random.default_rng(0).normal(size=(40, 14))
    seen = []

    def model(rows):
        seen.append(len(rows))
        return np.tanh(np.nan_to_num(rows).sum(axis=1))

    # On this clock each row costs the model a millisecond.
    monkeypatch.setattr(time, "perf_counter", lambda: sum(seen) / 1000)
    wg.explore(model, X).save_html(path)
    found = contents(path)
    assert sum(seen) / 1000 < 5 * plan.SECONDS
    assert 1 <= len(found["columns"]) < 14
    part = found["columns"][0]["sweeps"][0][0]["parts"][0]
    assert part["stderr"].min() > 0
    sums = part["base"] + part["values"].reshape(-1, 14).sum(axis=1)
    np.testing.assert_allclose(sums, part["prediction"], atol=1e-5)


def test_a_failed_write_leaves_the_old_file_and_no_other(path, monkeypatch):
    X = np.random.default_rng(0).normal(size=(20, 2))
    view = wg.explore(LinearRegression().fit(X, X[:, 0]), X)
    path.write_text("the old page")
    path.chmod(0o600)

    def full(_):
        raise OSError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(OSError, match="No space"):
            view.save_html(path)
    assert path.read_text() == "the old page"
    assert list(path.parent.iterdir()) == [path]
    with pytest.raises(FileNotFoundError, match="no folder"):
        view.save_html(path.parent / "absent" / "page.html")

    view.save_html(str(path))
    assert saved_rows(path) == [0]
    assert path.stat().st_mode & 0o777 == 0o600
