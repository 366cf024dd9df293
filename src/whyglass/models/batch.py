"""A model of whole inputs, such as texts or images, called a batch at a time."""

import threading
from collections.abc import Hashable, Sequence
from typing import Any

from whyglass.arrays import Floats
from whyglass.data.repeats import numbered
from whyglass.models import huggingface
from whyglass.models.answers import as_outputs
from whyglass.models.heads import plain
from whyglass.models.output import Output, output_name
from whyglass.models.unwrapping import require_usable, unwrap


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
        if self.is_network:
            self._head = huggingface.head(model)
        else:
            require_usable(unwrap(model)[1])
            self._head = plain.head(model)
        self._labels = self._head.outputs if labels is None else plain.labels(labels)
        self._lock = threading.Lock()
        self.outputs: tuple[Output, ...] = ()

    def predict(self, inputs: Any) -> Floats:
        """Inputs by outputs."""
        length = len(inputs)
        with self._lock:
            answer = self._head.predict(inputs)
            # A copy, because the model may reuse its buffer or return a view of a large batch.
            numbers = as_outputs(answer, length).copy()
            self.outputs = self.outputs or self._named(answer, numbers.shape[1])
        if numbers.shape[1] != len(self.outputs):
            raise ValueError(
                f"The model returned {numbers.shape[1]} numbers for each input, but it has "
                f"{len(self.outputs)} classes or outputs. It must return one for each, and "
                "labels must name each."
            )
        return numbers

    def window(self, text: str) -> tuple[int, int]:
        """The start and end of what the model reads of a text."""
        if not self.is_network:
            return 0, len(text)
        with self._lock:  # A fast tokenizer fails when two threads use it.
            return huggingface.window(self._model, text)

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
