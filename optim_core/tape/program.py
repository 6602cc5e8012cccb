"""Assembles graph nodes into tapes that share one table of slots."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from optim_core.native import aligned_zeros
from optim_core.tape.algebra import Algebra
from optim_core.tape.interpreter import INSTRUCTION, Op, run_tape
from optim_core.tape.lowering import lower
from optim_core.tape.selection import Instruction, select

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
        bodies = [select(g, tape.values(), lambda i: not g.varies(i)) for tape in outputs]
        used = {g.one, *(root for tape in outputs for root in tape.values()), *_operands(*bodies)}
        # Here every operand is a row, so the only constants that this tape adds are 1 and -1.
        setup = select(g, [i for i in used if not g.varies(i)], lambda i: False)
        leaves = [i for i in sorted({*used, *_operands(setup)}) if not self._args(i)]

        fixed = [*(i for i in leaves if not g.varies(i)), *setup]
        self._spare, self._no_offset, first_fixed = range(len(ports), len(ports) + 3)
        self._slots = {index: slot for slot, index in enumerate(fixed, first_fixed)}
        self._leaves = [(self._slots[i], g.graph.nodes[i].leaf) for i in fixed if i not in setup]
        self._leaves.append((self._no_offset, -0.0))  # the one number that changes no sum
        self._first_scratch = self._slot_count = first_fixed + len(fixed)
        self._slots |= {i: self.ports[str(g.graph.nodes[i].leaf)] for i in leaves if g.varies(i)}
        self._setup = _encode([self._line(setup[i], self._slots[i], self._slots) for i in setup])
        self.tapes = [self._assemble(*pair) for pair in zip(outputs, bodies, strict=True)]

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

    def _line(self, step: Instruction, result: int, slots: Mapping[int, int]) -> list[int]:
        rows = [*(slots[row] for row in step.rows), *[self._spare] * 3]
        factors = [*(slots[factor] for factor in step.factors), self._spare, self._spare]
        offset = self._no_offset if step.offset is None else slots[step.offset]
        return [step.op, result, *rows[:4], *factors[:2], offset]

    def _assemble(self, outputs: Mapping[str, int], steps: Mapping[int, Instruction]) -> np.ndarray:
        g = self._g
        uses = Counter([*outputs.values(), *_operands(steps)])
        direct = {root: self.ports[port] for port, root in outputs.items() if port not in g.inputs}
        slots, free, unused = dict(self._slots), list[int](), self._first_scratch
        code = []
        for index, step in steps.items():
            # The result is placed before its operands are freed: a loop that overwrites its own
            # operand fails LLVM's overlap check and falls back to scalar code.
            if index in direct:
                slots[index] = direct[index]
            elif free:
                slots[index] = free.pop()
            else:
                slots[index], unused = unused, unused + 1
            code.append(self._line(step, slots[index], slots))
            for row in step.rows:
                uses[row] -= 1
                if not uses[row] and slots[row] >= self._first_scratch:
                    free.append(slots[row])

        copies = []
        for port, root in outputs.items():
            if self._slots.get(root, slots[root]) != self.ports[port]:
                copy = Instruction(Op.SCALE, (root,), (g.one,))
                is_input = slots[root] < len(self.ports) and not self._args(root)
                if is_input:  # another output may overwrite it first
                    code.append(self._line(copy, unused, slots))
                    slots[root], unused = unused, unused + 1
                copies.append(self._line(copy, self.ports[port], slots))
        self._slot_count = max(self._slot_count, unused)
        return _encode(code + copies)


def _operands(*tapes: Mapping[int, Instruction]) -> list[int]:
    return [node for tape in tapes for step in tape.values() for node in step.operands]


def _encode(code: list[list[int]]) -> np.ndarray:
    return np.array([*code, [Op.END] * INSTRUCTION], np.int64)
