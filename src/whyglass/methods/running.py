"""Running long work: on every core, and with a progress bar."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from joblib import cpu_count
from joblib.parallel import get_active_backend
from tqdm.auto import tqdm

QUIET_SECONDS = 3
FEWEST_AHEAD = 8  # so that one slow item does not idle the other threads


class Choice(NamedTuple):
    """What ``joblib.parallel_config`` asks for; by default, a thread for each core."""

    backend: Any
    jobs: int

    @property
    def is_remote(self) -> bool:
        """Whether blocks of rows go to other processes."""
        if getattr(self.backend, "supports_sharedmem", False):
            return False
        return self.jobs != 1 and self.backend.effective_n_jobs(self.jobs) > 1

    @property
    def threads(self) -> int:
        """How many threads to use for what is done in this process."""
        if getattr(self.backend, "supports_sharedmem", False):
            return self.backend.effective_n_jobs(self.jobs)
        return min(cpu_count(), self.jobs) if self.jobs > 0 else cpu_count()


def chosen() -> Choice:
    """joblib keeps its settings by thread, so a widget's threads always get the default."""
    # Asked for threads, joblib reports any backend that the user named, but forgets n_jobs.
    jobs = get_active_backend()[1]
    return Choice(get_active_backend(prefer="threads")[0], -1 if jobs is None else jobs)


def progress[T](items: Iterable[T], total: int, description: str) -> Iterable[T]:
    """``items``, with a bar once they have taken a while. A widget's threads show none."""
    if total <= 2 or threading.current_thread() is not threading.main_thread():
        return items
    return tqdm(items, description, total, leave=False, delay=QUIET_SECONDS)


def in_threads[T, R](function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """``function`` of each item, in order. An interrupt cancels the items not yet started.

    Threads run only a little ahead of the caller, so results do not pile up.
    """
    threads = 1 if len(items) <= 1 else min(len(items), chosen().threads)
    if threads == 1:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(threads, thread_name_prefix="whyglass")
    try:
        # The item that is being waited for is not in the buffer.
        yield from pool.map(function, items, buffersize=max(FEWEST_AHEAD, 2 * threads) - 1)
    finally:
        pool.shutdown(cancel_futures=True)


def blocks(length: int, most: int) -> list[slice]:
    """Equal runs of at most ``most`` positions that cover ``length``."""
    count = -(-length // most)
    return [slice(length * k // count, length * (k + 1) // count) for k in range(count)]
