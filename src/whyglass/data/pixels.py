"""An image as the user holds it, and as a person sees it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from whyglass.arrays import Floats

_CHANNELS = (1, 2, 3, 4)
# The PIL modes whose arrays hold brightness; others hold palette numbers, inks or hues.
_PLAIN_MODES = ("L", "LA", "RGB", "RGBA", "I", "I;16", "F")


def is_stack(images: Any) -> bool:
    """Whether this is several images along a first axis, and not one."""
    if isinstance(images, list | tuple):
        return len(images) > 0 and np.ndim(images[0]) >= 2
    shape: tuple[int, ...] = getattr(images, "shape", ())
    return (len(shape) == 4 or (len(shape) == 3 and not _has_channels(shape))) and shape[0] > 0


def _has_channels(shape: tuple[int, ...]) -> bool:
    return len(shape) == 3 and (shape[0] in _CHANNELS or shape[2] in _CHANNELS)


class Pixels:
    """A private copy of one image, in its own dtype and layout.

    Attributes
    ----------
    array
        Height by width, with or without an axis of channels before or after.
    size
        Height and width.
    """

    def __init__(self, image: Any) -> None:
        if hasattr(image, "getbands") and image.mode not in _PLAIN_MODES:
            colour = "RGBA" if image.has_transparency_data else "RGB"
            image = image.convert("L" if image.mode == "1" else colour)
        array = np.asarray(image).copy()
        if array.dtype.kind not in "biuf":
            raise TypeError(
                f"image must be an array of numbers or a PIL image, not {type(image).__name__}. "
                "Open a file with PIL.Image.open."
            )
        if not (array.ndim == 2 or _has_channels(array.shape)) or array.size == 0:
            raise ValueError(
                f"image has shape {array.shape}. Pass one image: height by width, with up to four "
                "channels first or last."
            )
        if not np.isfinite(array).all():
            raise ValueError("image holds NaN or infinity. Replace those pixels with numbers.")
        array.flags.writeable = False
        self.array: NDArray[Any] = array
        self._channels_first = array.ndim == 3 and array.shape[2] not in _CHANNELS
        self.size: tuple[int, int] = self.planes(array).shape[:2]

    def planes(self, array: NDArray[Any]) -> NDArray[Any]:
        """A view of an array in this image's layout, as height by width by channels."""
        return np.moveaxis(array, 0, 2) if self._channels_first else np.atleast_3d(array)

    def spread(self, values: NDArray[Any]) -> NDArray[Any]:
        """An array in this image's layout, from values that broadcast over its `planes`."""
        array = np.empty(self.array.shape, values.dtype)
        self.planes(array)[...] = values
        return array

    def blank(self, fill: Any = None) -> NDArray[Any]:
        """The image with everything hidden: ``fill``, or by default its mean colour."""
        planes, dtype = self.planes(self.array), self.array.dtype
        if fill is None:
            # Averaging differences keeps the colour of a flat channel exact.
            channels = [planes[:, :, c] for c in range(planes.shape[2])]
            colour = np.array([float(c[0, 0]) + (c - np.float64(c[0, 0])).mean() for c in channels])
            return self.spread((colour if dtype.kind == "f" else colour.round()).astype(dtype))
        given = np.asarray(fill)
        shapes = ((), planes.shape[2:], self.array.shape)
        if given.dtype.kind not in "biuf" or given.shape not in shapes:
            raise ValueError(
                f"fill must be a number, one number for each of the {planes.shape[2]} channels, "
                f"or an image of shape {self.array.shape}."
            )
        if not np.isfinite(given).all() or (
            dtype.kind != "f" and (given.astype(dtype) != given).any()
        ):
            raise ValueError(f"fill holds values that an image of dtype {dtype} cannot.")
        return self.spread((self.planes(given) if given.ndim > 1 else given).astype(dtype))

    def colours(self, step: int = 1, other: NDArray[Any] | None = None) -> Floats:
        """Red, green and blue from 0 to 1 at every ``step``-th pixel, on white where transparent.

        Values are stretched to that range unless they are bytes of colour or lie in it already.
        With ``other``, an array in this layout, they are its colours on this image's scale.
        """
        planes = self.planes(self.array)[::step, ::step].astype(np.float64)
        has_alpha = planes.shape[2] in (2, 4)
        shades = planes[:, :, :-1] if has_alpha else planes
        low, high = min(shades.min(), 0), max(shades.max(), 1)
        if self.array.dtype == np.uint8 and planes.shape[2] > 1:
            high = 255
        opaque = max(planes[:, :, -1].max(), 1)
        if other is not None:
            planes = self.planes(other)[::step, ::step].astype(np.float64)
        shades = np.clip((planes[:, :, : shades.shape[2]] - low) / (high - low), 0, 1)
        if has_alpha:
            alpha = np.clip(planes[:, :, -1:] / opaque, 0, 1)
            shades = shades * alpha + 1 - alpha
        return np.broadcast_to(shades, (*shades.shape[:2], 3))
