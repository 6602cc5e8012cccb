"""Noise and shuffles as pure functions of (seed, step).

No generator is carried along, so a run draws the same numbers on any thread, in any lane and
beside any other run. Saved links depend on these exact numbers.
"""

import math

import numpy as np

from optim_core.native import Floats, inline, kernel

_NOISE, _SHUFFLE = 1, 2  # separate streams
_FEISTEL_ROUNDS = 6


@inline
def _mix(key: int, value: int) -> int:
    """SplitMix64's output for the state key + (value + 1) * its increment."""
    z = np.uint64(key) + (np.uint64(value) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(z ^ (z >> np.uint64(31)))  # type: ignore[return-value]


@inline
def _uniform(key: int, value: int) -> float:
    """In (0, 1]."""
    return ((_mix(key, value) & (2**53 - 1)) + 1) * 2.0**-53


@kernel
def normal_pair(seed: int, step: int, out: Floats) -> None:
    """Two independent standard normal numbers, by Box and Muller's transform."""
    key = _mix(_mix(seed, _NOISE), step)
    radius = math.sqrt(-2.0 * math.log(_uniform(key, 0)))
    angle = 2.0 * math.pi * _uniform(key, 1)
    out[0], out[1] = radius * math.cos(angle), radius * math.sin(angle)


@kernel
def shuffled(seed: int, epoch: int, count: int, place: int) -> int:
    """The sample at `place` in the epoch's order of `count` samples.

    A Feistel network permutes the numbers below a power of four. Applying it again until the
    result is below `count` permutes the samples, without storing their order.
    """
    key = _mix(_mix(seed, _SHUFFLE), epoch)
    bits = 3  # narrower halves mix measurably unevenly in so few rounds
    while 1 << 2 * bits < count:
        bits += 1
    mask = (1 << bits) - 1
    while True:
        left, right = place >> bits, place & mask
        for turn in range(_FEISTEL_ROUNDS):
            left, right = right, (left + _mix(key, right << 3 | turn)) & mask
        place = left << bits | right
        if place < count:
            return place
