"""Loads or compiles every kernel ahead of need. It also runs as `python -m ravine.server.warm`."""

import threading

from optim_core.optimizer import catalogue
from ravine.scenario import Runner
from ravine.scene import default_scenario
from ravine.stage.frame import Request, build, standard_parts
from ravine.wording import Words

first_scene_ready = threading.Event()


def warm_up() -> None:
    notice = threading.Timer(2.0, print, [Words()("server.compiling")], {"flush": True})
    notice.daemon = True
    notice.start()
    try:
        build(Request(default_scenario(), Words()), standard_parts())
    finally:
        notice.cancel()
        first_scene_ready.set()
    threading.Event().wait(1.5)  # the first visitor's page comes first
    for explaining in (False, True):
        for name in catalogue():
            _ = Runner(optimizer=name).method.kernel(explaining).address


if __name__ == "__main__":
    warm_up()
