"""What is estimated or sampled is repeatable, recorded in the result and said on the chart."""

import numpy as np
import pandas as pd
import pytest
from oracles.drawing import words
from sklearn.tree import DecisionTreeClassifier

import whyglass as wg

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(600, 12)).round(2)).add_prefix("c")
Y = X["c0"] * X["c1"] * X["c2"] > 0
TREE = DecisionTreeClassifier(max_depth=6, random_state=0).fit(X, Y)
CALLS = {
    "background": lambda ex: ex.background,
    "shap": lambda ex: ex.shap(X[:2], budget=2000).to_frame(),
    "ale": lambda ex: ex.ale("c0").to_frame(),
    "permutation": lambda ex: ex.permutation_importance(n_repeats=2).to_frame(),
    "mutual information": lambda ex: ex.rank1d("mutual_information").to_frame(),
    "lime": lambda ex: ex.lime(0, samples=300).to_frame(),
    "counterfactuals": lambda ex: ex.counterfactuals(0, to=not TREE.predict(X[:1])[0]).to_frame(),
    "boundaries": lambda ex: pd.DataFrame(ex.boundaries(("c0", "c1")).points.rows),
}


def explainer(**options):
    return wg.Explainer(TREE.predict_proba, X, Y, **options)


@pytest.mark.parametrize("name", CALLS)
def test_a_call_repeats_whatever_came_before_and_leaves_the_global_seed(name):
    ex, before = explainer(), np.random.get_state()[1].copy()  # noqa: NPY002
    first = CALLS[name](ex)
    np.testing.assert_array_equal(np.random.get_state()[1], before)  # noqa: NPY002
    ex.lime(5, samples=100)
    pd.testing.assert_frame_equal(CALLS[name](ex), first, check_exact=True)
    pd.testing.assert_frame_equal(CALLS[name](explainer()), first, check_exact=True)


@pytest.mark.parametrize("name", ["shap", "permutation", "lime", "boundaries"])
def test_another_seed_draws_another_sample(name):
    assert not CALLS[name](explainer(random_state=1)).equals(CALLS[name](explainer()))


def test_every_chart_of_an_estimate_says_that_it_is_one():
    ex = explainer(background=X[:9])
    values = ex.shap(X[:5], budget=900)
    assert not values.exact
    assert values.stderr.any()
    charts = [values.force(0), values.waterfall(0), values.bar(), values.beeswarm()]
    for chart in [*charts, values.dependence(values.stderr.sum(axis=0).argmax())]:
        assert "estimate" in " ".join(words(chart)).lower()


def test_a_sample_of_points_is_counted_on_the_chart():
    assert "500 of 600" in " ".join(words(explainer().boundaries(("c0", "c1")).chart()))
