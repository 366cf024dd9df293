"""An image beside its segments in red and blue, one panel for each class."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import altair as alt
import numpy as np
import pandas as pd
from PIL import ImageColor

from whyglass.arrays import Floats, Ints
from whyglass.charts.display import Chart, Datasets, attach
from whyglass.charts.overlay_data import (
    PANEL,
    PIXEL_RATIO,
    fitted,
    png_url,
    resampled,
    resized,
    strengths,
)
from whyglass.charts.style import INK, LOWERS, MUTED, RAISES, styled
from whyglass.charts.wording import figure
from whyglass.data.pixels import Pixels

GAP = 16
PANELS_ACROSS = 4
# Room for the heading above each picture, and for its scale and note below.
HEAD, FOOT = 22, 58
STRONGEST_TINT = 0.8
RAMP_STEPS = 21
_RAMP_WIDTH = 84


class Panel(NamedTuple):
    """One class: its name and prediction, a note on the estimate, and its segments' weights."""

    name: str
    prediction: float
    note: str
    weights: Floats
    stderr: Floats


@cache
def spec(width: int, height: int, count: int) -> Chart:
    """``count`` pictures of this size, each with a heading and its own colour scale.

    Places are in pixels. Data sets: ``panels`` (``x`` and ``y``, the top left; ``url``; ``name``;
    ``value``; ``note``; ``low`` and ``high``, the ends of the scale), ``ramps`` (``x``, ``y``,
    ``colour``) and ``segments`` (``x``, ``y``, ``panel``, ``segment``, ``text``).
    """

    def placed(data: str) -> alt.Chart:
        x, y = alt.X("x:Q", scale=None, axis=None), alt.Y("y:Q", scale=None, axis=None)
        return alt.Chart(alt.NamedData(data)).encode(x=x, y=y)

    def words(field: str, **mark: Any) -> alt.Chart:
        return placed("panels").mark_text(**mark).encode(text=f"{field}:N")

    middle, below, step = PANEL / 2, height + 14, _RAMP_WIDTH // RAMP_STEPS
    pictures = placed("panels").mark_image(
        width=width, height=height, align="left", baseline="top", xOffset=(PANEL - width) / 2
    )
    heading = {"dy": -10, "fontSize": 12, "color": INK}
    layers = [
        pictures.encode(url="url:N"),
        words("name", align="left", limit=PANEL - 56, **heading).encode(tooltip="name:N"),
        words("value", align="right", dx=PANEL, fontWeight="bold", **heading),
        placed("ramps")
        .mark_rect(width=step, height=8)
        .encode(color=alt.Color("colour:N", scale=None)),
        words("low", align="right", dx=middle - _RAMP_WIDTH / 2 - 5, dy=below, color=MUTED),
        words("high", align="left", dx=middle + _RAMP_WIDTH / 2 + 5, dy=below, color=MUTED),
        words("note", dx=middle, dy=below + 16, color=MUTED),
        placed("segments")
        .mark_circle(size=400, opacity=0)
        .encode(tooltip=["segment:O", alt.Tooltip("text:N", title="weight")]),
    ]
    across, down = min(count, PANELS_ACROSS), -(-count // PANELS_ACROSS)
    size = {"width": across * (PANEL + GAP) - GAP, "height": down * (HEAD + height + FOOT) - GAP}
    return styled(alt.layer(*layers).properties(**size))


def datasets(
    pixels: Pixels, segments: Ints, panels: Sequence[Panel], shown: int | None = None
) -> Datasets:
    """The plain image, then each panel with at most ``shown`` segments coloured."""
    width, height = fitted(pixels.size)
    colours, numbers = resized(pixels), resampled(segments)
    # Grey and pale, so that the image's own reds and blues cannot pass for weights.
    ground = 0.4 + 0.55 * (colours @ [0.299, 0.587, 0.114])[:, :, None]
    ground[1:][numbers[1:] != numbers[:-1]] = 1
    ground[:, 1:][numbers[:, 1:] != numbers[:, :-1]] = 1
    visible, centres = _centres(numbers)

    rows = [{"x": 0, "y": HEAD, "url": png_url(colours), "name": "image"}]
    ramps, marks = [], []
    for k, panel in enumerate(panels, start=1):
        x = k % PANELS_ACROSS * (PANEL + GAP)
        y = k // PANELS_ACROSS * (HEAD + height + FOOT) + HEAD
        reach = np.abs(panel.weights).max()
        picture = _tinted(ground, strengths(panel.weights, panel.stderr, shown)[numbers])
        row = {"x": x, "y": y, "url": png_url(picture), "name": panel.name, "note": panel.note}
        rows.append(row | {"value": figure(panel.prediction)})
        if reach:
            rows[-1] |= {"low": figure(-reach), "high": figure(reach, signed=True)}
            ramps += _ramp(x + PANEL / 2, y + height + 14)
        for segment, (down, across) in zip(visible, centres, strict=True):
            error = f" ± {figure(panel.stderr[segment])}" if panel.stderr[segment] else ""
            text = figure(panel.weights[segment], signed=True) + error
            marks.append((x + (PANEL - width) / 2 + across, y + down, k - 1, segment, text))
    fields = ["x", "y", "url", "name", "value", "note", "low", "high"]
    return {
        "panels": pd.DataFrame([dict.fromkeys(fields, "") | row for row in rows]),
        "ramps": pd.DataFrame(ramps, columns=["x", "y", "colour"]),
        "segments": pd.DataFrame(marks, columns=["x", "y", "panel", "segment", "text"]),
    }


def chart(
    pixels: Pixels,
    segments: Ints,
    panels: Sequence[Panel],
    title: str,
    subtitle: list[str],
    shown: int | None = None,
) -> Chart:
    """The image and its overlays, side by side."""
    layout = spec(*fitted(pixels.size), len(panels) + 1)
    return attach(layout, datasets(pixels, segments, panels, shown), title, subtitle)


def _tinted(ground: Floats | float, strength: Floats) -> Floats:
    lowers, raises = (np.divide(ImageColor.getrgb(colour), 255) for colour in (LOWERS, RAISES))
    cover = STRONGEST_TINT * np.abs(strength)[..., None]
    return ground * (1 - cover) + np.where(strength[..., None] < 0, lowers, raises) * cover


def _ramp(middle: float, y: float) -> list[tuple[float, float, str]]:
    steps = np.linspace(-1, 1, RAMP_STEPS)
    places = middle + steps * (_RAMP_WIDTH - _RAMP_WIDTH / RAMP_STEPS) / 2
    shades = (255 * _tinted(0.85, steps)).astype(np.uint8)
    return [(x, y, f"#{shade.tobytes().hex()}") for x, shade in zip(places, shades, strict=True)]


def _centres(numbers: Ints) -> tuple[Ints, Floats]:
    """The segments that are large enough to be drawn, and the row and column of each's middle."""
    sizes = np.bincount(numbers.ravel())
    visible = np.flatnonzero(sizes)
    sums = [np.bincount(numbers.ravel(), axis.ravel()) for axis in np.indices(numbers.shape)]
    return visible, np.column_stack(sums)[visible] / sizes[visible, None] / PIXEL_RATIO
