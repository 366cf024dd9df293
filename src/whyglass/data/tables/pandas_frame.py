"""A pandas frame as a table."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
import pandas as pd

from whyglass.arrays import Ints
from whyglass.data.casting import cast
from whyglass.data.column import is_bare, plain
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
        # pandas' cost is by the column, so neighbours of one NumPy dtype are mixed as one array.
        parts: list[Any] = []
        for at, dtype in self._runs:
            if isinstance(dtype, np.dtype) and at.stop - at.start > 1:
                cells = mixed(self.native.iloc[:, at].to_numpy(), sources[:, at])
                parts.append(pd.DataFrame(cells, dtype=dtype, copy=False))
            else:
                cells = self.native.iloc[:, at.start].array.take(sources[:, at.start])
                parts.append(pd.Series(cells, dtype=dtype, copy=False))
        frame = pd.concat(parts, axis="columns", ignore_index=True)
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
        columns: list[Any] = []
        for at, dtype in self._runs:
            part = self.native.iloc[:, at]
            columns += list(part.to_numpy().T) if is_bare(dtype) else [v for _, v in part.items()]
        return np.column_stack([value_codes(values) for values in columns])

    def to_frame(self) -> pd.DataFrame:
        return self.native.copy()

    @cached_property
    def _dtypes(self) -> list[Any]:
        return self.native.dtypes.tolist()

    @cached_property
    def _runs(self) -> list[tuple[slice, Any]]:
        """Each run of columns of one NumPy dtype, and each other column alone, with its dtype."""
        dtypes = self._dtypes
        starts = [
            j
            for j, dtype in enumerate(dtypes)
            if not (j and all(isinstance(own, np.dtype) for own in dtypes[j - 1 : j + 1]))
            or dtype != dtypes[j - 1]
        ]
        return [(slice(a, b), dtypes[a]) for a, b in pairwise([*starts, len(dtypes)])]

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
