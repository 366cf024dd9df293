"""Putting values in a column's dtype without changing any of them."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types


def cast(values: Any, dtype: Any, name: object) -> pd.Series:
    """``values`` in ``dtype``, or in the nearest wider dtype that holds them all."""
    series = pd.Series(values).reset_index(drop=True)
    # Unordered categorical dtypes compare equal even when their codes differ.
    if isinstance(dtype, pd.CategoricalDtype):
        return _as_category(series, dtype)
    if series.dtype == dtype:
        return series
    try:
        if types.is_bool_dtype(dtype) or types.is_numeric_dtype(dtype):
            return _as_number(pd.to_numeric(_plain(series)), dtype)
        if dtype.kind == "M":
            return _as_date(series, dtype)
        return _plain(series).astype(dtype)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"Column {name!r} holds {dtype}, and a value does not fit: {error}"
        ) from None


def _plain(series: pd.Series) -> pd.Series:
    """Missing values as NaN, which is what scikit-learn's imputers look for in object columns."""
    if isinstance(series.dtype, np.dtype) and series.dtype != object:
        return series
    return series.astype(object).where(series.notna(), np.nan)


def _as_category(series: pd.Series, dtype: pd.CategoricalDtype) -> pd.Series:
    if isinstance(series.dtype, pd.CategoricalDtype) and series.cat.categories.equals(
        dtype.categories
    ):
        return series
    values = series.astype(object)
    unseen = [level for level in values.dropna().unique() if level not in dtype.categories]
    levels = dtype.categories.append(pd.Index(unseen)) if unseen else dtype.categories
    return values.astype(pd.CategoricalDtype(levels, dtype.ordered))


def _as_number(numbers: pd.Series, dtype: Any) -> pd.Series:
    if types.is_float_dtype(dtype):
        return numbers.astype(dtype)
    present = numbers.dropna()
    if types.is_bool_dtype(dtype):
        low, high = 0, 1
    else:
        limits = np.iinfo(getattr(dtype, "numpy_dtype", dtype))
        low, high = limits.min, limits.max
    whole = bool(((present % 1 == 0) & present.between(low, high)).all())
    holds_missing = not isinstance(dtype, np.dtype)
    fits = whole and (holds_missing or len(present) == len(numbers))
    return numbers.astype(dtype if fits else np.float64)


def _as_date(series: pd.Series, dtype: Any) -> pd.Series:
    dates = pd.to_datetime(series)
    zone = getattr(dtype, "tz", None)
    if zone is not None and dates.dt.tz is None:
        dates = dates.dt.tz_localize(zone)
    return dates.astype(dtype)
