"""Trying edits of one row on the model, in large batches and each only once."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from whyglass.arrays import Bools, Floats
from whyglass.data.table import Table
from whyglass.methods.counterfactuals.goal import Goal
from whyglass.methods.counterfactuals.moves import Moves
from whyglass.methods.running import blocks
from whyglass.models.model import Model

# The changed columns' positions in increasing order, each with its new place.
Edit = tuple[tuple[int, float], ...]
# Divides so many rows among calls of the model.
Batching = Callable[[int], Iterable[slice]]


class Trials:
    """One row, the moves open to it, and what the model has said of its edits so far."""

    def __init__(
        self,
        model: Model,
        row: Table,
        moves: dict[int, Moves],
        goal: Goal,
        batching: Batching | None = None,
    ) -> None:
        self.model, self.row, self.moves, self.goal = model, row, moves, goal
        self._batching = batching or (lambda length: blocks(length, row.batch_size))
        self._gaps: dict[Edit, float] = {}
        self._reached: dict[Edit, bool] = {}

    def gaps(self, edits: Sequence[Edit]) -> Floats:
        """How far each edit's prediction has yet to rise or fall."""
        return np.array(self._ask(edits, self._gaps, self.goal.gaps), np.float64)

    def reached(self, edits: Sequence[Edit]) -> Bools:
        """Whether each edit reaches the goal."""
        if self.goal.bounds is not None:
            return self.gaps(edits) == 0
        return np.array(self._ask(edits, self._reached, self.goal.reached), bool)

    def size(self, edit: Edit) -> tuple[int, float]:
        """What makes an edit small: few columns, then short moves."""
        return len(edit), sum(self.moves[j].size(place) for j, place in edit)

    def build(self, edits: Sequence[Edit]) -> Table:
        """The edited rows. Each new value is cast once; cells left alone are the row's own."""
        flat = np.fromiter(chain.from_iterable(chain.from_iterable(edits)), np.float64)
        changed, places = flat[::2].astype(np.intp), flat[1::2]
        rows = np.repeat(np.arange(len(edits)), [len(edit) for edit in edits])
        sources = np.zeros((len(edits), self.row.width), np.int32)
        distinct = {}
        for j in np.unique(changed).tolist():
            at = np.flatnonzero(changed == j)
            slots, distinct[j] = pd.factorize(places[at])
            sources[rows[at], j] = slots + 1
        length = max(map(len, distinct.values()), default=1)
        columns = {j: self.moves[j].values.cells(np.resize(distinct[j], length)) for j in distinct}
        palette = self.row.take(np.zeros(length, np.intp)).assign(columns)
        return self.row.stack(palette).mix(sources)

    def _ask(
        self, edits: Sequence[Edit], known: dict[Edit, Any], question: Callable[[Model, Table], Any]
    ) -> list[Any]:
        new = [edit for edit in dict.fromkeys(edits) if edit not in known]
        for block in self._batching(len(new)):
            answers = question(self.model, self.build(new[block]))
            known.update(zip(new[block], answers.tolist(), strict=True))
        return [known[edit] for edit in edits]
