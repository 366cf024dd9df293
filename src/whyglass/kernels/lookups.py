"""Adding to each row's lanes the entry of a table for the row's key."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir

from whyglass.arrays import Floats, Ints
from whyglass.kernels.compiling import LANES, add_lanes, intrinsic, step, widen

# A line is a table for one group of lanes: the group, where its entries start, and whose keys.
GROUP, START, KEYS = range(3)
TOGETHER = 4


@step
def look_up(entries: Floats, keys: Ints, out: Floats) -> None:
    for r in range(len(keys)):
        add_lanes(out, LANES * r, entries, LANES * widen(keys[r]), 1.0)


@step
def look_up_lines(lines: Ints, entries: Floats, keys: Ints, waiting: Ints, out: Floats) -> None:
    """Look up and use up ``lines``, four of a group at a time, since ``out`` is slow to reach."""
    for first in range(len(lines)):
        group, count = lines[first, GROUP], 0
        if group < 0:
            continue
        for line in range(first, len(lines)):
            if lines[line, GROUP] == group:
                lines[line, GROUP], waiting[count] = -1, line
                count += 1
                if count == TOGETHER:
                    _look_up_four(lines, waiting, entries, keys, out[group])
                    count = 0
        for line in waiting[:count]:
            look_up(entries[lines[line, START] :], keys[lines[line, KEYS]], out[group])


@step
def _look_up_four(lines: Ints, chosen: Ints, entries: Floats, keys: Ints, out: Floats) -> None:
    a, b, c, d = lines[chosen[0]], lines[chosen[1]], lines[chosen[2]], lines[chosen[3]]
    tables = entries[a[START] :], entries[b[START] :], entries[c[START] :], entries[d[START] :]
    ka, kb, kc, kd = keys[a[KEYS]], keys[b[KEYS]], keys[c[KEYS]], keys[d[KEYS]]
    for r in range(np.uint64(len(ka))):
        own = widen(ka[r]), widen(kb[r]), widen(kc[r]), widen(kd[r])
        _add_entries(out, widen(r), tables, own)


@intrinsic
def _add_entries(_: Any, target: Any, row: Any, tables: Any, keys: Any) -> Any:
    """Add each table's entry for its key to the row's lanes, which are stored only once."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        vector = ir.VectorType(ir.DoubleType(), LANES).as_pointer()

        def address(kind: Any, array: Any, at: Any) -> Any:
            data = context.make_array(kind)(context, builder, array).data
            return builder.gep(builder.bitcast(data, vector), [at])

        lanes = address(target, args[0], args[1])
        total = builder.load(lanes, align=8)
        for k, kind in enumerate(tables):
            entry = address(kind, *(builder.extract_value(own, k) for own in args[2:]))
            total = builder.fadd(total, builder.load(entry, align=8))
        builder.store(total, lanes, align=8)

    return numba.void(target, numba.int64, tables, keys), emit
