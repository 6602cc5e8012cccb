"""Scenes and helpers that several benchmarks use."""

import sys

import numpy as np
import psutil

from ravine.scene import resolve
from tests.browser.driving import ROOT, Server

FIRST_ORDER = (
    *("gd", "momentum", "nesterov", "adagrad", "adadelta"),
    *("rmsprop", "adam", "adamax", "nadam", "amsgrad"),
)


def race(surface="ellipse", runners=10, steps=1000):
    names = (FIRST_ORDER * 3)[:runners]
    surface = {"id": surface} if isinstance(surface, str) else surface
    return resolve(
        {"surface": surface, "steps": steps, "runners": [{"optimizer": n} for n in names]}
    )


def peer(name, **env):
    """A plain Streamlit app from benchmarks/peers, with the same settings for a quiet start."""
    command = [sys.executable, "-m", "streamlit", "run", f"benchmarks/peers/{name}.py"]
    return Server(
        command=[*command, "--server.headless=true", "--server.port"],
        env=env | {"PYTHONPATH": str(ROOT)},
    )


def spread(milliseconds):
    median, p95 = np.percentile(milliseconds, [50, 95])
    return f"median {median:6.1f} ms, p95 {p95:6.1f} ms (n={len(milliseconds)})"


def megabytes(pid):
    return psutil.Process(pid).memory_info().rss / 1e6
