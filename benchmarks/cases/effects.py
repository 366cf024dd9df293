"""Partial dependence beside scikit-learn's on the same grids, and ALE beside PyALE's."""

from functools import partial
from types import SimpleNamespace

from PyALE import ale as pyale
from sklearn.inspection import partial_dependence
from timing import Race
from workloads import Workload

from cases import Case

# A pair has up to 625 points, so it is averaged over fewer rows.
PAIR_ROWS = 1000
ALE_COLUMNS = 5


def pdp(work: Workload, pair: bool) -> Race:
    names, rows = list(work.X.columns[: 1 + pair]), PAIR_ROWS if pair else None
    column = tuple(names) if pair else names[0]
    found = work.explainer(rows).pdp(column).grid
    first, *second = found if pair else [found]
    X = work.X[:rows].astype(dict.fromkeys(names, float))

    def theirs(n: int) -> None:
        grids = dict(zip(names, [first[:n], *second], strict=True))
        partial_dependence(work.model, X, names, kind="both", method="brute", custom_values=grids)

    return Race(lambda: work.explainer(rows).pdp(column), {"scikit-learn": theirs}, len(first))


def ale(work: Workload) -> Race:
    names = work.X.select_dtypes("number").columns[:ALE_COLUMNS]
    model = SimpleNamespace(predict=lambda rows: work.model.predict_proba(rows)[:, 1])

    def ours() -> None:
        ex = work.explainer()
        for name in names:
            ex.ale(name)

    def theirs(n: int) -> None:
        for name in names[:n]:
            pyale(work.X, model, [name], "continuous", include_CI=False, plot=False)

    return Race(ours, {"PyALE": theirs}, len(names))


CASES = {
    "`pdp` with ICE": Case(partial(pdp, pair=False)),
    "`pdp` of a pair": Case(partial(pdp, pair=True)),
    "`ale`": Case(ale),
}
