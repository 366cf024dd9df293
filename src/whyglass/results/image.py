"""The weights of an image's segments."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from whyglass import charts
from whyglass.arrays import Ints
from whyglass.data.pixels import Pixels
from whyglass.results.parts import PartWeights

if TYPE_CHECKING:
    from whyglass.charts.display import Chart
    from whyglass.charts.overlay import Panel


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ImageWeights(PartWeights):
    """How much each segment of an image raises or lowers the prediction.

    Attributes
    ----------
    segments
        Height by width: each pixel's segment, numbered from 0. ``weights[segments]`` is a heat map.
    """

    pixels: Pixels
    segments: Ints

    @property
    def caution(self) -> str | None:
        if not self.weights.any():
            return "Hiding segments left the prediction as it was. If the image is flat, pass fill."
        return super().caution

    def to_frame(self) -> pd.DataFrame:
        """By segment: ``weight``, ``stderr`` and its number of ``pixels``."""
        sizes = np.bincount(self.segments.ravel())
        numbers = {"weight": self.weights, "stderr": self.stderr, "pixels": sizes}
        return pd.DataFrame(numbers).rename_axis("segment")

    def chart(self, classes: int = 3, shown: int | None = None) -> Chart:
        """The image, and its segments in red and blue for the target and the top other classes.

        Parameters
        ----------
        classes
            How many classes to draw, the target among them.
        shown
            The most segments to colour for each class, strongest first.
        """
        if classes < 1 or (shown is not None and shown < 0):
            raise ValueError("classes must be at least 1, and shown at least 0.")
        own = self.explained.index
        others = [k for k in np.argsort(-self.predictions, kind="stable") if k != own]
        drawn = [replace(self, explained=self.outputs[k]) for k in [own, *others][:classes]]
        count = len(self.weights)
        strongest = charts.wording.portion(count if shown is None else shown, count, "segments")
        lines = [
            "Which parts of the image raise or lower the prediction?",
            f"{self._account('image')} {strongest}."
            + ("" if self.exact else " Weights within two standard errors of zero are left grey."),
        ]
        return charts.overlay.chart(
            self.pixels,
            self.segments,
            [result._panel() for result in drawn],
            f"{self.explained.name} = {charts.wording.figure(self.prediction)}",
            [*lines, self.caution] if self.caution else lines,
            shown,
        )

    def _panel(self) -> Panel:
        figure = charts.wording.figure
        notes = [] if self.fidelity is None else [f"fidelity {self.fidelity:.2f}"]
        if not self.exact:
            notes.append(f"errors up to ± {figure(self.stderr.max())}")
        return charts.overlay.Panel(
            self.explained.name, self.prediction, ", ".join(notes), self.weights, self.stderr
        )
