"""An exercise that checks itself; ``js/views/question.tsx`` draws it."""

import math
from collections.abc import Iterable
from numbers import Real
from typing import Any

from whyglass.data.column import value_text
from whyglass.data.names import unknown
from whyglass.widgets.core.base import View
from whyglass.widgets.core.params import Param
from whyglass.widgets.core.requests import interactive


class Question(View):
    """Asks for a choice or a number, checks it, and explains.

    The answer stays in the kernel until the student has it right, or asks for it after a try.

    Parameters
    ----------
    prompt
        The question, as plain text.
    answer
        One of ``choices``, or a number. Compute it from the model, so that it stays true.
    choices
        What to choose among. Without them, the student types a number.
    tolerance
        How far off a number may be. By default 5% of the answer.
    unit
        Shown after the number, such as ``"%"``.
    why
        The explanation that comes with the answer.

    Attributes
    ----------
    attempts
        What the student has answered, in order.
    correct
        Whether the last attempt was right; None before the first.
    """

    def __init__(
        self,
        prompt: str,
        answer: Any,
        *,
        choices: Iterable[Any] | None = None,
        tolerance: float | None = None,
        unit: str = "",
        why: str = "",
    ) -> None:
        self.answer, self.why = answer, why
        self.attempts: list[Any] = []
        self.correct: bool | None = None
        self._choices = None if choices is None else list(choices)
        if self._choices is not None:
            if answer not in self._choices:
                raise ValueError(unknown("choice", answer, self._choices))
        elif not (isinstance(answer, Real) and math.isfinite(answer)):
            raise ValueError(f"The answer {answer!r} is not a finite number. Give `choices` too.")
        elif tolerance is not None and not tolerance >= 0:
            raise ValueError(f"tolerance must be zero or more, not {tolerance!r}.")
        else:
            self._tolerance = 0.05 * abs(float(answer)) if tolerance is None else tolerance
        labels = None if self._choices is None else list(map(value_text, self._choices))
        super().__init__("question", {"prompt": prompt, "choices": labels, "unit": unit})

    @interactive
    def check(self, params: Param) -> dict[str, Any]:
        """Judge a choice's position, or a number."""
        if self._choices is not None:
            given = self._choices[params["response"].index(len(self._choices))]
            self.correct, hint = bool(given == self.answer), "Not that one."
        else:
            given = params["response"].number()
            # The slack keeps an answer on the edge, such as 0.8 for 0.7 ± 0.1, within it.
            slack = 1e-9 * abs(self.answer)
            self.correct = bool(abs(given - self.answer) <= self._tolerance + slack)
            hint = "Too high." if given > self.answer else "Too low."
        self.attempts.append(given)
        return self.reveal(params) if self.correct else {"correct": False, "hint": hint}

    @interactive
    def reveal(self, params: Param) -> dict[str, Any]:
        if not self.attempts:
            raise ValueError("Give an answer first.")
        answer = float(self.answer) if self._choices is None else value_text(self.answer)
        return {"correct": self.correct, "answer": answer, "why": self.why}
