"""Builds graph nodes while dropping zeros and ones and gathering constant factors."""

from collections.abc import Collection

from optim_core.graph import Graph


class Algebra:
    """Arithmetic on a graph of its own, which knows the nodes that depend on an input."""

    def __init__(self, inputs: Collection[str]) -> None:
        self.graph = Graph()
        self.inputs = inputs
        self._varies: list[bool] = []
        self.zero, self.one = self.number(0), self.number(1)

    def number(self, value: float) -> int:
        return self.graph.number(value)

    def apply(self, op: str, *args: int) -> int:
        return self.graph.apply(op, *args)

    def literal(self, index: int) -> float | None:
        node = self.graph.nodes[index]
        return float(node.leaf) if node.op == "number" else None

    def varies(self, index: int) -> bool:
        for node in self.graph.nodes[len(self._varies) : index + 1]:
            is_input = node.op == "symbol" and node.leaf in self.inputs
            self._varies.append(is_input or any(self._varies[arg] for arg in node.args))
        return self._varies[index]

    def adopt(self, source: Graph, roots: list[int], **symbols: int) -> list[int]:
        """Copies nodes as they were typed, with the given nodes put in for symbols."""
        copies: dict[int, int] = {}
        for index in source.needed_for(roots):
            op, args, leaf = source.nodes[index]
            if op == "number":
                copies[index] = self.number(float(leaf))
            elif op == "symbol":
                name = str(leaf)
                copies[index] = symbols[name] if name in symbols else self.graph.symbol(name)
            elif op == "neg" and (value := self.literal(copies[args[0]])):
                copies[index] = self.number(-value)  # so that x^-2 has a literal exponent
            else:
                copies[index] = self.apply(op, *(copies[arg] for arg in args))
        return [copies[root] for root in roots]

    def add(self, a: int, b: int) -> int:
        if self.zero in (a, b):
            return b if a == self.zero else a
        return self.scale(2, a) if a == b else self.apply("add", a, b)

    def sub(self, a: int, b: int) -> int:
        if self.zero in (a, b):
            return a if b == self.zero else self.scale(-1, b)
        return self.apply("sub", a, b)

    def scale(self, factor: float, a: int) -> int:
        return self.mul(self.number(factor), a)

    def mul(self, a: int, b: int) -> int:
        (factor_a, rest_a), (factor_b, rest_b) = self._split(a), self._split(b)
        return self._product(self._product(factor_a, factor_b), self._product(rest_a, rest_b))

    def div(self, a: int, b: int) -> int:
        if a == self.zero:
            return a
        factor, rest = self._split(a)
        if self.varies(b):
            return self._product(factor, self.apply("div", rest, b))
        return self._product(self.apply("div", factor, b), rest)

    def _split(self, index: int) -> tuple[int, int]:
        """A node as (constant factor, varying rest). The factor costs nothing per step."""
        if not self.varies(index):
            return index, self.one
        op, args, _ = self.graph.nodes[index]
        if op == "mul" and not self.varies(args[0]):
            return args[0], args[1]
        return self.one, index

    def _product(self, a: int, b: int) -> int:
        if self.zero in (a, b):
            return self.zero
        if self.one in (a, b):
            return b if a == self.one else a
        left, right = self.literal(a), self.literal(b)
        if left is not None and right is not None:
            return self.number(left * right)
        if self.varies(a) == self.varies(b):
            a, b = sorted((a, b))  # a*b and b*a are one node
        return self.apply("mul", a, b)
