"""Assembles graph nodes into tapes that share one table of slots."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from optim_core.native import aligned_zeros
from optim_core.tape.algebra import Algebra
from optim_core.tape.interpreter import INSTRUCTION, Op, run_tape
from optim_core.tape.lowering import lower

_PADDING = 8  # rows a multiple of 4 kB apart would compete for the same cache sets


class Program:
    """Tapes that read the first slots and write the next. The caller points those at its arrays.

    `ports` names these slots. Each tape is a mapping from output port to node; an output may
    also be an input, and is then overwritten last. Nodes that depend on no input are computed
    once, by `allocate`.
    """

    def __init__(
        self, g: Algebra, ports: Sequence[str], tapes: Sequence[Mapping[str, int]]
    ) -> None:
        self._g = g
        self.ports = {name: slot for slot, name in enumerate(ports)}
        outputs = [dict(zip(t, lower(g, list(t.values())), strict=True)) for t in tapes]
        needed = g.graph.needed_for(root for tape in outputs for root in tape.values())

        fixed = [index for index in needed if not g.varies(index)]
        self._slots = {index: slot for slot, index in enumerate(fixed, len(ports))}
        self._leaves = [(self._slots[i], g.graph.nodes[i].leaf) for i in fixed if not self._args(i)]
        self._setup = _encode(
            [
                [_op(g.graph.nodes[i].op), self._slots[i], *map(self._slots.get, self._args(i))]
                for i in fixed
                if self._args(i)
            ]
        )
        self._first_scratch = self._slot_count = len(ports) + len(fixed)
        for index in needed:
            if g.varies(index) and not self._args(index):
                self._slots[index] = self.ports[str(g.graph.nodes[index].leaf)]
        self.tapes = [self._assemble(tape) for tape in outputs]

    def allocate(self, constants: Mapping[str, float], width: int) -> tuple[np.ndarray, np.ndarray]:
        """Working memory for one thread, and the table of its rows' addresses."""
        memory = aligned_zeros(self._slot_count, width + _PADDING)
        for slot, leaf in self._leaves:
            memory[slot] = constants[leaf] if isinstance(leaf, str) else leaf
        slots = memory.ctypes.data + memory.strides[0] * np.arange(self._slot_count)
        run_tape(self._setup, slots, width)
        return memory, slots

    def _args(self, index: int) -> tuple[int, ...]:
        return self._g.graph.nodes[index].args

    def _assemble(self, outputs: Mapping[str, int]) -> np.ndarray:
        steps = self._fused(list(outputs.values()))
        uses = Counter(arg for _, args in steps.values() for arg in args)
        uses.update(outputs.values())
        direct = {
            root: self.ports[port] for port, root in outputs.items() if port not in self._g.inputs
        }
        slots, free, unused = dict(self._slots), list[int](), self._first_scratch
        code = []
        for index, (op, args) in steps.items():
            # The result is placed before its operands are freed: a loop that overwrites its own
            # operand fails LLVM's overlap check and falls back to scalar code.
            if index in direct:
                slots[index] = direct[index]
            elif free:
                slots[index] = free.pop()
            else:
                slots[index], unused = unused, unused + 1
            code.append([op, slots[index], *(slots[arg] for arg in args)])
            for arg in args:
                uses[arg] -= 1
                if not uses[arg] and slots[arg] >= self._first_scratch:
                    free.append(slots[arg])

        copies = []
        for port, root in outputs.items():
            source = slots[root]
            if source != self.ports[port]:
                if self._g.varies(root) and not self._args(root):  # an input may be overwritten
                    code.append([Op.COPY, unused, source])
                    source, unused = unused, unused + 1
                copies.append([Op.COPY, self.ports[port], source])
        self._slot_count = max(self._slot_count, unused)
        return _encode(code + copies)

    def _fused(self, roots: list[int]) -> dict[int, tuple[Op, tuple[int, ...]]]:
        """The operation for each varying node, with a product used once merged into its sum."""
        nodes = self._g.graph.nodes
        order = [i for i in self._g.graph.needed_for(roots) if i not in self._slots]
        uses = Counter([*roots, *(arg for index in order for arg in nodes[index].args)])
        steps: dict[int, tuple[Op, tuple[int, ...]]] = {}
        for index in order:
            op, args, _ = nodes[index]
            steps[index] = _op(op), args
            for side, merged in enumerate(_MERGED.get(op, ())):
                product = args[side]
                if uses[product] == 1 and product in steps and nodes[product].op == "mul":
                    steps[index] = merged, (*steps.pop(product)[1], args[1 - side])
                    break
        return steps


# By the side that the product stands on. Both roundings are kept, so no digit changes.
_MERGED = {"add": (Op.MUL_ADD, Op.MUL_ADD), "sub": (Op.MUL_SUB, Op.SUB_MUL)}


def _op(name: str) -> Op:
    return Op[name.upper()]


def _encode(code: Sequence[Sequence[int | None]]) -> np.ndarray:
    rows = [[*line, *[0] * (INSTRUCTION - len(line))] for line in [*code, [Op.END]]]
    return np.array(rows, np.int64)
