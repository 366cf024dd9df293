"""Several models of one thing, on the same rows and against the same background."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from whyglass.arrays import Floats, Ints
from whyglass.data.names import listing
from whyglass.methods.context import Context
from whyglass.models.members import picks_classes

MOST_MODELS = 4
MOST_ROWS = 60


class Rivals:
    """Two to four models' contexts, with their outputs matched by label.

    Attributes
    ----------
    contexts
        By the model's name, in the order given.
    places
        For each model, where it has each of the first model's outputs.
    share_scale
        Whether all add up on the same scale.
    """

    def __init__(self, models: Mapping[Hashable, Any], X: Any, y: Any, **options: Any) -> None:
        if not isinstance(models, Mapping) or not 2 <= len(models) <= MOST_MODELS:
            raise ValueError(
                f"models takes a dict of 2 to {MOST_MODELS} models by name, "
                "as in {'old': a, 'new': b}."
            )
        if isinstance(options["background"], str):
            raise ValueError(
                "The models are compared against one background, so it takes rows like X, "
                f"not {options['background']!r}."
            )
        (first, model), *others = models.items()
        self.lead = _context(first, model, X, y, options)
        rows = self.lead.background.native
        # Each model may know an array's columns by names of its own.
        rows = np.asarray(rows) if isinstance(X, np.ndarray) else rows
        options |= {"background": rows, "target": None}
        self.contexts = {first: self.lead}
        self.places = [list(range(len(self.lead.model.outputs)))]
        for name, model in others:
            # A function of probabilities takes its classes from y.
            truth = self.lead.y if callable(model) else None
            context = self.contexts[name] = _context(name, model, X, truth, options)
            self.places.append(places := _matched(first, self.lead, name, context))
            if len(self.lead.units) == len(places):
                context.units = [self.lead.units[k] for k in np.argsort(places)]
        outputs = [context.output(None, "auto") for context in self.contexts.values()]
        # One model's raw score need not be in the units of another's.
        self.share_scale = len({o.link if o.scale == "raw" else o.scale for o in outputs}) == 1
        self.have_classes = picks_classes(self.lead.model, self.lead.table)

    def note(self) -> None:
        """Say that the work in hand rests on every model, even if its answer is remembered."""
        for context in self.contexts.values():
            context.model.watch.note()

    def predict(self, rows: slice, target: int) -> Floats:
        """One output's predictions for rows of X: rows by models."""
        return np.column_stack(
            [
                context.model.predict(context.table.take(rows))[:, places[target]]
                for context, places in zip(self.contexts.values(), self.places, strict=True)
            ]
        )

    def classify(self, rows: slice) -> Ints:
        """The classes picked, as positions among the first model's: rows by models."""
        return np.column_stack(
            [
                np.argsort(places)[context.model.classify(context.table.take(rows))]
                for context, places in zip(self.contexts.values(), self.places, strict=True)
            ]
        )


class Disagreement:
    """How far the models differ on one output, over as many rows of X as have been `read`.

    Attributes
    ----------
    rows, predictions
        The rows with the widest gap between any two models, widest first.
    total_gap, split
        The sum of the gaps, and the number of rows on which the models pick different classes.
    """

    def __init__(self, rivals: Rivals, target: int) -> None:
        self._rivals, self._target = rivals, target
        self.rows: Ints = np.zeros(0, np.intp)
        self.predictions: Floats = np.zeros((0, len(rivals.contexts)))
        self.seen, self.total_gap, self.split = 0, 0.0, 0

    def read(self, count: int) -> None:
        """Take in the next ``count`` rows."""
        block = slice(self.seen, self.seen + count)
        found = self._rivals.predict(block, self._target)
        if self._rivals.have_classes:
            self.split += int((np.ptp(self._rivals.classify(block), axis=1) > 0).sum())
        rows = np.concatenate([self.rows, self.seen + np.arange(len(found))])
        predictions = np.concatenate([self.predictions, found])
        widest = np.argsort(-np.ptp(predictions, axis=1), kind="stable")[:MOST_ROWS]
        self.rows, self.predictions = rows[widest], predictions[widest]
        self.total_gap += float(np.ptp(found, axis=1).sum())
        self.seen += len(found)


def _context(name: Hashable, model: Any, X: Any, y: Any, options: dict[str, Any]) -> Context:
    try:
        return Context(model, X, y, **options)
    except Exception as error:
        error.add_note(f"This happened with the model {name!r}.")
        raise


def _matched(first: Hashable, lead: Context, name: Hashable, other: Context) -> list[int]:
    """Where ``other`` has each of the lead's outputs."""
    ours, theirs = _gives(lead), _gives(other)
    if ours != theirs:
        raise ValueError(
            f"{first!r} gives {ours}, but {name!r} gives {theirs}. Compare models of one kind."
        )
    wanted: Sequence[Hashable] = lead.model.outputs
    outputs = other.model.outputs
    if len(wanted) == len(outputs) == 1:
        return [0]
    if set(wanted) != set(outputs):
        what = "outputs" if ours == "values" else "classes"
        raise ValueError(
            f"{first!r} has the {what} {listing(wanted)}, but {name!r} has {listing(outputs)}. "
            f"Compare models with the same {what}, labelled alike."
        )
    return [outputs.index(label) for label in wanted]


def _gives(context: Context) -> str:
    if context.model.kind == "score":
        return "class scores"
    return "class probabilities" if picks_classes(context.model, context.table) else "values"
