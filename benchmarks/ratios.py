"""Measurements as lines of text, and as one Markdown table."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from timing import Outcome, Time
from workloads import MODELS

GOAL = 2
UNNOTICED_SECONDS = 0.05


class Cell(NamedTuple):
    work: str
    model: str
    table: str
    outcome: Outcome

    @property
    def fastest(self) -> tuple[str, Time]:
        return min(self.outcome.peers.items(), key=lambda peer: peer[1].seconds)


def ratio(cell: Cell) -> str:
    """The fastest peer's time over ours. One under the goal is bold, and marked with any cause."""
    ours, in_model, peers = cell.outcome
    if not peers:
        return f"{1000 * ours:.0f} ms"
    theirs, mark = cell.fastest[1]
    times = theirs / ours
    digits = 0 if times >= 10 else 1 if times >= 0.1 else 2
    rounded = math.floor(times * 10**digits) / 10**digits
    text = f"{mark}{rounded:.{digits}f}" if rounded else "<0.01"
    if times >= GOAL:
        return text
    cause = "†" if GOAL * in_model > theirs else "°" if ours < UNNOTICED_SECONDS else ""
    return f"**{text}**{cause}"


def describe(cell: Cell) -> str:
    ours, in_model, peers = cell.outcome
    others = ", ".join(f"{name} {own.mark}{own.seconds:.3g}" for name, own in peers.items())
    where = f"{cell.work} | {cell.model} | {cell.table}"
    return f"{where} | {ratio(cell)} | {ours:.3g} s, {in_model:.2g} not our own | {others}"


def markdown(cells: Sequence[Cell]) -> str:
    """A line for each work and a column for each model, with the tables' ratios side by side."""
    lines: dict[str, list[Cell]] = {}
    for cell in cells:
        # The other boosters get lines of their own, in the first column.
        name = cell.work if cell.model in MODELS else f"{cell.work}, {cell.model}"
        lines.setdefault(name, []).append(cell)
    order = list(dict.fromkeys(cell.work for cell in cells))
    text = [f"| Work | {' | '.join(MODELS)} | Fastest peer |", "|---" * (len(MODELS) + 2) + "|"]
    for name, own in sorted(lines.items(), key=lambda line: order.index(line[1][0].work)):
        columns = [cell.model if cell.model in MODELS else MODELS[0] for cell in own]
        ratios = (
            " · ".join(ratio(cell) for cell, at in zip(own, columns, strict=True) if at == model)
            for model in MODELS
        )
        peers = Counter(cell.fastest[0] for cell in own if cell.outcome.peers)
        winners = ", ".join(name for name, _ in peers.most_common()) or "none"
        text.append(f"| {name} | {' | '.join(ratios)} | {winners} |")
    return "\n".join(text)
