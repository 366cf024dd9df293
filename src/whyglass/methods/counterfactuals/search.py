"""A beam search that changes one more column at each step, so the sparsest answers come first."""

from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from itertools import compress

import numpy as np

from whyglass.data.sampling import sample_rows
from whyglass.methods.context import Context
from whyglass.methods.counterfactuals.trials import Edit, Trials
from whyglass.methods.counterfactuals.trimming import trim
from whyglass.methods.realism import oddities

SINGLE_ROWS = 20_000
PAIR_ROWS = 6000
STEP_ROWS = 3000
MOST_MOVES = 240
MOVES_PER_COLUMN = 8
REAL_ROWS = 1000
REALISM_COLUMNS = 200
# Answers trimmed beyond those asked for, since trimming can make two of them the same.
SPARE = 3
# How many more columns than the sparsest answer another may change.
EXTRA_COLUMNS = 2
# Steps that bring the prediction no nearer, before the beam gives up.
PATIENCE = 2
# A beam that needs more changes than this may have strayed, so real rows are tried as well.
TRUSTED_DEPTH = 5


def search(context: Context, trials: Trials, n: int) -> list[Edit]:
    """At most ``n`` different trimmed edits that reach the goal, the smallest first."""
    if not trials.moves:
        return []
    found = _beam(trials, n)
    if not found or min(map(len, found)) > TRUSTED_DEPTH:
        found += _different(trials, _towards_real_rows(context, trials), n + SPARE)
    found = trim(trials, found, trials.reached)
    odd = _unrealistic(context, trials, found) if len(found) > n else set()
    return sorted(_different(trials, found, n, odd), key=trials.size)


def _unrealistic(context: Context, trials: Trials, edits: list[Edit]) -> set[Edit]:
    """The edits that leave the data. A very wide table's pairs of columns are too many to check."""
    if context.table.width > REALISM_COLUMNS:
        return set()
    rows = trials.build(edits)
    return {e for k, e in enumerate(edits) if oddities(context, rows.take([k]), _columns(e))}


