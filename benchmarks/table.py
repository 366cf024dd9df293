"""Every public call, chart and panel beside its fastest peer, for each kind of model and table.

Each measurement is printed as it is made, and the table of ratios at the end.
"""

import argparse
import logging
import re
import sys
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain

import panels
import timing
from cases import charts, effects, importance, local, media, rankings, shapley
from ratios import Cell, describe, markdown
from workloads import MODELS, OTHER_BOOSTERS, TABLES, Workload

CASES = {
    name: case
    for module in (shapley, effects, importance, rankings, local, media, charts)
    for name, case in module.CASES.items()
}


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a regular expression for the work's name")
    parser.add_argument("--models", nargs="+", default=MODELS + OTHER_BOOSTERS)
    parser.add_argument(
        "--tables",
        nargs="+",
        default=TABLES,
        help="small, wide, large, reference, or your own as PATH.csv:LABEL",
    )
    return parser.parse_args()


def measure(workloads: Iterable[Workload], only: str) -> Iterator[Cell]:
    for work in workloads:
        for name, case in CASES.items():
            if work.kind in case.models and re.search(only, name):
                yield Cell(name, work.kind, work.size, timing.run(case.race(work), work.model))


def main() -> None:
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    chosen = options()
    workloads = [Workload(kind, size) for size in chosen.tables for kind in chosen.models]
    shown = [work for work in workloads if work.kind in MODELS]
    cells = []
    for cell in chain(measure(workloads, chosen.only), panels.measure(shown, chosen.only)):
        print(describe(cell), file=sys.stderr, flush=True)
        cells.append(cell)
    print(markdown(cells))


if __name__ == "__main__":
    main()
