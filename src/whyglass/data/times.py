"""Dates and lengths of time as numbers on an axis, and as text."""

from datetime import timedelta
from typing import Any

import numpy as np
import pandas as pd

from whyglass.arrays import Floats

DAY = 86_400_000
# In milliseconds, longest first.
UNITS = {"days": DAY, "hours": 3_600_000, "minutes": 60_000, "seconds": 1000, "milliseconds": 1}


def milliseconds(values: Any, *, dates: bool) -> Floats:
    """Lengths of time, or the wall time of dates since 1970. NaN where missing."""
    series: Any = pd.Series(values)
    if isinstance(series.dtype, pd.ArrowDtype):
        series = pd.Series(series.astype(object).where(series.notna(), None))
    if dates:
        elapsed = pd.to_datetime(series).dt.tz_localize(None).to_numpy() - np.datetime64(0, "s")
    else:
        elapsed = pd.to_timedelta(series).to_numpy()
    return np.asarray(elapsed / np.timedelta64(1, "ms"), np.float64)


def fitting_unit(lengths: Floats) -> str:
    """The longest unit of which the longest of these lengths, in milliseconds, has a few."""
    longest = np.nanmax(np.abs(lengths))
    return next((unit for unit, size in UNITS.items() if longest >= 3 * size), "milliseconds")


def length_text(length: timedelta) -> str:
    """Such as ``2 days 4 h``, which `pandas.Timedelta` reads back."""
    whole = abs(pd.Timedelta(length))
    parts = whole.components
    seconds = parts.seconds + (whole.microseconds + whole.nanoseconds / 1000) / 1e6
    amounts: tuple[Any, ...] = (
        parts.days,
        parts.hours,
        parts.minutes,
        f"{seconds:.9f}".rstrip("0").rstrip("."),
    )
    units = ("day" if parts.days == 1 else "days", "h", "min", "s")
    shown = [f"{n} {unit}" for n, unit in zip(amounts, units, strict=True) if float(n)]
    return "-" * (length < timedelta(0)) + (" ".join(shown) or "0 s")