def _beam(trials: Trials, n: int) -> list[Edit]:
    edits = _singles(trials)
    found: list[Edit] = []
    moves: list[Edit] = []
    nearest, stalled = np.inf, 0
    for depth in range(1, len(trials.moves) + 1):
        hits = _hits(trials, edits)
        found += _different(trials, hits, n + SPARE)
        if len({*map(_columns, found)}) < n:
            found += _landings(trials, edits, n)
        sparsest = min(map(len, found), default=np.inf)
        if len({*map(_columns, found)}) >= n or depth >= sparsest + EXTRA_COLUMNS:
            break
        misses = _nearest_first(trials, edits, set(hits))
        if not misses:
            break
        gap = abs(trials.gaps(misses[:1])[0])
        nearest, stalled = min(nearest, gap), (0 if gap < nearest else stalled + 1)
        if stalled >= PATIENCE:
            break
        if depth == 1:
            misses = moves = _promising(trials, misses)
        # Pairs arise twice, and long edits are mostly a matter of taking the best next move.
        rows = 2 * PAIR_ROWS if depth == 1 else STEP_ROWS * 3 // max(3, depth)
        beam = _in_turns(misses, _columns)[: max(2, rows // len(moves))]
        edits = _extended(beam, moves, found)
    return found


def _singles(trials: Trials) -> list[Edit]:
    most = max(2, SINGLE_ROWS // len(trials.moves))
    return [
        ((j, place),)
        for j, moves in trials.moves.items()
        for place in _evenly(moves.places.tolist(), most)
    ]


def _hits(trials: Trials, edits: list[Edit]) -> list[Edit]:
    """The edits that reach the goal. Only those near it need the model's own verdict."""
    gaps = np.abs(trials.gaps(edits))
    near = np.argsort(gaps, kind="stable")[: (gaps == 0).sum() + 64]
    if trials.reached([edits[k] for k in near])[gaps[near] > 0].any():
        near = np.arange(len(edits))  # the model has a threshold of its own
    tried = [edits[k] for k in near]
    return list(compress(tried, trials.reached(tried)))


def _landings(trials: Trials, edits: list[Edit], n: int) -> list[Edit]:
    """Answers from edits that jump over a narrow range, drawn back until they are inside it."""
    if trials.goal.bounds is None:
        return []
    way = np.sign(trials.gaps([()])[0])
    beyond = list(compress(edits, trials.gaps(edits) * way < 0))
    drawn = trim(trials, _different(trials, beyond, n + SPARE), lambda e: trials.gaps(e) * way <= 0)
    return list(compress(drawn, trials.reached(drawn)))


def _nearest_first(trials: Trials, edits: list[Edit], hits: set[Edit]) -> list[Edit]:
    misses = [edit for edit in edits if edit not in hits]
    return [misses[k] for k in np.argsort(np.abs(trials.gaps(misses)), kind="stable").tolist()]


def _promising(trials: Trials, singles: list[Edit]) -> list[Edit]:
    """A few moves for each column: the best, and others that may matter only in company."""
    by_column: dict[int, list[Edit]] = {}
    for edit in singles:
        by_column.setdefault(edit[0][0], []).append(edit)
    each = max(MOVES_PER_COLUMN, int((2 * PAIR_ROWS) ** 0.5) // len(by_column))
    moves: list[Edit] = []
    for j, edits in by_column.items():
        if trials.moves[j].values.ordered:
            moves += dict.fromkeys([edits[0], *_evenly(sorted(edits), each)])
        else:
            moves += edits[:each]
    # In a wide table, the strongest columns get several moves before the weakest get any.
    return moves[:MOST_MOVES]


def _extended(beam: list[Edit], moves: list[Edit], found: list[Edit]) -> list[Edit]:
    """Each edit with one more change, unless an answer is known for just those columns."""
    solved = {*map(_columns, found)}
    longer: dict[Edit, None] = {}
    for edit in beam:
        columns = _columns(edit)
        for move in moves:
            j = move[0][0]
            if j not in columns and tuple(sorted((*columns, j))) not in solved:
                longer[tuple(sorted(edit + move))] = None
    return list(longer)


def _towards_real_rows(context: Context, trials: Trials) -> list[Edit]:
    """Edits that reach the goal by copying a real row as far as is allowed.

    They find a way where no single change moves the prediction at all, as in one deep tree.
    """
    table = context.table
    real = table.take(sample_rows(len(table), min(REAL_ROWS, table.call_size), context.seed))
    changes: list[list[tuple[int, float]]] = [[] for _ in range(len(real))]
    for j, moves in trials.moves.items():
        wanted = moves.values.locate(real.series(j))
        open_places = np.union1d(moves.places, [] if np.isnan(moves.own) else [moves.own])
        places = open_places[np.searchsorted((open_places[1:] + open_places[:-1]) / 2, wanted)]
        for i in np.flatnonzero(~np.isnan(wanted) & (places != moves.own)):
            changes[i].append((j, float(places[i])))
    edits = [tuple(edit) for edit in changes]
    return list(compress(edits, trials.reached(edits)))


def _different(
    trials: Trials, edits: Iterable[Edit], n: int, odd: Container[Edit] = ()
) -> list[Edit]:
    """Small edits of different columns; failing those, of other levels or directions.

    Among equally sparse edits, the ``odd`` come last.
    """

    def manner(edit: Edit) -> Hashable:
        return tuple(
            (j, place > trials.moves[j].origin if trials.moves[j].values.ordered else place)
            for j, place in edit
        )

    smallest: dict[Hashable, Edit] = {}
    for edit in sorted(edits, key=trials.size):
        smallest.setdefault(manner(edit), edit)
    left = _in_turns(list(smallest.values()), _columns)[: 50 * n]
    chosen: list[Edit] = []
    while left and len(chosen) < n:
        sets = {*map(_columns, chosen)}
        used = {j for columns in sets for j in columns}
        ranks = [
            (_columns(e) in sets, len(e), e in odd, len(used.intersection(_columns(e))))
            for e in left
        ]
        chosen.append(left.pop(ranks.index(min(ranks))))
    return chosen


def _in_turns(edits: list[Edit], group: Callable[[Edit], Hashable]) -> list[Edit]:
    """The first of each group, then the second of each, and so on."""
    seen: Counter[Hashable] = Counter()
    turns = []
    for key in map(group, edits):
        turns.append(seen[key])
        seen[key] += 1
    return [edits[k] for k in np.argsort(turns, kind="stable").tolist()]


def _evenly[T](items: Sequence[T], most: int) -> list[T]:
    """At most ``most`` items, evenly spaced, with the first and the last."""
    count = min(most, len(items))
    return [items[k] for k in np.linspace(0, len(items) - 1, count).round().astype(int).tolist()]


def _columns(edit: Edit) -> tuple[int, ...]:
    return tuple([j for j, _ in edit])
