"""Decision boundaries."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from whyglass import charts
from whyglass.arrays import Floats, Ints
from whyglass.data.axis import Axis
from whyglass.data.names import listing, unknown
from whyglass.data.table import Table
from whyglass.models.members import Ballots
from whyglass.results.explained import OutputResult

if TYPE_CHECKING:
    from whyglass.charts.display import Chart


@dataclass(frozen=True)
class Points:
    """The real rows that are drawn, out of ``total``.

    ``rows`` are positions in X. ``classes`` are positions in the result's classes, or -1 for a
    label that is not among them; ``true`` says whether they come from ``y`` or from the model.
    """

    rows: Ints
    x: Floats
    y: Floats
    classes: Ints
    true: bool
    total: int

    def __post_init__(self) -> None:
        for array in (self.rows, self.x, self.y, self.classes):
            array.flags.writeable = False


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Boundaries(OutputResult):
    """The class that each model picks at each cell of a grid over two columns.

    Attributes
    ----------
    names
        The explained model, then its members, then any other models.
    x, y
        The two columns; ``x.values`` and ``y.values`` are the grid.
    regions
        Models by ``y.values`` by ``x.values``: positions in ``classes``.
    held, typical
        The row that gives the other columns, and whether it is made of their typical values.
    weights
        The weight of each member, if the model is a voting classifier.
    """

    names: tuple[str, ...]
    classes: tuple[Hashable, ...]
    x: Axis
    y: Axis
    regions: Ints
    points: Points
    held: Table
    typical: bool
    weights: tuple[float, ...] | None
    ballots: Ballots | None

    def reweighted(self, weights: Sequence[float] | Mapping[str, float]) -> Boundaries:
        """The regions of a voting classifier with other weights. No model is called.

        ``weights`` has one number for each member, or maps some members' names to numbers.
        """
        if self.ballots is None or self.weights is None:
            raise ValueError(f"Only a VotingClassifier has weights, and this is {self.names[0]}.")
        voters = self.names[1 : 1 + len(self.weights)]
        if isinstance(weights, Mapping):
            for name in weights:
                if name not in voters:
                    raise ValueError(unknown("member", name, voters))
            weights = list((dict(zip(voters, self.weights, strict=True)) | {**weights}).values())
        new = np.asarray(weights, np.float64)
        if new.shape != (len(voters),) or not (np.isfinite(new) & (new >= 0)).all() or not any(new):
            raise ValueError(
                f"Give a weight for each of {listing(voters)}: none negative, and not all zero."
            )
        regions = self.regions.copy()
        regions[0] = self.ballots.vote(new.tolist()).reshape(regions.shape[1:])
        return replace(self, regions=regions, weights=tuple(new.tolist()))

    def to_frame(self) -> pd.DataFrame:
        """The label that each model picks, in a column each, indexed by the two columns' values."""
        index = pd.MultiIndex.from_product(
            [self.x.values, self.y.values], names=[self.x.column.name, self.y.column.name]
        )
        picks = self.regions.T.reshape(len(index), -1)
        return pd.DataFrame(pd.Series(self.classes).to_numpy()[picks], index, list(self.names))

    def chart(self) -> Chart:
        """A panel for each model, with the data on top."""
        held = "their typical values" if self.typical else f"row {self.held.index[0]}"
        return charts.boundaries.chart(
            self.plane(), held if self.held.width > 2 else None, self.points.true, self.points.total
        )

    def plane(self) -> charts.boundaries_data.Plane:
        """The regions and points as `charts.boundaries_data.datasets` takes them."""
        titles = list(self.names)
        if self.weights is not None and len(set(self.weights)) > 1:
            for k, weight in enumerate(self.weights, 1):
                titles[k] += f" (weight {weight:.3g})"
        across, up = (
            axis.places(self.held.series(self.held.names.index(axis.column.name)))[0]
            for axis in (self.x, self.y)
        )
        return charts.boundaries_data.Plane(
            titles=titles,
            classes=[str(label) for label in self.classes],
            x=self.x,
            y=self.y,
            regions=self.regions,
            edges=(self.x.edges, self.y.edges),
            rows=self.points.rows,
            places=(self.points.x, self.points.y),
            row_classes=self.points.classes,
            marker=None if self.typical or np.isnan(across + up) else (across, up),
        )
