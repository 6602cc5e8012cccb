"""The few machine-level tools that vector_math.py needs and Numba does not offer."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic
def fma(_context: Any, a: Any, b: Any, c: Any) -> Any:
    """a*b + c with one rounding."""
    return types.float64(*[types.float64] * 3), lambda _c, builder, _s, args: builder.fma(*args)


def _reinterpret(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.bitcast(args[0], context.get_value_type(signature.return_type))


@intrinsic
def to_bits(_context: Any, value: Any) -> Any:
    return types.uint64(types.float64), _reinterpret


@intrinsic
def from_bits(_context: Any, bits: Any) -> Any:
    return types.float64(types.uint64), _reinterpret


@intrinsic
def horner(_context: Any, x: Any, coefficients: Any) -> Any:
    """A polynomial, from its coefficients with the highest power first."""

    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        total = builder.extract_value(args[1], 0)
        for place in range(1, len(coefficients)):
            total = builder.fma(total, args[0], builder.extract_value(args[1], place))
        return total

    return types.float64(types.float64, coefficients), generate


@intrinsic(prefer_literal=True)
def each(typing: Any, n: Any, body: Any, arguments: Any, vectors: Any) -> Any:
    """Calls body(i, *arguments) for i below n, and ORs together any bits that they return.

    In a polynomial every operation waits for the one before. Working on several `vectors` at once
    fills the waits of a long body, and makes a short one run out of registers.
    """
    inner = body.get_call_type(typing, (types.int64, *arguments), {})

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        flagged = cgutils.alloca_once_value(builder, ir.IntType(64)(0))
        with cgutils.for_range(builder, values[0]) as loop:
            given = [loop.index, *cgutils.unpack_tuple(builder, values[2])]
            result = context.get_function(body, inner)(builder, given)
            if inner.return_type == types.uint64:
                builder.store(builder.or_(builder.load(flagged), result), flagged)
            last_block = builder.block
        hint = _interleaving(builder.module, vectors.literal_value)
        last_block.terminator.set_metadata("llvm.loop", hint)
        return builder.load(flagged)

    return types.uint64(types.int64, body, arguments, vectors), generate


def _interleaving(module: Any, vectors: int) -> Any:
    hint = module.add_metadata(["llvm.loop.interleave.count", ir.IntType(32)(vectors)])
    node = ir.MDValue(module, [], name=str(len(module.metadata)))
    node.operands = (node, hint)  # a loop's node names itself first
    return node
