"""The one precompiled interpreter that runs every formula. Each instruction is a vector loop."""

import math
from enum import IntEnum, auto

import numpy as np

from optim_core.native import Floats, Ints, Rows, kernel, shift
from optim_core.tape.vector_math import exp, log, sine, tanh

INSTRUCTION = 5  # operation, then the slots of the result and of up to three operands


class Op(IntEnum):
    END = 0
    MUL, ADD, SUB, DIV, COPY, NEG = auto(), auto(), auto(), auto(), auto(), auto()
    MUL_ADD, MUL_SUB, SUB_MUL = auto(), auto(), auto()
    EXP, LOG, SIN, COS, TANH, SQRT = auto(), auto(), auto(), auto(), auto(), auto()
    ABS, SIGN, MIN, MAX, CHAIN, NONNEGATIVE = auto(), auto(), auto(), auto(), auto(), auto()
    POW, CBRT, FLOOR, ERF, TAN, SINH, COSH = auto(), auto(), auto(), auto(), auto(), auto(), auto()
    ASIN, ACOS, ATAN, ATAN2, GATE = auto(), auto(), auto(), auto(), auto()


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
    else:
        for i in range(n):
            out[i] = _rare(op, a[i], b[i])


@kernel
def run_tape(code: Ints, slots: Rows, n: int) -> None:
    """Runs the instructions on the first n entries of each slot."""
    while code[0] != Op.END:
        op, out, a, b, c = code[0], slots[code[1]], slots[code[2]], slots[code[3]], slots[code[4]]
        code = shift(code, INSTRUCTION)
        if op == Op.MUL:
            for i in range(n):
                out[i] = a[i] * b[i]
        elif op == Op.ADD:
            for i in range(n):
                out[i] = a[i] + b[i]
        elif op == Op.SUB:
            for i in range(n):
                out[i] = a[i] - b[i]
        elif op == Op.MUL_ADD:
            for i in range(n):
                out[i] = a[i] * b[i] + c[i]
        elif op == Op.MUL_SUB:
            for i in range(n):
                out[i] = a[i] * b[i] - c[i]
        elif op == Op.SUB_MUL:
            for i in range(n):
                out[i] = c[i] - a[i] * b[i]
        elif op == Op.DIV:
            for i in range(n):
                out[i] = a[i] / b[i]
        elif op == Op.COPY:
            for i in range(n):
                out[i] = a[i]
        elif op == Op.NEG:
            for i in range(n):
                out[i] = -a[i]
        elif op == Op.SQRT:
            for i in range(n):
                out[i] = math.sqrt(a[i])
        elif op == Op.EXP:
            exp(out, a, n)
        elif op == Op.SIN:
            sine(out, a, n, 0)
        elif op == Op.COS:
            sine(out, a, n, 1)
        elif op == Op.LOG:
            log(out, a, n)
        elif op == Op.TANH:
            tanh(out, a, n)
        else:
            _kinked(op, out, a, b, n)
