import base64
import io
import sys

import numpy as np
import pytest
from oracles.shapley import shapley, subsets
from PIL import Image
from skimage import data
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression

import whyglass as wg
from whyglass.charts.display import picture
from whyglass.methods.images import ImageGame
from whyglass.models.batch import BatchModel

both_methods = pytest.mark.parametrize("method", ["lime", "shap"])
PHOTO = data.astronaut()[::8, ::8][:48]
QUARTERS = np.kron([[10, 20], [30, 40]], np.ones((24, 32), int))


def brightness(batch):
    return batch.reshape(len(batch), -1).mean(axis=1)


@pytest.fixture(scope="module")
def patches():
    image = np.random.default_rng(0).integers(90, 130, (64, 64, 3), np.uint8)
    image[8:20, 8:20], image[40:52, 44:56] = (255, 0, 0), (0, 0, 255)
    return image


def red_against_blue(batch):
    score = batch[:, 8:20, 8:20, 0].mean(axis=(1, 2)) - batch[:, 40:52, 44:56, 2].mean(axis=(1, 2))
    return np.column_stack([score, -score]) / 255


@both_methods
def test_planted_patches_are_recovered(patches, method):
    result = wg.explain_image(red_against_blue, patches, method=method)
    red, blue = np.unique(result.segments[8:20, 8:20]), np.unique(result.segments[40:52, 44:56])
    assert result.weights[red].sum() > 0.5
    assert result.weights[blue].sum() < -0.5
    assert np.abs(np.delete(result.weights, [*red, *blue])).max() < 1e-3
    np.testing.assert_allclose(result.for_target(1).weights, -result.weights)


def test_the_overlay_is_red_and_blue_in_the_right_places(patches):
    result = wg.explain_image(red_against_blue, patches, labels=["red", "</b>"], samples=200)
    panels = result.chart().to_dict()["datasets"]["panels"]
    assert [panel["name"] for panel in panels] == ["image", "red", "</b>"]
    for panel, sign in zip(panels[1:], (1, -1), strict=True):
        drawn = Image.open(io.BytesIO(base64.b64decode(panel["url"].split(",")[1])))
        colours = np.asarray(drawn.resize((64, 64)), int)
        redness = sign * (colours[:, :, 0] - colours[:, :, 2])
        assert redness[14, 14] > 50 > abs(redness[60, 4])
        assert redness[46, 50] < -50
    assert picture(result.chart()).startswith(b"\x89PNG")


