"""Taking from an edit every change, and every part of a change, that it can do without."""

from collections.abc import Callable, Sequence
from itertools import combinations, compress, islice

from whyglass.arrays import Bools
from whyglass.methods.counterfactuals.trials import Edit, Trials

# Up to this many changes, every subset of them is tried.
FEW_CHANGES = 7

Run = list[Edit]  # from the smallest up
Test = Callable[[Sequence[Edit]], Bools]


def trim(trials: Trials, edits: Sequence[Edit], passes: Test) -> list[Edit]:
    """Edits that pass, cut down until no lesser one does. All share each call of the model."""
    settled: list[Edit] = []
    pending = list(dict.fromkeys(edits))
    while pending:
        passing = _first_passing([_lesser(trials, edit) for edit in pending], passes)
        runs = [[_together(trials, *own)] for own in zip(pending, passing, strict=True)]
        improved: list[Edit] = []
        for edit, alone, joint in zip(pending, passing, _first_passing(runs, passes), strict=True):
            best = min(alone + joint, key=trials.size, default=edit)
            (improved if trials.size(best) < trials.size(edit) else settled).append(best)
        pending = list(dict.fromkeys(improved))
    return list(dict.fromkeys(settled))


def _first_passing(options: list[list[Run]], passes: Test) -> list[list[Edit]]:
    """For each list of runs, the first edit that passes in each run that has one."""
    verdicts = iter(passes([edit for runs in options for run in runs for edit in run]).tolist())
    found = [
        [list(compress(run, list(islice(verdicts, len(run))))) for run in runs] for runs in options
    ]
    return [[run[0] for run in runs if run] for runs in found]


def _together(trials: Trials, edit: Edit, lesser: list[Edit]) -> Run:
    """Shortenings that pass alone, made at once: all, then without the least, and so on."""
    if any(len(own) < len(edit) for own in lesser):
        return []
    places, run = dict(edit), []
    for own in sorted(lesser, key=trials.size):
        places.update(set(own) - set(edit))
        run.append(tuple(places.items()))
    return run[::-1]


def _lesser(trials: Trials, edit: Edit) -> list[Run]:
    if len(edit) <= FEW_CHANGES:
        fewer = [part for count in range(1, len(edit)) for part in combinations(edit, count)]
    else:
        fewer = [edit[:k] + edit[k + 1 :] for k in range(len(edit))]
        spare = list(compress(edit, trials.reached(fewer)))
        if spare:
            # Dropping ever longer runs of them, the largest first, saves a call for each.
            spare.sort(key=lambda change: trials.size((change,)), reverse=True)
            return [[tuple(sorted(set(edit) - set(spare[: k + 1])))] for k in range(len(spare))]
    runs = [[part] for part in fewer]
    for k, (j, place) in enumerate(edit):
        before, after = edit[:k], edit[k + 1 :]
        runs.append([(*before, (j, near), *after) for near in trials.moves[j].smaller(place)])
    return runs
