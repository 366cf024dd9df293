"""A pandas frame as a table."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from whyglass.arrays import Ints
from whyglass.data.casting import cast
from whyglass.data.column import plain
from whyglass.data.table import Table
from whyglass.data.tables.cells import blank_of, mixed, value_codes


class PandasTable(Table):
    """``blanks`` is what stands for missing in each column of objects, handed down from X."""

    def __init__(self, native: pd.DataFrame, blanks: Mapping[Hashable, Any] | None = None) -> None:
        self.native = native
        self.names = tuple(native.columns.tolist())
        if blanks is None:
            objects = (j for j, dtype in enumerate(self._dtypes) if dtype == np.dtype(object))
            blanks = {self.names[j]: blank_of(native.iloc[:, j].to_numpy()) for j in objects}
        self.blanks = blanks

    @property
    def index(self) -> pd.Index:
        return self.native.index

    def take(self, rows: Ints | Sequence[int] | slice) -> Self:
        taken = self.native.iloc[rows]
        return self._wrap(taken.copy() if isinstance(rows, slice) else taken)

    def select(self, columns: Sequence[int]) -> Self:
        return self._wrap(self.native.iloc[:, list(columns)])

    def series(self, column: int) -> pd.Series:
        values = self.native.iloc[:, column]
        return values if self._is_numbered else values.reset_index(drop=True)

    def cell(self, column: int) -> Any:
        return plain(self.native.iat[0, column])

    def stack(self, other: Self) -> Self:
        first, second = self.native.copy(deep=False), other.native.copy(deep=False)
        for j, (own, theirs) in enumerate(zip(self._dtypes, other._dtypes, strict=True)):
            if not _same(own, theirs):
                # pandas would fall back to objects, for categories and for booleans.
                lower = self._cast(j, other.series(j))
                _put(second, j, lower)
                _put(first, j, cast(self.series(j), lower.dtype, self.names[j], self._blank(j)))
        return self._wrap(pd.concat([first, second], ignore_index=True))

    def mix(self, sources: Ints) -> Self:
        dtype = self._dtypes[0]
        if isinstance(dtype, np.dtype) and all(dtype == other for other in self._dtypes):
            cells = mixed(self.native.to_numpy(), sources)
            frame = pd.DataFrame(cells, columns=self.native.columns, dtype=dtype, copy=False)
            return self._wrap(frame)
        columns = [
            pd.Series(values.array.take(at), dtype=values.dtype, copy=False)
            for (_, values), at in zip(self.native.items(), sources.T, strict=True)
        ]
        frame = pd.DataFrame(dict(enumerate(columns)), copy=False)
        frame.columns = self.native.columns
        return self._wrap(frame)

    def assign(self, columns: Mapping[int, Any]) -> Self:
        frame = self.native.copy(deep=False)
        for j, values in columns.items():
            _put(frame, j, self._cast(j, values))
        return self._wrap(frame)

    def adopt(self, frame: pd.DataFrame) -> Self:
        # A column that is of the right dtype stays as it was given, to the kind of its blanks.
        adopted = self._wrap(frame.set_axis(self.native.columns, axis="columns").copy())
        for j, (own, theirs) in enumerate(zip(self._dtypes, frame.dtypes, strict=True)):
            if not _same(own, theirs):
                _put(adopted.native, j, self._cast(j, frame.iloc[:, j]))
        return adopted

    def codes(self) -> Ints:
        return np.column_stack([value_codes(values) for _, values in self.native.items()])

    def to_frame(self) -> pd.DataFrame:
        return self.native.copy()

    @cached_property
    def _dtypes(self) -> list[Any]:
        return self.native.dtypes.tolist()

    @cached_property
    def _is_numbered(self) -> bool:
        return self.index.identical(pd.RangeIndex(len(self)))

    def _blank(self, column: int) -> Any:
        return self.blanks.get(self.names[column], np.nan)

    def _cast(self, column: int, values: Any) -> pd.Series:
        return cast(values, self._dtypes[column], self.names[column], self._blank(column))

    def _wrap(self, frame: pd.DataFrame) -> Self:
        return type(self)(frame, self.blanks)


def _put(frame: pd.DataFrame, column: int, values: pd.Series) -> None:
    frame.isetitem(column, values.set_axis(frame.index))  # type: ignore[arg-type]


def _same(first: Any, second: Any) -> bool:
    """Unordered categorical dtypes compare equal even when their codes differ."""
    if first != second:
        return False
    return not isinstance(first, pd.CategoricalDtype) or first.categories.equals(second.categories)
