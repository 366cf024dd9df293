"""What a tree or linear model adds up for each row, and how each shuffle changes that."""

from functools import partial
from typing import Protocol

import numpy as np

from whyglass import trees
from whyglass.arrays import Bools, Floats
from whyglass.data.table import Table
from whyglass.methods.context import Context
from whyglass.methods.importance.shuffling import Shuffles
from whyglass.methods.running import blocks, in_threads
from whyglass.methods.shapley.route import Unsuited
from whyglass.methods.terms import Terms, terms_of
from whyglass.methods.trees import Trees, trees_of
from whyglass.models.head import IDENTITY
from whyglass.trees.format import Forest

FEWEST_TREES = 10
MOST_ENCODED = 40_000_000
BLOCK_ROWS = 2560
BLOCK_CELLS = 4_000_000
VOTE_ROUNDING = 1e-15  # the most that one leaf of a forest moves on the grid
NO_GAIN = "the model's own predictions serve better"


class Sums(Protocol):
    method: str

    def shuffled(self, players: range) -> tuple[Floats, Floats]:
        """Sums as outputs by rows, and their changes as outputs by players by repeats by rows."""

    def tolerance(self, sums: Floats) -> Floats:
        """How far the model's own sums may lie from these."""

    def settled(self, sums: Floats) -> tuple[Floats, Bools]:
        """The sums, with the model's own bits where they are known; and which rows those are."""


def sums_of(context: Context, table: Table, shuffles: Shuffles, outputs: list[int]) -> Sums:
    """Raises `Unsuited` for any other model."""
    # CatBoost's own predictions are quicker than any walk of its trees.
    if trees.library(context.model.final) != "catboost" and (found := trees_of(context)):
        return TreeSums(context, found, table, shuffles, outputs)
    fits = len(table) * table.width * len(outputs) <= MOST_ENCODED
    if fits and (terms := terms_of(context, outputs)):
        return LinearSums(context, terms, table, shuffles)
    raise Unsuited(NO_GAIN)


class LinearSums:
    method = "terms"

    def __init__(self, context: Context, terms: Terms, table: Table, shuffles: Shuffles) -> None:
        self._shuffles = shuffles
        self._margins, self._terms = terms(table, context.model.columns)
        # In the precision of its weights, the model adds the same terms in another order.
        size = np.abs(self._margins).max(axis=1) + [
            sum(abs(line).max() for line in own) for own in self._terms
        ]
        self._rounding = 8 * np.finfo(context.model.final.coef_.dtype).eps * size[:, None]

    def shuffled(self, players: range) -> tuple[Floats, Floats]:
        columns = self._shuffles.players
        own = np.stack([self._terms[:, columns[player]].sum(axis=1) for player in players], axis=1)
        changes = own.take(self._shuffles.orders, axis=2)
        changes -= own[:, :, None]
        return self._margins, changes

    def tolerance(self, sums: Floats) -> Floats:
        return np.broadcast_to(self._rounding, sums.shape)

    def settled(self, sums: Floats) -> tuple[Floats, Bools]:
        return sums, np.zeros(sums.shape[1], bool)


class TreeSums:
    method = "trees"

    def __init__(
        self, context: Context, found: Trees, table: Table, shuffles: Shuffles, outputs: list[int]
    ) -> None:
        first, last = found.forest(outputs[0]), found.forest(outputs[-1])
        # Where outputs share their trees, the model walks them once for all.
        shared = len(outputs) > 1 and np.array_equal(first.threshold, last.threshold)
        few, cells = len(first.roots) < FEWEST_TREES, len(table) * len(found.owners)
        if shared or few or cells > MOST_ENCODED:
            raise Unsuited(NO_GAIN)
        self._context, self._trees, self._shuffles = context, found, shuffles
        self._outputs = outputs
        forests, model = [found.forest(output) for output in outputs], context.model
        votes = model.kind == "probability" and model.link is IDENTITY
        self._voters = len(first.roots) if votes and not first.intercept else 0
        self._forests = [_on_a_grid(_marked(own) if self._voters else own) for own in forests]
        self._lines = np.empty((len(found.owners), len(table)))
        for block in blocks(len(table), table.call_size):
            self._lines[:, block] = found.encode(table.take(block)).T

    def shuffled(self, players: range) -> tuple[Floats, Floats]:
        from whyglass.kernels.shuffles import Lines, add_shuffled

        lines, orders, taken = self._lines, self._shuffles.orders, self._context.model.columns
        playing = np.full(self._context.table.width + 1, -1, np.int32)  # the last is for constants
        for k, own in enumerate(players):
            playing[[taken[j] for j in self._shuffles.players[own]]] = k
        player = playing[self._trees.owners]
        moving = lines[player >= 0]
        first = (len(lines) + len(orders) * (np.cumsum(player >= 0) - 1)).astype(np.int32)

        def walk(block: slice) -> tuple[Floats, Floats]:
            length = block.stop - block.start
            shuffled = moving.take(orders[:, block], axis=1).reshape(-1, length)
            own = Lines(np.vstack([lines[:, block], shuffled]), player, first)
            sums = np.array([np.full(length, forest.intercept) for forest in self._forests])
            changes = np.zeros((len(sums), len(players), len(orders), length))
            for k, forest in enumerate(self._forests):
                add_shuffled(forest, own, sums[k], changes[k])
            return sums, changes

        fitting = BLOCK_CELLS // max(1, len(lines) + len(moving) * len(orders))
        parts = in_threads(walk, blocks(lines.shape[1], max(64, min(BLOCK_ROWS, fitting))))
        sums, changes = map(partial(np.concatenate, axis=-1), zip(*parts, strict=True))
        return sums, changes

    def tolerance(self, sums: Floats) -> Floats:
        pairs = zip(self._outputs, sums, strict=True)
        return np.array([self._trees.tolerance(output, own) for output, own in pairs])

    def settled(self, sums: Floats) -> tuple[Floats, Bools]:
        """Pure leaves give whole votes, which a forest counts without rounding."""
        if not self._voters:
            return sums, np.zeros(sums.shape[1], bool)
        shares = np.rint(sums * self._voters) / self._voters
        whole = np.abs(sums - shares).max(axis=0) < self._voters * VOTE_ROUNDING
        return np.where(whole, shares, sums), whole


def _marked(forest: Forest) -> Forest:
    """Each mixed leaf a trifle higher, so that no sum with one in it passes for whole votes."""
    voters = len(forest.roots)
    is_pure = (forest.value == 0) | (np.abs(forest.value - 1 / voters) <= np.spacing(1 / voters))
    return forest._replace(value=forest.value + ~is_pure * 3 * voters * VOTE_ROUNDING)


def _on_a_grid(forest: Forest) -> Forest:
    """Leaves rounded in their last bits, so that sums are exact in any order and ties stay ties."""
    reach = abs(forest.intercept) + 2 * len(forest.roots) * np.abs(forest.value).max()
    unit = np.spacing(2 * reach or 1.0)
    return forest._replace(
        value=np.rint(forest.value / unit) * unit,
        intercept=float(np.rint(forest.intercept / unit) * unit),
    )
