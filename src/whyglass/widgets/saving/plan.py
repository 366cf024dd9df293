"""How much a page can hold, in its size and in the time that the model takes."""

import time
from collections.abc import Callable
from typing import NamedTuple

from whyglass.methods.shapley import values
from whyglass.methods.shapley.values import came_fast
from whyglass.widgets.scenario import Scenario

SECONDS = 30
REFUSED_SECONDS = 1200
STOPS = (120, 60, 40, 24, 12)
# Other classes give way before a slider has fewer stops than this.
FAIR_STOPS = 40
LEAN_BUDGET = 2048
# How many rows' cost it takes to sweep a few columns coarsely.
_LEAST_WORK = 100


class Pace(NamedTuple):
    """The ``budget`` of each explanation and the ``seconds`` that it takes; none on fast routes."""

    budget: int | None
    seconds: float


class Plan(NamedTuple):
    stops: int
    outputs: int


def pace(scenario: Scenario, rows: int) -> Pace:
    """A model too slow for the usual budget gets a smaller one, and so wider errors."""
    context, output = scenario.context, scenario.output
    lean = max(LEAN_BUDGET, 32 * context.table.width)
    for budget in (None, lean):
        start = time.perf_counter()
        result = values.explain(context, scenario.original, output, budget)
        if came_fast(result):
            return Pace(None, 0)
        seconds = time.perf_counter() - start
        if seconds * rows * _LEAST_WORK <= SECONDS:
            break
    if rows > 1 and seconds * rows * STOPS[-1] > REFUSED_SECONDS:
        raise ValueError(
            f"This model takes {seconds:.2g} s for each position of a slider, so {rows:,} rows "
            "would take too long to save. Name fewer in rows."
        )
    return Pace(budget, seconds)


def plan(positions: Callable[[int], int], affordable: float, outputs: int) -> Plan:
    """The most that fits. ``positions(stops)`` is how many explanations one output needs."""
    for stops in STOPS:
        fitting = int(min(outputs, affordable / max(1, positions(stops))))
        if fitting == outputs or (fitting and stops <= FAIR_STOPS):
            return Plan(stops, fitting)
    return Plan(STOPS[-1], 1)
