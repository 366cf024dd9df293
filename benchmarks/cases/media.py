"""Texts and images, beside lime and shap at equal numbers of samples.

The models are a logistic regression on word counts, and one on a coarse grid of pixels. The three
sizes are texts of 20, 100 and 500 simulated words, and images 32, 128 and 224 pixels wide.
"""

from functools import cache, partial
from typing import Any

import numpy as np
import shap
from lime.lime_image import LimeImageExplainer
from lime.lime_text import LimeTextExplainer
from scipy.special import expit
from skimage import data, transform
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from timing import Peer, Race
from workloads import Workload

import whyglass as wg
from cases import Case

WORDS = {"small": 20, "wide": 100, "large": 500}
SIDES = {"small": 32, "wide": 128, "large": 224}
TEXT_SAMPLES = 5000
IMAGE_SAMPLES = 1000


def prose(words: int, seed: int) -> str:
    """Words repeat as they do in prose, which spares lime: it weighs each distinct one."""
    return " ".join(f"w{rank % 10_000}" for rank in np.random.default_rng(seed).zipf(1.15, words))


@cache
def text_model() -> Any:
    texts = [prose(20, seed) for seed in range(1, 500)]
    labels = ["w3 " in text for text in texts]
    return make_pipeline(CountVectorizer(), LogisticRegression()).fit(texts, labels)


def image_model(images: np.ndarray) -> np.ndarray:
    pixels = images[:, ::8, ::8].reshape(len(images), -1) / 255
    chance = expit(pixels @ np.cos(np.arange(pixels.shape[1])) / 10)
    return np.column_stack([1 - chance, chance])


def picture(work: Workload) -> np.ndarray:
    side = SIDES.get(work.size, 128)
    return (255 * transform.resize(data.astronaut(), (side, side))).astype(np.uint8)


def text(work: Workload, method: str) -> Race:
    model, words = text_model(), prose(WORDS.get(work.size, 100), 0)

    def with_lime(_: int) -> Any:
        explainer = LimeTextExplainer(feature_selection="none")
        return explainer.explain_instance(words, model.predict_proba, num_samples=TEXT_SAMPLES)

    def with_shap(_: int) -> Any:
        explainer = shap.Explainer(model.predict_proba, shap.maskers.Text(r"\W+"))
        return explainer([words], max_evals=TEXT_SAMPLES, silent=True)

    peer: Peer = with_lime if method == "lime" else with_shap
    ours = partial(wg.explain_text, model, words, method=method, samples=TEXT_SAMPLES)
    return Race(ours, {method: peer}, model=model)


def image(work: Workload, method: str) -> Race:
    pixels = picture(work)

    def with_lime(_: int) -> Any:
        explainer = LimeImageExplainer(feature_selection="none")
        return explainer.explain_instance(pixels, image_model, num_samples=IMAGE_SAMPLES)

    def with_shap(_: int) -> Any:
        masker = shap.maskers.Image(np.full_like(pixels, 128), pixels.shape)
        return shap.Explainer(image_model, masker)(pixels[None], max_evals=IMAGE_SAMPLES)

    peer: Peer = with_lime if method == "lime" else with_shap
    options = {"method": method, "target": 1, "samples": IMAGE_SAMPLES}
    return Race(partial(wg.explain_image, image_model, pixels, **options), {method: peer})


CASES = {
    f"`explain_{race.__name__}`, {method}": Case(partial(race, method=method), ("linear",))
    for race in (text, image)
    for method in ("lime", "shap")
}
