"""A vector register as one numba value, so that a loop over a 27-entry row is a few instructions.

The compiler's own vectorizer targets long loops, and runs rows this short one number at a time.
There are `LANES` float64 values: eight with AVX-512, and otherwise four.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, codegen, config
from numba.extending import intrinsic, models, overload, register_model

from lmgeom.native.jit import compiled, inner

LANES = 8 if "+avx512f" in (config.CPU_FEATURES or codegen.get_host_cpu_features()) else 4
_VECTOR, _BITS, _INDEX = ir.VectorType(ir.DoubleType(), LANES), ir.IntType(LANES), ir.IntType(32)
_HALVES = [step for step in (4, 2, 1) if step < LANES]


class _Lanes(types.Type):
    pass


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_lanes = _Lanes("Lanes")


def _operation(signature: Any) -> Callable:
    """Make a function from an IR builder and the arguments' IR values callable in compiled code."""

    def define(emit: Callable) -> Any:
        typed = signature, lambda context, builder, signature, values: emit(builder, *values)
        # numba reads the number of arguments from the Python signature.
        by_count = [
            lambda c, x: typed,
            lambda c, x, y: typed,
            lambda c, x, y, z: typed,
            lambda c, w, x, y, z: typed,
        ]
        return intrinsic(by_count[len(signature.args) - 1])

    return define


def _address(context: Any, builder: Any, kind: Any, array: Any, row: Any, column: Any) -> Any:
    matrix = context.make_array(kind)(context, builder, array)
    return cgutils.get_item_pointer(context, builder, kind, matrix, [row, column])


def _lanes_address(context: Any, builder: Any, kind: Any, *place: Any) -> Any:
    return builder.bitcast(_address(context, builder, kind, *place), _VECTOR.as_pointer())


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any) -> tuple:
    """`matrix[row, column : column + LANES]`, unchecked."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_lanes_address(context, builder, matrix, *values), align=8)

    return _lanes(matrix, types.intp, types.intp), emit


@intrinsic
def spread(_: Any, matrix: Any, row: Any, column: Any) -> tuple:
    """`matrix[row, column]` in every lane, unchecked."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return _broadcast(builder, builder.load(_address(context, builder, matrix, *values)))

    return _lanes(matrix, types.intp, types.intp), emit


@intrinsic
def get(_: Any, matrix: Any, row: Any, column: Any) -> tuple:
    """`matrix[row, column]`, without the test for negative indices."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, matrix, *values))

    return matrix.dtype(matrix, types.intp, types.intp), emit


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, lanes: Any) -> tuple:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        builder.store(values[3], _lanes_address(context, builder, matrix, *values[:3]), align=8)

    return types.void(matrix, types.intp, types.intp, _lanes), emit


def _broadcast(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, LANES)(None), value, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, LANES)(None))


splat = _operation(_lanes(types.float64))(_broadcast)


@_operation(_lanes(_lanes, _lanes))
def minimum(builder: Any, x: Any, y: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", x, y), x, y)


@_operation(_lanes(_lanes, _lanes, _lanes, _lanes))
def where_below(builder: Any, x: Any, y: Any, then: Any, otherwise: Any) -> Any:
    """`then` in the lanes where `x < y`."""
    return builder.select(builder.fcmp_ordered("<", x, y), then, otherwise)


@_operation(_lanes(types.intp, _lanes, _lanes))
def where(builder: Any, bits: Any, x: Any, y: Any) -> Any:
    """`x` in the lanes whose bit is set, counting from the lowest, and `y` elsewhere."""
    if LANES == 8:
        mask = builder.bitcast(builder.trunc(bits, _BITS), ir.VectorType(ir.IntType(1), LANES))
    else:  # without mask registers, a blend reads the sign of each lane
        words = ir.VectorType(bits.type, LANES)
        shifted = builder.shl(_broadcast(builder, bits), words([63 - i for i in range(LANES)]))
        mask = builder.icmp_signed("<", shifted, words(None))
    return builder.select(mask, x, y)


@_operation(types.float64(_lanes, types.intp))
def lane(builder: Any, x: Any, index: Any) -> Any:
    return builder.extract_element(x, index)


def _swapped(builder: Any, x: Any, step: int) -> Any:
    return builder.shuffle_vector(x, x, ir.VectorType(_INDEX, LANES)([i ^ step for i in range(LANES)]))


@_operation(types.float64(_lanes))
def total(builder: Any, x: Any) -> Any:
    for step in _HALVES:
        x = builder.fadd(x, _swapped(builder, x, step))
    return builder.extract_element(x, _INDEX(0))


@_operation(types.intp(_lanes))
def least_lane(builder: Any, x: Any) -> Any:
    """The first lane that holds the smallest value."""
    least = x
    for step in _HALVES:
        other = _swapped(builder, least, step)
        least = builder.select(builder.fcmp_ordered("<", least, other), least, other)
    bits = builder.bitcast(builder.fcmp_unordered("==", x, least), _BITS)
    return builder.zext(builder.cttz(bits, ir.IntType(1)(0)), ir.IntType(64))


def _overload(python: Callable, instruction: str) -> None:
    @_operation(_lanes(_lanes, _lanes))
    def apply(builder: Any, x: Any, y: Any) -> Any:
        return getattr(builder, instruction)(x, y, flags=("contract",))

    @overload(python, inline="always")
    def select(x: Any, y: Any) -> Any:
        return implement if isinstance(x, _Lanes) and x == y else None

    def implement(x: Any, y: Any) -> Any:
        return apply(x, y)


for _python, _instruction in (
    (operator.add, "fadd"),
    (operator.iadd, "fadd"),
    (operator.sub, "fsub"),
    (operator.mul, "fmul"),
):
    _overload(_python, _instruction)


@inner
def padded(length: int) -> int:
    return (length + LANES - 1) // LANES * LANES


@compiled
def matrix(rows: int, columns: int) -> np.ndarray:
    """Zeros, with each row padded to whole lanes and aligned to them."""
    width = padded(columns)
    room = np.zeros(rows * width + LANES)
    skip = -np.intp(room.ctypes.data // 8) % LANES
    return room[skip : skip + rows * width].reshape(rows, width)


@compiled
def aligned_copy(values: np.ndarray) -> np.ndarray:
    copy = matrix(*values.shape)
    for i, j in np.ndindex(values.shape):
        copy[i, j] = values[i, j]
    return copy
