"""Each module has ``CASES``: what is timed, by the name of its line in the table."""

from collections.abc import Callable
from typing import NamedTuple

from timing import Race
from workloads import MODELS, Workload

TREES = ("XGBoost", "forest", "Pipeline")
# For work that is the same whatever the model.
ANY_MODEL = ("XGBoost",)


class Case(NamedTuple):
    race: Callable[[Workload], Race]
    models: tuple[str, ...] = MODELS
