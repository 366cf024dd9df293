"""Timing whyglass and its peers on the same work."""

import gc
import io
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from functools import partial, wraps
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import vl_convert
from numba.core.event import install_recorder
from scipy import stats
from sklearn import feature_selection

ENOUGH_SECONDS = 0.6
LONG_SECONDS = 3.0  # beside which warming up is nothing
MOST_RUNS = 7
MODEL_METHODS = ("fit", "transform", "predict", "predict_proba", "decision_function")
# Libraries that do the whole of some call's work, as they would for anyone.
LIBRARY_CALLS = [
    (vl_convert, "vegalite_to_png"),
    (feature_selection, "mutual_info_classif"),
    (stats, "shapiro"),
]

Work = Callable[[], object]
Peer = Callable[[int], object]


@dataclass(frozen=True)
class Race:
    """The same work, for whyglass and for each peer.

    A peer is given how much of the work to do, out of ``amount``, in units (such as rows) in which
    its time is a straight line. One that would take over ``patience`` seconds is timed on part of
    the work and extended along that line. The likeliest winner should come first.
    """

    ours: Work
    peers: Mapping[str, Peer] = field(default_factory=dict)
    amount: int = 1
    patience: float = 3.0
    model: Any = None  # whose time is told from ours, if not the workload's


class Time(NamedTuple):
    """``mark`` is "~" for a time that was extended, and ">" for a peer that was stopped."""

    seconds: float
    mark: str = ""


class Outcome(NamedTuple):
    """``in_model`` is the part of our seconds spent in the model or in `LIBRARY_CALLS`."""

    ours: float
    in_model: float
    peers: Mapping[str, Time]


def once(work: Work) -> float:
    quiet = io.StringIO()
    with redirect_stdout(quiet), redirect_stderr(quiet):
        start = time.perf_counter()
        work()
        return time.perf_counter() - start


def seconds(work: Work) -> float:
    """The median over over half a second of runs, less the first and any that compiled a kernel."""
    times: list[float] = []
    while len(times) < MOST_RUNS and sum(times) < (ENOUGH_SECONDS if times[1:] else LONG_SECONDS):
        with install_recorder("numba:compile") as compiled:
            elapsed = once(work)
        times += [] if compiled.buffer else [elapsed]
    return float(np.median(times[1:] or times))


def run(race: Race, model: Any) -> Outcome:
    gc.collect()
    with _clock(model if race.model is None else race.model) as share:
        ours = seconds(race.ours)
    peers: dict[str, Time] = {}
    for name, peer in race.peers.items():
        best = min((own.seconds for own in peers.values()), default=np.inf)
        peers[name] = _time_peer(peer, race, best)
    return Outcome(ours, ours * share(), peers)


def _time_peer(peer: Peer, race: Race, best: float) -> Time:
    """On more and more of the work, until it is done, clearly slow, or behind the best."""
    limit = min(3 * race.patience, best + 2)  # two seconds for its imports and compiling
    amounts = sorted({max(1, race.amount // part) for part in (race.amount, 500, 60, 8, 1)})
    setup, before = 0.0, None
    try:
        for amount in amounts:
            if setup > ENOUGH_SECONDS and amount < race.amount // 8:
                continue  # so little more would be lost beside its set-up
            work = partial(peer, amount)
            with _stopped_after(limit):
                elapsed = once(work)
                if before is None and elapsed < ENOUGH_SECONDS:  # the first run warms it up
                    elapsed = once(work)
            if amount == race.amount:
                return Time(elapsed if elapsed > ENOUGH_SECONDS else seconds(work))
            if elapsed > best:
                return Time(elapsed, ">")
            if before and elapsed - before[1] > max(0.2, elapsed / 3):
                slope = (elapsed - before[1]) / (amount - before[0])
                whole = elapsed + slope * (race.amount - amount)
                if whole > min(race.patience, 2 * best):
                    return Time(whole, "~")
            setup, before = setup or elapsed, (amount, elapsed)
    except _Stopped:
        pass
    return Time(limit, ">")


class _Stopped(BaseException):
    """Not an `Exception`, which a peer might catch."""


@contextmanager
def _stopped_after(limit: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise _Stopped

    signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, limit)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


@contextmanager
def _clock(model: Any) -> Iterator[Callable[[], float]]:
    """Gives the share of the block's time in which some thread was in the model or a library."""
    lock, depth, inside = threading.Lock(), 0, 0.0

    def count(change: int) -> None:
        nonlocal depth, inside
        with lock:
            if 0 in (depth, depth + change):
                inside -= change * time.perf_counter()
            depth += change

    def clocked(method: Any) -> Any:
        @wraps(method)
        def call(*arguments: Any, **options: Any) -> Any:
            count(1)
            try:
                return method(*arguments, **options)
            finally:
                count(-1)

        return call

    parts = [step for _, step in getattr(model, "steps", [(None, model)])]
    methods = [
        (type(part), name) for part in parts for name in MODEL_METHODS if hasattr(part, name)
    ]
    with ExitStack() as patches:
        for owner, name in methods + LIBRARY_CALLS:
            patches.enter_context(patch.object(owner, name, clocked(getattr(owner, name))))
        start = time.perf_counter()
        yield lambda: min(1.0, inside / total)
        total = time.perf_counter() - start
