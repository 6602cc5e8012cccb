"""Which runners are shown side by side."""

from ravine.scenario import Runner, Scenario
from ravine.scene import Scene, resolve

# Each differs from its partner in one idea.
PRESETS = (
    ("gd", "momentum"),
    ("momentum", "nesterov"),
    ("adagrad", "rmsprop"),
    ("rmsprop", "adam"),
    ("adagrad", "full_adagrad"),
    ("steepest", "cg"),
    ("newton", "bfgs"),
)


def shown(scenario: Scenario) -> list[int]:
    """The indices of the one or two runners on show. Others stand in for any that have gone."""
    styles = [runner.style for runner in scenario.runners]
    wanted = scenario.view.compared or [-1, -1]
    spare = (index for index, style in enumerate(styles) if style not in wanted)
    found = (styles.index(style) if style in styles else next(spare, None) for style in wanted)
    return list(dict.fromkeys(index for index in found if index is not None))


def _rival(scene: Scene, optimizer: str, partner: Runner | None) -> Runner:
    """It takes its partner's settings, so that the two differ in the rule alone where they can."""
    runner = Runner(optimizer=optimizer)
    if partner is None:
        return runner
    method, rate = runner.method, runner.method.rate_name
    own = {param.name for param in method.params} - {rate}
    params = {name: value for name, value in partner.params.items() if name in own}
    runner = runner.but(params=params, batch_size=partner.batch_size, clip=partner.clip)
    if method.stability and partner.method.stability:  # their rates mean the same
        params[rate] = min(partner.params[rate], scene.params(runner)[rate])
    return runner.but(params=params)


def comparing(scenario: Scenario, optimizers: tuple[str, str]) -> Scenario:
    """Shows the first runner of each optimizer. One is added where there is none."""
    present = {runner.optimizer: runner for runner in reversed(scenario.runners)}
    added = [
        _rival(Scene(scenario), name, present.get(other))
        for name, other in (optimizers, optimizers[::-1])
        if name not in present
    ]
    grown = resolve(scenario.but(runners=[*scenario.runners, *added]))
    styles = {runner.optimizer: runner.style for runner in reversed(grown.runners)}
    return grown.but(view=grown.view.but(compared=[styles[name] for name in optimizers]))
