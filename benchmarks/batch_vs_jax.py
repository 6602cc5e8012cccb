"""Times `ravine.endpoints` beside optax under jax.jit + lax.scan, in float64, on the same cores.

    python -m benchmarks.batch_vs_jax [OPTIMIZER ...]

Both sides do the same work. JAX is timed in two layouts, (runs, 2) and a pair of (runs,) arrays,
and the quicker one counts. Each figure is the best of several calls; compiling is not timed.

Every run must agree to 1e-9 after 20 steps, and most after all 500; "equal" is their share. It is
below 100% where a rule swings across a minimum, which amplifies the last digit.
"""

import statistics
import sys
import timeit

import jax
import jax.numpy as jnp
import numpy as np
import optax

import ravine

jax.config.update("jax_enable_x64", True)

RUNS, STEPS, EARLY_STEPS, LR = 16_384, 500, 20, 0.001
SECONDS_PER_FIGURE = 0.2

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


def jax_run(loss, transform, starts, steps, paired):
    """The compiled run in one of the two layouts."""
    points = tuple(jnp.asarray(starts.T)) if paired else jnp.asarray(starts)
    gradient = jax.grad(lambda p: (loss(*p) if paired else loss(p[:, 0], p[:, 1])).sum())

    def step(carry, _):
        position, state = carry
        updates, state = transform.update(gradient(position), state, position)
        return (optax.apply_updates(position, updates), state), None

    run = jax.jit(lambda p: jax.lax.scan(step, (p, transform.init(p)), length=steps)[0][0])
    return lambda: jax.block_until_ready(run(points))


def ravine_run(formula, name, starts, steps):
    runner = {"optimizer": name, "params": {"lr": LR, **OPTIMIZERS[name][0]}}
    scenario = {"surface": {"formula": formula}, "steps": steps, "runners": [runner]}
    return lambda: ravine.endpoints(scenario, starts)


def timed(run):
    """The result and the best time. Calls come in a row, so the other side's threads are idle."""
    result, times = run(), []
    while len(times) < 2 or sum(times) < SECONDS_PER_FIGURE:
        times += timeit.repeat(run, number=1, repeat=1)
    return np.asarray(result), min(times)


def share_equal(ours, theirs):
    return np.mean(np.abs(ours - theirs).max(axis=1) < 1e-9)


def compare(name, formula, loss, starts):
    transform = OPTIMIZERS[name][1]
    ours, our_time = timed(ravine_run(formula, name, starts, STEPS))
    theirs, stacked_time = timed(jax_run(loss, transform, starts, STEPS, paired=False))
    _, paired_time = timed(jax_run(loss, transform, starts, STEPS, paired=True))
    early = share_equal(
        ravine_run(formula, name, starts, EARLY_STEPS)(),
        jax_run(loss, transform, starts, EARLY_STEPS, paired=False)(),
    )
    equal = share_equal(ours, theirs)
    if early < 1 or equal < 0.5:
        sys.exit(f"{name} on {formula}: the results differ ({early:.2%}, then {equal:.2%} equal)")
    return our_time, min(stacked_time, paired_time), equal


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