def test_shap_equals_brute_force():
    def model(batch):
        return batch[:, :30].std(axis=(1, 2, 3)) * brightness(batch)

    worth = {
        kept: model((PHOTO * np.isin(QUARTERS // 10 - 1, list(kept))[:, :, None])[None])[0]
        for kept in subsets(range(4))
    }
    result = wg.explain_image(model, PHOTO, method="shap", segments=QUARTERS, fill=0)
    np.testing.assert_array_equal(result.segments, QUARTERS // 10 - 1)
    np.testing.assert_allclose(result.weights, shapley(worth, 4))


@pytest.mark.parametrize(
    "image",
    [
        PHOTO,
        PHOTO[:, :, 0],
        PHOTO[:, :, :1],
        PHOTO[:, :, 0] > 100,
        PHOTO.astype(np.uint16) * 256,
        PHOTO.astype(np.float32) / 255,
        (PHOTO / 64 - 2).transpose(2, 0, 1),
        np.dstack([PHOTO, PHOTO[::-1, :, 0]]),
        Image.fromarray(PHOTO),
        Image.fromarray(PHOTO).convert("L"),
    ],
)
def test_batches_have_the_images_dtype_and_layout(image):
    seen, array = [], np.array(image)

    def overwriting(batch):
        seen.append(batch.copy())
        answer, batch[:] = brightness(batch), 0
        return answer

    result = wg.explain_image(overwriting, image, samples=150)
    assert {(batch.dtype, batch.shape[1:]) for batch in seen} == {(array.dtype, array.shape)}
    np.testing.assert_array_equal(seen[0][0], array)
    np.testing.assert_array_equal(image, array)
    assert result.segments.shape == (48, 64)
    assert np.unique(result.segments).tolist() == list(range(len(result.weights)))
    assert 30 <= len(result.weights) <= 90
    assert result.fidelity > 0.99


def test_a_palette_image_arrives_as_colours():
    image = Image.fromarray(PHOTO).convert("P")
    np.testing.assert_array_equal(
        ImageGame(BatchModel(brightness), image).without(), image.convert("RGB")
    )


@pytest.mark.parametrize(
    ("shape", "fewest", "most"),
    [((1, 1), 1, 1), ((2, 2), 4, 4), ((8, 8), 16, 16), ((28, 28), 35, 90), ((1, 900), 35, 90)],
)
def test_segments_suit_the_size_even_in_noise(shape, fewest, most):
    image = np.random.default_rng(0).random(shape)
    assert fewest <= len(ImageGame(BatchModel(brightness), image).segments) <= most


def test_a_digit_is_explained_by_its_linear_models_own_terms():
    digits = load_digits()
    model = LogisticRegression().fit(digits.data[:200] / 16, digits.target[:200])
    image = digits.images[3] / 16
    result = wg.explain_image(
        lambda batch: model.decision_function(batch.reshape(-1, 64)), image, target=3, fill=0
    )
    terms = np.bincount(result.segments.ravel(), model.coef_[3] * image.ravel())
    np.testing.assert_allclose(result.weights, terms, atol=1e-3)


def test_a_large_photograph_goes_in_small_batches():
    sizes = []
    image = np.kron(PHOTO, np.ones((16, 16, 1), np.uint8))
    result = wg.explain_image(
        lambda batch: sizes.append(batch.nbytes) or batch[:, 0, 0], image, segments=12, samples=30
    )
    assert max(sizes) < 5e6
    assert np.abs(result.weights).argmax() == result.segments[0, 0]


def test_hiding_a_segment_gives_the_prediction():
    game = ImageGame(BatchModel(brightness), PHOTO, segments=QUARTERS, fill=(1, 2, 3))
    expected = PHOTO.copy()
    expected[:24, 32:] = (1, 2, 3)
    np.testing.assert_array_equal(game.without([1]), expected)
    assert game.predict([1])[0] == pytest.approx(expected.mean())


@both_methods
def test_a_flat_image_has_no_weights_and_says_why(method):
    result = wg.explain_image(brightness, np.full((30, 30, 3), 0.1), method=method)
    assert len(result.weights) > 1
    assert not result.weights.any()
    assert "pass fill" in str(result.chart().title)


def test_without_scikit_image_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "skimage.segmentation", None)
    with pytest.raises(ImportError, match=r"pip install 'whyglass\[images\]'"):
        wg.explain_image(brightness, PHOTO)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"image": "cat.png"}, TypeError, "PIL.Image.open"),
        ({"image": PHOTO[None]}, ValueError, "one image"),
        ({"image": np.zeros((0, 5))}, ValueError, "one image"),
        ({"image": np.full((8, 8), np.nan)}, ValueError, "NaN"),
        ({"segments": QUARTERS.T}, ValueError, "labels of shape"),
        ({"segments": 0}, ValueError, "positive"),
        ({"fill": 0.5}, ValueError, "uint8"),
        ({"fill": (0, 0)}, ValueError, "3 channels"),
        ({"model": lambda batch: batch}, ValueError, "shape"),
        ({"model": lambda batch: brightness(batch) * np.nan}, ValueError, "NaN"),
    ],
)
def test_bad_input_is_refused(options, error, message):
    with pytest.raises(error, match=message):
        wg.explain_image(**{"model": brightness, "image": PHOTO, **options})
