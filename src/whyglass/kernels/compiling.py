"""How kernels are compiled, and the three machine instructions that numba does not expose."""

from collections.abc import Callable
from math import prod
from typing import Any, TypeVar

import numba.extending
import numpy as np
from llvmlite import ir

from whyglass.arrays import Floats

Function = TypeVar("Function", bound=Callable[..., Any])

LANES = 4

# No `parallel`: widgets call kernels from several threads. No full `fastmath`: NaN means missing.
_OPTIONS: dict[str, Any] = {"fastmath": {"contract"}, "error_model": "numpy"}
_INNER: dict[str, Any] = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


intrinsic: Callable[[Any], Callable[..., Any]] = numba.extending.intrinsic
# Widens an integer, so that the step which receives it compiles only once.
widen: Callable[[Any], int] = np.int64  # type: ignore[assignment]


def kernel(function: Function) -> Function:
    """Compile on first call, keep the result on disk, and release the GIL."""
    return numba.njit(nogil=True, cache=True, **_OPTIONS)(function)


def step(function: Function) -> Function:
    """Compile a part of a kernel. It may not allocate, so it need not count references."""
    return numba.njit(**_OPTIONS, **_INNER)(function)


@intrinsic
def count_bits(_: Any, word: Any) -> Any:
    return numba.int64(numba.uint64), lambda _, builder, __, args: builder.ctpop(args[0])


@intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    never_zero = ir.Constant(ir.IntType(1), 1)
    return numba.int64(numba.uint64), lambda _, builder, __, args: builder.cttz(args[0], never_zero)


@intrinsic
def add_lanes(_: Any, target: Any, at: Any, source: Any, start: Any, factor: Any) -> Any:
    """Add a multiple of LANES float64 values between contiguous arrays, at unchecked offsets."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        vector = ir.VectorType(ir.DoubleType(), LANES)

        def address(k: int) -> Any:
            data = context.make_array(signature.args[k])(context, builder, args[k]).data
            return builder.bitcast(builder.gep(data, [args[k + 1]]), vector.as_pointer())

        factors = ir.Constant(vector, None)
        for lane in range(LANES):
            factors = builder.insert_element(factors, args[4], ir.Constant(ir.IntType(32), lane))
        added = builder.fmul(builder.load(address(2), align=8), factors)
        total = builder.fadd(builder.load(address(0), align=8), added)
        builder.store(total, address(0), align=8)

    return numba.void(target, numba.int64, source, numba.int64, numba.float64), emit


def aligned_zeros(*shape: int) -> Floats:
    """Zeros in which no group of LANES straddles two cache lines."""
    size = prod(shape)
    spare = np.zeros(size + LANES)
    start = -spare.ctypes.data // spare.itemsize % LANES
    return spare[start : start + size].reshape(shape)
