"""LaTeX as MathML that looks right without a math font. The stage part `mathml` is its style.

Only a math font can stretch a root or a bracket, and many devices have none. So these become
rows with a class, and the style sheet draws them.
"""

import html
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

_FENCES = {"(": (")", "round"), "[": ("]", "square"), "|": ("|", "bars")}
_TALL = ("mfrac", "mtable")
_ROWS = ("mrow", "mstyle", "mtd")


def mathml(latex: str) -> str:
    """A `<math>` element, with all its text escaped. `\\class{name}{...}` gives a part a class."""
    root = convert_to_element(latex)
    root.attrib = {"class": "rv-math", "displaystyle": "true"}
    for node in root.iter():
        node.text = node.text and html.unescape(node.text)
        if node.tag == "mo":
            node.set("stretchy", "false")
            if (node.text or "").isalpha():  # max, clip
                node.attrib |= {"lspace": "0.1em", "rspace": "0.1em"}
    for node in reversed(list(root.iter())):
        if node.tag in _ROWS:
            node[:] = _fenced(list(node))
        elif node.tag == "msqrt":
            node.tag, node.attrib = "mrow", {"class": "rv-root"}
            node.insert(0, _spoken("√"))
        elif node.tag == "mroot":
            radicand, degree = node
            node.tag = "mmultiscripts"
            empty = Element("mrow")
            node[:] = [_row("rv-root", [_spoken("√"), radicand]), Element("mprescripts"), empty]
            node.append(degree)
    return tostring(root, "unicode", short_empty_elements=False)


def _row(style: str, children: list[Element]) -> Element:
    row = Element("mrow", {"class": style})
    row.extend(children)
    return row


def _spoken(sign: str) -> Element:
    """A sign that is drawn by the style sheet, kept for screen readers and for copying."""
    node = Element("mo", {"class": "rv-spoken", "lspace": "0", "rspace": "0"})
    node.text = sign
    return node


def _fenced(children: list[Element]) -> list[Element]:
    """Makes one row of each pair of brackets around something tall."""
    done: list[Element] = []
    opened: list[tuple[int, str]] = []
    for child in children:
        bracket = child[0] if child.tag in ("msup", "msub") else child  # as in (a + b)^2
        sign = (bracket.text or "") if bracket.tag == "mo" else ""
        if opened and sign == _FENCES[opened[-1][1]][0]:
            first, opening = opened.pop()
            inside = done[first + 1 :]
            if any(node.tag in _TALL for part in inside for node in part.iter()):
                del done[first:]
                row = _row(f"rv-{_FENCES[opening][1]}", [_spoken(opening), *inside, _spoken(sign)])
                if bracket is child:
                    child = row
                else:
                    child[0] = row
        elif sign in _FENCES and bracket is child:
            opened.append((len(done), sign))
        done.append(child)
    return done
