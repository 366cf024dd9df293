"""Recursive elimination of the user's columns, with cross-validation."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.model_selection import check_cv

from whyglass.arrays import Floats, Ints
from whyglass.data.arguments import require_count
from whyglass.data.sampling import sample_rows
from whyglass.data.table import Table
from whyglass.methods.context import Context
from whyglass.methods.importance.narrowing import Refitter
from whyglass.methods.importance.permutation import permutation_importance
from whyglass.methods.importance.scoring import Scoring
from whyglass.methods.importance.splits import by_owner
from whyglass.methods.running import progress
from whyglass.models.model import Model
from whyglass.models.tracing import owners_if_known, trace
from whyglass.models.watch import unconfirmed
from whyglass.results.elimination import Elimination

SHUFFLED_ROWS = 1000
SHUFFLES = 3
PERMUTATION = "permutation importance"


def eliminate_features(
    context: Context,
    scoring: Any = None,
    cv: Any = 5,
    step: int = 1,
    target: Hashable | None = None,
    rows: Ints | None = None,
) -> Elimination:
    """The score for each number of columns. ``rows`` are the positions of a cohort."""
    total = len(_counts(len(context.model.columns), step))
    steps = elimination_steps(context, scoring, cv, step, target, rows)
    return deque(progress(steps, total, "Refitting"), maxlen=1)[0]


def elimination_steps(
    context: Context,
    scoring: Any = None,
    cv: Any = 5,
    step: int = 1,
    target: Hashable | None = None,
    rows: Ints | None = None,
    stopped: Callable[[], bool] = lambda: False,
) -> Iterator[Elimination]:
    """`eliminate_features` after each number of columns, from all of them down to one.

    Each fold drops columns by its own training rows, so that no score has seen its test rows. One
    more elimination, on all rows, says which columns stay. It ends before the next fit once
    ``stopped`` is true.
    """
    model = context.model
    counts = _counts(len(model.columns), step)
    scores = Scoring(context, scoring, target, "Elimination", rows)
    everything = np.arange(len(context.table)) if rows is None else np.asarray(rows)
    y = np.empty((len(context.table), *scores.y.shape[1:]), scores.y.dtype)
    y[everything] = scores.y
    splitter = check_cv(cv, scores.y, classifier=model.is_classifier)
    splits = splitter.split(model.feed(context.table.take(everything)), scores.y)
    folds = [(everything[train], everything[test]) for train, test in splits]
    if not folds:
        raise ValueError("cv gave no splits. Pass a number of folds, a splitter or a list.")
    owners = owners_if_known(model, context.table)
    unused = (
        np.zeros(len(model.columns), bool) if owners is None else ~np.isin(model.columns, owners)
    )
    refitter = Refitter(context, y, folds[0][0], np.flatnonzero(~unused))
    ranked_by = _ranking(model, owners)

    @unconfirmed
    def strongest(fitted: Any, kept: Ints, train: Ints, count: int) -> Ints:
        if ranked_by == PERMUTATION:
            train = train[sample_rows(len(train), SHUFFLED_ROWS, context.seed)]
            native = refitter.rows(kept, train).native
            own = Context(fitted, native, y[train], random_state=context.seed)
            strengths = permutation_importance(own, scores.argument, SHUFFLES).mean
        else:
            strengths = _own_strengths(fitted, refitter.rows(kept, train), ranked_by)
        strengths = np.where(
            unused[kept], -np.inf, strengths[kept] if refitter.holds else strengths
        )
        return np.sort(kept[np.argsort(strengths, kind="stable")[-count:]])

    kept: list[Ints] = [np.arange(len(model.columns))] * (len(folds) + 1)
    found = np.full((len(counts), len(folds)), np.nan)
    support = np.zeros((len(counts), context.table.width), bool)
    for at in reversed(range(len(counts))):
        support[at, np.array(model.columns)[kept[-1]]] = True
        for fold, (train, test) in enumerate(folds):
            if stopped():
                return
            fitted = refitter.fit(kept[fold], train)
            held_out = refitter.rows(kept[fold], test).native
            found[at, fold] = scores.of_model(fitted, held_out, y[test])
            if at:
                kept[fold] = strongest(fitted, kept[fold], train, counts[at - 1])
        yield Elimination(
            names=context.table.names,
            counts=counts[at:],
            scores=found[at:].copy(),
            support=support[at:].copy(),
            scoring=scores.name,
            subject=scores.subject,
            ranked_by=ranked_by,
            held_constant=refitter.holds,
        )
        if at and not stopped():
            fitted = refitter.fit(kept[-1], everything)
            kept[-1] = strongest(fitted, kept[-1], everything, counts[at - 1])


def _counts(width: int, step: int) -> Ints:
    require_count("step", step)
    return np.union1d([1], np.arange(width, 0, -step))


def _ranking(model: Model, owners: Ints | None) -> str:
    """The model's own measure, as scikit-learn's RFE uses, if each column is one feature.

    Summed over the levels of a column, that measure would favour columns with many levels.
    """
    if owners is None or len(set(owners.tolist())) < len(owners):
        return PERMUTATION
    own = (name for name in ("coef_", "feature_importances_") if hasattr(model.final, name))
    return next(own, PERMUTATION)


def _own_strengths(fitted: Any, table: Table, attribute: str) -> Floats:
    model = Model(fitted, table)
    weights = getattr(model.final, attribute)
    weights = np.atleast_2d(weights.toarray() if sparse.issparse(weights) else weights)
    sizes = (np.square(weights) if attribute == "coef_" else weights).sum(axis=0)
    return by_owner(sizes, trace(model, table), table.width)
