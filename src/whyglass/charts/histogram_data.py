"""The data sets of `whyglass.charts.histogram`, without Altair."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from whyglass.arrays import Floats, Ints
from whyglass.charts.points_data import short_text
from whyglass.data.column import Column, plain, value_text

BINS = 30
MOST_LEVELS = 5
# A bar for a single row must still show.
LEAST_SHARE = 0.025


class Binned(NamedTuple):
    """Each row's bin, or one past the last if it is in none. Bins have edges, or are levels."""

    codes: Ints
    edges: Floats
    levels: list[Any]


def binned(column: Column) -> Binned:
    """Bins of equal width, which hold equally many whole numbers; or the most frequent levels."""
    if column.kind == "level":
        codes, found = pd.factorize(column.values, use_na_sentinel=False)
        common = np.argsort(-np.bincount(codes), kind="stable")[:MOST_LEVELS]
        place = np.full(len(found), len(common), np.uint8)
        place[common] = np.arange(len(common))
        return Binned(place[codes], np.array([]), [plain(found[code]) for code in common])
    numbers = column.numbers
    finite = np.isfinite(numbers)
    low, high = numbers[finite].min(), numbers[finite].max()
    if column.kind == "integer" or low == high:
        step = np.ceil((high - low + 1) / BINS)
        edges = low - 0.5 + step * np.arange(np.ceil((high - low + 1) / step) + 1)
    else:
        edges = np.linspace(low, high, BINS + 1)
    codes = np.where(finite, np.searchsorted(edges[1:-1], numbers, "right"), len(edges) - 1)
    return Binned(codes.astype(np.uint8), edges, [])


def datasets(column: Column, bins: Binned, rows: Ints | None) -> dict[str, pd.DataFrame]:
    """How many of all rows, and of the cohort's ``rows``, each bin holds."""
    count = len(bins.levels) or len(bins.edges) - 1
    whole = np.bincount(bins.codes, minlength=count)[:count]
    inside = 0 * whole if rows is None else np.bincount(bins.codes[rows], minlength=count)[:count]
    records: dict[str, Any] = {"bin": np.arange(count), "rows": whole, "cohort": inside}
    for name, counts in (("rows", whole), ("cohort", inside)):
        records[f"{name}_share"] = np.maximum(counts / whole.max(), LEAST_SHARE * (counts > 0))
    if bins.levels:
        records["label"] = [value_text(level) for level in bins.levels]
    else:
        low, high = bins.edges[:-1], bins.edges[1:]
        inset = 0.5 * (column.kind == "integer")
        ends = zip((low + inset).tolist(), (high - inset).tolist(), strict=True)
        texts = ([short_text(column.from_number(end)) for end in pair] for pair in ends)
        labels = [" to ".join(dict.fromkeys(pair)) for pair in texts]
        records |= {"low": low, "high": high, "label": labels}
    return {"bins": pd.DataFrame(records)}
