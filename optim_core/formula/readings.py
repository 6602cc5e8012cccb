"""What the readers return."""

from dataclasses import dataclass, field

from optim_core.graph import Graph


@dataclass(frozen=True)
class Note:
    """A choice made in reading. The wording is `note.<code>` in the locales."""

    code: str
    details: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Reading:
    """A function of two variables, which are shown as `variables` and are "x" and "y" in `graph`.

    In a loss they are "prediction" and "target". A model also has the symbol "input".
    """

    graph: Graph
    root: int
    variables: tuple[str, str]
    constants: tuple[str, ...]
    latex: str
    notes: tuple[Note, ...]


@dataclass(frozen=True)
class RuleLine:
    """An assignment. In `template`, its right side, <k> stands for the kth of the `operands`."""

    target: str  # as LaTeX
    node: int
    template: str
    operands: tuple[tuple[int, str], ...]  # the node and the LaTeX of each name that it reads


@dataclass(frozen=True)
class RuleReading:
    """One step of an element-wise rule, as nodes of `graph`.

    Its symbols are "x" and "g" (position and gradient before the step), "t" (from 1),
    "state:<name>" (before the step), "ahead:<k>" (the gradient at `look_aheads[k]`, a point that
    may depend on earlier look-aheads) and the constants.
    """

    graph: Graph
    x: int
    states: dict[str, int]
    look_aheads: tuple[int, ...]
    constants: tuple[str, ...]
    latex: tuple[str, ...]
    lines: tuple[RuleLine, ...]
    notes: tuple[Note, ...]
