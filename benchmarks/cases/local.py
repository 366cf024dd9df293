"""What explains one row: LIME beside the lime package, and counterfactuals beside DiCE."""

from contextlib import suppress
from typing import Any

import dice_ml
import numpy as np
from lime.lime_tabular import LimeTabularExplainer
from raiutils.exceptions import UserConfigValidationException
from timing import Race
from workloads import Workload

from cases import Case

ANSWERS = 3
SEARCHES = 3


def lime_explanation(work: Workload) -> Any:
    """It weighs every column, as whyglass does."""
    explainer = LimeTabularExplainer(
        work.numbers, categorical_features=list(work.levels), feature_selection="none"
    )
    return explainer.explain_instance(work.numbers[0], work.chances)


def lime(work: Workload) -> Race:
    return Race(lambda: work.explainer().lime(0), {"lime": lambda _: lime_explanation(work)})


def dice(model: Any, X: Any, y: Any) -> Any:
    """DiCE's random search, its quickest. It takes text only as objects, and no integers."""
    numbers = list(X.select_dtypes("number"))
    X = X.astype(dict.fromkeys(X, object) | dict.fromkeys(numbers, float))
    data = dice_ml.Data(dataframe=X.assign(y=y), continuous_features=numbers, outcome_name="y")
    return dice_ml.Dice(data, dice_ml.Model(model, backend="sklearn"))


def counterfactuals(work: Workload) -> Race:
    rows = np.flatnonzero(work.model.predict(work.X[:100]) == 0)[:SEARCHES].tolist()

    def ours() -> None:
        ex = work.explainer()
        for row in rows:
            ex.counterfactuals(row, to=1, n=ANSWERS)

    def theirs(n: int) -> None:
        search = dice(work.model, work.X, work.y).generate_counterfactuals
        for row in rows[:n]:
            with suppress(UserConfigValidationException):  # its way to say that it found none
                search(work.X.iloc[[row]], ANSWERS, desired_class=1, random_seed=1)

    return Race(ours, {"DiCE": theirs}, len(rows))


CASES = {"`lime`": Case(lime), "`counterfactuals`": Case(counterfactuals)}
