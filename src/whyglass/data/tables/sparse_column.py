"""A column of a sparse matrix, which is dense only while it is in use."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whyglass.arrays import Floats
from whyglass.data.column import MOST_STOPS, SAMPLE, Column, ColumnKind

# Each stop of a slider carries a SHAP value for every column.
SWEPT_VALUES = 1_000_000
FEWEST_STOPS = 12


class SparseColumn(Column):
    """Keeps only its ``stored`` cells, so that a vocabulary's worth of them can be held.

    ``dense`` gives the whole column, and ``shape`` is that of the matrix.
    """

    unit = None

    def __init__(
        self,
        name: Hashable,
        stored: NDArray[Any],
        dense: Callable[[], pd.Series],
        shape: tuple[int, int],
    ) -> None:
        self.name, self.label, self._dtype = name, str(name), stored.dtype
        self._stored, self._dense, self._shape = stored, dense, shape

    @property
    def values(self) -> pd.Series:  # type: ignore[override]
        return self._dense()

    @property
    def numbers(self) -> Floats:
        return self.to_numbers(self.values)

    @cached_property
    def kind(self) -> ColumnKind:
        finite = self._stored[np.isfinite(self._stored)]
        if finite.dtype == bool or (len(self._stored) == self._shape[0] and not len(finite)):
            return "level"
        return "number" if (finite % 1).any() else "integer"

    @cached_property
    def _stops(self) -> list[Any]:
        return self._spread(int(np.clip(SWEPT_VALUES // self._shape[1], FEWEST_STOPS, MOST_STOPS)))

    def _spread(self, count: int) -> list[Any]:
        """A sample of a long column would miss most of the few cells that it stores."""
        stored, length = self._stored, self._shape[0]
        if length <= SAMPLE or 2 * len(stored) > length:
            return super()._spread(count)
        cells = np.append(stored, np.zeros(len(stored) + 1, stored.dtype))
        return Column(self.name, pd.Series(cells))._spread(count)
