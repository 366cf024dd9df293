"""Long work in steps so short that other requests soon get their turn, however slow the model."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from whyglass.methods.counterfactuals.trials import Batching


STEP_SECONDS = 0.08
FIRST_ROWS = 16
PROGRESS_SECONDS = 0.3


def now_and_then() -> Iterator[bool]:
    """Whether it is time to tell the browser of progress again."""
    said = time.perf_counter()
    while True:
        due = time.perf_counter() - said > PROGRESS_SECONDS
        yield due
        said = time.perf_counter() if due else said


def resized(size: int, spent: float, aim: float, least: float = 0, most: float = 8) -> int:
    """The size for ``aim`` seconds, within these multiples of one that took ``spent``."""
    return max(1, int(size * min(max(aim / max(spent, 1e-6), least), most)))


class Pace:
    """``size`` is how many rows to give the model next, judging by the calls so far."""

    def __init__(self, most: int, first: int = FIRST_ROWS) -> None:
        self.size, self._most = min(first, most), most
        self._quickest = math.inf

    @contextmanager
    def step(self, rows: int) -> Iterator[None]:
        """Time a call on this many rows."""
        start = time.perf_counter()
        yield
        self.record(rows, time.perf_counter() - start)

    def record(self, rows: int, spent: float) -> None:
        # Where even one row takes long, smaller calls would only be more calls.
        self._quickest = min(self._quickest, spent)
        allowed = max(STEP_SECONDS, 2 * self._quickest)
        # A short last batch says little about a full one.
        if rows == self.size or spent > allowed:
            self.size = min(resized(self.size, spent, allowed, least=0.25), self._most)


def in_steps[T](
    work: Callable[[Batching], T], most: int
) -> Generator[dict[str, int] | None, None, T]:
    """Run ``work`` one batch at a time, now and then yielding how many rows it has ``tried``.

    The work has a thread only so that it can be suspended: it stands still between steps, and ends
    when the generator is closed.
    """
    pace = Pace(most)
    finished: SimpleQueue[int | None] = SimpleQueue()
    wanted: SimpleQueue[bool] = SimpleQueue()

    def batching(length: int) -> Iterator[slice]:
        start = 0
        while start < length:
            rows = min(pace.size, length - start)
            with pace.step(rows):
                yield slice(start, start + rows)
            start += rows
            finished.put(rows)
            if not wanted.get():
                raise CancelledError

    with ThreadPoolExecutor(1, thread_name_prefix="whyglass-steps") as pool:
        outcome = pool.submit(work, batching)
        outcome.add_done_callback(lambda _: finished.put(None))
        total, due = 0, now_and_then()
        try:
            while (rows := finished.get()) is not None:
                total += rows
                yield {"tried": total} if next(due) else None
                wanted.put(True)
        finally:
            wanted.put(False)
    return outcome.result()
