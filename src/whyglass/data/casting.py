"""Putting values in a column's dtype without changing any of them."""

from contextlib import suppress
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from whyglass.data.column import is_bare


def cast(values: Any, dtype: Any, name: object, blank: Any = np.nan) -> pd.Series:
    """``values`` in ``dtype``, or in the nearest wider dtype that holds them all.

    A float column takes the nearest number that it can hold. ``blank`` is what stands for missing
    in a column of objects.
    """
    own = getattr(values, "dtype", None)
    if isinstance(values, np.ndarray) and is_bare(dtype) and own == dtype:
        return pd.Series(values, copy=False)
    # Left to itself, pandas would turn objects into text or dates, and None into NaN.
    keep = object if own is None or own == np.dtype(object) else None
    series = pd.Series(values, dtype=keep, copy=False).reset_index(drop=True)
    try:
        if isinstance(dtype, pd.CategoricalDtype):
            return _as_category(series, dtype)
        if types.is_object_dtype(dtype):
            return _objects(series, blank)
        if series.dtype == dtype:
            return series
        if isinstance(dtype, pd.SparseDtype):
            dense = cast(series, dtype.subtype, name)
            return dense.astype(pd.SparseDtype(dense.dtype, dtype.fill_value))
        if types.is_bool_dtype(dtype) or types.is_numeric_dtype(dtype):
            return _as_number(series, dtype)
        if dtype.kind in "Mm":
            return _as_time(series, dtype)
        return _objects(series, None).astype(dtype)
    except (TypeError, ValueError) as error:
        raise misfit(name, dtype, error) from None


def misfit(name: object, dtype: Any, cause: object) -> ValueError:
    """The error for a value that a column cannot hold."""
    return ValueError(f"Column {name!r} holds {dtype}, and a value does not fit: {cause}")


def _objects(series: pd.Series, blank: Any) -> pd.Series:
    cells = series.astype(object).to_numpy(copy=True)
    cells[series.isna().to_numpy()] = blank
    return pd.Series(cells, dtype=object, copy=False)


def _as_category(series: pd.Series, dtype: pd.CategoricalDtype) -> pd.Series:
    """Levels keep their codes, which is all that some models read. New ones go last."""
    codes, levels = pd.factorize(series)
    levels = pd.Index(levels.astype(object), dtype=object)
    known = dtype.categories.astype(object).get_indexer(levels)
    unseen = known < 0
    if unseen.any():
        known[unseen] = len(dtype.categories) + np.arange(unseen.sum())
        more = levels[unseen].infer_objects()
        dtype = pd.CategoricalDtype(dtype.categories.append(more), dtype.ordered)
    # A missing value has the code -1, which picks the appended -1.
    return pd.Series(pd.Categorical.from_codes(np.append(known, -1)[codes], dtype=dtype))


def _as_number(series: pd.Series, dtype: Any) -> pd.Series:
    nullable = not isinstance(dtype, np.dtype)
    stored = np.dtype(getattr(dtype, "numpy_dtype", dtype))
    missing = series.isna().to_numpy()
    # Without the gaps, whole numbers too large for a float stay as they are.
    given = series[~missing] if missing.any() else series
    if given.dtype.kind in "Mm" and len(given):
        raise TypeError(f"{given.iloc[0]} is not a number")
    if not (isinstance(given.dtype, np.dtype) and given.dtype.kind in "biuf"):
        given = pd.to_numeric(given.astype(object))
    # Whole numbers beyond 64 bits are still objects.
    numbers = given.to_numpy(np.float64 if given.dtype == object else None)
    if stored.kind == "O":  # Arrow's decimals, which refuse what they would have to round
        with suppress(ValueError):
            exact = [None if pd.isna(cell) else Decimal(str(cell)) for cell in series]
            return pd.Series(exact, dtype=dtype)
    if not _holds(stored, numbers) or (missing.any() and not nullable and stored.kind != "f"):
        stored = np.dtype(np.float64)
        dtype = _widest_float(dtype)
    cells = np.zeros(len(series), stored)
    cells[~missing] = numbers
    result = pd.Series(cells, copy=False).astype(dtype)
    return result.mask(missing) if missing.any() else result


def _holds(dtype: np.dtype[Any], numbers: Any) -> bool:
    if dtype.kind == "O":  # a decimal, which would round
        return False
    with np.errstate(over="ignore", invalid="ignore"):
        narrow = numbers.astype(dtype)
    if dtype.kind in "fc":
        return bool((np.isinf(narrow) == np.isinf(numbers)).all())
    return bool((narrow == numbers).all())


def _widest_float(dtype: Any) -> Any:
    """Float64 of the same family, so that missing values read as they did."""
    if isinstance(dtype, np.dtype):
        return np.float64
    return "double[pyarrow]" if isinstance(dtype, pd.ArrowDtype) else "Float64"


def _as_time(series: pd.Series, dtype: Any) -> pd.Series:
    if series.isna().all():
        return pd.Series(None, series.index, dtype)
    if types.infer_dtype(series, skipna=True) in ("integer", "floating", "mixed-integer-float"):
        raise TypeError(f"{series.dropna().iloc[0]} is a bare number")
    if isinstance(series.dtype, pd.ArrowDtype | pd.CategoricalDtype):
        series = _objects(series, None)
    # Text such as 01/02/2020 is refused, since it can be read two ways.
    times: pd.Series = (
        pd.to_timedelta(series) if dtype.kind == "m" else pd.to_datetime(series, format="ISO8601")
    )
    zone = getattr(getattr(dtype, "pyarrow_dtype", dtype), "tz", None)
    if zone is not None:
        times = times.dt.tz_convert(zone) if times.dt.tz else times.dt.tz_localize(zone)
    elif dtype.kind == "M" and times.dt.tz:
        raise TypeError("it has a time zone")
    narrow = times.astype(dtype)
    # A coarser unit would cut the time short.
    return narrow if narrow.astype(times.dtype).equals(times) else times
