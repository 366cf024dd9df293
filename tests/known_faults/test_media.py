"""Wrappers and awkward labels, for texts and images."""

from functools import cache

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import whyglass as wg

RNG = np.random.default_rng(0)
Y = np.tile([100, 99], 15)
TEXTS = [f"{'good' if label == 99 else 'bad'} {RNG.choice(['film', 'plot'])}" for label in Y]
IMAGES = RNG.random((30, 8, 8)) / 4
IMAGES[Y == 99, :4, :4] += 0.7
TEXT = "  The plot…\r\n\tgood 👍🏽 "
WRAPPERS = {
    "pipeline": lambda model: model,
    "search": lambda model: GridSearchCV(model, {"multinomialnb__alpha": [0.5, 1]}, cv=2),
    "calibration": lambda model: make_pipeline(model[0], CalibratedClassifierCV(model[1], cv=2)),
}


@cache
def fitted(name, texts):
    flat = FunctionTransformer(lambda batch: np.reshape(batch, (len(batch), -1)))
    model = make_pipeline(CountVectorizer() if texts else flat, MultinomialNB())
    return WRAPPERS[name](model).fit(TEXTS if texts else IMAGES, Y)


@pytest.mark.parametrize("method", ["lime", "shap"])
@pytest.mark.parametrize("name", WRAPPERS)
def test_a_text_is_explained_for_the_outer_model_and_the_label(name, method):
    model = fitted(name, texts=True)
    result = wg.explain_text(model, TEXT, method=method, target=99)
    assert result.prediction == pytest.approx(model.predict_proba([TEXT])[0, 0])
    frame = result.to_frame()
    assert [TEXT[a:b] for a, b in zip(frame["start"], frame["end"], strict=True)] == result.tokens
    assert all(token.strip() for token in result.tokens)
    assert result.tokens[result.weights.argmax()] == "good"
    same = wg.explain_text(model.predict_proba, TEXT, method=method, labels=[99, 100], target=100)
    np.testing.assert_allclose(same.weights, -result.weights, atol=1e-9)
    with pytest.raises(ValueError, match="no class 1"):
        wg.explain_text(model, TEXT, method=method, target=1)


@pytest.mark.parametrize("method", ["lime", "shap"])
@pytest.mark.parametrize("name", WRAPPERS)
def test_a_small_image_is_explained_for_the_outer_model_and_the_label(name, method):
    model, options = fitted(name, texts=False), {"method": method, "target": 99, "fill": 0}
    result = wg.explain_image(model, IMAGES[1], **options)
    assert result.prediction == pytest.approx(model.predict_proba(IMAGES[1:2])[0, 0])
    assert len(result.weights) == len(np.unique(result.segments)) > 3
    assert result.weights.argmax() in result.segments[:4, :4]
    np.testing.assert_array_equal(
        wg.explain_image(model, IMAGES[1], **options).weights, result.weights
    )
