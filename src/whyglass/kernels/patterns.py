"""SHAP values of many rows against a background, at leaves too wide for a table of every case.

Only the sets of failed players that occur are solved: each of the rows' once, against those of the
background that do not overlap it. With ``a`` players in the first set and ``b`` in the second, each
of the second gains the leaf's value times W(b - 1, a) and each of the first loses W(a - 1, b).
"""

import numpy as np

from whyglass.arrays import Floats, Ints, Words
from whyglass.kernels.codes import mark_failures
from whyglass.kernels.compiling import LANES, add_lanes, count_bits, kernel, lowest_bit, step, widen
from whyglass.kernels.edges import Edges, adds_nothing
from whyglass.kernels.lookups import look_up
from whyglass.kernels.splits import ONE
from whyglass.trees.format import Forest

PATTERN_BITS = 16
_SPAN = PATTERN_BITS * LANES  # room for every player to be in a group of its own


@kernel
def add_by_patterns(
    forest: Forest,
    edges: Edges,
    deepest: int,
    rows: Ints,
    background: Ints,
    wider_than: int,
    weights: Floats,
    out: Floats,
) -> None:
    """Add what the leaves of over ``wider_than`` and at most 16 players give.

    The arrays are as for `add_from_tables`.
    """
    count, references = rows.shape[1], background.shape[1]
    row_failures = np.zeros((deepest + 1, count), np.uint16)
    background_failures = np.zeros((deepest + 1, references), np.uint16)
    players, places = np.empty(PATTERN_BITS, np.int64), np.empty(PATTERN_BITS, np.int64)
    groups, numbers = np.empty(PATTERN_BITS, np.int64), np.zeros(1 << PATTERN_BITS, np.int32)
    keys, patterns = np.empty(count, np.uint16), np.empty(count + 1, np.int64)
    others, repeats = np.empty(references + 1, np.int64), np.empty(references + 1)
    other_keys = np.empty(references, np.uint16)
    failing = np.empty(((references + 63) // 64, PATTERN_BITS), np.uint64)
    members, gains = np.empty(min(references, 1 << PATTERN_BITS) * _SPAN), np.empty(_SPAN)
    table = np.empty((PATTERN_BITS, count * LANES))

    e = 0
    while e < len(edges):
        edge = edges[e]
        if edge.width > PATTERN_BITS or adds_nothing(edge, wider_than):
            e += edge.end
            continue
        e += 1
        depth, node, left, slot = edge.depth, edge.node, edge.left, widen(edge.slot)
        players[slot] = edge.player
        before, after = row_failures[depth - 1], row_failures[depth]
        mark_failures(forest, node, left, rows[forest.feature[node]], before, after, slot)
        before, after = background_failures[depth - 1], background_failures[depth]
        mark_failures(forest, node, left, background[forest.feature[node]], before, after, slot)
        if edge.end > 1:
            continue

        width = widen(edge.width)
        used = _place_players(players[:width], groups, places)
        kinds = _number_patterns(background_failures[depth], numbers, other_keys, others)
        for k in range(kinds):
            repeats[k] = 0.0
        for kind in other_keys:
            repeats[kind] += edge.value / references
        _spell_out(others[:kinds], places[:width], used, failing, members)
        for key in range(_number_patterns(row_failures[depth], numbers, keys, patterns)):
            pattern = patterns[key]
            _solve(pattern, others[:kinds], repeats, failing, members, used, places, weights, gains)
            for line in range(used):
                for lane in range(LANES):
                    table[line, LANES * key + lane] = gains[LANES * line + lane]
        for line in range(used):
            look_up(table[line], keys, out[groups[line]])


@step
def _place_players(players: Ints, groups: Ints, places: Ints) -> int:
    """List the players' groups of lanes, and each one's place among them. Return how many."""
    used = 0
    for slot in range(len(players)):
        line = 0
        while line < used and groups[line] != players[slot] // LANES:
            line += 1
        groups[line], used = players[slot] // LANES, max(used, line + 1)
        places[slot] = LANES * line + players[slot] % LANES
    return used


@step
def _number_patterns(failures: Ints, numbers: Ints, keys: Ints, patterns: Ints) -> int:
    """List the distinct patterns, and give each row the number of its own. Return how many.

    ``numbers`` is zeros before and after.
    """
    kinds = 0
    for r in range(len(failures)):
        pattern = failures[r]
        new = numbers[pattern] == 0
        patterns[np.uint64(kinds)] = pattern
        kinds += new
        numbers[pattern] += kinds * new
        keys[r] = numbers[pattern] - 1
    for k in range(kinds):
        numbers[patterns[k]] = 0
    return kinds


@step
def _spell_out(patterns: Ints, places: Ints, used: int, failing: Words, members: Floats) -> None:
    """Write each slot as bits of the patterns that fail it, and each pattern as ones in lanes."""
    for at in range(len(patterns) * used * LANES):
        members[at] = 0.0
    for w in range((len(patterns) + 63) // 64):
        some = patterns[64 * w : 64 * w + 64]
        for slot in range(len(places)):
            word, start = np.uint64(0), 64 * w * used * LANES + places[slot]
            for k in range(len(some)):
                bit = (some[k] >> slot) & 1
                word |= np.uint64(bit) << np.uint64(k)
                members[np.uint64(start + k * used * LANES)] = bit
            failing[w, slot] = word


@step
def _solve(
    pattern: int,
    others: Ints,
    worths: Floats,
    failing: Words,
    members: Floats,
    used: int,
    places: Ints,
    weights: Floats,
    gains: Floats,
) -> None:
    for at in range(used * LANES):
        gains[at] = 0.0
    absent, loss = count_bits(pattern), 0.0
    # A row that fails nobody has no loss, and a background row that fails nobody no members.
    losing, gaining = weights[max(absent - 1, 0)], weights[absent]
    for w in range((len(others) + 63) // 64):
        alive = ~np.uint64(0) >> np.uint64(max(0, 64 * w + 64 - len(others)))
        slots = pattern
        while slots:
            alive &= ~failing[w, np.uint64(lowest_bit(slots))]
            slots &= slots - 1
        while alive:
            k = 64 * w + lowest_bit(alive)
            alive &= alive - ONE
            present, worth = count_bits(others[np.uint64(k)]), worths[np.uint64(k)]
            loss += worth * losing[np.uint64(present)]
            gain = worth * gaining[np.uint64(max(present - 1, 0))]
            for line in range(used):
                add_lanes(gains, LANES * line, members, LANES * (k * used + line), gain)
    while pattern:
        gains[np.uint64(places[np.uint64(lowest_bit(pattern))])] -= loss
        pattern &= pattern - 1
