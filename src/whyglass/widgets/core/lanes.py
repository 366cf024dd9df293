"""Work off the main thread, a step at a time."""

import threading
from collections import deque
from collections.abc import Generator

Job = Generator[None]


class Lane:
    """One thread, on which jobs take turns at each ``yield``. It exists only while there is work.

    A job deals with its own errors, and ends early when it is no longer wanted.
    """

    def __init__(self, name: str) -> None:
        self._name = name
        self._jobs: deque[Job] = deque()
        self._lock = threading.Lock()
        self._running = False

    def add(self, job: Job) -> None:
        with self._lock:
            self._jobs.append(job)
            if not self._running:
                name = f"whyglass-{self._name}"
                threading.Thread(target=self._run, name=name, daemon=False).start()
                self._running = True

    def _run(self) -> None:
        while True:
            with self._lock:
                if not self._jobs:
                    self._running = False
                    return
                job = self._jobs.popleft()
            for _ in job:
                self._jobs.append(job)
                break
