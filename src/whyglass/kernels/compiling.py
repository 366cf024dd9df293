"""How kernels are compiled, and the three machine instructions that numba does not expose."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba.extending
import numpy as np
from llvmlite import ir

Function = TypeVar("Function", bound=Callable[..., Any])

LANES = 4

# No `parallel`: widgets call kernels from several threads. No full `fastmath`: NaN means missing.
_OPTIONS: dict[str, Any] = {"fastmath": {"contract"}, "error_model": "numpy"}


intrinsic: Callable[[Any], Callable[..., Any]] = numba.extending.intrinsic
# Widens an integer, so that the step which receives it compiles only once.
widen: Callable[[Any], int] = np.int64  # type: ignore[assignment]


def kernel(function: Function) -> Function:
    """Compile on first call, keep the result on disk, and release the GIL."""
    return numba.njit(nogil=True, cache=True, **_OPTIONS)(function)


def step(function: Function) -> Function:
    """Compile a part of a kernel. It may not allocate, so it need not count references."""
    return numba.njit(_nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)(
        function
    )


@intrinsic
def count_bits(_: Any, word: Any) -> Any:
    return numba.int64(numba.uint64), lambda _, builder, __, args: builder.ctpop(args[0])


@intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    never_zero = ir.Constant(ir.IntType(1), 1)
    return numba.int64(numba.uint64), lambda _, builder, __, args: builder.cttz(args[0], never_zero)


@intrinsic
def add_lanes(_: Any, target: Any, at: Any, source: Any, start: Any) -> Any:
    """Add LANES float64 values between contiguous arrays, at flat positions, unchecked."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        vector = ir.VectorType(ir.DoubleType(), LANES).as_pointer()

        def address(k: int) -> Any:
            data = context.make_array(signature.args[k])(context, builder, args[k]).data
            return builder.bitcast(builder.gep(data, [args[k + 1]]), vector)

        total = builder.fadd(builder.load(address(0), align=8), builder.load(address(2), align=8))
        builder.store(total, address(0), align=8)

    return numba.void(target, numba.int64, source, numba.int64), emit
