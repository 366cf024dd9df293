"""Whether a Row view of the loans shows what the model itself gives."""

import numpy as np
from browser import scenes
from browser.gestures import prediction, shap_values

import whyglass as wg


def assert_shows(view, row, target="repaid", scale="auto", **edits):
    model, X, _ = scenes.loans()
    edited = X.iloc[[row]].assign(**edits)
    own = model.predict_proba(edited)[0, list(model.classes_).index(target)]
    np.testing.assert_allclose(prediction(view), own, rtol=0, atol=1e-9)
    expected = wg.Explainer(model, X, target=target, scale=scale).shap(edited).values[0]
    np.testing.assert_allclose(shap_values(view), expected, atol=1e-5)
