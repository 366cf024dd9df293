"""Running long work: on every core, and with a progress bar."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from joblib import cpu_count
from tqdm.auto import tqdm

T = TypeVar("T")
R = TypeVar("R")

QUIET_SECONDS = 3


def progress(items: Iterable[T], total: int, description: str) -> Iterable[T]:
    """``items``, with a bar once they have taken a while. A widget's threads show none."""
    if total <= 2 or threading.current_thread() is not threading.main_thread():
        return items
    return tqdm(items, description, total, leave=False, delay=QUIET_SECONDS)


def in_threads(function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """``function`` of each item, in order. An interrupt cancels the items not yet started."""
    if len(items) == 1:
        yield function(items[0])
        return
    pool = ThreadPoolExecutor(cpu_count(), thread_name_prefix="whyglass")
    try:
        yield from pool.map(function, items)
    finally:
        pool.shutdown(cancel_futures=True)


def blocks(length: int, most: int) -> list[slice]:
    """Equal runs of at most ``most`` positions that cover ``length``."""
    count = -(-length // most)
    return [slice(length * k // count, length * (k + 1) // count) for k in range(count)]
