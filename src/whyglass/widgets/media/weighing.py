"""An explanation of a text or an image that is worked out in short steps, and can be resumed."""

import threading
from collections.abc import Iterator
from time import perf_counter

from whyglass.methods.parts import PartsGame
from whyglass.results.parts import Method, PartWeights
from whyglass.widgets.work.pacing import Pace


class Weighing[R: PartWeights]:
    """The estimates of one game by one method, which any thread may take further.

    Batches are short, because a prediction that a hand is waiting on can reach the model only
    between two of them.
    """

    def __init__(self, game: PartsGame[R], method: Method, samples: int | None, seed: int) -> None:
        self._game, self._options = game, (method, None, samples, seed)
        self._lock = threading.Lock()
        self._steps: Iterator[R | None] | None = None
        self._latest: R | None = None
        self._finished = False
        self._pace, self._sent = Pace(game.batch_size, first=1), 1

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
            self._pace.record(self._sent, perf_counter() - began)
        else:
            self._latest = result

    def _cut(self, length: int) -> Iterator[slice]:
        start = 0
        while start < length:
            self._sent = min(self._pace.size, length - start)
            yield slice(start, start + self._sent)
            start += self._sent
