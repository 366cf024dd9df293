"""The weights of a text's tokens."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from whyglass import charts
from whyglass.arrays import Bools, Ints
from whyglass.data.repeats import numbered
from whyglass.results.parts import PartWeights

if TYPE_CHECKING:
    from whyglass.charts.display import Chart


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TextWeights(PartWeights):
    """How much each token of a text raises or lowers the prediction.

    In a notebook it displays as the text, highlighted, above its chart.

    Attributes
    ----------
    starts, ends
        Token ``k`` is ``text[starts[k]:ends[k]]``.
    read
        Whether each token lies within what the model reads of a long text. The rest weigh zero.
    dropped
        Whether each token was dropped in a widget. The result is for the text without those.
    """

    text: str
    starts: Ints
    ends: Ints
    read: Bools
    dropped: Bools

    @property
    def tokens(self) -> list[str]:
        return [self.text[start:end] for start, end in zip(self.starts, self.ends, strict=True)]

    @property
    def caution(self) -> str | None:
        if not len(self.starts):
            return "The text has no tokens to weigh."
        if not self.weights.any():
            return "No token has any weight: dropping them left the prediction as it was."
        return super().caution

    def to_frame(self) -> pd.DataFrame:
        """By token, in the text's order: ``token``, ``start``, ``end``, ``weight``, ``stderr``."""
        return pd.DataFrame(
            {
                "token": pd.Series(self.tokens, dtype=str),
                "start": self.starts,
                "end": self.ends,
                "weight": self.weights,
                "stderr": self.stderr,
            }
        )

    def chart(self) -> Chart:
        """The tokens with the largest weights. A repeated one is numbered, as in ``good (2)``."""
        figure, name = charts.wording.figure, self.explained.name
        check = (
            f"With no tokens the model gives {figure(self.base)}."
            if self.fidelity is None
            else f"Fidelity {self.fidelity:.2f}."
        )
        lines = [f"Which words raise or lower {name}?", f"{self._account('text')} {check}"]
        if not self.read.all():
            read = charts.wording.portion(int(self.read.sum()), len(self.read), "tokens")
            lines.append(f"The text is too long for the model, which reads {read}.")
        if self.dropped.any():
            lines.append(
                f"With {charts.wording.counted(int(self.dropped.sum()), 'tokens')} dropped."
            )
        return charts.bars.chart(
            numbered(self.tokens),
            self.weights,
            f"{name} = {figure(self.prediction)}",
            [*lines, self.caution] if self.caution else lines,
            spread=self.stderr,
            signed=True,
            most=12,
            axis=f"weight on {name}" + ("" if self.exact else ", ± one standard error"),
            what="tokens",
        )

    def to_html(self) -> str:
        """The text with its tokens highlighted in place, as a fragment of HTML."""
        return charts.highlights.highlights(
            self.text, self.starts, self.ends, self.weights, self.stderr, self.read, self.dropped
        )

    def bar_data(self, most: int) -> dict[str, pd.DataFrame]:
        """The data sets of `chart` for the tokens that were weighed; ``column`` numbers them."""
        weighed, labels = np.flatnonzero(self.read & ~self.dropped), numbered(self.tokens)
        data = charts.bars_data.datasets(
            [labels[k] for k in weighed],
            self.weights[weighed],
            spread=self.stderr[weighed],
            signed=True,
            most=most,
            axis="weight" + ("" if self.exact else " ± one standard error"),
        )
        return data | {"bars": data["bars"].assign(column=weighed[data["bars"]["column"]])}

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options)
        # A host shows one form only, so the HTML carries the chart's picture too.
        picture = (
            f'<img alt="The tokens with the largest weights" style="max-width:100%" '
            f'width="{metadata["image/png"]["width"]}" '
            f'src="data:image/png;base64,{data["image/png"]}">'
        )
        return {"text/html": self.to_html() + picture, "image/png": data["image/png"]}, metadata
