"""An image whose segments can be hidden, beside its weights for the top classes."""

from collections.abc import Hashable, Sequence
from typing import Any, cast

import numpy as np
import pandas as pd
import traitlets

from whyglass.charts.overlay_data import png_url, resampled, resized, strengths
from whyglass.data.pixels import Pixels, is_stack
from whyglass.methods.images import ImageGame
from whyglass.models.batch import BatchModel
from whyglass.results.image import ImageWeights
from whyglass.results.parts import Method
from whyglass.widgets.core.base import shared
from whyglass.widgets.media.parts import (
    MOST_PLAYERS,
    PartsView,
    Scene,
    hidden_trait,
    position_trait,
)

THUMBNAIL = 56


def explore_image(
    model: Any,
    images: Any,
    *,
    image: int = 0,
    method: Method = "lime",
    target: Hashable | None = None,
    labels: Sequence[Hashable] | None = None,
    segments: Any = None,
    fill: Any = None,
    shown: int | None = None,
    samples: int | None = None,
    batch_size: int | None = None,
    random_state: int = 0,
) -> ImageExplorer:
    """A widget in which an image's segments are coloured by their weights, and can be hidden.

    Parameters
    ----------
    model, method, labels, segments, fill, samples, batch_size, random_state
        As for `explain_image`.
    images
        One image, a list of them, or an array of them along its first axis. Three axes of which
        the first or last has at most four entries are one image and its channels.
    image
        The position of the image to open on.
    target
        The class or output to explain. With over two, by default the one predicted.
    shown
        The most segments to colour for each class, strongest first.
    """
    traits = {"image": image, "method": method, "target": target, "shown": shown}
    options = {"segments": segments, "fill": fill, "batch_size": batch_size}
    checked = BatchModel(model, labels)
    return ImageExplorer(checked, images, options, samples, random_state, **traits)


class ImageExplorer(PartsView[ImageWeights]):
    """Hide an image's segments and watch the prediction, beside what each weighs.

    Attributes
    ----------
    image
        The position of the image on screen. Choosing another restores the hidden segments.
    hidden
        The numbers of the segments that are hidden. The weights stay those of the whole image.
    shown
        The most segments that are coloured for each class, or None for all.
    target
        The class or output that is explained.
    method
        ``"lime"`` or ``"shap"``.
    """

    _position_name, _hidden_name, _page_size, _kept = "image", "hidden", 10, 4

    image = position_trait()
    hidden = hidden_trait()
    shown = shared(
        traitlets.Int(None, allow_none=True, min=0),
        lambda _, param: param.integer(0, MOST_PLAYERS) if param.given else None,
    )

    def __init__(
        self,
        model: BatchModel,
        images: Any,
        options: dict[str, Any],
        samples: int | None,
        seed: int,
        **traits: Any,
    ) -> None:
        images = list(images) if isinstance(images, pd.Series) else images
        # An image is read when it is opened, by which time the user may have changed it.
        images, self._options = _copied(images), {k: _copied(v) for k, v in options.items()}
        inputs = images if is_stack(images) else [images]
        super().__init__("image", model, inputs, samples, seed, **traits)

    def _new_game(self, scene: Scene) -> ImageGame:
        game = ImageGame(self._model, self._inputs[scene.position], **self._options)
        if len(game.segments) > MOST_PLAYERS:
            raise ValueError(
                f"The image has {len(game.segments):,} segments, and the widget shows at most "
                f"{MOST_PLAYERS:,}. Pass fewer, or call explain_image."
            )
        return game

    def _weighed(self, scene: Scene) -> Scene:
        return Scene(scene.position)

    def _drawn(self, scene: Scene) -> dict[str, Any]:
        segments = cast(ImageGame, self._game(Scene(scene.position))).segments
        numbers = resampled(segments.numbers)
        return {
            "picture": png_url(resized(segments.pixels)),
            "blank": png_url(resized(segments.pixels, array=segments.blank)),
            "numbers": numbers.astype(np.uint8 if len(segments) <= 256 else np.int32),
            "width": numbers.shape[1],
            "count": len(segments),
        }

    def _class(self, result: ImageWeights) -> dict[str, Any]:
        return super()._class(result) | {"strengths": strengths(result.weights, result.stderr)}

    def _preview(self, position: int) -> tuple[dict[str, Any], Any]:
        pixels = Pixels(self._inputs[position])
        return {"preview": png_url(resized(pixels, THUMBNAIL))}, pixels.array[None].copy()


def _copied(value: Any) -> Any:
    """Arrays and PIL images, alone or in a list."""
    if isinstance(value, list | tuple):
        return type(value)(map(_copied, value))
    return value.copy() if hasattr(value, "copy") else value
