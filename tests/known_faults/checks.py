"""For each method, a check of its answer against brute force through the model's own answers."""

import json
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from oracles.shapley import brute_force, shapley_interactions
from sklearn.metrics import accuracy_score, r2_score

import whyglass as wg

ROW = 2


@dataclass
class Case:
    """A model of a pandas frame. ``own`` is the estimator behind it, if it is a function."""

    model: Any
    X: pd.DataFrame
    y: Any
    target: Any = None
    own: Any = None
    margin: Any = None
    tolerance: float = 1e-9

    def __post_init__(self):
        self.own = self.model if self.own is None else self.own
        self.background = self.X.iloc[:8]
        self.first, self.last = self.X.columns[0], self.X.columns[-1]
        self.classes = list(getattr(self.own, "classes_", []))

    @cached_property
    def ex(self):
        return self.explainer()

    def explainer(self, **options):
        options = {"background": self.background, "target": self.target, **options}
        return wg.Explainer(self.model, self.X, self.y, **options)

    def predict(self, rows):
        if not self.classes:
            return np.asarray(self.own.predict(rows), float)
        return self.own.predict_proba(rows)[:, self.classes.index(self.target)].astype(float)

    def additive(self, rows):
        return (self.margin or self.predict)(rows)

    def close(self, found, expected, tolerance=0):
        size = max(1, np.abs(expected).max(initial=0))
        np.testing.assert_allclose(found, expected, 0, max(tolerance, self.tolerance) * size)

    def varied(self, rows, columns, points):
        """Every row with each point's values in the columns, one point after another."""
        changed = rows.iloc[np.tile(np.arange(len(rows)), len(points))].reset_index(drop=True)
        for name, values in zip(columns, zip(*points, strict=True), strict=True):
            cells = np.repeat(np.fromiter(values, object), len(rows))
            cells[pd.isna(cells)] = np.nan if rows[name].dtype.kind == "f" else None
            changed[name] = pd.Series(cells, dtype=object).astype(rows[name].dtype)
        return changed

    def curves(self, columns, points):
        return self.predict(self.varied(self.X, columns, points)).reshape(len(points), -1)


def shap(case):
    rows = case.X.iloc[[ROW, 5]]
    for scale, function in (("auto", case.additive), ("prediction", case.predict)):
        result = case.explainer(scale=scale).shap(rows)
        case.close(result.values, brute_force(function, rows, case.background))
        case.close(result.prediction, case.predict(rows))
        frame = result.to_frame()
        assert frame.index.equals(rows.index)
        assert frame.columns.tolist() == rows.columns.tolist()


def interactions(case):
    rows = case.X.iloc[[ROW]]
    result = case.ex.interactions(rows)
    expected = brute_force(case.additive, rows, case.background, shapley_interactions)
    case.close(result.values, expected)


def pdp(case):
    result = case.ex.pdp(case.first)
    assert len(result.grid) > 0
    assert not any(isinstance(value, float) and np.isinf(value) for value in result.grid)
    expected = case.curves([case.first], [(value,) for value in result.points[0]])
    case.close(result.individual, expected.T)
    case.close(result.to_frame()["average"], expected.mean(axis=1))

    pair, grids = (
        (case.first, case.last),
        [case.X[name].iloc[1:3] for name in case.X.columns[[0, -1]]],
    )
    surface = case.ex.pdp(pair, grid=[grid.drop_duplicates().tolist() for grid in grids])
    expected = case.curves(pair, list(product(*surface.points)))
    case.close(surface.average.ravel(), expected.mean(axis=1))


def ale(case):
    """Each step is the mean change in prediction of the rows that lie within it."""
    result, cells = case.ex.ale(case.first, bins=4), case.X[case.first]
    gains = np.diff(case.curves([case.first], [(value,) for value in result.points]), axis=0)
    steps = np.diff(result.to_frame()["average"])
    for k, (low, high) in enumerate(zip(result.points, result.points[1:], strict=False)):
        if result.column.kind == "level":
            within = [(None if pd.isna(cell) else cell) in (low, high) for cell in cells]
        else:
            cells = case.varied(case.X[:1], [case.first], [(low,), (high,)])[case.first]
            low, high = cells
            within = [
                pd.notna(cell) and (low < cell <= high or (k == 0 and cell == low))
                for cell in case.X[case.first]
            ]
        case.close(steps[k], gains[k, np.array(within, bool)].mean())
    assert np.isfinite(result.average).all()


