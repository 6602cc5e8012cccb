"""Reads the model and the per-sample loss of a fit to data."""

from dataclasses import replace

from optim_core.errors import InputError
from optim_core.formula.definition import Definition
from optim_core.formula.names import indexed, symbol_text
from optim_core.formula.readings import Note, Reading
from optim_core.formula.surface import refuse_lost_superscripts

_PREDICTIONS = ("p", "y_hat", "pred", "prediction", "y_pred", "ypred", "p_i", "y_hat_i")
_TARGETS = ("y", "target", "y_true", "ytrue", "label", "y_i")


def read_model(text: str) -> Reading:
    """The feature is the symbol "input", and the two parameters are "x" and "y"."""
    definition = Definition(text, {"x", "X", "t"})
    free = definition.free
    refuse_lost_superscripts({n: use for n, use in free.items() if n.startswith("x_")}, [])
    feature = next((name for name in ("x", "x_i", "t") if name in free), None)
    if feature is None:
        raise InputError("model_no_feature", 0)
    if "y" in free:
        raise InputError("model_uses_target", free["y"].start)
    in_order = dict.fromkeys([*(name.text for name in definition.parameters), *free])
    parameters = [name for name in in_order if name in free and name != feature]
    if len(parameters) != 2:
        position = free[parameters[2]].start if parameters[2:] else 0
        names = ", ".join(map(symbol_text, parameters)) or "—"
        raise InputError("model_parameters", position, count=len(parameters), names=names)
    one, other = map(indexed, parameters)
    if one and other and one[0] == other[0] and one > other:
        parameters.reverse()
    first, second = map(symbol_text, parameters)
    roles = {feature: "input", parameters[0]: "x", parameters[1]: "y"}
    reading = definition.reading(roles, (first, second))
    note = Note("formula_variables", {"first": first, "second": second})
    return replace(reading, notes=(note, *reading.notes))


def read_loss(text: str) -> Reading:
    """The loss of one sample, in the symbols "prediction" and "target"."""
    definition = Definition(text, {*_PREDICTIONS, *_TARGETS, "Y"})
    roles = dict.fromkeys(_PREDICTIONS, "prediction") | dict.fromkeys(_TARGETS, "target")
    for name, use in definition.free.items():
        if name not in roles:
            raise InputError("loss_unknown_name", use.start, name=symbol_text(name))
    shown = next((name for name in definition.free if name in _PREDICTIONS), "p")
    reading = definition.reading(roles, (symbol_text(shown), "y"))
    if "prediction" not in reading.graph.symbols(reading.root):
        raise InputError("loss_no_prediction", 0)
    return reading
