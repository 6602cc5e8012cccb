"""Finds the parts of a typed rule's step, which a built-in rule reports by itself."""

from optim_core.tape.algebra import Algebra

_KINDS = {"x": "decay", "g": "fresh", "ahead": "fresh", "state": "carried"}


class StepParts:
    """Splits the step into what came from the state, from the gradient and from x itself."""

    def __init__(self, g: Algebra, new_x: int) -> None:
        self._g, self._new_x = g, new_x
        self._terms: dict[int, dict[str, int]] = {}  # for each node that is a sum of such terms
        self._factors: dict[int, int] = {}  # what multiplies the outermost sum in that node
        order = g.graph.needed_for([new_x])
        sources = {index: self._split(index) for index in order}
        self._summed = {new_x}  # the nodes whose terms reach the step
        for index in reversed(order):
            if index in self._summed:
                self._summed.update(sources[index])

    def rows(self) -> dict[str, int]:
        g, new_x = self._g, self._new_x
        split = self._terms.get(new_x, {"fresh": new_x})
        rate = g.apply("abs", self._factors.get(new_x, g.one))
        undo = g.apply("div", g.number(-1), rate)
        return {
            "rate:": rate,
            "fresh:": g.apply("chain", split.get("fresh", g.zero), undo),
            "carried:": g.apply("chain", split.get("carried", g.zero), undo),
            "decay:": g.sub(split.get("decay", g.zero), g.graph.symbol("x")),
        }

    def part_of(self, operand: int, line: int) -> str | None:
        """The arrow that an operand of this line goes into, if it is only one."""
        kinds = list(self._terms.get(operand, ()))
        is_drawn = {operand, line} <= self._summed and kinds in (["fresh"], ["carried"])
        return kinds[0] if is_drawn else None

    def _split(self, index: int) -> tuple[int, ...]:
        """Records a node's terms, and returns the arguments that they came from."""
        g, terms, factors = self._g, self._terms, self._factors
        op, args, leaf = g.graph.nodes[index]
        if op == "symbol" and (kind := _KINDS.get(str(leaf).split(":")[0])):
            terms[index] = {kind: index}
        elif op in ("add", "sub") and any(arg in terms for arg in args):
            left, right = (terms.get(arg, {"fresh": arg}) for arg in args)
            join = g.add if op == "add" else g.sub
            terms[index] = {
                k: join(left.get(k, g.zero), right.get(k, g.zero)) for k in left | right
            }
            if set(left) == {"decay"} and args[1] in factors:
                factors[index] = factors[args[1]]
            return args
        elif op in ("mul", "div", "neg"):
            side = int(op == "mul" and args[0] not in terms)
            if args[side] not in terms:
                return ()

            def through(node: int) -> int:
                return g.apply(op, *args[:side], node, *args[side + 1 :])

            terms[index] = {kind: through(node) for kind, node in terms[args[side]].items()}
            factors[index] = through(factors.get(args[side], g.one))
            return (args[side],)
        return ()
