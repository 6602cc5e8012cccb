"""Reads a surface: finds which two names are the coordinates, and makes the others sliders."""

from collections.abc import Iterable
from dataclasses import replace
from string import ascii_lowercase

from optim_core.errors import InputError
from optim_core.formula.definition import Definition
from optim_core.formula.names import canonical, indexed, joined, symbol_text
from optim_core.formula.readings import Note, Reading
from optim_core.formula.tree import Expr
from optim_core.formula.words import ambiguous

_VECTORS = ("x", "w", "theta")
_PAIRS = (("w", "b"), ("u", "v"), ("theta", "phi"), ("m", "b"), ("p", "q"), ("s", "t"))
Pair = tuple[str, str]


def read_formula(text: str, names: Iterable[str] = ()) -> Reading:
    """`names` are constants that may be longer than a letter. They keep the spelling given."""
    declared = {canonical(name): name for name in names}
    definition = Definition(text, {"x", "y", "X", "Y", *declared}, declared)
    free = {name: use for name, use in definition.free.items() if name not in declared}
    refuse_lost_superscripts(free, definition.parameters)
    header = list(dict.fromkeys(parameter.text for parameter in definition.parameters))
    pair = _from_header(header, free) or _from_usage(free)
    for name, use in free.items():
        if name not in pair and (_is_coordinate(name, pair) or _continues(name, pair, header)):
            variables = ", ".join(map(symbol_text, pair))
            code = "formula_third_variable"
            raise InputError(code, use.start, name=symbol_text(name), variables=variables)
    first, second = (symbol_text(_as_subscript(name)) for name in pair)
    reading = definition.reading({pair[0]: "x", pair[1]: "y"}, (first, second))
    used = reading.graph.symbols(reading.root)
    flat = [shown for symbol, shown in (("x", first), ("y", second)) if symbol not in used]
    if len(flat) == 2:
        raise InputError("formula_no_variables", 0)
    notes = [Note("formula_flat", {"name": name}) for name in flat]
    if pair != ("x", "y"):
        notes.insert(0, Note("formula_variables", {"first": first, "second": second}))
    return replace(reading, notes=(*notes, *reading.notes))


def refuse_lost_superscripts(free: dict[str, Expr], parameters: list[Expr]) -> None:
    """x2 is a name beside x1 or x0. Alone, it may be an x² that was pasted from a PDF."""
    present = {indexed(name) for name in [*free, *(name.text for name in parameters)]}
    for name, use in free.items():
        stem, index = indexed(name) or ("", 0)
        has_sibling = present & {(stem, 0), (stem, 1)}
        is_variable = stem in ("x", "y", "z", "e") or not {"x", "y"} & free.keys()
        if index > 1 and use.spelling.isalnum() and is_variable and not has_sibling:
            raise ambiguous(use.start, f"{stem}^{index}", f"{stem}_{index}")


def _as_subscript(name: str) -> str:
    index = indexed(name)
    return joined(index[0], str(index[1])) if index else name


def _is_coordinate(name: str, pair: Pair) -> bool:
    """Whether a name outside the pair is too much like a coordinate to be a slider."""
    index, first = indexed(name), indexed(pair[0])
    stem = index[0] if index else name
    return name in ("x", "y", "z", "Z", "input") or (first is not None and stem == first[0])


def _continues(name: str, pair: Pair, header: list[str]) -> bool:
    """f(u, v, w) has three variables, where f(w, b, a) has two and a slider."""
    return name in header and len(name) == 1 and "".join([*pair, name]) in ascii_lowercase


def _from_header(names: list[str], free: dict[str, Expr]) -> Pair | None:
    if not names:
        return None
    if components := _components(names[0], free, unless_plain=True):  # f(x) = x_1^2 + x_2^2
        return components
    if {"x", "y"} == set(names[:2]):
        return "x", "y"
    if len(names) > 1:
        return names[0], names[1]
    return _completed(names[0]) if names[0] in free else None


def _from_usage(free: dict[str, Expr]) -> Pair:
    if components := _components("x", free, unless_plain=True):
        return components
    if {"x", "y"} & free.keys():
        return "x", "y"
    if {"w", "b"} <= free.keys():
        return "w", "b"
    stems = [index[0] for index in map(indexed, free) if index]
    for stem in [*_VECTORS, *(stem for stem in stems if stems.count(stem) > 1)]:
        if (stems.count(stem) > 1 or len(free) == 1) and (pair := _components(stem, free)):
            return pair
    for pair in _PAIRS:
        if set(pair) <= free.keys():
            return pair
    if len(free) == 2:
        first, second = sorted(free, key=lambda name: (name.lower()[0] != "w", name))
        return first, second
    if len(free) == 1:
        return _completed(*free)
    raise InputError("formula_no_variables", 0)


def _completed(name: str) -> Pair:
    """A function of one variable still needs a second axis."""
    return ("x", "y") if name == "y" else (name, "y")


def _components(stem: str, free: dict[str, Expr], unless_plain: bool = False) -> Pair | None:
    """The first two entries of a vector. Beside a plain x, x_0 is only a slider."""
    found = {index[1]: name for name in free if (index := indexed(name)) and index[0] == stem}
    if not found or (unless_plain and stem in free):
        return None
    low, *higher = sorted(found)
    if higher:
        return found[low], found[higher[0]]
    if stem == "x" and f"y_{low}" in free:
        return found[low], f"y_{low}"
    spelling = free[found[low]].spelling
    counts_from_zero = spelling.endswith("]") and not spelling.endswith("]]")
    if low > 1 or (low == 1 and counts_from_zero):
        return joined(stem, str(low - 1)), found[low]
    return found[low], joined(stem, str(low + 1))
