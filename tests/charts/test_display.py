import numpy as np
from sklearn.linear_model import LinearRegression

import whyglass as wg


def test_editing_a_chart_in_place_leaves_later_charts_alone():
    X = np.random.default_rng(0).normal(size=(30, 3))
    result = wg.Explainer(LinearRegression().fit(X, X[:, 0]), X).shap()
    before, edited = result.bar().to_json(), result.bar()
    edited.layer[1].mark.opacity = 0.123
    edited.config["font"] = "Courier"
    assert edited.to_dict()["layer"][1]["mark"]["opacity"] == 0.123
    assert result.bar().to_json() == before
