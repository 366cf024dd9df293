import base64
import io

import numpy as np
import pytest
from browser.media import digits
from PIL import Image
from widgets.visitor import Visitor

import whyglass as wg


def brightness(batch):
    return batch.reshape(len(batch), -1).mean(axis=1)


def decoded(url):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))))


@pytest.mark.parametrize("method", ["lime", "shap"])
def test_hiding_changes_the_prediction_and_leaves_the_weights(method):
    model, images = digits()
    view = wg.explore_image(model, images, image=3, fill=0, method=method)
    expected = wg.explain_image(model, images[3], fill=0, method=method, target=3)
    view.hidden = [6, 1]
    covered = np.where(np.isin(expected.segments, [1, 6]), 0, images[3])
    assert view.prediction == pytest.approx(model.predict_proba(covered[None])[0, 3])
    np.testing.assert_allclose(view.explanation.weights, expected.weights, atol=1e-12)
    parts = Visitor(view).ask("weights", position=3, method=method, outputs=[3, 8])
    for sent in parts[-1]["classes"]:
        own = expected.for_target(sent["output"]).weights
        np.testing.assert_allclose(sent["weights"], own, atol=1e-12)
    view.image = 4
    assert view.hidden == ()
    with pytest.raises(ValueError, match="among 16 segments"):
        view.hidden = [16]


@pytest.mark.parametrize(
    ("images", "count"),
    [
        (np.zeros((8, 8)), 1),
        (np.zeros((8, 8)).tolist(), 1),
        (np.zeros((8, 8, 3)), 1),
        (np.zeros((3, 8, 8)), 1),
        (np.zeros((5, 8, 8)), 5),
        (np.zeros((2, 8, 8, 3)), 2),
        ([np.zeros((8, 8))] * 3, 3),
        (Image.new("P", (8, 8)), 1),
        ([Image.new("RGB", (8, 8)), Image.new("L", (4, 6))], 2),
    ],
)
def test_one_image_is_told_from_several_and_a_flat_one_has_no_weights(images, count):
    visitor = Visitor(wg.explore_image(brightness, images))
    assert len(visitor.ask("list", search="", page=0)[0]["rows"]) == count
    (sent,) = visitor.ask("weights", position=0, method="lime", outputs=[0])[-1]["classes"]
    assert not sent["weights"].any()
    assert "flat" in sent["caution"]


def test_a_large_photograph_travels_small_with_its_fill():
    photograph = np.random.default_rng(0).integers(0, 256, (1500, 2000, 3), np.uint8)
    halves = np.indices((1500, 2000))[1] // 1000
    visitor = Visitor(wg.explore_image(brightness, photograph, segments=halves, fill=(9, 99, 199)))
    (content,) = visitor.ask("content", position=0)
    assert visitor.received < 700_000
    assert decoded(content["picture"]).shape == (300, 400, 3)
    assert (decoded(content["blank"]) == (9, 99, 199)).all()
    np.testing.assert_array_equal(content["numbers"].reshape(300, 400), halves[::5, ::5])


def test_a_grey_fill_is_drawn_on_the_images_own_scale():
    model, images = digits()
    (content,) = Visitor(wg.explore_image(model, images[1], fill=4)).ask("content", position=0)
    assert (decoded(content["blank"]) == round(255 * 4 / images[1].max())).all()


def test_a_bad_image_in_a_list_is_reported_when_opened():
    visitor = Visitor(wg.explore_image(brightness, [np.eye(8), np.full((8, 8), np.nan)]))
    rows = visitor.ask("list", search="", page=0)[0]["rows"]
    assert [row.get("prediction") for row in rows] == [1 / 8, None]
    with pytest.raises(RuntimeError, match="NaN"):
        visitor.ask("content", position=1)


def test_classes_of_one_name_are_kept_apart():
    def model(batch):
        return brightness(batch)[:, None] * [1, 2, 3]

    view = wg.explore_image(model, np.eye(8), labels=["crane", "kite", "crane"], fill=0)
    assert (view.target, view.get_state()["target"], view.prediction) == ("crane (2)", 2, 3 / 8)
    (sent,) = Visitor(view).ask("weights", position=0, method="shap", outputs=[2])[-1]["classes"]
    assert sent["weights"].sum() == pytest.approx(3 / 8)
