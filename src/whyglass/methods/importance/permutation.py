"""Permutation importance."""

from collections import deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from whyglass.arrays import Floats, Ints
from whyglass.data.arguments import require_count
from whyglass.methods.context import Context
from whyglass.methods.importance.scoring import Scoring
from whyglass.methods.importance.shuffling import PlainScores, Shuffles, draw_orders
from whyglass.methods.importance.sum_scores import SumScores
from whyglass.methods.limits import require_room
from whyglass.methods.running import progress
from whyglass.methods.shapley.route import Unsuited
from whyglass.results.importance import PermutationImportance

Groups = Mapping[Hashable, Sequence[Hashable]]


def permutation_importance(
    context: Context,
    scoring: Any = None,
    n_repeats: int = 5,
    groups: Groups | None = None,
    target: Hashable | None = None,
    rows: Ints | None = None,
) -> PermutationImportance:
    """How far the score drops under each shuffle. ``rows`` are the positions of a cohort."""
    steps = permutation_steps(context, scoring, n_repeats, groups, target, rows)
    total = len(groups) if isinstance(groups, Mapping) else context.table.width
    return deque(progress(steps, total, "Shuffling"), maxlen=1)[0]


def permutation_steps(
    context: Context,
    scoring: Any = None,
    n_repeats: int = 5,
    groups: Groups | None = None,
    target: Hashable | None = None,
    rows: Ints | None = None,
) -> Iterator[PermutationImportance]:
    """`permutation_importance` after each column or group, with NaN for those still to come."""
    require_count("n_repeats", n_repeats)
    table = context.table if rows is None else context.table.take(rows)
    if len(table) < 2:
        raise ValueError("Permutation importance needs at least two rows to shuffle.")
    scores = Scoring(context, scoring, target, "Permutation importance", rows)
    players = _players(context, groups)
    require_room(
        "The shuffles",
        "Pass a smaller n_repeats, or give the Explainer a sample of X.",
        repeats=n_repeats,
        rows=len(table),
    )
    taken = {column: j for j, column in enumerate(context.model.columns)}
    shuffles = Shuffles(
        table if list(taken) == list(range(table.width)) else table.select(list(taken)),
        [[taken[column] for column in own if column in taken] for own in players.values()],
        draw_orders(len(table), n_repeats, context.seed),
    )
    plain = PlainScores(scores, shuffles)

    def steps(route: PlainScores | SumScores) -> Iterator[PermutationImportance]:
        drops = np.full((len(players), n_repeats), np.nan)
        for player, own in enumerate(_runs(route.scores(), n_repeats)):
            drops[player] = route.baseline - own
            yield PermutationImportance(
                names=tuple(players),
                drops=drops.copy(),
                baseline=plain.baseline,
                scoring=scores.name,
                subject=scores.subject,
                n_rows=len(table),
                grouped=groups is not None,
                method=route.method,
            )

    try:
        yield from steps(SumScores(context, table, scores, shuffles, plain))
    except Unsuited:
        yield from steps(plain)


def _players(context: Context, groups: Groups | None) -> dict[Hashable, list[int]]:
    table = context.table
    if groups is None:
        return {name: [j] for j, name in enumerate(table.names)}
    if not isinstance(groups, Mapping) or not groups:
        raise TypeError("groups must map names to columns, as in {'size': ['height', 'width']}.")
    players = {}
    for name, columns in groups.items():
        lone = isinstance(columns, str | int)
        players[name] = sorted({table.position(c) for c in ([columns] if lone else columns)})
        if not players[name]:
            raise ValueError(f"The group {name!r} is empty. Give it at least one column.")
    return players


def _runs(batches: Iterator[Floats], size: int) -> Iterator[Floats]:
    """The same numbers, ``size`` at a time."""
    waiting = np.zeros(0)
    for batch in batches:
        waiting = np.append(waiting, batch)
        while len(waiting) >= size:
            yield waiting[:size]
            waiting = waiting[size:]
