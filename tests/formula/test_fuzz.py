"""Whatever is typed, the result is a sound graph or a worded InputError.

For a longer run: python -m tests.formula.test_fuzz COUNT [SEED]
"""

import random
import re
import sys
from pathlib import Path

import pytest

from optim_core.errors import InputError
from optim_core.formula import RuleReading, read_formula, read_loss, read_model, read_rule
from optim_core.formula.functions import SPELLINGS as FUNCTIONS
from optim_core.formula.symbols import SYMBOLS
from optim_core.graph import BINARY, UNARY
from ravine.wording import LANGUAGES, entries
from tests.formula.test_rules import RULES
from tests.formula.test_surfaces import REFUSALS, SPELLINGS

ROOT = Path(__file__).parents[2]
WORDING = [entries(language) for language in LANGUAGES]
SEEDS = {
    read_formula: [text.replace("▸", "") for text, _ in SPELLINGS + REFUSALS],
    read_rule: [text for texts in RULES.values() for text in texts],
    read_model: ["y = a sin(b x)", "f(x; w1, w2) = w2 tanh(w1 x)", "z = wt + b; σ(z)"],
    read_loss: [r"L(\hat y, y) = (ŷ - y)^2", "-y log p - (1-y) log(1-p)"],
}
PIECES = [
    *SYMBOLS,
    *FUNCTIONS,
    *"xyxyabetgpvw0123456789()()[]{}||^^__,,..==  \n\\#'²⁻₁ₜ½θσΔ∇。…\u0302\u200b\ud800\0",
    *[r"\hat", r"\mathbf{", r"\sqrt", r"\left", r"\log_", "lambda ", "def ", "min=", "grad", "pi"],
]


def mutated(generator, seeds):
    text = generator.choice(seeds) if generator.random() < 0.8 else ""
    for _ in range(generator.randint(1, 3 if text else 8)):
        other = generator.choice(seeds)
        cut = generator.randint(0, len(other))
        insertion = generator.choices(
            [generator.choice(PIECES), other[cut : cut + 8], "", chr(generator.randrange(0x3400))],
            [12, 4, 3, 1],
        )[0]
        at = generator.randint(0, len(text))
        text = text[:at] + insertion + text[at + generator.choice([0, 0, 1, 3]) :]
    return text


def check(read, text):
    """The reading, if there is one."""
    try:
        reading = read(text)
    except InputError as error:
        check_error(error, text)
        return None
    for wording in WORDING:
        assert all(wording[f"note.{note.code}"].format(**note.details) for note in reading.notes)
    if isinstance(reading, RuleReading):
        roots, latex = [reading.x, *reading.states.values()], "".join(reading.latex)
        given = {"x", "g", "t", *(f"state:{name}" for name in reading.states)}
        given |= {f"ahead:{k}" for k in range(len(reading.look_aheads))}
    else:
        roots, latex = [reading.root], reading.latex
        given = {"prediction", "target"} if read is read_loss else {"x", "y", "input"}
    assert given.isdisjoint(reading.constants)
    assert set(reading.graph.symbols(*roots)) <= given.union(reading.constants)
    for op, args, _ in reading.graph.nodes:
        assert op in ({"number", "symbol"}, UNARY, BINARY)[len(args)]
    assert re.fullmatch(r"[A-Za-z0-9\\{}()\[\]|^_+\-=,. ]+", latex)
    assert latex.count("{") == latex.count("}")
    return reading


def check_error(error, text):
    assert 0 <= error.position <= len(text)
    assert all(wording[f"error.{error.code}"].format(**error.details) for wording in WORDING)


def fuzz(read, count, seed):
    generator, accepted = random.Random(seed), 0
    for _ in range(count):
        text = mutated(generator, SEEDS[read])
        try:
            accepted += check(read, text) is not None
        except Exception as error:
            error.add_note(f"{read.__name__}({text!r})")
            raise
    return accepted


@pytest.mark.parametrize("read", SEEDS)
def test_only_input_errors_escape(read):
    assert fuzz(read, 1500, seed=0) > 20


def test_every_code_is_worded_in_both_languages():
    source = "".join(p.read_text("utf-8") for p in (ROOT / "optim_core/formula").glob("*.py"))
    codes = set(re.findall(r'"((?:formula|rule|model|loss)_\w+)"', source))
    for wording in WORDING:
        keys = (
            re.fullmatch(r"(?:error|note)\.((?:formula|rule|model|loss)_\w+)", k) for k in wording
        )
        assert {key[1] for key in keys if key} == codes


if __name__ == "__main__":
    for reader in SEEDS:
        print(reader.__name__, fuzz(reader, int(sys.argv[1]), "".join(sys.argv[2:])), "accepted")
