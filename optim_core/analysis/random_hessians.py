"""How often a random symmetric matrix is positive definite, and so the Hessian of a minimum."""

import math

import numpy as np

# The share by dimension, where a short closed form is known.
EXACT = {1: 1 / 2, 2: (2 - math.sqrt(2)) / 4, 3: (math.pi - 2 * math.sqrt(2)) / (4 * math.pi)}


def count_minima(dimensions: int, samples: int, seed: int) -> list[int]:
    """For n = 1 to `dimensions`, how many of the matrices (A + A^T) / 2 are positive definite.

    A has independent standard normal entries. Each matrix grows by a row and a column at a time,
    and so does its Cholesky factor. One that has failed cannot recover, so few stay to grow.
    """
    random = np.random.default_rng(seed)
    factors = np.empty((samples, 0, 0))
    counts = []
    for n in range(dimensions):
        row = random.normal(0, math.sqrt(0.5), (len(factors), n))
        for k in range(n):
            row[:, k] -= (factors[:, k, :k] * row[:, :k]).sum(axis=1)
            row[:, k] /= factors[:, k, k]
        pivot = random.normal(size=len(factors)) - (row**2).sum(axis=1)
        kept = pivot > 0
        factors = np.pad(factors[kept], ((0, 0), (0, 1), (0, 1)))
        factors[:, n, :n], factors[:, n, n] = row[kept], np.sqrt(pivot[kept])
        counts.append(len(factors))
    return counts


def upper_bound(samples: int) -> float:
    """The largest share that, with 95% confidence, could give no hit in so many samples."""
    return -math.expm1(math.log(0.05) / samples)
