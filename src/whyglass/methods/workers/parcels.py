"""A context as bytes for another process, which rebuilds it once."""

import hashlib
import pickle
import threading
from functools import lru_cache
from typing import Any

import cloudpickle
import numpy as np

from whyglass.methods.context import Context
from whyglass.models.model import PROBE_ROWS

KEPT = 2  # contexts on a worker, so that a later call finds its trees already read

# Parcels that came ahead of their blocks, by the name that those blocks give as their source.
arrived: dict[str, bytes] = {}
_lock = threading.Lock()


def pack(context: Context) -> tuple[str, bytes]:
    """The parcel, after a key that is equal only for equal contents."""
    model, sample = context.model, context.table.take(slice(PROBE_ROWS))
    background = None if context.follows_cover else context.background
    answers = model.link.scale, model.predict(sample)
    try:
        with model.lock:
            parcel = cloudpickle.dumps((model.estimator, sample, background, context.seed, answers))
    except Exception as error:
        error.add_note(
            "joblib's workers need a model that can be pickled. Make its locks, files or "
            "connections inside each call, or leave out the backend to work in this process."
        )
        raise
    return hashlib.sha256(parcel).hexdigest(), parcel


def unpack(key: str, source: Any) -> Context:
    """The context of a parcel. ``source`` is its bytes, or its name among those `arrived`."""
    with _lock:
        slot = _slot(key)
        if not slot:
            slot.append(_rebuild(arrived[source] if isinstance(source, str) else source))
        return slot[0]


@lru_cache(KEPT)
def _slot(key: str) -> list[Context]:
    return []


def _rebuild(parcel: Any) -> Context:
    estimator, sample, background, seed, (scale, predictions) = pickle.loads(parcel)
    context = Context(estimator, sample.native, random_state=seed)
    # These tables know what stands for missing in the whole of X, which a few rows may not show.
    context.table, context.follows_cover = sample, background is None
    if background is not None:
        context.cached("background", lambda: background)
    gaps = np.abs(context.model.predict(sample) - predictions)
    if context.model.link.scale != scale or (gaps > 1e-5 * np.abs(predictions).max(axis=0)).any():
        raise ValueError(
            "The model answers differently on a worker than here. Give the workers the same "
            "versions of its libraries, and whatever files or settings it reads."
        )
    return context
