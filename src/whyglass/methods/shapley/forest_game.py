"""The Shapley values of one forest: which kernel takes which leaves, and in what pieces.

Pieces depend on the problem alone and are added in a fixed order, so the number of threads never
changes a result.
"""

import operator
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial, reduce
from itertools import pairwise

import numpy as np

from whyglass.arrays import Floats, Ints, Words
from whyglass.kernels.codes import Coder
from whyglass.kernels.compiling import LANES, aligned_zeros
from whyglass.kernels.edges import EDGE, Edges, list_edges
from whyglass.kernels.patterns import PATTERN_BITS, add_by_patterns
from whyglass.kernels.quadrature import add_by_quadrature
from whyglass.kernels.splits import find_left_rows
from whyglass.kernels.tables import MOST_BITS, add_from_tables
from whyglass.kernels.walk import add_by_walking
from whyglass.kernels.weights import order_weights, quadrature_rules
from whyglass.methods.running import blocks, in_threads
from whyglass.trees.format import Forest

MOST_PARTS = 8
PART_WORK = 50_000  # edges times rows: less is not worth a thread
QUADRATURE_ROWS = 512
WALK_BACKGROUND = 512  # the walk keeps a bit for each node and background row
FEW_ROWS = 8


class ForestGame:
    """A forest, its players and its background.

    Parameters
    ----------
    owners
        For each feature, the user's column that it comes from.
    background
        Encoded rows; with none, absent players follow the cover.

    Attributes
    ----------
    columns
        The user's column for each player. Only columns that the forest splits on play.
    mean_by_cover
        The base value where there is no background.
    """

    def __init__(self, forest: Forest, owners: Ints, background: Floats) -> None:
        self._forest = forest
        self._background, self._features = background, len(owners)
        self._count = len(background)
        # A constant sends every row one way, so any player can own it.
        owners = np.maximum(owners, 0)
        splits = np.bincount(
            owners[forest.feature[forest.left >= 0]], minlength=owners.max(initial=0) + 1
        )
        # Busy players come first, so that a leaf's players share few groups of lanes.
        ranked = np.argsort(-splits, kind="stable")
        self.columns = ranked[: np.count_nonzero(splits)]
        players = np.minimum(np.argsort(ranked)[owners], max(0, len(self.columns) - 1))
        self._edges = np.zeros(len(forest.left) - len(forest.roots), EDGE)
        self.mean_by_cover = list_edges(forest, players, self._edges)
        self._sides = np.flatnonzero(self._edges["depth"] == 1)
        self._deepest = int(self._edges["depth"].max(initial=0))
        self._widest = int(self._edges["widest"][self._sides].max(initial=0))

    def cells(self, pairs: bool) -> int:
        """How many numbers a row gets: one for each player, or a lower triangle of them."""
        players = len(self.columns)
        return players * (players + 1) // 2 if pairs else players

    def values(self, rows: Floats, pairs: bool = False) -> Floats:
        """Rows by cells, for encoded rows."""
        values = np.zeros((len(rows), self.cells(pairs)))
        # Each kernel in turn takes the leaves that are wider than those already solved.
        solved = min(self._widest, self._table_width(len(rows)))
        codes = cache(lambda: self._coder(rows))
        if solved:
            values += self._from_tables(codes(), solved, pairs)
        few = len(rows) < FEW_ROWS
        if solved < self._widest and self._count and not (few or pairs):
            values += self._in_groups(add_by_patterns, codes(), False, solved)
            solved = PATTERN_BITS
        if solved < self._widest:
            if self._count or (few and not pairs):
                values += self._by_walking(rows, -1, solved, pairs)
            else:
                values += self._by_quadrature(codes(), solved, pairs)
        return values

    def sweep(self, stops: Floats, column: int) -> Floats:
        """Stops by players, for encoded rows that differ in one of the user's columns."""
        player = np.flatnonzero(self.columns == column)
        if len(player) == 0:
            return np.repeat(self.values(stops[:1]), len(stops), axis=0)
        if self._count > WALK_BACKGROUND and self._widest <= MOST_BITS:
            return self.values(stops)
        return self._by_walking(stops, int(player[0]), 0, False)[:-1].cumsum(axis=0)

    def _table_width(self, rows: int) -> int:
        """The most players at which solving every case of a leaf beats solving each row."""
        if self._count:
            pairs = rows * self._count // 256
            return min(MOST_BITS, (7 + pairs.bit_length()) // 2) if pairs >= FEW_ROWS else 0
        return min(MOST_BITS, rows.bit_length() - 3) if rows >= 128 else 0

    @cached_property
    def _coder(self) -> Coder:
        return Coder(self._forest, self._features)

    def _from_tables(self, codes: Ints, widest: int, pairs: bool) -> Floats:
        key_bits = min(MOST_BITS, codes.shape[1].bit_length() - 5)
        # Keys may have more bits than any leaf has players, if no leaf is left to another kernel.
        widest = max(widest, key_bits) if widest == self._widest else widest
        return self._in_groups(add_from_tables, codes, pairs, widest, min(key_bits, widest), pairs)

    def _in_groups(
        self, add: Callable[..., None], codes: Ints, pairs: bool, *options: int
    ) -> Floats:
        """Run a kernel that writes its cells in groups of lanes."""
        rows, cells, weights = codes.shape[1], self.cells(pairs), order_weights(PATTERN_BITS)
        forest, background = self._coder.forest, self._coder(self._background)

        def solve(edges: Edges) -> Floats:
            out = aligned_zeros(-(-cells // LANES), rows, LANES)
            add(forest, edges, self._deepest, codes, background, *options, weights, out)
            return out

        grouped = self._over_trees(solve, rows + self._count)
        return grouped.transpose(1, 0, 2).reshape(rows, -1)[:, :cells]

    def _by_quadrature(self, codes: Ints, wider_than: int, pairs: bool) -> Floats:
        rows, forest, rules = codes.shape[1], self._coder.forest, quadrature_rules(self._widest)
        tiles = [np.ascontiguousarray(codes[:, at]) for at in blocks(rows, QUADRATURE_ROWS)]

        def solve(edges: Edges) -> Floats:
            outs = [np.zeros((self.cells(pairs), tile.shape[1])) for tile in tiles]
            for tile, out in zip(tiles, outs, strict=True):
                add_by_quadrature(forest, edges, self._deepest, tile, wider_than, pairs, rules, out)
            return np.hstack(outs)

        return self._over_trees(solve, rows).T

    def _by_walking(self, rows: Floats, swept: int, wider_than: int, pairs: bool) -> Floats:
        rows = np.require(rows, requirements=["C", "W"])
        every_stop = _first_bits(len(rows) if swept >= 0 else 0)
        weights, rules = order_weights(self._widest), quadrature_rules(self._widest)
        shape = (len(rows) + (swept >= 0), self.cells(pairs))

        def solve(bits: tuple[Words, Words], edges: Edges) -> Floats:
            out = np.zeros(shape)
            add_by_walking(
                self._forest, edges, self._deepest, rows, swept, every_stop, *bits,
                1 / max(1, self._count), wider_than, pairs, weights, rules, out,
            )  # fmt: skip
            return out

        work = len(rows) if swept < 0 else 2
        parts = (self._over_trees(partial(solve, bits), work) for bits in self._background_bits())
        return reduce(operator.iadd, parts)

    def _over_trees(self, solve: Callable[[Edges], Floats], rows: int) -> Floats:
        """The sum of ``solve`` over parts of the forest."""
        edges = self._edges
        count = int(np.clip(len(edges) * rows // PART_WORK, 1, MOST_PARTS))
        starts = np.append(self._sides, len(edges))
        cuts = np.unique(starts[np.searchsorted(starts, np.linspace(0, len(edges), count + 1))])
        parts = in_threads(solve, [edges[start:stop] for start, stop in pairwise(cuts)])
        return reduce(operator.iadd, parts)

    def _background_bits(self) -> Iterator[tuple[Words, Words]]:
        if self._count <= WALK_BACKGROUND:
            return iter([self._all_bits])
        return (self._bits(at) for at in blocks(self._count, WALK_BACKGROUND))

    @cached_property
    def _all_bits(self) -> tuple[Words, Words]:
        return self._bits(slice(None))

    def _bits(self, rows: slice) -> tuple[Words, Words]:
        background = np.ascontiguousarray(self._background[rows].T)
        every_row = _first_bits(background.shape[1])
        left_rows = np.zeros((len(self._forest.left), len(every_row)), np.uint64)
        find_left_rows(self._forest, background, left_rows)
        return left_rows, every_row


def _first_bits(count: int) -> Words:
    """Words with the first ``count`` bits set."""
    flags = np.arange(-(-count // 64) * 64) < count
    return np.packbits(flags, bitorder="little").view(np.uint64)
