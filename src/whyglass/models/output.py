"""The one output that is being explained."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from whyglass.data.names import unknown
from whyglass.models.head import IDENTITY, Kind, Link, Scale


@dataclass(frozen=True)
class Output:
    """One class or output of a model, on one scale.

    ``name`` is how charts call its prediction: ``P(Adelie)``, or the name of ``y``.
    """

    index: int
    label: Hashable
    name: str
    kind: Kind
    link: Link = IDENTITY

    @property
    def scale(self) -> Scale:
        """Class scores are no prediction in anyone's units, so they count as raw."""
        return "raw" if self.kind == "score" else self.link.scale


def find_output(
    outputs: Sequence[Hashable], kind: Kind, target: Hashable | None, guessed: bool = False
) -> int:
    """The position of ``target``; by default of the last class or the first output.

    Classes that are ``guessed`` are a function's outputs still, and may be given by position.
    """
    if target is None:
        return 0 if kind == "value" or guessed else len(outputs) - 1
    if isinstance(target, Hashable) and target in outputs:
        return outputs.index(target)
    if guessed and isinstance(target, int) and 0 <= target < len(outputs):
        return target
    raise ValueError(unknown("output" if kind == "value" else "class", target, outputs))


def output_name(label: Hashable, kind: Kind, alone: bool, unit: str | None = None) -> str:
    """What to call an output's prediction. ``unit`` is the name of ``y``, if it has one."""
    if kind == "probability":
        return f"P({label})"
    if kind == "score":
        return f"score for {label}"
    if unit is not None:
        return f"predicted {unit}"
    if isinstance(label, int):
        return "prediction" if alone else f"output {label}"
    return str(label)
