"""The one precompiled interpreter that runs every formula. Each instruction is a vector loop."""

import math
from enum import IntEnum

import numpy as np

from optim_core.native import Floats, Ints, Rows, kernel, shift
from optim_core.tape.intrinsics import to_bits
from optim_core.tape.vector_math import exp, log, sech2, sine, tanh

# The operation, then slots: of the result, of the rows a, b, c, d, and of the constants p, q, r.
# A row that the operation does not read is a spare one, which it may write to.
INSTRUCTION = 9

Op = IntEnum(
    "Op",
    "END SCALE PRODUCT SUM PRODUCT_SUM TWO_PRODUCTS SQUARE_SUM TWO_SQUARES"
    " DIV SQRT EXP LOG SIN COS TANH SECH2"
    " ABS SIGN MIN MAX CHAIN GATE NONNEGATIVE"
    " POW CBRT FLOOR ERF TAN SINH COSH ASIN ACOS ATAN ATAN2",
    start=0,
)


@kernel
def _rare(op: int, a: float, b: float) -> float:
    """Operations that are library calls, and gain nothing from a loop of their own."""
    if op == Op.POW:
        return math.nan if math.isnan(a) or math.isnan(b) else math.pow(a, b)
    if op == Op.CBRT:
        return float(np.cbrt(a))
    if op == Op.FLOOR:
        return float(np.floor(a))
    if op == Op.ERF:
        return math.erf(a)
    if op == Op.TAN:
        return math.tan(a)
    if op == Op.SINH:
        return math.sinh(a)
    if op == Op.COSH:
        return math.cosh(a)
    if op == Op.ASIN:
        return math.asin(a)
    if op == Op.ACOS:
        return math.acos(a)
    if op == Op.ATAN:
        return math.atan(a)
    return math.atan2(a, b)


@kernel
def _is_uniform(row: Floats, n: int) -> int:
    first, differing = to_bits(row[0]), np.uint64(0)
    for i in range(n):
        differing |= to_bits(row[i]) ^ first
    return int(differing == 0)


@kernel
def _kinked(op: int, out: Floats, a: Floats, b: Floats, n: int) -> None:
    """Operations that choose. Each passes NaN on, so a region with no value stays visible."""
    if op == Op.ABS:
        for i in range(n):
            out[i] = abs(a[i])
    elif op == Op.SIGN:
        for i in range(n):
            out[i] = math.copysign(1.0, a[i]) if abs(a[i]) > 0.0 else a[i]
    elif op == Op.MIN:
        for i in range(n):
            out[i] = b[i] if (b[i] < a[i]) | math.isnan(b[i]) else a[i]
    elif op == Op.MAX:
        for i in range(n):
            out[i] = b[i] if (b[i] > a[i]) | math.isnan(b[i]) else a[i]
    elif op == Op.CHAIN:
        for i in range(n):
            product = a[i] * b[i]
            out[i] = 0.0 if math.isnan(product) & (abs(a[i] + b[i]) == math.inf) else product
    elif op == Op.GATE:
        for i in range(n):
            out[i] = 0.0 if a[i] == 0.0 else a[i] * b[i]
    elif op == Op.NONNEGATIVE:
        for i in range(n):
            out[i] = math.nan if a[i] < 0.0 else a[i]
    elif op == Op.POW and _is_uniform(a, n) and _is_uniform(b, n):  # a typed rule's beta^t
        value = _rare(op, a[0], b[0])
        for i in range(n):
            out[i] = value
    else:
        for i in range(n):
            out[i] = _rare(op, a[i], b[i])


@kernel
def run_tape(code: Ints, slots: Rows, n: int) -> None:
    """Runs the instructions on the first n entries of each slot."""
    while code[0] != Op.END:
        op, out, a, b = code[0], slots[code[1]], slots[code[2]], slots[code[3]]
        c, d = slots[code[4]], slots[code[5]]
        p, q, r = slots[code[6]][0], slots[code[7]][0], slots[code[8]][0]
        code = shift(code, INSTRUCTION)
        if op == Op.SCALE:
            for i in range(n):
                out[i] = p * a[i] + r
        elif op == Op.PRODUCT:
            for i in range(n):
                out[i] = p * (a[i] * b[i]) + r
        elif op == Op.SUM:
            for i in range(n):
                out[i] = p * a[i] + q * b[i] + r
        elif op == Op.PRODUCT_SUM:
            for i in range(n):
                out[i] = p * (a[i] * b[i]) + q * c[i] + r
        elif op == Op.TWO_PRODUCTS:
            for i in range(n):
                out[i] = p * (a[i] * b[i]) + q * (c[i] * d[i]) + r
        elif op == Op.SQUARE_SUM:
            for i in range(n):
                out[i] = a[i] * a[i] + q * c[i] + r
        elif op == Op.TWO_SQUARES:
            for i in range(n):
                out[i] = p * (a[i] * a[i]) + q * (c[i] * c[i]) + r
        elif op == Op.DIV:
            for i in range(n):
                out[i] = a[i] / b[i]
        elif op == Op.SQRT:
            for i in range(n):
                out[i] = math.sqrt(p * a[i] + r)
        elif op == Op.EXP:
            exp(out, a, d, n, p, r)
        elif op == Op.SIN:
            sine(out, a, n, p, r, 0)
        elif op == Op.COS:
            sine(out, a, n, p, r, 1)
        elif op == Op.LOG:
            log(out, a, n, p, r)
        elif op == Op.TANH:
            tanh(out, a, n, p, r)
        elif op == Op.SECH2:
            sech2(out, a, d, n, p, r)
        else:
            _kinked(op, out, a, b, n)
