"""Measuring a growing sample of rows in short steps, and keeping what has been measured."""

import time
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

import numpy as np

from whyglass.arrays import Floats, Ints
from whyglass.methods.context import Context
from whyglass.methods.recent import digest, recent
from whyglass.widgets.work.pacing import STEP_SECONDS, resized

KEPT = 32


class Measured(NamedTuple):
    """``values`` for the rows at ``positions`` in X."""

    positions: Ints
    values: Floats


def growing(
    context: Context,
    key: Hashable,
    rows: Ints,
    measure: Callable[[Ints], Floats],
    first: int,
    *,
    summed: bool = False,
) -> Iterator[Measured | None]:
    """``measure`` of ever more of ``rows``, from the ``first`` few, or from where it last stopped.

    Its results are joined along their first axis or, if ``summed``, added. A step that has too
    little news to be worth drawing gives None.
    """
    place, size, drawn = recent(context, "growth", (key, digest(rows)), KEPT), first, 0
    found: Measured | None = place.get("found")
    if found:
        drawn = len(found.positions)
        yield found
    while (done := len(found.positions) if found else 0) < len(rows):
        start = time.perf_counter()
        values = measure(rows[done : done + size])
        if found:
            values = found.values + values if summed else np.concatenate([found.values, values])
        found = place["found"] = Measured(rows[: done + size], values)
        # Never fewer: much of a call's cost does not depend on its rows.
        size = resized(size, time.perf_counter() - start, STEP_SECONDS, least=1)
        if len(found.positions) >= min(1.5 * drawn, len(rows)):
            drawn = len(found.positions)
            yield found
        else:
            yield None
