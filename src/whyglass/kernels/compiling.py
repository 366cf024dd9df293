"""How kernels are compiled, and the three machine instructions that numba does not expose."""

import pickle
import sys
from collections.abc import Callable
from math import prod
from typing import Any

import numba.extending
import numpy as np
from llvmlite import ir
from numba.core import caching, compiler, config, serialize

from whyglass.arrays import Floats
from whyglass.caching import Store

LANES = 4
# Every file whose functions, constants or types can end up in a kernel's machine code.
SOURCES = ("kernels/*.py", "trees/format.py", "arrays.py")

_VERSIONS = (sys.version, numba.__version__, np.__version__, vars(config)["BOUNDSCHECK"])
_STORE = Store("kernels", SOURCES, _VERSIONS, vars(config)["CACHE_DIR"])

# No `parallel`: widgets call kernels from several threads. No full `fastmath`: NaN means missing.
_OPTIONS: dict[str, Any] = {"fastmath": {"contract"}, "error_model": "numpy"}
_INNER: dict[str, Any] = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


intrinsic: Callable[[Any], Callable[..., Any]] = numba.extending.intrinsic
# Widens an integer, so that the step which receives it compiles only once.
widen: Callable[[Any], int] = np.int64  # type: ignore[assignment]


class _KernelCache(caching.NullCache):
    """A file for each signature of a kernel.

    numba's own cache misses a change in a callee's file, fails on a damaged file or with nowhere
    to write, and keeps an index that two processes can both update.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__qualname__}"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        found = _STORE.read(self._key(sig, target_context.codegen()))
        return found and compiler.CompileResult._rebuild(target_context, *pickle.loads(found))

    def save_overload(self, sig: Any, cres: Any) -> None:
        if not cres.library.has_dynamic_globals:  # addresses that hold in this process alone
            _STORE.write(self._key(sig, cres.codegen), serialize.dumps(cres._reduce()))

    def _key(self, signature: Any, codegen: Any) -> object:
        return self._name, str(signature), codegen.magic_tuple()  # the last names the processor


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first call, keep the result on disk, and release the GIL."""
    compiled: Any = numba.njit(nogil=True, **_OPTIONS)(function)
    compiled._cache = _KernelCache(function)
    return compiled


def step[Function: Callable[..., Any]](function: Function) -> Function:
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
