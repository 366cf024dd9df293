"""A polars frame as a table."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
import polars as pl

from whyglass.arrays import Ints
from whyglass.data.casting import cast, misfit
from whyglass.data.table import Table


class PolarsTable(Table):
    """``nan_columns`` are those in which X writes missing as NaN, not as null."""

    def __init__(self, native: pl.DataFrame, nan_columns: frozenset[str] | None = None) -> None:
        self.native = native
        self.names = tuple(native.columns)
        if nan_columns is None:
            floats = (values for values in native if values.dtype.is_float())
            nan_columns = frozenset(values.name for values in floats if values.is_nan().any())
        self.nan_columns = nan_columns

    def take(self, rows: Ints | Sequence[int] | slice) -> Self:
        return self._wrap(self.native[rows if isinstance(rows, slice) else np.asarray(rows, int)])

    def select(self, columns: Sequence[int]) -> Self:
        return self._wrap(self.native[:, list(columns)])

    def series(self, column: int) -> pd.Series:
        return _to_pandas(self.native.to_series(column))

    def stack(self, other: Self) -> Self:
        return self._wrap(pl.concat([self.native, other.native], how="vertical_relaxed"))

    def mix(self, sources: Ints) -> Self:
        by_column = np.ascontiguousarray(sources.T, dtype=np.uint32)
        columns = [values.gather(at) for values, at in zip(self.native, by_column, strict=True)]
        return self._wrap(pl.DataFrame(columns))

    def assign(self, columns: Mapping[int, Any]) -> Self:
        return self._wrap(self.native.with_columns(self._like(j, v) for j, v in columns.items()))

    def adopt(self, frame: pd.DataFrame) -> Self:
        columns = [self._like(j, values) for j, (_, values) in enumerate(frame.items())]
        return self._wrap(pl.DataFrame(columns))

    def align(self, other: Self) -> Self:
        """Another polars table in this one's dtypes."""
        pairs = enumerate(zip(self.native.dtypes, other.native.dtypes, strict=True))
        changed = [self._like(j, other.series(j)) for j, (own, theirs) in pairs if own != theirs]
        return self._wrap(other.native.with_columns(changed))

    def codes(self) -> Ints:
        return np.column_stack([_codes(values) for values in self.native])

    def _like(self, column: int, values: Any) -> pl.Series:
        """Values as a replacement for a column."""
        old = self.native.to_series(column)
        dtype = old.dtype
        series = cast(values, _pandas_dtype(old), old.name)
        try:
            if dtype.is_float() or dtype.is_decimal():
                new = pl.Series(series.to_numpy(), nan_to_null=old.name not in self.nan_columns)
                return (_narrowed(new, dtype) if dtype.is_decimal() else new).alias(old.name)
            if dtype.is_nested() or dtype == pl.Object:
                return pl.Series(old.name, series.where(series.notna(), None).tolist(), dtype)
            # Only the distinct values go through Python.
            codes, distinct = pd.factorize(series)
            few = pl.Series(old.name, [*distinct.tolist(), None], strict=False)
            may_widen = dtype.is_numeric() or dtype.is_temporal() or dtype in (pl.Boolean, pl.Null)
            few = _narrowed(few, dtype) if may_widen else few.cast(dtype)
            return few.gather(codes % len(few))
        except pl.exceptions.PolarsError as error:
            raise misfit(old.name, dtype, str(error).splitlines()[0]) from None

    def _wrap(self, frame: pl.DataFrame) -> Self:
        return type(self)(frame, self.nan_columns)


def _narrowed(values: pl.Series, dtype: pl.DataType) -> pl.Series:
    """In ``dtype`` if that changes no value."""
    if values.null_count() == len(values):
        return pl.Series(values.name, [None] * len(values), dtype)
    narrow = values.cast(dtype, strict=False)
    return narrow if narrow.cast(values.dtype).equals(values) else values


def _pandas_dtype(values: pl.Series) -> Any:
    """A dtype in which pandas holds a column's values, nulls included."""
    if values.dtype.is_integer():
        return pd.UInt64Dtype() if values.dtype == pl.UInt64 else pd.Int64Dtype()
    if values.dtype == pl.Boolean:
        return pd.BooleanDtype()
    if values.dtype.is_decimal():
        return np.dtype(np.float64)
    if values.dtype.is_float() or values.dtype in (pl.Date, pl.Datetime, pl.Duration):
        return _to_pandas(values.clear()).dtype
    return np.dtype(object)


def _to_pandas(values: pl.Series) -> pd.Series:
    """By way of NumPy, since ``to_pandas`` needs pyarrow."""
    dtype = values.dtype
    if dtype.is_nested() or str(dtype).endswith("Int128"):  # NumPy has no such types
        return pd.Series(values.to_list(), dtype=object, name=values.name)
    series = pd.Series(values.to_numpy(), name=values.name)
    if isinstance(dtype, pl.Enum):
        return series.astype(pd.CategoricalDtype(dtype.categories.to_list()))
    if isinstance(dtype, pl.Datetime) and dtype.time_zone:
        return series.dt.tz_localize("UTC").dt.tz_convert(dtype.time_zone)
    return series


def _codes(values: pl.Series) -> Ints:
    """Null and NaN are different values here, and a model may tell them apart."""
    if values.dtype.is_nested() or values.dtype in (pl.Object, pl.Null):
        return np.arange(len(values))
    return values.to_physical().rank("dense").fill_null(0).to_numpy().astype(np.int64)
