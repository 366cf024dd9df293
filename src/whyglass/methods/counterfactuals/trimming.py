"""Taking from an edit every change, and every part of a change, that it can do without."""

from collections.abc import Callable, Sequence
from itertools import chain, combinations, compress

from whyglass.arrays import Bools
from whyglass.methods.counterfactuals.trials import Edit, Trials

# Up to this many changes, every subset of them is tried.
FEW_CHANGES = 7

Test = Callable[[Sequence[Edit]], Bools]


def trim(trials: Trials, edits: Sequence[Edit], passes: Test) -> list[Edit]:
    """Edits that pass, cut down until no lesser one does. All share each call of the model."""
    settled: list[Edit] = []
    pending = list(dict.fromkeys(edits))
    while pending:
        options = [_lesser(trials, edit) for edit in pending]
        flat = list(chain.from_iterable(options))
        passed = set(compress(flat, passes(flat)))
        improved: list[Edit] = []
        for edit, lesser in zip(pending, options, strict=True):
            best = min((e for e in lesser if e in passed), key=trials.size, default=edit)
            (improved if trials.size(best) < trials.size(edit) else settled).append(best)
        pending = list(dict.fromkeys(improved))
    return list(dict.fromkeys(settled))


def _lesser(trials: Trials, edit: Edit) -> list[Edit]:
    if len(edit) <= FEW_CHANGES:
        fewer = [part for count in range(1, len(edit)) for part in combinations(edit, count)]
    else:
        fewer = [edit[:k] + edit[k + 1 :] for k in range(len(edit))]
        spare = list(compress(edit, trials.reached(fewer)))
        if spare:
            # Dropping ever longer runs of them, the largest first, saves a call for each.
            spare.sort(key=lambda change: trials.size((change,)), reverse=True)
            return [tuple(sorted(set(edit) - set(spare[: k + 1]))) for k in range(len(spare))]
    shorter = [
        (*edit[:k], (j, nearer), *edit[k + 1 :])
        for k, (j, place) in enumerate(edit)
        for nearer in trials.moves[j].smaller(place).tolist()
    ]
    return fewer + shorter
