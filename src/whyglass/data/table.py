"""The operations that whyglass needs of a table, whatever container holds it."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_integer

from whyglass.arrays import Ints
from whyglass.data.column import Column, plain
from whyglass.data.names import unknown

BATCH_CELLS = 4_000_000
BATCH_ROWS = 65_536


class Table(ABC):
    """Rows in the user's own container and dtypes. No method changes a table.

    Columns are addressed by position, rows by position; ``index`` only labels the rows.
    """

    native: Any
    names: tuple[Hashable, ...]

    def __len__(self) -> int:
        return int(self.native.shape[0])

    @property
    def width(self) -> int:
        return len(self.names)

    @property
    def index(self) -> pd.Index:
        return pd.RangeIndex(len(self))

    @property
    def batch_size(self) -> int:
        """How many rows of this width to build and predict at once."""
        return max(1, min(BATCH_ROWS, BATCH_CELLS // self.width))

    @property
    def row_cells(self) -> int:
        """About how many cells a row keeps in memory."""
        return self.width

    @property
    def call_size(self) -> int:
        """How many rows to predict at once, where nothing is built for each of their cells."""
        return self.batch_size

    @property
    def is_wide_sparse(self) -> bool:
        """Whether there are too many columns, mostly empty, to look at each."""
        return False

    @abstractmethod
    def take(self, rows: Ints | Sequence[int] | slice) -> Self:
        """A copy of these rows."""

    @abstractmethod
    def select(self, columns: Sequence[int]) -> Self:
        """These columns, in this order."""

    @abstractmethod
    def series(self, column: int) -> pd.Series:
        """One column's values, indexed by position."""

    @abstractmethod
    def stack(self, other: Self) -> Self:
        """These rows, then those of a table with the same columns."""

    @abstractmethod
    def mix(self, sources: Ints) -> Self:
        """New rows, whose cell ``(i, j)`` is column ``j`` of row ``sources[i, j]``."""

    @abstractmethod
    def assign(self, columns: Mapping[int, Any]) -> Self:
        """These rows with whole columns replaced, by one value for each row.

        None stands for missing. A dtype is widened only where it cannot hold the values.
        """

    @abstractmethod
    def adopt(self, frame: pd.DataFrame) -> Self:
        """A frame with the same columns, put in this table's container and dtypes."""

    def column(self, position: int) -> Column:
        """One column, with what a person sees of it."""
        return Column(self.names[position], self.series(position))

    def cell(self, column: int) -> Any:
        """The first row's value in a column, as a `plain` one."""
        return plain(self.series(column)[0])

    def filled_columns(self) -> Ints:
        """The positions of the columns; of a wide sparse table, only those that store a cell."""
        return np.arange(self.width)

    def position(self, column: Hashable) -> int:
        """Where a column is, given its name or, unless names are numbers too, its position."""
        if isinstance(column, Hashable) and column in self.names:
            return self.names.index(column)
        numbered = any(isinstance(name, int) for name in self.names)
        if is_integer(column) and not numbered and 0 <= column < self.width:
            return int(column)
        raise ValueError(unknown("column", column, self.names))

    def batches(self, size: int | None = None) -> Iterator[Self]:
        """Copies of the rows, a bounded number at a time."""
        size = size or self.call_size
        return (self.take(slice(start, start + size)) for start in range(0, len(self), size))

    def vary(self, grids: Mapping[int, Sequence[Any]]) -> Self:
        """Each row at every combination of the grids' values; the last grid varies fastest."""
        shape = (len(self), *(len(grid) for grid in grids.values()))
        rows, *points = np.indices(shape).reshape(len(shape), -1)
        columns = {
            column: _typed(grid).array.take(at)
            for (column, grid), at in zip(grids.items(), points, strict=True)
        }
        return self.take(rows).assign(columns)

    def codes(self) -> Ints:
        """A number for each cell, equal within a column only where the values are."""
        return np.column_stack([pd.factorize(self.series(j))[0] for j in range(self.width)])

    def to_frame(self) -> pd.DataFrame:
        """The rows as a pandas frame."""
        frame = pd.DataFrame({j: self.series(j) for j in range(self.width)})
        return frame.set_axis(self.labels(), axis="columns").set_axis(self.index)

    def labels(self) -> pd.Index:
        """The columns' names, as the axis of a frame."""
        return pd.Index(self.names, tupleize_cols=False)


def _typed(values: Sequence[Any]) -> pd.Series:
    """Beside a missing value, pandas would turn whole numbers into floats."""
    cells = pd.Series(list(values), dtype=object)
    return cells if cells.hasnans else cells.infer_objects()
