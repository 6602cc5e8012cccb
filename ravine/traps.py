"""A scene's trap, and its definition in words."""

from functools import lru_cache

from optim_core.analysis.traps import FoundTrap, Trap, find_trap
from ravine.gallery import gallery
from ravine.scenario import Scenario
from ravine.scene import Ground, default_scenario
from ravine.wording import Words

SCENES = ("saddle", "pure_saddle", "plateau")  # the ones that the escape page offers


def escape_scenario(surface_id: str) -> Scenario:
    """A built-in's scene, with the `steps` of its [trap] table."""
    usual = default_scenario(surface_id)
    return usual.but(steps=gallery()[surface_id].trap.get("steps", usual.steps))


@lru_cache(maxsize=48)
def trap_of(ground: Ground) -> Trap | None:
    """A built-in may state its own region, as `inside` in its file's [trap] table."""
    built_in = ground.spec.built_in
    return find_trap(ground.terrain, built_in.trap.get("inside") if built_in else None)


def definition(ground: Ground, words: Words) -> str:
    """One sentence."""
    trap, built_in = trap_of(ground), ground.spec.built_in
    if isinstance(trap, FoundTrap):
        floor = words("trap.nearest_minimum" if len(trap.minima) else "trap.lowest_in_view")
        flat = words("trap.flat", slope=trap.slope, height=trap.height, floor=floor)
        if len(trap.saddles):
            return words("trap.near_saddles", radius=trap.radius, flat=flat)
        return words("trap.only_flat", flat=flat)
    return built_in.says(words, "trap") if trap and built_in else words("trap.none")
