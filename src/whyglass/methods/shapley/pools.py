"""The rows that coalitions stand for, built from a background and the rows being explained."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from whyglass.arrays import Bools, Ints
from whyglass.data.table import BATCH_CELLS, BATCH_ROWS, Table
from whyglass.data.tables.compressed import SparseTable
from whyglass.methods.shapley.sampler import Plan


class Stretch(NamedTuple):
    """Consecutive coalitions of the plan for one explained row."""

    row: int
    plan: Plan
    start: int
    stop: int


class Pool:
    """Rows of any container.

    Attributes
    ----------
    columns
        The positions of the columns that may play.
    batch_size
        How many coalitions to build at once.
    """

    def __init__(self, background: Table, rows: Table, taken: Sequence[int]) -> None:
        self._table, self._references = background.stack(rows), len(background)
        self.columns, self._codes, self.batch_size = self._survey()
        self._codes[:, ~np.isin(self.columns, taken)] = 0  # the model never sees these

    def differs(self, row: int) -> Bools:
        """References by `columns`: where the row differs from the reference."""
        return self._codes[: self._references] != self._codes[self._references + row]

    def build(self, stretches: Sequence[Stretch]) -> Table:
        sources = []
        for row, plan, start, stop in stretches:
            present, reference = plan.coalitions(start, stop)
            sources.append(np.where(present, self._references + row, reference[:, None]))
        return self._table.mix(sources[0] if len(sources) == 1 else np.concatenate(sources))

    def _survey(self) -> tuple[Ints, Ints, int]:
        return np.arange(self._table.width), self._table.codes(), self._table.batch_size


class SparsePool(Pool):
    """Only columns with a stored cell play, and a coalition costs only the cells of two rows."""

    def build(self, stretches: Sequence[Stretch]) -> Table:
        own = self._table.native
        parts = [self._cells(*stretch) for stretch in stretches]
        places, columns, counts = map(np.concatenate, zip(*parts, strict=True))
        # scikit-learn's trees take 32-bit indices only.
        starts = np.append(0, counts.cumsum()).astype(np.int32)
        cells = own.data[places - 1], columns.astype(np.int32), starts
        return SparseTable(type(own)(cells, shape=(len(counts), own.shape[1])), self._table.names)

    def _cells(self, row: int, plan: Plan, start: int, stop: int) -> tuple[Ints, Ints, Ints]:
        """The stored cells of some coalitions: their places, their columns, how many each has."""
        references, own = self._places[: self._references], self._places[self._references + row]
        empty = (references == 0) & (own == 0)
        # For each reference, the columns that it or the row stores, padded with empty ones.
        among = np.argsort(empty, axis=1, kind="stable")[:, : (~empty).sum(axis=1).max()]
        present, reference = plan.coalitions(start, stop, among)
        theirs = np.take_along_axis(references, among, axis=1)
        places = np.where(present, own[among][reference], theirs[reference])
        stored = places > 0
        return places[stored], self.columns[among][reference][stored], stored.sum(axis=1)

    def _survey(self) -> tuple[Ints, Ints, int]:
        own = self._table.native
        columns, narrowed = np.unique(own.indices, return_inverse=True)
        # Each stored cell's place in ``own.data``, counted from one.
        places = np.arange(1, own.nnz + 1, dtype=np.int32), narrowed, own.indptr
        self._places = sparse.csr_array(places, shape=(own.shape[0], len(columns))).toarray()
        # An absent cell has a code of its own: XGBoost reads it as missing, not as zero.
        codes = np.append(-2, pd.factorize(own.data)[0]).astype(np.int32)[self._places]
        fullest = max(1, 2 * int(np.diff(own.indptr).max()))
        return columns, codes, max(1, min(BATCH_ROWS, BATCH_CELLS // fullest))


def pool_of(background: Table, rows: Table, taken: Sequence[int]) -> Pool:
    """``taken`` is the positions of the columns that the model takes."""
    return (SparsePool if isinstance(rows, SparseTable) else Pool)(background, rows, taken)