def permutation_importance(case):
    """The mean over shuffles tends to the score over all pairs of rows."""
    result = case.ex.permutation_importance(n_repeats=10)
    score, count = accuracy_score if case.classes else r2_score, len(case.X)
    baseline = score(case.y, case.own.predict(case.X))
    case.close(result.baseline, baseline, 1e-6)
    pairs = case.varied(case.X, [case.first], [(value,) for value in case.X[case.first]])
    drop = baseline - score(np.tile(case.y, count), case.own.predict(pairs))
    found = result.to_frame().iloc[0]
    assert abs(found["mean"] - drop) <= found["std"] + 1e-6


def lime(case):
    result = case.ex.lime(ROW, samples=200)
    case.close(result.prediction, case.predict(case.X.iloc[[ROW]])[0])
    assert np.isfinite(result.weights).all()
    pd.testing.assert_frame_equal(
        result.to_frame(), case.explainer().lime(case.X.iloc[[ROW]], samples=200).to_frame()
    )


def counterfactuals(case):
    predictions = case.own.predict(case.X).ravel()
    if case.classes:
        row, to = ROW, next(label for label in predictions if label != predictions[ROW])
    else:
        row, to = int(predictions.argmin()), (float(np.median(predictions)), None)
    frame = case.ex.counterfactuals(row, to=to, n=1).to_frame()
    assert len(frame) > 0
    assert frame.dtypes.tolist() == case.X.dtypes.tolist()
    reached = case.own.predict(frame).ravel()
    assert (reached == to if case.classes else reached >= to[0]).all()


def boundaries(case):
    result = case.ex.boundaries((case.first, case.last), row=ROW)
    across, up = result.x.values[::9], result.y.values[::9]
    rows = case.varied(case.X.iloc[[ROW]], [case.last, case.first], list(product(up, across)))
    found = [result.classes[k] for k in result.regions[0, ::9, ::9].ravel()]
    assert found == case.own.predict(rows).ravel().tolist()
    truth = np.asarray(case.y)[result.points.rows]
    assert [result.classes[k] for k in result.points.classes] == truth.tolist()
    assert len(result.to_frame()) == result.regions[0].size


def cohort(case):
    cells = case.X[case.first]
    own = cells.iloc[ROW]
    if pd.isna(own):
        test, mask = {"missing": True}, cells.isna()
    elif case.ex.pdp(case.first, grid=[own]).columns[0].kind == "level":
        test, mask = {"levels": [own]}, [pd.notna(cell) and cell == own for cell in cells]
    else:
        test, mask = {"min": own}, [pd.notna(cell) and cell >= own for cell in cells]
    result, mask = case.ex.cohort({"column": case.first, **test}), np.array(mask, bool)
    np.testing.assert_array_equal(result.mask, mask)
    rows, truth = case.X[mask], np.asarray(case.y)[mask]
    case.close(result.cohort.prediction, case.predict(rows).mean())
    case.close(result.cohort.output, case.additive(rows).mean())
    said = case.own.predict(rows).ravel()
    case.close(result.cohort.score, np.mean(said == truth if case.classes else abs(said - truth)))


def words(case):
    """A real row is its own nearest, is nothing odd, and is told with its prediction."""
    row = case.X.iloc[[ROW]]
    pd.testing.assert_frame_equal(case.ex.nearest_rows(row, 1), row)
    assert case.ex.oddities(row) == []
    chance = case.predict(row)[0]
    if case.classes and 0.02 < chance < 0.98:
        assert f"{chance:.0%}" in case.ex.summary(row)
    assert "nan" not in case.ex.summary(row).lower()


def charts(case):
    """Every result's chart is JSON, and so holds neither NaN nor an infinity."""
    ex, pair = case.ex, (case.first, case.last)
    values = ex.shap()
    drawn = [values.force(ROW), values.waterfall(ROW), values.beeswarm(), values.bar()]
    drawn += [values.dependence(name) for name in pair]
    results = [ex.pdp(case.first), ex.pdp(pair), ex.pdp(), ex.ale(case.first), ex.rank1d()]
    results += [ex.lime(ROW, samples=200), ex.cohort(np.arange(len(case.X)) < 9), ex.rank2d()]
    if case.classes:
        results += [ex.boundaries(pair), ex.counterfactuals(ROW, to=case.classes[0], n=1)]
    for chart in drawn + [result.chart() for result in results]:
        assert json.dumps(chart.to_dict(validate=False), allow_nan=False)


METHODS = [shap, pdp, ale, permutation_importance, lime, counterfactuals, cohort, words]
