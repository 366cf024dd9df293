"""LIME and SHAP for an input made of parts. Texts and images differ only in how they hide one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator
from typing import Any, Protocol

import numpy as np

from whyglass.arrays import Bools, Floats
from whyglass.data.arguments import require_count
from whyglass.data.names import unknown
from whyglass.methods.lime.subsets import Subsets
from whyglass.methods.lime.surrogate import require_samples
from whyglass.methods.limits import require_room
from whyglass.methods.running import blocks, progress
from whyglass.methods.shapley.sampler import FEWEST_WALKS, Plan
from whyglass.models.batch import BatchModel
from whyglass.models.output import Output
from whyglass.results.parts import METHODS, Method, PartWeights, choose

# Divides a number of inputs into batches.
Cut = Callable[[int], Iterable[slice]]

Fields = dict[str, Any]

# Each early estimate has this many times the samples of the one before.
GROWTH = 2
# The working memory for each part of each sample. A walk has many samples and one order.
SAMPLE_BYTES = {"lime": 24, "shap": 1}


class Parts(Protocol):
    def __len__(self) -> int: ...

    def keeping(self, present: Bools) -> Any:
        """A batch for the model, with one input for each row of ``present``."""


class PartsGame[R: PartWeights](ABC):
    """A model and one input, any of whose parts can be hidden.

    Parameters
    ----------
    players
        The parts that can matter. The others get a weight of exactly zero.
    batch_size
        The most inputs to build and send at once.
    absent
        Parts that are hidden throughout, even in what counts as the whole input.
    """

    noun: str
    default_samples: int

    def __init__(
        self,
        model: BatchModel,
        parts: Parts,
        players: Bools,
        batch_size: int,
        absent: Iterable[int] = (),
    ) -> None:
        require_count("batch_size", batch_size)
        self._model, self._parts, self.batch_size = model, parts, batch_size
        self._whole = all_but(np.ones(len(parts), bool), absent, self.noun)
        self.players = np.flatnonzero(players & self._whole)
        self._predictions: Floats | None = None

    @property
    def predictions(self) -> Floats:
        """Each of the model's `outputs` for the whole input."""
        if self._predictions is None:
            self._predictions = self.predict()
        return self._predictions

    @property
    def outputs(self) -> tuple[Output, ...]:
        # A function's outputs are known only once it has answered.
        _ = self.predictions
        return self._model.outputs

    def without(self, hidden: Iterable[int] = ()) -> Any:
        """The input with the parts of these numbers hidden."""
        return self._without(hidden)[0]

    def predict(self, hidden: Iterable[int] = ()) -> Floats:
        """Each of the model's outputs with the parts of these numbers hidden."""
        return self._model.predict(self._without(hidden))[0]

    def explain(
        self,
        method: Method = "lime",
        target: Hashable | None = None,
        samples: int | None = None,
        seed: int = 0,
    ) -> R:
        """The weights of the parts, for every output, with ``target`` chosen."""
        return next(self.estimates(method, target, samples, seed, early=False))

    def estimates(
        self,
        method: Method = "lime",
        target: Hashable | None = None,
        samples: int | None = None,
        seed: int = 0,
        *,
        early: bool = True,
    ) -> Iterator[R]:
        """Ever sharper results as samples arrive. The last is what `explain` gives.

        The model is sent the same inputs as for that one result, and only as results are asked for.
        """
        steps = self.steps(method, target, samples, seed, self._batches, early=early)
        return (step for step in steps if step is not None)

    def steps(
        self,
        method: Method,
        target: Hashable | None,
        samples: int | None,
        seed: int,
        cut: Cut,
        *,
        early: bool = True,
    ) -> Iterator[R | None]:
        """The `estimates`, with None after each batch so that the caller can stop or pause."""
        require_method(method)
        explained = choose(self.outputs, target)
        count = len(self.players)
        fewest = count + 2 if method == "lime" else 2 * FEWEST_WALKS * count
        if samples is None:
            samples = max(self.default_samples, fewest if method == "shap" else 0)
        require_samples(samples, min(fewest, 2**count), f"{count} {self.noun}")
        require_room(
            "The samples",
            f"Pass fewer samples, or an input with fewer {self.noun}.",
            cell_bytes=SAMPLE_BYTES[method],
            **{"samples": min(samples, 2**count), self.noun: count},
        )
        run = self._lime if method == "lime" else self._shap
        for found in run(int(samples), seed, early, cut):
            if found is None:
                yield None
                continue
            for name in ("all_weights", "all_stderr"):
                values = np.zeros((len(self.outputs), len(self._parts)))
                values[:, self.players] = found[name]
                found[name] = values
            yield self._result(
                explained=explained,
                outputs=self.outputs,
                predictions=self.predictions,
                method=method,
                **found,
            )

    @abstractmethod
    def _result(self, **fields: Any) -> R:
        """The result, given the fields that all kinds of input share."""

    def _lime(self, samples: int, seed: int, early: bool, cut: Cut) -> Iterator[Fields | None]:
        subsets = Subsets(len(self.players), samples, seed)
        total = len(subsets.present)
        first = 2 * len(self.players) if early and not subsets.exact else total
        outputs = np.zeros((0, len(self.outputs)))
        for stop in _stages(first, total):
            outputs = yield from self._extended(
                outputs, stop, lambda a, b: subsets.present[a:b], cut
            )
            found = subsets.fit(outputs)
            yield {
                "all_weights": found.weights,
                "all_stderr": found.stderr,
                "all_bases": found.intercept,
                "all_fidelities": found.fidelity,
                "samples": stop,
                "exact": subsets.exact,
            }

    def _shap(self, samples: int, seed: int, early: bool, cut: Cut) -> Iterator[Fields | None]:
        count = len(self.players)
        differs = np.ones((1, count), bool)
        empty = self._answers(~differs)
        last = Plan(differs, samples, seed)
        first = 2 * FEWEST_WALKS * count if early and not last.exact else samples
        outputs = np.zeros((0, len(self.outputs)))
        for stage in _stages(first, samples):
            # Plans with one seed begin with the same walks, so each reuses all earlier answers.
            plan = last if stage == samples else Plan(differs, stage, seed)
            outputs = yield from self._extended(
                outputs, plan.size, lambda a, b: last.coalitions(a, b)[0], cut
            )
            solved = [
                plan.solve(outputs[:, k], empty[:, k], full)
                for k, full in enumerate(self.predictions)
            ]
            yield {
                "all_weights": np.array([estimate.values for estimate in solved]),
                "all_stderr": np.array([estimate.stderr for estimate in solved]),
                "all_bases": empty[0],
                "all_fidelities": None,
                "samples": plan.size + 1,
                "exact": plan.exact,
            }

    def _extended(
        self, outputs: Floats, stop: int, coalitions: Callable[[int, int], Bools], cut: Cut
    ) -> Generator[None, None, Floats]:
        """``outputs`` for the first coalitions, followed by those for the rest up to ``stop``."""
        done, answers = len(outputs), [outputs]
        for batch in cut(stop - done):
            answers.append(self._answers(coalitions(done + batch.start, done + batch.stop)))
            yield
        return np.vstack(answers)

    def _batches(self, length: int) -> Iterable[slice]:
        batches = blocks(length, self.batch_size)
        return progress(batches, len(batches), f"Hiding {self.noun}")

    def _answers(self, coalitions: Bools) -> Floats:
        """The model's outputs with only these players present."""
        present = np.zeros((len(coalitions), len(self._parts)), bool)
        present[:, self.players] = coalitions
        try:
            return self._model.predict(self._parts.keeping(present))
        except Exception as error:
            error.add_note(f"This was for a batch with some or all {self.noun} hidden.")
            raise

    def _without(self, hidden: Iterable[int]) -> Any:
        return self._parts.keeping(all_but(self._whole, hidden, self.noun)[None])


def require_method(method: Any) -> None:
    if not isinstance(method, str) or method not in METHODS:
        raise ValueError(unknown("method", method, METHODS))


def all_but(present: Bools, hidden: Iterable[int], noun: str) -> Bools:
    """A copy of ``present`` without the parts of these numbers. ``noun`` is their plural."""
    present = present.copy()
    for number in hidden:
        if not 0 <= number < len(present):
            raise IndexError(f"There is no number {number} among {len(present)} {noun}.")
        present[number] = False
    return present


def _stages(first: int, total: int) -> list[int]:
    """Growing counts that end at ``total``; none is below ``first`` unless that is."""
    stages = [total]
    while stages[0] // GROWTH >= max(first, 1):
        stages.insert(0, stages[0] // GROWTH)
    return stages
