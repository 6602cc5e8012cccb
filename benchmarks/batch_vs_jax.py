"""Times `ravine.endpoints` beside optax under jax.jit + lax.scan, in float64, on the same cores.

    python benchmarks/batch_vs_jax.py [OPTIMIZER ...]

Both sides do the same work, and their end points are compared. JAX is timed in two layouts,
(runs, 2) and a pair of (runs,) arrays, and the quicker one counts. Compiling is not timed.
"""

import statistics
import sys
import time

import jax
import jax.numpy as jnp
import numpy as np
import optax

import ravine

jax.config.update("jax_enable_x64", True)

RUNS, STEPS, ROUNDS, LR = 16_384, 500, 7, 0.001

SURFACES = {
    "polynomial": (
        "(x^2+y-11)^2 + (x+y^2-7)^2",
        lambda x, y: (x**2 + y - 11) ** 2 + (x + y**2 - 7) ** 2,
    ),
    "exponential": (
        "-exp(-(x-1)^2 - y^2) - 0.5 exp(-(x+1)^2 - 2y^2)",
        lambda x, y: -jnp.exp(-((x - 1) ** 2) - y**2) - 0.5 * jnp.exp(-((x + 1) ** 2) - 2 * y**2),
    ),
    "trigonometric": (
        "20 + x^2 + y^2 - 10cos(2 pi x) - 10cos(2 pi y)",
        lambda x, y: 20 + x**2 + y**2 - 10 * jnp.cos(2 * jnp.pi * x) - 10 * jnp.cos(2 * jnp.pi * y),
    ),
    "typed": (
        "ln(1 + x^2 + 3y^2) + 0.3 tanh(xy) + sqrt(1 + y^2)",
        lambda x, y: jnp.log(1 + x**2 + 3 * y**2) + 0.3 * jnp.tanh(x * y) + jnp.sqrt(1 + y**2),
    ),
    "quadratic": ("0.1x^2 + 2y^2", lambda x, y: 0.1 * x**2 + 2 * y**2),
}

# Ravine's parameters and optax's form of the same rule. Where optax puts eps elsewhere, eps is 0.
OPTIMIZERS = {
    "gd": ({}, optax.sgd(LR)),
    "momentum": ({}, optax.sgd(LR, 0.9)),
    "nesterov": ({}, optax.sgd(LR, 0.9, nesterov=True)),
    "adagrad": ({"eps": 0}, optax.adagrad(LR, initial_accumulator_value=0, eps=0)),
    "adadelta": ({}, optax.adadelta(LR, rho=0.9, eps=1e-6)),
    "rmsprop": ({}, optax.rmsprop(LR, decay=0.9, eps=1e-8, eps_in_sqrt=False)),
    "adam": ({}, optax.adam(LR)),
    "adamax": ({}, optax.adamax(LR)),
    # A large momentum_decay holds mu at beta1, which is optax's Nadam.
    "nadam": ({"momentum_decay": 1e6}, optax.nadam(LR)),
    "adamw": ({}, optax.adamw(LR, weight_decay=0.01)),
    # optax takes the maximum after correcting the bias; with beta2 = 0 the two agree.
    "amsgrad": ({"beta2": 0}, optax.amsgrad(LR, b2=1e-300)),
    "radam": ({"eps": 0}, optax.radam(LR, eps=0)),
    "lion": ({}, optax.lion(LR, weight_decay=0)),
}


def jax_runs(loss, transform, starts):
    """The compiled run in each layout, as a function that returns (runs, 2) end points."""

    def compiled(total, points):
        def step(carry, _):
            position, state = carry
            updates, state = transform.update(jax.grad(total)(position), state, position)
            return (optax.apply_updates(position, updates), state), None

        run = jax.jit(lambda p: jax.lax.scan(step, (p, transform.init(p)), length=STEPS)[0][0])
        return lambda: jax.block_until_ready(run(points))

    return (
        compiled(lambda p: loss(p[:, 0], p[:, 1]).sum(), jnp.asarray(starts)),
        compiled(lambda p: loss(*p).sum(), tuple(jnp.asarray(starts.T))),
    )


def seconds(run):
    begin = time.perf_counter()
    run()
    return time.perf_counter() - begin


def compare(name, formula, loss, starts):
    params, transform = OPTIMIZERS[name]
    scenario = {
        "surface": {"formula": formula},
        "steps": STEPS,
        "runners": [{"optimizer": name, "params": {"lr": LR, **params}}],
    }
    runs = [lambda: ravine.endpoints(scenario, starts), *jax_runs(loss, transform, starts)]
    ours, theirs, _ = (run() for run in runs)
    # Rules that swing across a minimum amplify the last digit, so a few runs may part ways.
    equal = np.mean(np.abs(ours - np.asarray(theirs)).max(axis=1) < 1e-9)
    if not np.median(np.abs(ours - np.asarray(theirs))) < 1e-9:
        sys.exit(f"{name} on {formula}: the results differ")
    best = np.min([[seconds(run) for run in runs] for _ in range(ROUNDS)], axis=0)
    return best[0], min(best[1:]), equal


def main():
    starts = np.random.default_rng(0).uniform(-2, 2, (RUNS, 2))
    ratios = []
    print(f"{'optimizer':10}{'surface':15}{'ravine ms':>10}{'jax ms':>9}{'ratio':>7}{'equal':>9}")
    for name in sys.argv[1:] or OPTIMIZERS:
        for surface, (formula, loss) in SURFACES.items():
            ours, theirs, equal = compare(name, formula, loss, starts)
            ratios.append(theirs / ours)
            times = f"{1e3 * ours:10.1f}{1e3 * theirs:9.1f}"
            print(f"{name:10}{surface:15}{times}{ratios[-1]:7.1f}{equal:9.1%}", flush=True)
    print(f"worst {min(ratios):.1f}x, geometric mean {statistics.geometric_mean(ratios):.1f}x")


if __name__ == "__main__":
    main()
