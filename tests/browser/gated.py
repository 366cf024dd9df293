"""A model and a request that last for as long as a test wants."""

import threading
import time

from whyglass.widgets.core.requests import background


class Gated:
    """``a * b``, which waits while ``gate`` is clear."""

    def __init__(self):
        self.gate, self.waiting = threading.Event(), False
        self.steps, self.stopped = 0, False
        self.gate.set()

    def __call__(self, rows):
        self.waiting = not self.gate.is_set()
        self.gate.wait()
        return rows["a"] * rows["b"]

    def endless(self, explorer):
        """Make the next request for a row's explanation go on until it is stopped."""

        @background
        def explain(view, params):
            try:
                while True:
                    self.steps += 1
                    yield time.sleep(0.01)
            finally:
                self.stopped = True

        find = explorer._requests._find
        explorer._requests._find = lambda name: (
            explain if name == "row.explain" and not self.steps else find(name)
        )
