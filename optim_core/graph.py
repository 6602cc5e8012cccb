"""An expression graph in which equal subexpressions are one node."""

from collections.abc import Iterable
from typing import NamedTuple

UNARY = frozenset(
    {"neg", "abs", "sign", "floor", "sqrt", "cbrt", "exp", "log", "sigmoid", "softplus", "erf"}
    | {"sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"}
)
BINARY = frozenset({"add", "sub", "mul", "div", "pow", "min", "max", "atan2"})


class Node(NamedTuple):
    """A "number" or a "symbol" with its `leaf`, or an operation on earlier nodes."""

    op: str
    args: tuple[int, ...] = ()
    leaf: float | str = 0.0


class Graph:
    """Nodes are known by index and come after their arguments, so no walk needs recursion."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self._indices: dict[Node, int] = {}

    def number(self, value: float) -> int:
        return self._intern(Node("number", leaf=float(value)))

    def symbol(self, name: str) -> int:
        return self._intern(Node("symbol", leaf=name))

    def apply(self, op: str, *args: int) -> int:
        return self._intern(Node(op, args))

    def needed_for(self, roots: Iterable[int]) -> list[int]:
        """The nodes that the roots depend on, themselves included, in evaluation order."""
        needed = set(roots)
        for index in range(max(needed, default=-1), -1, -1):
            if index in needed:
                needed.update(self.nodes[index].args)
        return sorted(needed)

    def symbols(self, *roots: int) -> list[str]:
        """The symbols that the roots depend on, in order of first appearance."""
        nodes = (self.nodes[index] for index in self.needed_for(roots))
        return [str(node.leaf) for node in nodes if node.op == "symbol"]

    def _intern(self, node: Node) -> int:
        index = self._indices.setdefault(node, len(self.nodes))
        if index == len(self.nodes):
            self.nodes.append(node)
        return index
