"""Records paths from PyTorch and optax in peers.npz, for test_peers.py. Needs the `peers` group.

python tests/core/make_fixtures.py
"""

import json
from pathlib import Path

import jax
import numpy as np
import optax
import torch
from torch import optim
from torch.optim import lr_scheduler as schedulers

jax.config.update("jax_enable_x64", True)

STEPS = 50
# The formula as typed, the same in an array library m, and a start.
SURFACES = {
    "valley": (
        "0.5x^2 + 2y^2 + 0.8xy",
        lambda m, x, y: x**2 / 2 + 2 * y**2 + 0.8 * x * y,
        [-5, -2],
    ),
    "banana": ("(1-x)^2 + 2(y-x^2)^2", lambda m, x, y: (1 - x) ** 2 + 2 * (y - x**2) ** 2, [-1, 2]),
    "waves": (
        "sin(2x) cos(y) - exp(-x^2 - y^2) + ln(1 + x^2) + tanh(xy)",
        lambda m, x, y: (
            m.sin(2 * x) * m.cos(y) - m.exp(-(x**2) - y**2) + m.log(1 + x**2) + m.tanh(x * y)
        ),
        [1.3, 0.6],
    ),
}

BETAS = {"lr": 0.03, "beta1": 0.7, "beta2": 0.95, "eps": 1e-3}
# For each of ours: the peer, and two sets of parameters. Those left out test the defaults.
TORCH = {
    "gd": (optim.SGD, {"lr": 0.01}, {"lr": 0.04}),
    "momentum": (optim.SGD, {"lr": 0.01, "rho": 0.9}, {"lr": 0.03, "rho": 0.4}),
    "nesterov": (optim.SGD, {"lr": 0.01, "rho": 0.9}, {"lr": 0.03, "rho": 0.4}),
    "adagrad": (optim.Adagrad, {"lr": 0.1}, {"lr": 0.4, "eps": 0.01}),
    "adadelta": (optim.Adadelta, {"lr": 1.0}, {"lr": 0.6, "rho": 0.7, "eps": 1e-3}),
    "rmsprop": (
        optim.RMSprop,
        {"lr": 0.01, "rho": 0.99},
        {"lr": 0.005, "rho": 0.8, "eps": 1e-3, "momentum": 0.6},
    ),
    "adam": (optim.Adam, {"lr": 0.1}, BETAS),
    "adamax": (optim.Adamax, {"lr": 0.1}, BETAS),
    "nadam": (optim.NAdam, {"lr": 0.1}, BETAS | {"momentum_decay": 0.2}),
    "adamw": (optim.AdamW, {"lr": 0.1}, BETAS | {"weight_decay": 0.3}),
    "amsgrad": (optim.Adam, {"lr": 0.1}, BETAS),
    "radam": (optim.RAdam, {"lr": 0.02}, BETAS),
}
OPTAX = {
    "lion": (
        lambda lr, beta1=0.9, beta2=0.99, weight_decay=0: optax.lion(
            lr, beta1, beta2, weight_decay=weight_decay
        ),
        {"lr": 0.05},
        {"lr": 0.03, "beta1": 0.6, "beta2": 0.9, "weight_decay": 0.3},
    ),
    "prodigy": (
        lambda lr, beta1=0.9, beta2=0.999, eps=1e-8, d0=1e-6: optax.contrib.prodigy(
            lr, (beta1, beta2), eps=eps, estim_lr0=d0
        ),
        {"lr": 1.0},
        BETAS | {"lr": 0.5, "d0": 1e-3},
    ),
}
SCHEDULES = {
    "step": ({"every": 7, "gamma": 0.6}, lambda o: schedulers.StepLR(o, 7, 0.6)),
    "exponential": ({"gamma": 0.93}, lambda o: schedulers.ExponentialLR(o, 0.93)),
    "inverse": ({"decay": 0.2}, lambda o: schedulers.LambdaLR(o, lambda t: 1 / (1 + 0.2 * t))),
    "cosine": ({"floor": 0.1}, lambda o: cosine(o, STEPS)),
    "warmup_cosine": (
        {"warmup": 10, "floor": 0.1},
        lambda o: schedulers.SequentialLR(
            o, [schedulers.LinearLR(o, 1 / 10, total_iters=9), cosine(o, STEPS - 10)], [10]
        ),
    ),
}


def cosine(optimizer, steps):
    return schedulers.CosineAnnealingLR(optimizer, steps, 0.1 * optimizer.defaults["lr"])


def torch_options(name, params):
    rho = {"rmsprop": "alpha", "adadelta": "rho"}.get(name, "momentum")
    options = {rho if key == "rho" else key: value for key, value in params.items()}
    if "beta1" in options:
        options["betas"] = options.pop("beta1"), options.pop("beta2")
    return options | ({name: True} if name in ("nesterov", "amsgrad") else {})


def torch_path(runner, loss, start):
    name = runner["optimizer"]
    point = torch.tensor(start, dtype=torch.float64, requires_grad=True)
    optimizer = TORCH[name][0]([point], **torch_options(name, runner["params"]))
    scheduler = "schedule" in runner and SCHEDULES[runner["schedule"]["kind"]][1](optimizer)
    path = [point.tolist()]
    for _ in range(STEPS):
        optimizer.zero_grad()
        loss(torch, *point).backward()
        if "clip" in runner:
            torch.nn.utils.clip_grad_norm_([point], runner["clip"])
        optimizer.step()
        if scheduler:
            scheduler.step()
        path.append(point.tolist())
    return path


def optax_path(runner, loss, start):
    transform = OPTAX[runner["optimizer"]][0](**runner["params"])
    gradient = jax.jit(jax.grad(lambda point: loss(jax.numpy, *point)))
    path = [jax.numpy.array(start, float)]
    state = transform.init(path[0])
    for _ in range(STEPS):
        step, state = transform.update(gradient(path[-1]), state, path[-1])
        path.append(path[-1] + step)
    return path


def runners():
    for name, (_, *settings) in (TORCH | OPTAX).items():
        for params in settings:
            yield {"optimizer": name, "params": params}
    for name in ("momentum", "adamw"):
        plain = {"optimizer": name, "params": TORCH[name][2]}
        yield plain | {"clip": 0.7}
        for kind, (params, _) in SCHEDULES.items():
            yield plain | {"schedule": {"kind": kind, "params": params}}


def main():
    torch.set_default_dtype(torch.float64)  # NAdam keeps its product of momenta in this type
    scenarios, paths = [], []
    for runner in runners():
        for formula, loss, start in SURFACES.values():
            scenario = {"surface": {"formula": formula}, "start": start, "steps": STEPS}
            scenarios.append(json.dumps(scenario | {"runners": [runner]}))
            peer = torch_path if runner["optimizer"] in TORCH else optax_path
            paths.append(peer(runner, loss, start))
    np.savez_compressed(Path(__file__).with_name("peers.npz"), scenarios=scenarios, paths=paths)


if __name__ == "__main__":
    main()
