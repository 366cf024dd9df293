import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest
import shap
from oracles.mixed import mixed_model, mixed_table

import whyglass as wg

matplotlib.use("agg")
X = mixed_table(40)


@pytest.fixture(scope="module", params=["mixed", "numeric"])
def explanation(request):
    if request.param == "mixed":
        return wg.Explainer(mixed_model, X, background=X[:3]).shap().to_shap()
    rows = X[["a.b", "count", "flag"]]
    return wg.Explainer(lambda t: t["a.b"] * t["flag"], rows, background=rows[:3]).shap().to_shap()


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def labels():
    return " ".join(text.get_text() for text in plt.gcf().findobj(matplotlib.text.Text))


@pytest.mark.parametrize(
    "draw",
    [
        lambda e: shap.plots.waterfall(e[0], show=False),
        lambda e: shap.plots.beeswarm(e, show=False),
        lambda e: shap.plots.bar(e, show=False),
        lambda e: shap.plots.scatter(e[:, "a.b"], color=e, show=False),
        lambda e: shap.plots.force(e[0], matplotlib=True, show=False, contribution_threshold=0),
    ],
    ids=["waterfall", "beeswarm", "bar", "scatter", "force"],
)
def test_shap_draws_it(explanation, draw):
    draw(explanation)
    assert "a.b" in labels()


def test_shap_shows_text_and_missing_values():
    explanation = wg.Explainer(mixed_model, X, background=X[:3]).shap().to_shap()
    np.testing.assert_allclose(
        explanation.base_values + explanation.values.sum(axis=1), mixed_model(X)
    )
    shap.plots.scatter(explanation[:, "job"], color=explanation[:, "count"], show=False)
    assert all(level in labels() for level in ("it's", "missing"))
    shap.plots.scatter(explanation[:, "count"], color=explanation[:, "job"], show=False)
    assert "x[0]" in shap.plots.force(explanation).html()
