"""What the results for a text and for an image have in common."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from whyglass import charts
from whyglass.arrays import Floats
from whyglass.models.output import Output, find_output
from whyglass.results.explained import OutputResult
from whyglass.results.lime import poor_fit

Method = Literal["lime", "shap"]
METHODS: tuple[Method, ...] = ("lime", "shap")


def choose(outputs: Sequence[Output], target: Hashable | None) -> Output:
    """The output labelled ``target``; by default the last class or the first output."""
    return outputs[find_output([output.label for output in outputs], outputs[0].kind, target)]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PartWeights(OutputResult):
    """How much each part of an input raises or lowers the prediction.

    It holds the weights for every class, all from one set of model calls; see `for_target`.

    Attributes
    ----------
    outputs, predictions
        The model's classes or outputs, and its answer for each.
    all_weights, all_stderr
        Outputs by parts.
    samples
        How many altered inputs the model was sent.
    exact
        Whether those were all that there are, so that there is no sampling error.
    """

    outputs: tuple[Output, ...]
    predictions: Floats
    method: Method
    all_weights: Floats
    all_stderr: Floats
    all_bases: Floats
    all_fidelities: Floats | None
    samples: int
    exact: bool

    @property
    def prediction(self) -> float:
        """The model's own prediction for the whole input."""
        return float(self.predictions[self.explained.index])

    @property
    def weights(self) -> Floats:
        """Each part's weight, in the units of the prediction."""
        return self.all_weights[self.explained.index]

    @property
    def stderr(self) -> Floats:
        """Each weight's standard error."""
        return self.all_stderr[self.explained.index]

    @property
    def base(self) -> float:
        """The prediction with every part hidden: for SHAP the model's, for LIME the surrogate's."""
        return float(self.all_bases[self.explained.index])

    @property
    def fidelity(self) -> float | None:
        """The share of the prediction's variation that LIME's surrogate reproduces."""
        fidelities = self.all_fidelities
        return None if fidelities is None else float(fidelities[self.explained.index])

    @property
    def caution(self) -> str | None:
        """Why the weights should not be taken at face value, if there is a reason."""
        return None if self.fidelity is None else poor_fit(self.fidelity)

    def for_target(self, target: Hashable) -> Self:
        """The result for another class or output, without calling the model."""
        return replace(self, explained=choose(self.outputs, target))

    def _account(self, noun: str) -> str:
        """How the weights were found. ``noun`` is the singular for an input."""
        inputs = charts.wording.counted(self.samples, f"{noun}s")
        source = f"exact over {inputs}" if self.exact else f"from {self.samples:,} samples"
        return f"{self.method.upper()}, {source}."
