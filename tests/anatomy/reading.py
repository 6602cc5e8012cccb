"""Reads the anatomy section as a visitor does: the arrows drawn, and the equations shown."""

from xml.etree import ElementTree

import numpy as np

from ravine.scenario import parse
from ravine.stage import frame
from ravine.wording import Words

SIGNS = {"−": "-", "·": "*"}
FUNCTIONS = {
    "sqrt": np.sqrt,
    "max": np.maximum,
    "sign": np.sign,
    "clip": lambda value, bound: np.clip(value, -bound, bound),
}


def section(scenario, language="en", **options):
    return frame.build(frame.Request(parse(scenario), Words(language)), {"anatomy": options})[
        "anatomy"
    ]


def first_run(scenario, **options):
    return section(scenario, **options)["columns"][0]["run"].build()


class Matrix:
    def __init__(self, rows):
        self.rows = rows

    def __rmul__(self, factor):
        return Matrix(factor * self.rows)

    def __mul__(self, vector):
        return self.rows @ vector

    __array_ufunc__ = None


def value_of(piece, run, slot):
    """Evaluates what follows the piece's last equals sign, with one step's numbers filled in."""
    blanks, names = iter(piece["blanks"]), dict(FUNCTIONS)

    def number():
        column, entry, *_ = next(blanks)
        return np.ravel(run["numbers"][column][slot])[entry]

    def named(value):
        names[name := f"n{len(names)}"] = value
        return name

    def source(node):
        style = node.get("class")
        if style == "rv-number":
            return named(number())
        if node.tag == "mtable":
            rows = np.array([[number() for _ in row] for row in node])
            return named(rows[:, 0] if rows.shape[1] == 1 else Matrix(rows))
        inside = [source(child) for child in node]
        if style == "rv-root":
            return f"sqrt({''.join(inside[1:])})"
        if style in ("rv-bars", "rv-square"):
            return f"abs({''.join(inside[1:-1])})" if style == "rv-bars" else "".join(inside)
        if node.tag == "mmultiscripts":  # a root with its degree, and here an odd one
            radicand = inside[0].removeprefix("sqrt")
            return f"(sign{radicand} * abs{radicand} ** (1 / {inside[-1]}))"
        if node.tag in ("mfrac", "msup"):
            return f"(({inside[0]}){'/' if node.tag == 'mfrac' else '**'}({inside[1]}))"
        return "".join(inside) + SIGNS.get(node.text, node.text or "")

    return eval(source(ElementTree.fromstring(piece["mathml"])).rpartition("=")[2], names)
