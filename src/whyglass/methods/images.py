"""Which parts of an image move a model's prediction."""

from collections.abc import Hashable, Sequence
from typing import Any

from whyglass.data.pixels import Pixels
from whyglass.data.segments import Segments
from whyglass.methods.parts import PartsGame
from whyglass.models.batch import BatchModel
from whyglass.models.watch import confirmed
from whyglass.results.image import ImageWeights
from whyglass.results.parts import Method

BATCH_IMAGES = 256
BATCH_PIXELS = 32 * 224 * 224


@confirmed
def explain_image(
    model: Any,
    image: Any,
    *,
    method: Method = "lime",
    target: Hashable | None = None,
    labels: Sequence[Hashable] | None = None,
    segments: Any = None,
    fill: Any = None,
    samples: int | None = None,
    batch_size: int | None = None,
    random_state: int = 0,
) -> ImageWeights:
    """How much each segment of an image raises or lowers the prediction, found by hiding segments.

    Parameters
    ----------
    model
        A function from a batch of images to a number, or a row of numbers, for each. The batch is
        a NumPy array of the image's dtype, with the image's axes after the first.
    image
        A PIL image, or an array of height by width with up to four channels first or last.
    method
        ``"lime"`` fits a linear model near the image. ``"shap"`` gives Shapley values, which add
        up to the prediction less that for a wholly hidden image.
    target
        The class or output to explain. By default a function's first output, or the last class.
    labels
        Names for the model's outputs, in order.
    segments
        About how many superpixels to find, or a label for each pixel. By default about 64, or
        fewer in a tiny image. Finding them needs ``whyglass[images]``.
    fill
        What shows where a segment is hidden: a number, a colour, or an image of the same shape.
        By default the image's mean colour.
    samples
        The most altered images to send to the model. By default 1,000, or for SHAP eight for each
        segment where that is more.
    batch_size
        The most images to send at once. By default as many pixels as 32 images of 224 by 224.
    random_state
        The seed of the samples.
    """
    game = ImageGame(BatchModel(model, labels), image, segments, fill, batch_size)
    return game.explain(method, target, samples, random_state)


class ImageGame(PartsGame[ImageWeights]):
    """A model and one image, whose segments can be hidden."""

    noun = "segments"
    default_samples = 1000

    def __init__(
        self,
        model: BatchModel,
        image: Any,
        segments: Any = None,
        fill: Any = None,
        batch_size: int | None = None,
    ) -> None:
        self.segments = Segments(Pixels(image), segments, fill)
        if batch_size is None:
            batch_size = min(BATCH_IMAGES, max(1, BATCH_PIXELS // self.segments.numbers.size))
        super().__init__(model, self.segments, self.segments.differs, batch_size)

    def _result(self, **fields: Any) -> ImageWeights:
        return ImageWeights(pixels=self.segments.pixels, segments=self.segments.numbers, **fields)
