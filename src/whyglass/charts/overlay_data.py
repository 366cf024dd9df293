"""An image and its segments at the size that they are drawn, without Altair."""

import base64
import io
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from whyglass.arrays import Floats, Ints
from whyglass.data.pixels import Pixels

PANEL = 200
PIXEL_RATIO = 2


def strengths(weights: Floats, stderr: Floats, shown: int | None = None) -> Floats:
    """Each segment's colour from -1 to 1; zero if within its noise or not among the strongest."""
    sizes = np.where(np.abs(weights) > 2 * stderr, np.abs(weights), 0)
    if shown is not None:
        sizes[np.argsort(-sizes, kind="stable")[shown:]] = 0
    return np.sign(weights) * sizes / (np.abs(weights).max() or 1)


def fitted(size: tuple[int, ...], longest: int = PANEL) -> tuple[int, int]:
    """The width and height at which an image of this height and width is drawn."""
    height, width = (max(1, round(longest * side / max(size))) for side in size)
    return width, height


def resized(pixels: Pixels, longest: int = PANEL, array: NDArray[Any] | None = None) -> Floats:
    """The colours of an image, or of ``array`` on its scale. A small one keeps square pixels."""
    width, height = (PIXEL_RATIO * side for side in fitted(pixels.size, longest))
    step = max(1, max(pixels.size) // (3 * PIXEL_RATIO * longest))
    image = _as_image(pixels.colours(step, array)).resize((width, height), Image.Resampling.BOX)
    return np.asarray(image) / 255


def resampled(segments: Ints) -> Ints:
    """The segment at each pixel of `resized`."""
    width, height = (PIXEL_RATIO * side for side in fitted(segments.shape))
    rows, columns = (
        ((np.arange(drawn) + 0.5) * side / drawn).astype(int)
        for drawn, side in zip((height, width), segments.shape, strict=True)
    )
    return segments[np.ix_(rows, columns)]


def png_url(colours: Floats) -> str:
    """A picture, from red, green and blue between 0 and 1, as a data URL."""
    file = io.BytesIO()
    _as_image(colours).save(file, "PNG")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"


def _as_image(colours: Floats) -> Image.Image:
    return Image.fromarray((colours * 255).round().astype(np.uint8))
