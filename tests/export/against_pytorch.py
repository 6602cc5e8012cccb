"""Runs exported scripts with real PyTorch, and compares their paths with Ravine's.

python -m tests.export.against_pytorch /path/to/a/python/with/torch
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import ravine
from optim_core.optimizer import catalogue
from optim_core.optimizers.custom import STARTERS
from optim_core.schedules import SCHEDULES
from ravine.export.torch_optimizers import counterpart
from ravine.gallery import gallery

STEPS, TOLERANCE = 30, 1e-8
RUN_ALL = """
import json, runpy, sys
found = [runpy.run_path(name)["paths"] for name in sys.argv[1:]]
print(json.dumps(found))
"""
EVERY_FUNCTION = (
    "x^2 + y^2 + 0.1(sin(x) + cos(y) + tan(x/9) + asin(x/9) + acos(y/9) + atan(x) + sinh(x/2)"
    " + cosh(y/2) + tanh(xy) + erf(x) + sigmoid(y) + softplus(x) + cbrt(x - 7) + sqrt(9 + y)"
    " + ln(9 + x) + exp(-y) + abs(x - 5) + floor(y/50 + 0.5) + sign(x + 9) + min(x, 3) + max(y, -4)"
    " + atan2(y, x + 9) + 2^x + a sin(2) - (-2)^2/x^0 + pi e)"
)


def scenarios():
    every = [{"optimizer": name} for name in catalogue()]
    for name in gallery():
        yield name, {"surface": {"id": name}, "runners": every}
    unusual = {"lr": 0.03, "beta1": 0.7, "beta2": 0.95, "eps": 1e-3, "rho": 0.6, "momentum": 0.5}
    unusual |= {"weight_decay": 0.3, "momentum_decay": 0.2}
    tuned = [
        {
            "optimizer": name,
            "params": {p.name: unusual[p.name] for p in o.params if p.name in unusual},
        }
        for name, o in catalogue().items()
        if o.rate
    ]
    typed = {"surface": {"formula": EVERY_FUNCTION}, "start": [1.3, -2]}
    yield "every function", typed | {"runners": tuned}
    yield "clipped", typed | {"runners": [runner | {"clip": 0.7} for runner in tuned]}
    for kind in SCHEDULES:
        params = {"every": 7} if kind == "step" else {"floor": 0.1} if kind == "cosine" else {}
        schedule = {"schedule": {"kind": kind, "params": params}}
        yield kind, typed | {"runners": [runner | schedule for runner in tuned]}
    rules = [
        *STARTERS.values(),
        "x -= eta*g/t",
        "x -= 0.01g",
        "k1 = grad(x)\nx -= lr*grad(x - lr*k1/2)",
    ]
    others = [{"optimizer": "custom", "rule": rule} for rule in rules]
    others.append({"optimizer": "custom", "rule": rules[1], "clip": 0.5, "schedule": "inverse"})
    others.append({"optimizer": "adam", "params": {"bias_correction": 0}})
    others.append({"optimizer": "nesterov", "params": {"rho": 0}})
    yield "rules", typed | {"runners": others}
    data = {"standardize": True, "holdout": 0.2, "points": [[k, k**1.5] for k in range(20)]}
    fit = {"model": "a x + b", "loss": "ln(cosh(p - y))", "data": data}
    yield "own data", {"surface": fit, "runners": [*every, {"optimizer": "gd", "batch_size": 99}]}
    wild = [{"optimizer": "gd", "params": {"lr": 3}}]
    yield "overflow", {"surface": {"formula": "x^4 + y^4"}, "start": [2, 1], "runners": wild}
    yield "no value", {"surface": {"formula": "x ln(x) + y^2"}, "start": [2, 1], "runners": wild}


def main(python):
    results = {name: ravine.run(scenario | {"steps": STEPS}) for name, scenario in scenarios()}
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{index}.py") for index in range(len(results))]
        for result, file in zip(results.values(), files, strict=True):
            result.export(file)
        output = subprocess.check_output([python, "-c", RUN_ALL, *files], text=True)
    gaps = {}
    for (name, result), paths in zip(
        results.items(), json.loads(output.splitlines()[-1]), strict=True
    ):
        runs = [run for run in result.runners if counterpart(run.runner, "Rule")]
        for run, (label, path) in zip(runs, paths, strict=True):
            alike = len(path) == len(run.path)
            gap = np.max(np.abs(path - run.path) / (1 + np.abs(run.path))) if alike else np.inf
            gaps[name, label] = gap
    beyond = {key: gap for key, gap in gaps.items() if not gap < TOLERANCE}
    print(f"{len(gaps)} runs, median gap {np.median(list(gaps.values())):.1e}")
    print(f"largest gap {max(gaps.values()):.1e}; beyond {TOLERANCE}: {beyond or 'none'}")
    return bool(beyond)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
