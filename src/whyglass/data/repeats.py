"""Telling equal labels apart."""

from collections import Counter
from collections.abc import Hashable, Sequence


def numbered[T: Hashable](labels: Sequence[T]) -> list[T | str]:
    """The labels, with each one that is repeated numbered, as in ``good (2)``."""
    totals, seen = Counter(labels), Counter[T]()
    distinct: list[T | str] = []
    for label in labels:
        seen[label] += 1
        distinct.append(f"{label} ({seen[label]})" if totals[label] > 1 else label)
    return distinct
