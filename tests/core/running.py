"""Short ways to run one runner."""

import ravine
from optim_core import simulation
from optim_core.surface import Surface, formula_program
from ravine.scene import Scene


def scenario(formula, start, steps, optimizer, params=None, runner=None, **fields):
    surface = {"formula": formula} if isinstance(formula, str) else formula
    runners = [{"optimizer": optimizer, "params": params or {}, **(runner or {})}]
    return {"surface": surface, "start": list(start), "steps": steps, "runners": runners, **fields}


def run(*arguments, **fields):
    return ravine.run(scenario(*arguments, **fields)).runners[0]


def explain(*arguments, **fields):
    scene = Scene(scenario(*arguments, **fields))
    return simulation.explain(scene.surface, scene.plan(scene.given.runners[0]))


def surface(formula, **constants):
    return Surface(formula_program(formula), constants)
