"""A vector register as one numba value, so that a loop over a 27-entry row is four instructions.

The compiler's own vectorizer targets long loops, and runs rows this short one number at a time.
There are `LANES` float64 values, which LLVM splits to suit narrower registers, or `SINGLE_LANES`
float32 ones. An operation takes its kind from its arguments.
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

LANES = 8
SINGLE_LANES = 16 if "+avx512f" in (config.CPU_FEATURES or codegen.get_host_cpu_features()) else 8
_MASK, _BYTE, _INDEX = ir.VectorType(ir.IntType(1), LANES), ir.IntType(LANES), ir.IntType(32)


class _Lanes(types.Type):
    def __init__(self, element: Any) -> None:
        self.single = element == types.float32
        super().__init__("SingleLanes" if self.single else "Lanes")

    @property
    def vector(self) -> Any:
        return ir.VectorType(*((ir.FloatType(), SINGLE_LANES) if self.single else (ir.DoubleType(), LANES)))


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, kind.vector)


_lanes, _singles = _Lanes(types.float64), _Lanes(types.float32)


def _operation(signature: Any, single: Any = None) -> Callable:
    """Make a function from an IR builder and the arguments' IR values callable in compiled code.

    `single` is its signature for float32, if it has one.
    """

    def define(emit: Callable) -> Any:
        def typed(first: Any) -> tuple:
            chosen = single if first in (_singles, types.float32) else signature
            return chosen, lambda context, builder, signature, values: emit(builder, *values)

        # numba reads the number of arguments from the Python signature.
        by_count = [lambda c, x: typed(x), lambda c, x, y: typed(x), lambda c, x, y, z: typed(x)]
        return intrinsic(by_count[len(signature.args) - 1])

    return define


def _address(context: Any, builder: Any, kind: Any, array: Any, row: Any, column: Any) -> Any:
    matrix = context.make_array(kind)(context, builder, array)
    return cgutils.get_item_pointer(context, builder, kind, matrix, [row, column])


def _lanes_address(context: Any, builder: Any, kind: Any, *place: Any) -> Any:
    return builder.bitcast(_address(context, builder, kind, *place), _Lanes(kind.dtype).vector.as_pointer())


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any) -> tuple:
    """`matrix[row, column : column + LANES]`, unchecked."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_lanes_address(context, builder, matrix, *values), align=4)

    return _Lanes(matrix.dtype)(matrix, types.intp, types.intp), emit


@intrinsic
def spread(_: Any, matrix: Any, row: Any, column: Any) -> tuple:
    """`matrix[row, column]` in every lane, unchecked."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return _broadcast(builder, builder.load(_address(context, builder, matrix, *values)))

    return _Lanes(matrix.dtype)(matrix, types.intp, types.intp), emit


@intrinsic
def get(_: Any, matrix: Any, row: Any, column: Any) -> tuple:
    """`matrix[row, column]`, without the test for negative indices."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, matrix, *values))

    return matrix.dtype(matrix, types.intp, types.intp), emit


@intrinsic
def byte(_: Any, matrix: Any, row: Any, column: Any, place: Any) -> tuple:
    """Byte `place` of an integer entry, lowest first. A mask loads faster than it is shifted out."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        first = builder.bitcast(_address(context, builder, matrix, *values[:3]), _BYTE.as_pointer())
        return builder.zext(builder.load(builder.gep(first, [values[3]])), ir.IntType(64))

    return types.intp(matrix, types.intp, types.intp, types.intp), emit


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, lanes: Any) -> tuple:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        builder.store(values[3], _lanes_address(context, builder, matrix, *values[:3]), align=4)

    return types.void(matrix, types.intp, types.intp, _Lanes(matrix.dtype)), emit


def _broadcast(builder: Any, value: Any) -> Any:
    vector = (_singles if value.type == ir.FloatType() else _lanes).vector
    first = builder.insert_element(vector(None), value, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, vector.count)(None))


splat = _operation(_lanes(types.float64), _singles(types.float32))(_broadcast)


@_operation(_lanes(_lanes, _lanes), _singles(_singles, _singles))
def minimum(builder: Any, x: Any, y: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", x, y), x, y)


@_operation(types.intp(_lanes, _lanes), types.intp(_singles, _singles))
def below(builder: Any, x: Any, y: Any) -> Any:
    """A bit for each lane where `x < y`."""
    bits = builder.bitcast(builder.fcmp_ordered("<", x, y), ir.IntType(x.type.count))
    return builder.zext(bits, ir.IntType(64))


@_operation(_lanes(types.intp, _lanes, _lanes))
def where(builder: Any, bits: Any, x: Any, y: Any) -> Any:
    """`x` in the lanes whose bit is set, among the lowest eight, and `y` elsewhere."""
    return builder.select(builder.bitcast(builder.trunc(bits, _BYTE), _MASK), x, y)


@_operation(types.float64(_lanes, types.intp))
def lane(builder: Any, x: Any, index: Any) -> Any:
    return builder.extract_element(x, index)


def _swapped(builder: Any, x: Any, step: int) -> Any:
    return builder.shuffle_vector(x, x, ir.VectorType(_INDEX, LANES)([i ^ step for i in range(LANES)]))


@_operation(types.float64(_lanes))
def total(builder: Any, x: Any) -> Any:
    for step in (4, 2, 1):
        x = builder.fadd(x, _swapped(builder, x, step))
    return builder.extract_element(x, _INDEX(0))


@_operation(types.intp(_lanes))
def least_lane(builder: Any, x: Any) -> Any:
    """The first lane that holds the smallest value."""
    least = x
    for step in (4, 2, 1):
        other = _swapped(builder, least, step)
        least = builder.select(builder.fcmp_ordered("<", least, other), least, other)
    bits = builder.bitcast(builder.fcmp_unordered("==", x, least), _BYTE)
    return builder.zext(builder.cttz(bits, ir.IntType(1)(0)), ir.IntType(64))


def _overload(python: Callable, instruction: str) -> None:
    @_operation(_lanes(_lanes, _lanes), _singles(_singles, _singles))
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
    """Zeros, with each row padded to whole lanes and starting on a cache line."""
    width = padded(columns)
    room = np.zeros(rows * width + LANES)
    skip = -np.intp(room.ctypes.data // 8) % LANES
    return room[skip : skip + rows * width].reshape(rows, width)


@compiled
def singles(rows: int, columns: int) -> np.ndarray:
    """As `matrix`, in float32."""
    return matrix(rows, (columns + 1) // 2).view(np.float32)


@compiled
def aligned_copy(values: np.ndarray) -> np.ndarray:
    copy = matrix(*values.shape)
    for i, j in np.ndindex(values.shape):
        copy[i, j] = values[i, j]
    return copy
