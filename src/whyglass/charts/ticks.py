"""Ticks as data, for a chart whose one specification serves numbers, dates and levels alike."""

from typing import Any

import numpy as np
import pandas as pd

from whyglass.data.axis import Axis
from whyglass.data.column import value_text

# From the finest to the coarsest: a frequency, its rough length in seconds, and how it reads.
_DAY = 86_400
_PERIODS = [
    *((f"{n}s", n, "%X") for n in (1, 5, 15)),
    *((f"{n}min", 60 * n, "%H:%M") for n in (1, 5, 15, 30)),
    *((f"{n}h", 3600 * n, "%d %b %H:%M") for n in (1, 3, 6, 12)),
    *((f"{n}D", _DAY * n, "%d %b") for n in (1, 2, 7, 14)),
    *((f"{n}MS", 30 * _DAY * n, "%b %Y") for n in (1, 3, 6)),
    *((f"{n}YS", 365 * _DAY * n, "%Y") for n in (1, 2, 5, 10, 20, 50, 200)),
]


def ticks(axis: Axis, most: int) -> pd.DataFrame:
    """``at``, a share of the axis, and ``label``: every level, or about ``most`` round values."""
    places: Any
    if axis.column.kind == "level" or len(axis.values) <= 2:
        places, labels = axis.places(list(axis.values)), [value_text(v) for v in axis.values]
    elif axis.column.kind == "date":
        low, high = pd.to_datetime(axis.edges[[0, -1]], unit="ms")
        seconds = (high - low).total_seconds() / most
        period, length, style = next((p for p in _PERIODS if p[1] >= seconds), _PERIODS[-1])
        start = low.ceil(period if length < _DAY else "D")
        moments = pd.date_range(start, high, freq=period)
        places, labels = axis.column.to_numbers(moments), list(moments.strftime(style))
    else:
        low, high = axis.edges[[0, -1]]
        rough = max((high - low) / (most + 1), axis.column.kind == "integer")
        power = 10.0 ** np.floor(np.log10(rough))
        step = next(n * power for n in (1, 2, 5, 10) if n * power >= rough)
        places = np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step + 0.0
        labels = [_number(place, step, max(-low, high)) for place in places]
    return pd.DataFrame({"at": axis.shares(places), "label": labels})


def _number(value: float, step: float, largest: float) -> str:
    decimals = max(0, -int(np.floor(np.log10(step) + 1e-9)))
    if largest >= 1e9 or decimals > 6:
        return f"{value:.{int(np.log10(largest / step)) + 1}g}".replace("-", "−")
    # Years read better without a separator.
    return f"{value:{',' * bool(largest >= 1e4)}.{decimals}f}".replace("-", "−")
