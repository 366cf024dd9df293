"""An explanation of a text or an image that is worked out in short steps, and can be resumed."""

import threading
from collections.abc import Iterator
from time import perf_counter
from typing import Generic

from whyglass.methods.parts import PartsGame, R
from whyglass.results.parts import Method

STEP_SECONDS = 0.1
FASTEST_GROWTH = 4


class Weighing(Generic[R]):
    """The estimates of one game by one method, which any thread may take further.

    Batches are sized so that each takes about `STEP_SECONDS`, because a prediction that a hand is
    waiting on can reach the model only between two of them.
    """

    def __init__(self, game: PartsGame[R], method: Method, samples: int | None, seed: int) -> None:
        self._game, self._options = game, (method, None, samples, seed)
        self._lock = threading.Lock()
        self._steps: Iterator[R | None] | None = None
        self._latest: R | None = None
        self._finished = False
        self._size, self._sent, self._quickest = 1, 1, float("inf")

    def follow(self) -> Iterator[R | None]:
        """After each step, the estimate if it is new, or else None. The last is final."""
        seen, finished = None, False
        while not finished:
            with self._lock:
                if not self._finished:
                    self._step()
                latest, finished = self._latest, self._finished
            yield None if latest is seen else latest
            seen = latest

    def final(self) -> R:
        return [result for result in self.follow() if result is not None][-1]

    def _step(self) -> None:
        # A generator that has raised is spent, so after a failure the next step starts afresh.
        steps, self._steps = self._steps or self._game.steps(*self._options, self._cut), None
        began = perf_counter()
        try:
            result = next(steps)
        except StopIteration:
            self._finished = True
            return
        self._steps = steps
        if result is None:
            self._pace(perf_counter() - began)
        else:
            self._latest = result

    def _cut(self, length: int) -> Iterator[slice]:
        start = 0
        while start < length:
            self._sent = min(self._size, length - start)
            yield slice(start, start + self._sent)
            start += self._sent

    def _pace(self, seconds: float) -> None:
        # A model that is slow for even one input, such as a remote one, still gets large batches.
        self._quickest = min(self._quickest, seconds)
        aim = max(STEP_SECONDS, 2 * self._quickest)
        fitting = round(self._sent * aim / max(seconds, 1e-6))
        if fitting < self._size and seconds < aim:
            return  # A short last batch says little about a full one.
        self._size = max(1, min(fitting, FASTEST_GROWTH * self._size, self._game.batch_size))
