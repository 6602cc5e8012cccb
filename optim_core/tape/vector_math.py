"""exp, log, tanh, sin and cos as loops without branches, which LLVM turns into vector code.

Numba's own are scalar library calls, and would take most of the time on a wavy surface. Each
function reduces its argument to a small range and sums a polynomial there. The kernels take the
argument as p*a + r, which saves a pass over the row in exp(-x) or cos(2 pi x).
"""

import math

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from optim_core.native import Floats, inline, kernel
from optim_core.tape.intrinsics import each, fma, from_bits, horner, to_bits

_ROUND = 1.5 * 2.0**52  # adding this rounds to a whole number and leaves it in the low bits
_BIAS, _MANTISSA = 1023, np.uint64(52)
# Constants split into doubles whose sum is exact to far more than 53 bits.
_LN2 = (0.6931471805599453, 2.3190468138462996e-17)
_HALF_PI = (1.5707963267948966, 6.123233995736766e-17, -1.4973849048591698e-33)
_LARGEST_REDUCED_ANGLE = 1e9
_SHORT, _LONG = 1, 4  # vectors at once, by the length of the loop's body


def _economized(series: list[float], terms: int, low: float, high: float) -> tuple[float, ...]:
    """Shortens a Taylor series by Chebyshev polynomials, which spread the error over the range."""
    kept = np.array(series)
    for degree in range(len(series) - 1, terms - 1, -1):
        wave = Chebyshev.basis(degree, (low, high)).convert(kind=Polynomial).coef
        kept = (kept - kept[-1] / wave[-1] * wave)[:-1]
    return tuple(kept[::-1].tolist())


# The leading terms are left out, and added last to keep their digits.
_EXP = _economized([1 / math.factorial(k) for k in range(2, 15)], 10, -0.347, 0.347)
_EXP_ODD, _EXP_EVEN = _EXP[::2], _EXP[1::2]
_SIN = _economized([(-1) ** k / math.factorial(2 * k + 1) for k in range(1, 9)], 6, 0, 0.617)
_COS = _economized([(-1) ** k / math.factorial(2 * k) for k in range(1, 10)], 7, 0, 0.617)
_ATANH = _economized([2 / (2 * k + 1) for k in range(1, 12)], 7, 0, 0.0295)


@inline
def _reduce_exp(x: float, bias: int) -> tuple[int, float]:
    """(k + bias in the low bits, rest) with exp(x) = 2^k exp(rest)."""
    rounded = fma(x, 1 / _LN2[0], _ROUND + bias)
    k = rounded - (_ROUND + bias)
    return to_bits(rounded), fma(k, -_LN2[1], fma(k, -_LN2[0], x))


@inline
def _expm1(rest: float) -> float:
    z = rest * rest  # two short chains of operations end sooner than one long one
    return fma(z, fma(rest, horner(z, _EXP_ODD), horner(z, _EXP_EVEN)), rest)


@inline
def _exp(x: float) -> float:
    k, rest = _reduce_exp(-746.0 if x < -746.0 else x, 2 * _BIAS)  # the comparison lets NaN through
    half = k >> np.uint64(1)  # 2^k in two factors reaches the subnormals
    factor = from_bits(half << _MANTISSA)
    return fma(_expm1(rest), factor, factor) * from_bits((k - half) << _MANTISSA)


@inline
def _exp_at(i: int, out: Floats, a: Floats, p: float, r: float) -> None:
    x = p * a[i] + r
    out[i] = _exp(710.0 if x > 710.0 else x)


@inline
def _split(x: float, i: int, rests: Floats, factors: Floats) -> int:
    """Returns a number below 1024 where one factor is enough: from exp(-532) to exp(177)."""
    k, rests[i] = _reduce_exp(x, _BIAS)
    factors[i] = from_bits(k << _MANTISSA)
    return k - to_bits(_ROUND + _BIAS - 768)


@inline
def _split_at(i: int, rests: Floats, factors: Floats, a: Floats, p: float, r: float) -> int:
    return _split(p * a[i] + r, i, rests, factors)


@inline
def _join_at(i: int, rests: Floats, factors: Floats) -> None:
    rests[i] = fma(_expm1(rests[i]), factors[i], factors[i])


@inline
def _split_decay_at(i: int, rests: Floats, factors: Floats, a: Floats, p: float, r: float) -> int:
    return _split(-2.0 * abs(p * a[i] + r), i, rests, factors)


@inline
def _sech2(decay: float) -> float:
    return 4.0 * decay / ((1.0 + decay) * (1.0 + decay))


