"""What every result has in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from whyglass.charts.display import Chart


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result(ABC):
    """Immutable numbers, with a frame and a chart. In a notebook it displays as the chart."""

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            for part in value if isinstance(value, tuple) else [value]:
                if isinstance(part, np.ndarray):
                    part.flags.writeable = False

    @abstractmethod
    def to_frame(self) -> pd.DataFrame:
        """The numbers as a new pandas frame."""

    @abstractmethod
    def chart(self) -> Chart:
        """The numbers as an Altair chart."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}\n{self._printed()!r}"

    def _printed(self) -> pd.DataFrame:
        """The frame that is printed. A notebook asks for it too, so a large result copies none."""
        return self.to_frame()

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return self.chart()._repr_mimebundle_(**options)
