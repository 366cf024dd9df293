"""What the results that concern one output have in common."""

from collections.abc import Hashable
from dataclasses import dataclass

from whyglass.models.head import Scale
from whyglass.models.output import Output
from whyglass.results.base import Result


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class OutputResult(Result):
    """A result about one class or output of the model."""

    explained: Output

    @property
    def scale(self) -> Scale:
        """The scale that the numbers are on."""
        return self.explained.scale

    @property
    def target(self) -> Hashable:
        """The class or output that is explained."""
        return self.explained.label
