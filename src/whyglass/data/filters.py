"""Cohorts as plain JSON data: a list of filters, all of which hold. Nothing in it is evaluated.

A filter says what it is ``on`` (by default a ``column``) and makes one test::

    {"column": "age", "min": 30, "max": 50}
    {"column": "job", "levels": ["Sales", None]}
    {"column": "job", "missing": True}
    {"on": "prediction", "min": 0.9, "target": ">50K"}
    {"on": "rows", "rows": [0, 5, 7]}
"""

import math
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from whyglass.data.column import plain
from whyglass.data.names import listing, unknown
from whyglass.data.truth import reordered

Filter = dict[str, Any]

_TESTS = ("min", "max", "levels", "missing")
_KEYS = {
    "column": ("column", *_TESTS),
    "truth": (*_TESTS, "target"),
    "prediction": ("min", "max", "target"),
    "class": ("levels",),
    "error": ("min", "max", "levels", "target"),
    "absolute_error": ("min", "max", "target"),
    "rows": ("rows",),
}
SUBJECTS = tuple(_KEYS)


def read_filters(cohort: Any, index: pd.Index) -> list[Filter]:
    """A cohort as a new list of well-formed filters, which `json.dumps` takes.

    ``cohort`` is a list of filters, one filter, or a boolean mask over the rows of ``index``.
    """
    if isinstance(cohort, Mapping):
        cohort = [cohort]
    if isinstance(cohort, list | tuple) and (not cohort or isinstance(cohort[0], Mapping)):
        return [_read_filter(given, len(index)) for given in cohort]
    return [{"on": "rows", "rows": _mask_rows(cohort, index)}]


def json_value(value: Any) -> Any:
    """A value as JSON holds it. Dates, and levels such as intervals, go by their text."""
    value = plain(value)
    if value is None or isinstance(value, str | bool | int | float):
        return value
    if isinstance(value, Decimal):
        return float(value)
    return value.isoformat() if isinstance(value, date) else str(value)


def _mask_rows(mask: Any, index: pd.Index) -> list[int]:
    flags = np.asarray(mask, dtype=object if isinstance(mask, list | tuple) else None)
    if flags.ndim != 1 or types.infer_dtype(flags, skipna=True) != "boolean":
        raise ValueError(
            "A cohort is a boolean mask, or a list of filters such as "
            "[{'column': 'age', 'min': 30}] or [{'on': 'rows', 'rows': [0, 5]}]."
        )
    if len(flags) != len(index):
        raise ValueError(f"The mask has {len(flags)} values, but X has {len(index)} rows.")
    if isinstance(mask, pd.Series) and reordered(mask.index, index):
        raise ValueError(
            "The mask has the row labels of X in another order. Pass mask.loc[X.index] to match "
            "rows by label, or mask.to_numpy() to match them by position."
        )
    # As in pandas, a comparison with a missing value does not select its row.
    return np.flatnonzero(np.where(pd.isna(flags), False, flags)).tolist()


def _read_filter(given: Any, length: int) -> Filter:
    if not isinstance(given, Mapping):
        raise ValueError(f"A filter is a dict such as {{'column': 'age', 'min': 30}}: {given!r}.")
    on = given.get("on", "column")
    if not isinstance(on, str) or on not in _KEYS:
        raise ValueError(unknown("filter on", on, SUBJECTS))
    read: Filter = {"on": on}
    for key, value in given.items():
        if key == "on":
            continue
        if key not in _KEYS[on]:
            raise ValueError(f"In a filter on {on}: {unknown('key', key, _KEYS[on])}")
        read[key] = _read_rows(value, length) if key == "rows" else _read_value(key, value)
    if on == "column" and "column" not in read:
        raise ValueError("A filter needs 'column', or 'on' to say what else it tests.")
    tests = [key for key in _KEYS[on] if key not in ("column", "target")]
    if len({"min" if key == "max" else key for key in tests if key in read}) != 1:
        raise ValueError(
            f"A filter on {on} makes one test, from {listing(tests)}. Only 'min' and 'max' go "
            "together; use a filter for each further test."
        )
    return read


def _read_value(key: str, value: Any) -> Any:
    if key == "levels":
        if not types.is_list_like(value, allow_sets=False) or isinstance(value, Mapping):
            raise ValueError(f"'levels' takes a list of values, not {value!r}.")
        return [_read_value("level", level) for level in value]
    if isinstance(value, list | Mapping | set | np.ndarray):
        raise ValueError(f"{key!r} takes one value, not {value!r}.")
    value = json_value(value)
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"{key!r} must be finite. Leave out an end of a range that is open.")
    if key == "missing" and not isinstance(value, bool):
        raise ValueError(f"'missing' takes true or false, not {value!r}.")
    if key in ("min", "max") and (value is None or isinstance(value, bool)):
        raise ValueError(f"{key!r} takes a number or a date. Leave out an end that is open.")
    return value


def _read_rows(given: Any, length: int) -> list[int]:
    listed = isinstance(given, list | tuple | range | np.ndarray | pd.Series | pd.Index)
    if not listed or (len(given) and types.infer_dtype(given, skipna=False) != "integer"):
        raise ValueError("'rows' takes a list of whole numbers: positions in X.")
    rows = np.asarray(given)
    outside = rows[(rows < 0) | (rows >= length)]
    if len(outside):
        raise ValueError(f"There is no row at position {outside[0]}: X has {length} rows.")
    return rows.ravel().tolist()
