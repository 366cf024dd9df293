"""A model of whole inputs, such as texts or images, called a batch at a time."""

from collections.abc import Hashable, Sequence
from copy import deepcopy
from typing import Any

from whyglass.arrays import Floats
from whyglass.data.repeats import numbered
from whyglass.models import huggingface
from whyglass.models.answers import as_outputs
from whyglass.models.heads import plain
from whyglass.models.locks import lock_of
from whyglass.models.output import Output, output_name
from whyglass.models.unwrapping import require_usable, unwrap
from whyglass.models.watch import Watch


class BatchModel:
    """Calls a model from one thread at a time, and checks its answers.

    Parameters
    ----------
    labels
        Names for the outputs, in place of the model's own.

    Attributes
    ----------
    outputs
        The model's classes or outputs, known from its first answer on.
    is_network
        Whether it is a Hugging Face pipeline.
    """

    def __init__(self, model: Any, labels: Sequence[Hashable] | None = None) -> None:
        self._model, self.is_network = model, huggingface.is_text_classifier(model)
        steps, final = unwrap(model)
        if self.is_network:
            self._head = huggingface.head(model)
        else:
            require_usable(final)
            self._head = plain.head(model)
        self._labels = self._head.outputs if labels is None else plain.labels(labels)
        self._lock = lock_of(final, *steps)
        self._watch: Watch | None = None
        self.outputs: tuple[Output, ...] = ()

    def predict(self, inputs: Any) -> Floats:
        """Inputs by outputs."""
        self.note()
        with self._lock:
            if self._watch is not None:
                return self._ask(inputs)
            first = deepcopy(inputs)  # The model is free to overwrite what it is given.
            numbers = self._ask(inputs)
            self._watch = Watch(lambda: self._ask(deepcopy(first)), numbers.copy())
            return numbers

    def note(self) -> None:
        """Say that the work in hand rests on this model, even if its answers are remembered."""
        if self._watch is not None:
            self._watch.note()

    def window(self, text: str) -> tuple[int, int]:
        """The start and end of what the model reads of a text."""
        if not self.is_network:
            return 0, len(text)
        with self._lock:  # A fast tokenizer fails when two threads use it.
            return huggingface.window(self._model, text)

    def _ask(self, inputs: Any) -> Floats:
        length = len(inputs)
        with self._lock:
            answer = self._head.predict(inputs)
            numbers = as_outputs(answer, length)
            self.outputs = self.outputs or self._named(answer, numbers.shape[1])
        if numbers.shape[1] != len(self.outputs):
            raise ValueError(
                f"The model returned {numbers.shape[1]} numbers for each input, but it has "
                f"{len(self.outputs)} classes or outputs. It must return one for each, and "
                "labels must name each."
            )
        return numbers

    def _named(self, answer: Any, count: int) -> tuple[Output, ...]:
        labels, kind = (
            self._labels or tuple(getattr(answer, "columns", range(count))),
            self._head.kind,
        )
        # Outputs are chosen by label, and lists such as ImageNet's repeat some.
        return tuple(
            Output(k, label, output_name(label, kind, len(labels) == 1), kind)
            for k, label in enumerate(numbered(labels))
        )
