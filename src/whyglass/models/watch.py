"""Refusing a model whose answers change, so that old numbers are never mixed with new ones.

A model is not copied: a deep forest is too large for that, and a function cannot be. Instead it
is asked again about a few inputs whose answers are known, before any result is handed over.
"""

from collections.abc import Callable, Generator
from contextlib import closing
from contextvars import Context, ContextVar, copy_context
from functools import partial, wraps
from inspect import isfunction
from time import perf_counter
from typing import Any, cast

import numpy as np

from whyglass.arrays import Floats

# Threads and graphics cards add in no fixed order, so the last digits of a float32 may differ.
ROUNDING = 1e-6
# Checks in the course of a piece of work take at most one part in this many of its time.
PATIENCE = 10
CHANGED = (
    "The model has changed since this explainer or widget was made: it gives other answers for the "
    "same inputs. Make a new one to explain the model as it is now."
)


class Watch:
    """Knows what ``ask`` returned, and notices when it returns something else."""

    def __init__(self, ask: Callable[[], Floats], answers: Floats) -> None:
        self._ask, self._answers = ask, answers
        self._changed = False
        if not self._agrees():
            raise ValueError(
                "The model gave different answers for the same inputs, so its noise would be "
                "explained as if it were an effect. Fix its seed within each call, or for a "
                "network turn off dropout with eval()."
            )

    def note(self) -> None:
        """Say that the `confirmed` work in hand rests on this model."""
        work = _work.get()
        if work is not None and self not in work.watches:
            work.watches.append(self)
            self.confirm(when_due=True, may_fail=True)

    def confirm(self, *, when_due: bool = False, may_fail: bool = False) -> None:
        """Raise if the model has changed; ``may_fail`` lets pass one that gives no answer.

        The refusal lasts even if the change is undone, since caches may hold some of each.
        """
        if not self._changed and not (when_due and perf_counter() < self._due):
            try:
                if not self._agrees():
                    self._changed = True
            except Exception as error:
                if not may_fail:
                    error.add_note(
                        "The model fails on inputs that it took before. If it has been refitted, "
                        "make a new explainer or widget."
                    )
                    raise
        if self._changed:
            raise ValueError(CHANGED) from None

    def _agrees(self) -> bool:
        began = perf_counter()
        try:
            gaps = np.abs(self._ask() - self._answers)
        finally:
            self._due = began + PATIENCE * (perf_counter() - began)
        return bool((gaps <= ROUNDING * np.abs(self._answers).max(axis=0)).all())


class _Work:
    """One call or request, and the models that it has used."""

    def __init__(self) -> None:
        self.watches: list[Watch] = []

    def run(self, step: Callable[[], Any]) -> Any:
        def within() -> Any:
            _work.set(self)
            return step()

        try:
            # In a context of its own, which not even an interrupt can leave behind.
            return copy_context().run(within)
        except Exception:
            self.confirm()  # A model that has changed is the likelier cause.
            raise

    def confirm(self, **options: bool) -> None:
        for watch in self.watches:
            watch.confirm(**options)

    def follow(self, parts: Generator[Any]) -> Generator[Any]:
        end = object()
        with closing(parts):
            while (part := self.run(partial(next, parts, end))) is not end:
                self.confirm(when_due=True, may_fail=True)
                yield part
        self.confirm(may_fail=True)


_work: ContextVar[_Work | None] = ContextVar("work", default=None)


def confirmed[Function: Callable[..., Any]](
    function: Function, *, may_fail: bool = False
) -> Function:
    """``function``, raising in place of its result if a model that it used has changed.

    ``may_fail`` is for a function that has its own way to show a model's errors. If it gives a
    generator, the models are checked now and then between its parts, and after the last.
    """

    @wraps(function)
    def checked(*args: Any, **kwargs: Any) -> Any:
        if _work.get() is not None:
            return function(*args, **kwargs)
        work = _Work()
        result = work.run(partial(function, *args, **kwargs))
        if isinstance(result, Generator):
            return work.follow(result)
        work.confirm(may_fail=may_fail)
        return result

    return cast(Function, checked)


def unconfirmed[Function: Callable[..., Any]](function: Function) -> Function:
    """``function``, whose models are its own and need not be kept for a later check."""
    return cast(Function, lambda *args: Context().run(function, *args))


def confirmed_methods[T](cls: type[T]) -> type[T]:
    """The class, with every public method `confirmed`."""
    for name, member in list(vars(cls).items()):
        if isfunction(member) and not name.startswith("_"):
            setattr(cls, name, confirmed(member))
    return cls
