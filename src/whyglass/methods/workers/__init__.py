"""Blocks of rows, solved in this process or on the workers of a joblib backend.

Blocks depend on the problem alone, so where they are solved never changes a result.
"""

import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import cloudpickle
import numpy as np
from joblib import Parallel, delayed, parallel_config

from whyglass.data.table import Table
from whyglass.methods.context import Context, ScaleChoice
from whyglass.methods.running import blocks, chosen, progress
from whyglass.methods.workers import parcels
from whyglass.models.head import IDENTITY
from whyglass.models.output import Output


def by_blocks[R](
    solve: Callable[[Context, Output, Table], R],
    context: Context,
    output: Output,
    rows: Table,
    most: int,
    description: str,
) -> Iterable[tuple[slice, R]]:
    """Each block's positions with what ``solve`` gives for it, in no fixed order.

    ``solve`` goes along with every block of at most ``most`` rows, so it should hold little. On a
    worker, its context has the model, the background and the seed, but only the first rows of X.
    """
    pieces = blocks(len(rows), most)
    if len(pieces) == 1:
        return [(pieces[0], solve(context, output, rows))]
    if chosen().is_remote:
        solved = _on_workers(solve, context, output, rows, pieces)
    else:
        solved = ((at, solve(context, output, rows.take(at))) for at in pieces)
    return progress(solved, len(pieces), description)


def _on_workers[R](
    solve: Callable[..., R], context: Context, output: Output, rows: Table, pieces: list[slice]
) -> Iterator[tuple[slice, R]]:
    backend, jobs = chosen()
    key, parcel = parcels.pack(context)
    # Links are told apart by identity, which pickling loses.
    scale = "prediction" if output.link is IDENTITY else "auto"
    delivery: AbstractContextManager[tuple[Any, Any]]
    if hasattr(backend, "client"):
        from whyglass.methods.workers.on_dask import delivered

        delivery = delivered(backend, parcel)
    else:
        # joblib writes a large array to shared memory once, for all its processes.
        delivery = nullcontext((backend, np.frombuffer(parcel, np.uint8)))
    with delivery as (backend, source):
        # As bytes: joblib would put any other large object on one worker, to be lost with it.
        tasks = (cloudpickle.dumps((solve, output.index, scale, rows.take(at))) for at in pieces)
        yield from Parallel(
            jobs,
            backend,
            return_as="generator_unordered",
            batch_size=1,
            # Dask takes no notice of n_jobs, so only the blocks in flight can limit it.
            pre_dispatch=jobs if jobs > 0 else "2 * n_jobs",
        )(delayed(_solve)(key, source, at, task) for at, task in zip(pieces, tasks, strict=True))


def _solve(key: str, source: Any, at: slice, task: bytes) -> tuple[slice, Any]:
    scale: ScaleChoice
    solve, index, scale, rows = pickle.loads(task)
    # The other cores have workers of their own.
    with parallel_config("threading", n_jobs=1):
        context = parcels.unpack(key, source)
        return at, solve(context, context.output(context.model.outputs[index], scale), rows)
