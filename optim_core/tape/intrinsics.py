"""The few machine-level tools that vector_math.py needs and Numba does not offer."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_INTERLEAVED_VECTORS = 4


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


@intrinsic
def each(typing: Any, n: Any, body: Any, arguments: Any) -> Any:
    """Calls body(i, *arguments) for i below n, and ORs together any bits that they return.

    In a polynomial every operation waits for the one before. This loop works on several vectors
    at once to fill the waits, which LLVM does unasked only for short loop bodies.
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
        last_block.terminator.set_metadata("llvm.loop", _interleaving(builder.module))
        return builder.load(flagged)

    return types.uint64(types.int64, body, arguments), generate


def _interleaving(module: Any) -> Any:
    hint = module.add_metadata(["llvm.loop.interleave.count", ir.IntType(32)(_INTERLEAVED_VECTORS)])
    node = ir.MDValue(module, [], name=str(len(module.metadata)))
    node.operands = (node, hint)  # a loop's node names itself first
    return node
