"""Reads typed surfaces, models, losses and update rules into expression graphs."""

from optim_core.formula.fit import read_loss, read_model
from optim_core.formula.names import symbol_latex, symbol_text
from optim_core.formula.readings import Note, Reading, RuleReading
from optim_core.formula.rule import read_rule
from optim_core.formula.surface import read_formula

__all__ = [
    "Note",
    "Reading",
    "RuleReading",
    "read_formula",
    "read_loss",
    "read_model",
    "read_rule",
    "symbol_latex",
    "symbol_text",
]
