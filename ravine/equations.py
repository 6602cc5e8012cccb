"""Turns an optimizer's `equation` templates into LaTeX. `Optimizer` describes their notation."""

import re
import unicodedata
from collections.abc import Callable

from optim_core.formula.names import GREEK
from optim_core.optimizer import Optimizer

MARKS = ("fresh", "carried", "rate", "decay")
SLOT = re.compile(r"<(?:(?P<name>[^<>|]+?)(?P<before>-?)|matrix\|(?P<matrix>[^<>]+))>")

_MARK = re.compile(rf"\\({'|'.join(MARKS)})(?=\{{)")
_COMMON = {"x": "x_{#}", "g": "g_{#}", "alpha": r"\alpha_{#}"}
_COMMANDS = {letter: f"\\{name}" for name, letter in GREEK.items()} | {"ε": r"\epsilon"}


def symbol(optimizer: Optimizer, name: str, step: str = "t") -> str:
    """The LaTeX of a row or a parameter, at a step."""
    if pattern := {**_COMMON, **optimizer.state, **optimizer.notes}.get(name):
        return pattern.replace("#", step)
    text = next(param.symbol for param in optimizer.params if param.name == name)
    letter, index = text[0], unicodedata.normalize("NFKC", text[1:])
    return _COMMANDS.get(letter, letter) + (f"_{{{index}}}" if index else "")


def slot_symbol(optimizer: Optimizer, slot: re.Match[str]) -> str:
    return slot["matrix"] or symbol(optimizer, slot["name"], "t-1" if slot["before"] else "t")


def marked(line: str, mark: Callable[[str], str]) -> str:
    """`mark` gives the command to put before the braces of a part of the step."""
    return _MARK.sub(lambda found: mark(found[1]), line)


def filled(line: str, slot: Callable[[re.Match[str]], str], mark: Callable[[str], str]) -> str:
    return SLOT.sub(slot, marked(line, mark))


def symbolic(optimizer: Optimizer, mark: Callable[[str], str] = lambda _: "") -> list[str]:
    """The update's lines, in symbols only."""
    if optimizer.program:  # a typed rule's lines are LaTeX already
        return list(optimizer.equation)

    def slot(found: re.Match[str]) -> str:
        text = slot_symbol(optimizer, found)
        is_raised = found.string[found.end() :].startswith("^") and "^" in text
        return f"{{{text}}}" if is_raised else text

    return [filled(line, slot, mark).replace(r" \cdot ", r" \, ") for line in optimizer.equation]
