"""Each runner in PyTorch's terms: one of its optimizers, a class that is written out, or none."""

from typing import NamedTuple

from optim_core.formula import read_rule
from ravine.export.expressions import Term, Writer, identifiers, number
from ravine.scenario import Runner
from ravine.scenario.runner import Schedule

# The class in torch.optim, its name for rho, and the options that make it this method.
_OWN: dict[str, tuple[str, str, dict[str, object]]] = {
    "gd": ("SGD", "", {}),
    "momentum": ("SGD", "momentum", {}),
    "nesterov": ("SGD", "momentum", {"nesterov": True}),
    "adagrad": ("Adagrad", "", {}),
    "adadelta": ("Adadelta", "rho", {}),
    "rmsprop": ("RMSprop", "alpha", {}),
    "adam": ("Adam", "", {}),
    "adamax": ("Adamax", "", {}),
    "nadam": ("NAdam", "", {}),
    "adamw": ("AdamW", "", {}),
    "amsgrad": ("Adam", "", {"amsgrad": True}),
    "radam": ("RAdam", "", {}),
}
# Element-wise methods that it lacks. Its Adam cannot do without bias correction.
_AS_RULES = {
    "lion": (
        "x -= lr*(sign(beta1*m + (1 - beta1)*g) + weight_decay*x)\nm = beta2*m + (1 - beta2)*g"
    ),
    "adam": (
        "m = beta1*m + (1 - beta1)*g\nv = beta2*v + (1 - beta2)*g^2\nx -= lr*m / (sqrt(v) + eps)"
    ),
}
_FALLING = "{floor} + (1 - {floor}) * (1 + math.cos(math.pi * %s)) / 2"
_FACTORS = {
    "step": "{gamma} ** (t // {every})",
    "exponential": "{gamma} ** t",
    "inverse": "1 / (1 + {decay} * t)",
    "cosine": _FALLING % "t / max(1, STEPS)",
    "warmup_cosine": "(t + 1) / {warmup} if t < {warmup} else\n"
    + _FALLING % "(t - {warmup}) / max(1, STEPS - {warmup})",
}


class Counterpart(NamedTuple):
    maker: str  # the class
    options: dict[str, object]
    definition: list[str]  # of the class, if it is not PyTorch's


def counterpart(runner: Runner, class_name: str) -> Counterpart | None:
    params = dict(runner.params)
    corrected = params.pop("bias_correction", 1) if runner.optimizer == "adam" else 1
    if runner.optimizer in _OWN and corrected:
        name, rho, fixed = _OWN[runner.optimizer]
        options: dict[str, object] = {}
        for key, value in params.items():
            if key in ("beta1", "beta2"):
                options["betas"] = params["beta1"], params["beta2"]
            else:
                options[rho if key == "rho" else key] = value
        if params.get("rho") != 0:  # torch refuses Nesterov without momentum, which is plain SGD
            options |= fixed
        return Counterpart(f"torch.optim.{name}", options, [])
    if rule := runner.rule_text or _AS_RULES.get(runner.optimizer):
        rate = runner.method.rate_name
        definition = _written_out(class_name, rule, params, rate)
        return Counterpart(class_name, {"lr": params.get(rate, 1.0)}, definition)
    return None


def schedule_factor(schedule: Schedule) -> str:
    """For LambdaLR."""
    values = schedule.values
    values |= {name: round(values[name]) for name in values.keys() & {"warmup"}}
    shown = {name: repr(value).removesuffix(".0") for name, value in values.items()}
    return "lambda t: " + _FACTORS[schedule.kind].format(**shown).replace("0 + (1 - 0) * ", "")


def _written_out(class_name: str, text: str, params: dict[str, float], rate: str) -> list[str]:
    rule = read_rule(text)
    aheads = [f"ahead{k + 1}" for k in range(len(rule.look_aheads))]
    constants = [name for name in rule.constants if name != rate]
    taken = ["self", "closure", "point", "group", "lr", "x", "g", "t", *aheads]
    names = identifiers([*constants, *rule.states], taken)
    symbols = {name: Term(name) for name in "xgt"} | {rate: Term("lr", is_tensor=False)}
    symbols |= {name: Term(names[name], is_tensor=False) for name in constants}
    symbols |= {f"state:{name}": Term(names[name]) for name in rule.states}
    symbols |= {f"ahead:{k}": Term(name) for k, name in enumerate(aheads)}
    roots = [*rule.look_aheads, rule.x, *rule.states.values()]
    writer = Writer(rule.graph, roots, symbols)
    for name, root in zip(aheads, rule.look_aheads, strict=True):
        place = writer.expression(root)
        writer.lines += [f"point.data.copy_({place})", f"{name} = closure()"]
    new_x, *new_states = map(writer.expression, roots[len(aheads) :])
    kept = ", ".join(["t", *(names[name] for name in rule.states)])
    step = [
        "(group,) = self.param_groups",
        '(point,), lr = group["params"], group["lr"]',
        *(f"{names[name]} = {number(params[name])}" for name in constants),
        f"[{kept}] = self.kept",
        "x, g = point.data.clone(), closure()",
        *writer.lines,
        f"point.data.copy_({new_x})",
        f"self.kept = [{', '.join(['t + 1', *new_states])}]",
    ]
    first = ", ".join(["torch.ones(2)", *["torch.zeros(2)"] * len(rule.states)])
    return [
        f"class {class_name}(torch.optim.Optimizer):",
        "    def __init__(self, params, lr):",
        '        super().__init__(params, {"lr": lr})',
        f"        self.kept = [{first}]",
        "",
        "    def step(self, closure):",
        *(f"        {line}" for line in step),
    ]
