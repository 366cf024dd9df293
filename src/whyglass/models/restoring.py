"""A model over some of its columns, with all the others standing as one."""

from collections.abc import Hashable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from whyglass.arrays import Ints
from whyglass.data.table import Table
from whyglass.models.model import Model


class Restorer:
    """A Pipeline's first step, which gives the model back the columns that were left out.

    A narrowed row has the offered columns and one more, whose level names the row of ``pool``
    that holds the rest.

    Attributes
    ----------
    sources
        For each column that the model takes, the position of the narrowed one that it comes from.
    """

    def __init__(self, model: Model, pool: Table, offered: Sequence[int], levels: pd.Index) -> None:
        self._model, self._pool, self._offered = model, pool, list(offered)
        self._levels = pd.CategoricalDtype(levels)
        self._rest: Hashable = "other columns"
        while self._rest in pool.names:
            self._rest = f"({self._rest})"
        place = {column: j for j, column in enumerate(offered)}
        self.sources: Ints = np.array([place.get(j, len(offered)) for j in model.columns])

    def narrow(self, rows: Ints) -> pd.DataFrame:
        """These rows of the pool, narrowed."""
        frame = self._pool.select(self._offered).take(rows).to_frame()
        frame[self._rest] = pd.Categorical.from_codes(rows, dtype=self._levels)
        return frame

    def transform(self, narrowed: pd.DataFrame) -> Any:
        rest = narrowed.iloc[:, -1]
        rows = rest.cat.codes.to_numpy()
        if ((rows < 0) | (rows >= len(self._pool))).any():
            raise ValueError(f"{self._rest} must be those of a real row.")
        values = {j: narrowed.iloc[:, k] for k, j in enumerate(self._offered)}
        return self._model.feed(self._pool.take(rows).assign(values))

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def __sklearn_clone__(self) -> Self:
        return self

    def __deepcopy__(self, memo: Any) -> Self:
        return self
