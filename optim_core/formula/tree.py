"""The syntax tree. A long sum is a deep tree, so nothing walks it by recursion."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, eq=False, repr=False)
class Expr:
    """`start` and `end` index the text as typed, and `depth` counts the levels of nesting.

    | kind | text | args |
    | number, name, constant | itself | |
    | add, sub, mul, div, pow, neg | | the operands |
    | product | | factors with no sign between them |
    | group | its bracket | what the commas separate |
    | call | the function; `spelling` is "bare" with no brackets | the arguments |
    | log_base, root | | the argument, then the base or degree |
    | keyword | min or max | the bound |
    | default | | a parameter and its value |
    """

    kind: str
    start: int
    end: int
    args: tuple["Expr", ...] = ()
    text: str = ""
    spelling: str = ""
    depth: int = 0

    def walk(self) -> Iterator["Expr"]:
        """Every node, each after its arguments, from left to right."""
        order, pending = [], [self]
        while pending:
            order.append(pending.pop())
            pending.extend(order[-1].args)
        return reversed(order)

    def names(self) -> list["Expr"]:
        return [node for node in self.walk() if node.kind == "name"]

    def ungrouped(self) -> "Expr":
        node = self
        while node.kind == "group" and len(node.args) == 1:
            node = node.args[0]
        return node


class Statement(NamedTuple):
    """`targets[0] operator targets[1] operator header value`, of which any part may be absent."""

    targets: tuple[Expr, ...]
    operator: str
    header: Expr | None
    value: Expr | None
    start: int
