"""One lock for a model, however many explainers and widgets call it."""

import inspect
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from joblib import parallel_config

# By the identity of a part, since a model need not be hashable. A lock goes with its last user.
_locks: WeakValueDictionary[int, threading.RLock] = WeakValueDictionary()
_registry = threading.Lock()


def lock_of(*parts: Any) -> threading.RLock:
    """The lock of any model that has one of these parts, or else a new one."""
    keys = [id(inner) for part in parts for inner in _within(part)]
    with _registry:
        lock = next(filter(None, map(_locks.get, keys)), None) or threading.RLock()
        for key in keys:
            _locks.setdefault(key, lock)
    return lock


def in_this_process() -> Any:
    """Hide from a model the user's joblib settings, which are meant for blocks of rows.

    Under them a ColumnTransformer would go to the workers for every batch, and a forest would add
    its trees in no fixed order.
    """
    return parallel_config("threading", n_jobs=None)


def _within(part: Any) -> Iterator[Any]:
    """A part and what it calls: ``lambda X: net(X)`` is a new object each time that a cell runs."""
    yield part
    if inspect.ismethod(part):
        yield part.__self__
    elif isinstance(part, partial):
        for inner in filter(_is_model, [part.func, *part.args, *part.keywords.values()]):
            yield from _within(inner)
    elif inspect.isfunction(part):
        with suppress(ValueError):  # a variable of its closure has no value yet
            named = inspect.getclosurevars(part)
            yield from filter(_is_model, [*named.nonlocals.values(), *named.globals.values()])


def _is_model(value: Any) -> bool:
    return not isinstance(value, type) and (callable(value) or hasattr(type(value), "predict"))
