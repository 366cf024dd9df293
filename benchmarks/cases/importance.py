"""Permutation importance, split counts and elimination, beside scikit-learn's and XGBoost's."""

from contextlib import suppress
from functools import partial
from typing import Any

from sklearn.feature_selection import RFECV
from sklearn.inspection import permutation_importance
from sklearn.metrics import get_scorer
from timing import Race
from workloads import MODELS, OTHER_BOOSTERS, Workload

from cases import TREES, Case

REPEATS = 5
FOREST_ROWS = 20_000
MOST_CELLS = 100_000_000  # rows times columns, for each column
FOLDS = 2
REFITTED_CELLS = 50_000


class _Enough(Exception):
    """The peer has made as many shuffles as it was asked for."""


def permutation(work: Workload, scoring: str) -> Race:
    rows = min(MOST_CELLS // work.X.shape[1] ** 2, FOREST_ROWS if work.kind == "forest" else 10**9)
    X, y, scorer = work.X[:rows], work.y[:rows], get_scorer(scoring)

    def theirs(shuffles: int) -> None:
        left = iter(range(shuffles + 1))

        def score(*arguments: Any) -> float:
            if next(left, None) is None:
                raise _Enough
            return scorer(*arguments)

        with suppress(_Enough):
            permutation_importance(work.model, X, y, scoring=score, n_repeats=REPEATS)

    return Race(
        lambda: work.explainer(rows).permutation_importance(scoring=scoring, n_repeats=REPEATS),
        {"scikit-learn": theirs},
        REPEATS * X.shape[1],
    )


def splits(work: Workload) -> Race:
    """scikit-learn has only the gain."""
    model = work.model[-1] if work.kind == "Pipeline" else work.model

    def with_xgboost(_: int) -> None:
        for measure in ("total_gain", "total_cover", "weight"):
            model.get_booster().get_score(importance_type=measure)

    peers = {"scikit-learn": lambda _: model.feature_importances_}
    return Race(
        lambda: work.explainer().tree_importance(),
        peers if work.kind == "forest" else {"XGBoost": with_xgboost},
    )


def elimination(work: Workload) -> Race:
    """Three numbers of columns in two folds. Behind a Pipeline, RFECV drops encoded columns."""
    rows = REFITTED_CELLS // work.X.shape[1]
    X, y = work.X[:rows], work.y[:rows]

    def theirs(_: int) -> None:
        piped = work.kind == "Pipeline"
        model, inputs = (work.model[-1], work.model[0].transform(X)) if piped else (work.model, X)
        RFECV(model, step=-(-inputs.shape[1] // 2), cv=FOLDS).fit(inputs, y)

    step = -(-X.shape[1] // 2)
    return Race(
        lambda: work.explainer(rows).eliminate_features(cv=FOLDS, step=step),
        {"scikit-learn": theirs},
        patience=10,
    )


CASES = {
    "`permutation_importance`": Case(
        partial(permutation, scoring="accuracy"), MODELS + OTHER_BOOSTERS
    ),
    "`permutation_importance`, ROC AUC": Case(partial(permutation, scoring="roc_auc")),
    "`tree_importance`": Case(splits, TREES),
    "`eliminate_features`": Case(elimination, (*TREES, "linear")),
}
