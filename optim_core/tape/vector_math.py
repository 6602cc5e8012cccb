"""exp, log, tanh, sin and cos as loops without branches, which LLVM turns into vector code.

Numba's own are scalar library calls, and would take most of the time on a wavy surface. Each
function reduces its argument to a small range and sums a Taylor series there.
"""

import math
from typing import Any

from numba import types
from numba.extending import intrinsic

from optim_core.native import Floats, inline, kernel

_ROUND = 1.5 * 2.0**52  # adding this rounds to a whole number and leaves it in the low bits
# Constants split into doubles whose sum is exact to far more than 53 bits.
_LN2 = (0.6931471805599453, 2.3190468138462996e-17)
_HALF_PI = (1.5707963267948966, 6.123233995736766e-17, -1.4973849048591698e-33)
_LARGEST_REDUCED_ANGLE = 1e9

# Highest power first, without the leading terms, which are added last to keep their digits.
_EXP = tuple(1 / math.factorial(k) for k in range(13, 1, -1))
_SIN = tuple((-1) ** k / math.factorial(2 * k + 1) for k in range(8, 0, -1))
_COS = tuple((-1) ** k / math.factorial(2 * k) for k in range(8, 0, -1))
_ATANH = tuple(2 / (2 * k + 1) for k in range(10, 0, -1))


@intrinsic
def _fma(_context: Any, a: Any, b: Any, c: Any) -> Any:
    """a*b + c with one rounding."""
    return types.float64(*[types.float64] * 3), lambda _c, builder, _s, args: builder.fma(*args)


def _reinterpret(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.bitcast(args[0], context.get_value_type(signature.return_type))


@intrinsic
def _bits(_context: Any, value: Any) -> Any:
    return types.int64(types.float64), _reinterpret


@intrinsic
def _from_bits(_context: Any, bits: Any) -> Any:
    return types.float64(types.int64), _reinterpret


@intrinsic
def _horner(_context: Any, x: Any, coefficients: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        total = builder.extract_value(args[1], 0)
        for place in range(1, len(coefficients)):
            total = builder.fma(total, args[0], builder.extract_value(args[1], place))
        return total

    return types.float64(types.float64, coefficients), generate


@inline
def _two_to(k: float) -> float:
    return _from_bits((_bits(k + _ROUND) + 1023) << 52)


@inline
def _reduce_exp(x: float) -> tuple[float, float]:
    """(k, p) with exp(x) = 2^k (1 + p)."""
    k = _fma(x, 1 / _LN2[0], _ROUND) - _ROUND
    r = _fma(-k, _LN2[1], _fma(-k, _LN2[0], x))
    return k, _fma(r * r, _horner(r, _EXP), r)


@kernel
def exp(out: Floats, a: Floats, n: int) -> None:
    for i in range(n):
        x = 710.0 if a[i] > 710.0 else a[i]  # these comparisons let NaN through
        k, p = _reduce_exp(-746.0 if x < -746.0 else x)
        half = _fma(k, 0.5, _ROUND) - _ROUND  # 2^k in two factors reaches the subnormals
        out[i] = (1.0 + p) * _two_to(half) * _two_to(k - half)


@kernel
def tanh(out: Floats, a: Floats, n: int) -> None:
    for i in range(n):
        x = abs(a[i])
        k, p = _reduce_exp(40.0 if x > 20.0 else 2.0 * x)
        grown = _fma(_two_to(k), p, _two_to(k) - 1.0)  # exp(2x) - 1
        out[i] = math.copysign(grown / (grown + 2.0), a[i])


@kernel
def log(out: Floats, a: Floats, n: int) -> None:
    for i in range(n):
        x = a[i]
        tiny = x < 2.0**-1000
        bits = _bits(x * 2.0**100 if tiny else x)
        # x = 2^k (1 + f) with 1 + f between sqrt(1/2) and sqrt(2).
        biased = (bits + (_bits(1.0) - _bits(math.sqrt(0.5)))) >> 52 & 0x7FF
        f = _from_bits(bits - ((biased - 1023) << 52)) - 1.0
        k = _from_bits(_bits(_ROUND) + biased) - _ROUND - (1123.0 if tiny else 1023.0)
        s = f / (2.0 + f)
        small = _fma(s, _fma(s * s, _horner(s * s, _ATANH), -f), k * _LN2[1])
        special = x if x > 0.0 else (-math.inf if x == 0.0 else math.nan)
        out[i] = _fma(k, _LN2[0], f + small) if (x > 0.0) & (x < math.inf) else special


@kernel
def sine(out: Floats, a: Floats, n: int, quarter_turns: int) -> None:
    """sin(a), or cos(a) when one quarter turn is added."""
    huge = 0
    for i in range(n):
        x = a[i]
        huge |= abs(x) > _LARGEST_REDUCED_ANGLE
        rounded = _fma(x, 1 / _HALF_PI[0], _ROUND)
        k = rounded - _ROUND
        r = _fma(-k, _HALF_PI[2], _fma(-k, _HALF_PI[1], _fma(-k, _HALF_PI[0], x)))
        z = r * r
        quadrant = _bits(rounded) + quarter_turns
        odd, even = (
            math.copysign(_fma(r * z, _horner(z, _SIN), r), x if k == 0 else r),
            _fma(z, _horner(z, _COS), 1.0),
        )
        out[i] = _from_bits(_bits(even if quadrant & 1 else odd) ^ ((quadrant & 2) << 62))
    if huge:
        for i in range(n):
            if abs(a[i]) > _LARGEST_REDUCED_ANGLE:
                out[i] = math.cos(a[i]) if quarter_turns else math.sin(a[i])
