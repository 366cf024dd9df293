"""Every public call and chart beside its fastest peer, for each kind of model and table.

Each measurement is printed as it is made, and the table of ratios at the end.
"""

import argparse
import logging
import re
import sys
import warnings
from collections.abc import Iterator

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


def measure(chosen: argparse.Namespace) -> Iterator[Cell]:
    for size in chosen.tables:
        for kind in chosen.models:
            work = Workload(kind, size)
            for name, case in CASES.items():
                if kind in case.models and re.search(chosen.only, name):
                    cell = Cell(name, kind, size, timing.run(case.race(work), work.model))
                    print(describe(cell), file=sys.stderr, flush=True)
                    yield cell


def main() -> None:
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    print(markdown(list(measure(options()))))


if __name__ == "__main__":
    main()
