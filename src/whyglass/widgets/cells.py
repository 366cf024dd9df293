"""A column's values as the browser holds them.

A cell is ``{key, text, x}``. The key names the value exactly and is all that comes back; the text
is for reading; ``x`` is its place on an axis, or null for a level. Missing has the empty key.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from whyglass.data.column import MISSING, Column, plain, value_text

LONGEST_LABEL = 120
BINS = 40
_JSON = (str, bool, int, float)


def label(value: Any) -> str:
    """A value's text, cut to a length that a label can hold."""
    text = value_text(value)
    return text if len(text) <= LONGEST_LABEL else text[:LONGEST_LABEL] + "…"


def key_of(column: Column, value: Any) -> str:
    value = plain(value)
    if value is None:
        return ""
    if type(value).__hash__ is None:
        return f"={label(value)}"  # A list, say. It can be shown, but not chosen.
    if column.kind == "level":
        return json.dumps(value) if type(value) in _JSON else f"#{_levels(column).index(value)}"
    if column.kind == "date":
        return pd.Timestamp(value).isoformat()
    if column.unit:
        return str(pd.Timedelta(value))
    if isinstance(value, Decimal):
        return f"{value.normalize():f}"
    return str(int(value)) if abs(value) < 2**64 and value % 1 == 0 else repr(float(value))


def value_of(column: Column, key: str) -> Any:
    """The value that a key names. For numbers and dates, any text that reads as one is a key."""
    if not key:
        return None
    if column.kind == "level":
        try:
            return column.parse(_levels(column)[int(key[1:])] if key[0] == "#" else json.loads(key))
        except IndexError, RecursionError:
            raise ValueError(f"{column.label} has no such level.") from None
    if column.kind == "integer":
        with suppress(ValueError):
            return column.parse(int(key))
    return column.parse(key)


def typed(column: Column, text: str) -> Any:
    """The value of what a person typed."""
    if column.kind == "level":
        for level in _levels(column):
            if value_text(level) == text:
                return level
    if text.strip() in ("", MISSING):
        return None
    if column.kind == "level":
        return column.parse(text)
    return value_of(column, text.strip().replace("−", "-"))


def cells(column: Column, values: Sequence[Any]) -> list[dict[str, Any]]:
    values = [plain(value) for value in values]
    if column.is_time:
        places = column.to_numbers(values)
    else:
        places = np.array([None] * len(values) if column.kind == "level" else values, np.float64)
    return [
        {"key": key_of(column, value), "text": label(value), "x": x if np.isfinite(x) else None}
        for value, x in zip(values, places.tolist(), strict=True)
    ]


def control(column: Column) -> dict[str, Any]:
    """What a column's control shows, whatever the row."""
    stops = cells(column, column.stops())
    if column.kind == "level":
        return {"kind": "level", "stops": stops, "more": len(column.counts) > len(stops)}
    low, high = stops[0]["x"], stops[-1]["x"]
    # The first and last bins are centred on the track's ends, and few whole numbers on bins.
    span = high - low
    whole = column.kind == "integer" and 0 < span <= 2 * BINS
    steps = int(span * max(1, BINS // span)) if whole else BINS
    half = span / steps / 2
    # From the track's start, since the edges of bins near a large number would run together.
    counts, _ = np.histogram(column.sample() - low, steps + 1, (-half, span + half))
    return {"kind": column.kind, "stops": stops, "histogram": counts.tolist()}


def _levels(column: Column) -> list[Any]:
    if isinstance(column.values.dtype, pd.CategoricalDtype):
        return column.values.dtype.categories.tolist()
    return list(column.counts)
