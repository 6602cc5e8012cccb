"""Loads or compiles every kernel ahead of need. It also runs as `python -m ravine.server.warm`."""

import importlib
import pkgutil
import threading
import time

import optim_core
from optim_core.native import Kernel
from optim_core.optimizer import catalogue
from ravine.scenario import Runner
from ravine.scene import default_scenario
from ravine.stage.frame import Request, build, import_everything, standard_parts
from ravine.stage.pack import Packer
from ravine.wording import Words

first_scene_ready = threading.Event()


def _every_kernel() -> list[Kernel]:
    """Those that a visitor is likely to need first come first."""
    methods = [Runner(optimizer=name).method for name in catalogue()]
    kernels = [method.kernel(False, shared) for shared in (True, False) for method in methods]
    for module in pkgutil.walk_packages(optim_core.__path__, "optim_core."):
        members = vars(importlib.import_module(module.name)).values()
        kernels += [member for member in members if isinstance(member, Kernel)]
    return kernels + [method.kernel(explaining=True) for method in methods]


def warm_up() -> None:
    notice = threading.Timer(2.0, print, [Words()("server.compiling")], {"flush": True})
    notice.daemon = True
    notice.start()
    try:
        Packer().pack(build(Request(default_scenario(), Words()), standard_parts()))
    finally:
        notice.cancel()
        first_scene_ready.set()
    time.sleep(2)  # the first visitor's page comes first
    import_everything()
    for kernel in _every_kernel():
        _ = kernel.address


if __name__ == "__main__":
    warm_up()
