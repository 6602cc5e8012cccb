"""The words around a map."""

from collections import defaultdict

from optim_core.parameter import Parameter
from ravine.maps.atlas import Atlas, Pane, parameter_for
from ravine.maps.options import MEMORY, RATE
from ravine.maps.sheet import Sheet
from ravine.result import runner_labels
from ravine.wording import Words


def percent(share: float) -> str:
    """It says 0% and 100% only where they are exact."""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def axis_name(name: str, words: Words) -> str:
    key = "maps.memory" if name == MEMORY else f"param.{name}"
    return words(key) if key in words else name


def symbol(param: Parameter) -> str:
    return param.symbol or param.name


def axis_titles(atlas: Atlas, words: Words) -> list[str]:
    if not atlas.options.axes:
        variables = atlas.scene.given.surface.reading.variables
        return [words("maps.start_of", variable=variable) for variable in variables]
    titles = []
    for place, name in enumerate(atlas.options.axes):
        symbols = " / ".join(dict.fromkeys(symbol(pane.params[place]) for pane in atlas.panes))
        titles.append(f"{axis_name(name, words)} {symbols}" if name == RATE else symbols)
    return titles


def pane_title(atlas: Atlas, pane: Pane, label: str) -> str:
    """With the parameter's symbol, if the runners differ in what an axis varies."""
    differing = [
        symbol(param)
        for place, param in enumerate(pane.params)
        if len({other.params[place].name for other in atlas.panes}) > 1
    ]
    return f"{label} ({', '.join(differing)})" if differing else label


def headline(atlas: Atlas, sheet: Sheet, words: Words) -> str:
    key = "best" if atlas.minima else "diverged"
    return words(f"maps.share.{key}", share=percent(sheet.shares[key]))


def lacking(atlas: Atlas, words: Words) -> str:
    """Which runners have no map, and why."""
    scenario, axes = atlas.scene.given, atlas.options.axes
    labels, groups = runner_labels(scenario, words), defaultdict(list)
    for index in atlas.lacking:
        method = scenario.runners[index].method
        # With both at hand, the two axes are one parameter, and it is the second that is missing.
        missing = next((name for name in axes if not parameter_for(method, name)), axes[-1])
        groups[axis_name(missing, words)].append(labels[index])
    return " ".join(
        words("maps.lacking", runners=words("maps.between_names").join(names), wanted=wanted)
        for wanted, names in groups.items()
    )