@inline
def _join_sech2_at(i: int, rests: Floats, factors: Floats) -> None:
    rests[i] = _sech2(fma(_expm1(rests[i]), factors[i], factors[i]))


@inline
def _sech2_at(i: int, out: Floats, a: Floats, p: float, r: float) -> None:
    out[i] = _sech2(_exp(-2.0 * abs(p * a[i] + r)))


@inline
def _tanh_at(i: int, out: Floats, a: Floats, p: float, r: float) -> None:
    x = p * a[i] + r
    k, rest = _reduce_exp(40.0 if abs(x) > 20.0 else 2.0 * abs(x), _BIAS)
    factor = from_bits(k << _MANTISSA)
    grown = fma(factor, _expm1(rest), factor - 1.0)  # exp(2|x|) - 1
    out[i] = math.copysign(grown / (grown + 2.0), x)


@inline
def _log_at(i: int, out: Floats, a: Floats, p: float, r: float) -> None:
    x = p * a[i] + r
    tiny = x < 2.0**-1000
    bits = to_bits(x * 2.0**100 if tiny else x)
    # x = 2^k (1 + f) with 1 + f between sqrt(1/2) and sqrt(2).
    biased = (bits + (to_bits(1.0) - to_bits(math.sqrt(0.5)))) >> _MANTISSA
    f = from_bits(bits - (biased << _MANTISSA) + to_bits(1.0)) - 1.0
    k = from_bits(to_bits(_ROUND) + biased) - (_ROUND + _BIAS) - (100.0 if tiny else 0.0)
    s = f / (2.0 + f)
    small = fma(s, fma(s * s, horner(s * s, _ATANH), -f), k * _LN2[1])
    special = x if x > 0.0 else (-math.inf if x == 0.0 else math.nan)
    out[i] = fma(k, _LN2[0], f + small) if (x > 0.0) & (x < math.inf) else special


@inline
def _sine_at(i: int, out: Floats, a: Floats, p: float, r: float, quarter_turns: int) -> int:
    """Returns 2^30 or more if the angle may be too large to reduce."""
    x = p * a[i] + r
    rounded = fma(x, 1 / _HALF_PI[0], _ROUND)
    k = rounded - _ROUND
    # The signs here, and the + 0.0, are arranged so that sin(-0) is -0.
    angle = fma(_ROUND - rounded, _HALF_PI[2], fma(k, -_HALF_PI[1], fma(k, -_HALF_PI[0], x)))
    z = angle * angle
    odd, even = fma(fma(angle, z, 0.0), horner(z, _SIN), angle), fma(z, horner(z, _COS), 1.0)
    quadrant = to_bits(rounded) + np.uint64(quarter_turns)
    sign = quadrant >> np.uint64(1) << np.uint64(63)
    out[i] = from_bits(to_bits(even if quadrant & np.uint64(1) else odd) ^ sign)
    return to_bits(rounded) - to_bits(_ROUND - 2**29)


@kernel
def exp(out: Floats, a: Floats, spare: Floats, n: int, p: float, r: float) -> None:
    """Two short loops beat the one that takes any argument, and give the same digits."""
    if each(n, _split_at, (out, spare, a, p, r), _SHORT) < 1024:
        each(n, _join_at, (out, spare), _SHORT)
    else:
        each(n, _exp_at, (out, a, p, r), _LONG)


@kernel
def sech2(out: Floats, a: Floats, spare: Floats, n: int, p: float, r: float) -> None:
    """1 - tanh^2, without its cancelling."""
    if each(n, _split_decay_at, (out, spare, a, p, r), _SHORT) < 1024:
        each(n, _join_sech2_at, (out, spare), _SHORT)
    else:
        each(n, _sech2_at, (out, a, p, r), _LONG)


@kernel
def tanh(out: Floats, a: Floats, n: int, p: float, r: float) -> None:
    each(n, _tanh_at, (out, a, p, r), _LONG)


@kernel
def log(out: Floats, a: Floats, n: int, p: float, r: float) -> None:
    each(n, _log_at, (out, a, p, r), _LONG)


@kernel
def sine(out: Floats, a: Floats, n: int, p: float, r: float, quarter_turns: int) -> None:
    """sin, or cos when one quarter turn is added."""
    if each(n, _sine_at, (out, a, p, r, quarter_turns), _LONG) >= 2**30:
        for i in range(n):
            x = p * a[i] + r
            if abs(x) > _LARGEST_REDUCED_ANGLE:
                out[i] = math.cos(x) if quarter_turns else math.sin(x)
