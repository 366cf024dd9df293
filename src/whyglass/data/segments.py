"""An image as segments that can be hidden."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from whyglass.arrays import Bools, Ints
from whyglass.data.pixels import Pixels

MOST_SEGMENTS = 64
FEWEST_PIXELS = 4
# Segments of fewer pixels than this have no edges worth following, so they are squares.
SQUARE_PIXELS = 10
# A larger image is segmented at about this many pixels, which is plenty for a few dozen segments.
WORKING_PIXELS = 400 * 400
# From following edges closely to a plain grid.
COMPACTNESS = (15, 60, 1000)


class Segments:
    """The segments of an image, and what shows where one is hidden.

    Attributes
    ----------
    numbers
        Each pixel's segment, numbered from 0 without gaps.
    blank
        The image with every segment hidden.
    differs
        Whether hiding each segment changes the image at all.
    """

    def __init__(self, pixels: Pixels, segments: Any = None, fill: Any = None) -> None:
        self.pixels = pixels
        self.blank = pixels.blank(fill)
        labels = _labels(pixels, segments)
        distinct = np.unique(labels)
        self.numbers: Ints = np.searchsorted(distinct, labels)

        # Runs of cells in one segment expand to a mask far quicker than a look-up of each cell.
        cells = pixels.spread(self.numbers[:, :, None].astype(np.int32)).ravel()
        starts = np.flatnonzero(np.append(True, cells[1:] != cells[:-1]))
        self._runs, self._lengths = cells[starts], np.diff(starts, append=len(cells))
        changed = np.logical_or.reduceat((pixels.array != self.blank).ravel(), starts)
        self.differs: Bools = np.bincount(self._runs, changed) > 0

    def __len__(self) -> int:
        return len(self.differs)

    def keeping(self, present: Bools) -> NDArray[Any]:
        """A batch of the image with only some segments, one for each row of ``present``."""
        image = self.pixels.array
        batch = np.repeat(image.reshape(1, -1), len(present), axis=0)
        hidden = np.repeat(~present[:, self._runs], self._lengths, axis=1)
        np.copyto(batch, self.blank.ravel(), where=hidden)
        return batch.reshape(len(present), *image.shape)


def _labels(pixels: Pixels, segments: Any) -> Ints:
    area = pixels.size[0] * pixels.size[1]
    if segments is None:
        segments = int(np.clip(area // FEWEST_PIXELS, 4, MOST_SEGMENTS))
    if isinstance(segments, int | np.integer) and segments > 0:
        if area >= SQUARE_PIXELS * segments:
            return _superpixels(pixels, int(segments))
        rows, columns = np.indices(pixels.size) // max(1, round((area / segments) ** 0.5))
        return rows * pixels.size[1] + columns
    labels = np.asarray(segments)
    if labels.shape != pixels.size or labels.dtype.kind not in "biu":
        raise ValueError(
            "segments must be a positive number of segments, or whole-number labels of shape "
            f"{pixels.size}; it has shape {labels.shape} and dtype {labels.dtype}."
        )
    return labels


def _superpixels(pixels: Pixels, count: int) -> Ints:
    try:
        from skimage.segmentation import slic
    except ImportError as error:
        raise ImportError(
            "Finding an image's segments needs scikit-image. Install it with "
            "`pip install 'whyglass[images]'`, or pass your own labels as segments."
        ) from error
    height, width = pixels.size
    step = max(1, round((height * width / WORKING_PIXELS) ** 0.5))
    colours = pixels.colours(step)
    # Smoothing calms texture, but would wash out an image whose segments are a few pixels wide.
    sigma = 1 if height * width >= 100 * count else 0
    for compactness in COMPACTNESS:
        labels = slic(colours, count, compactness, sigma=sigma, start_label=0)
        # On noise, segments that follow edges crumble and are merged into a few.
        if labels.max() + 1 >= 0.6 * count:
            break
    return labels[np.ix_(np.arange(height) // step, np.arange(width) // step)]
