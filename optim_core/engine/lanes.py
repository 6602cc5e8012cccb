"""The block of memory that an update rule works on."""

import operator
from collections.abc import Collection, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_getattr,
    infer_global,
)
from numba.extending import lower_builtin, lower_getattr_generic, models, register_model

from optim_core.engine.objective import WIDTH

ROW = 2 * WIDTH + 8  # the padding keeps rows from competing for the same cache sets
SIZE, SETTINGS, T, STAGE, TAPES, SLOTS = range(6)  # places in row 0, the header
_HEADER = {
    **dict.fromkeys(("size", "settings", "t", "stage"), types.int64),
    "tapes": types.CPointer(types.CPointer(types.int64)),
    "slots": types.CPointer(types.CPointer(types.float64)),
}


class Lanes:
    """What a rule sees, as `s`: many independent runs, side by side.

    Each attribute but the counts is a row of `size` numbers: all the runs' x coordinates,
    then all their y coordinates. So an element-wise rule is one loop over `range(s.size)`.

    s.x  the position, which the rule changes     s.g  the gradient there
    s.t  the step number, from 1                  and a row for each parameter and state, by name

    The parameters, and the state that the optimizer lists as `clocks`, do not depend on the path.
    A loop over `range(s.settings)` advances the clocks. When all runs have the same parameters,
    `s.settings` is 1 and each of these rows is one number that any index reads, so the compiler
    also computes `1 / s.bias2[i]` only once. Otherwise `s.settings` is `s.size`.

    On request, `s.h` is the Hessian (all fxx, all fyy, all fxy), and `s.d` is where the rule
    leaves a direction for the driver's line search.

    A rule also reports the parts of its step, for the anatomy page. These rows and the rule's
    `notes` can be written but not read; in a race or a map the compiler drops them.

    step = -rate * (fresh + carried) - cross * (the other axis's fresh) + decay
    """

    size: int
    settings: int
    t: int

    def __getattr__(self, name: str) -> Any: ...


# The engine's own rows end in a colon, so that no name in a typed rule can collide with them.
COMMON_ROWS = ("x", "g", "h:", "h_rest:", "d:", "alpha:")  # the Hessian needs two rows
PARTS = ("rate:", "fresh:", "carried:", "cross:", "decay:")


class _Row(types.Type):
    """A row with a number for each lane, one number for all, or none because nobody will look."""


_OWN, _SHARED, _DISCARDED = (_Row(f"{kind} row") for kind in ("own", "shared", "discarded"))


class LanesType(types.Type):
    """All rows lie at fixed distances from one address, so LLVM knows that none overlap."""

    def __init__(
        self, rows: Sequence[str], shared: Collection[str], discarded: Sequence[str]
    ) -> None:
        fields = {name: (kind, place) for place, (name, kind) in enumerate(_HEADER.items())}
        for place, name in enumerate(rows, 1):
            fields[name.rstrip(":")] = (_SHARED if name in shared else _OWN, ROW * place)
        self.fields = fields | {name.rstrip(":"): (_DISCARDED, 0) for name in discarded}
        super().__init__(f"Lanes({self.fields})")


@register_model(_Row)
@register_model(LanesType)
class _Address(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ir.DoubleType().as_pointer())


@infer_getattr
class _Fields(AttributeTemplate):
    key = LanesType

    def generic_resolve(self, lanes: LanesType, name: str) -> Any:
        return lanes.fields[name][0] if name in lanes.fields else None


@lower_getattr_generic(LanesType)
def _field(context: Any, builder: Any, lanes: LanesType, address: Any, name: str) -> Any:
    kind, place = lanes.fields[name]
    address = builder.gep(address, [ir.IntType(64)(place)], inbounds=True)
    if isinstance(kind, _Row):
        return address
    pointer = builder.bitcast(address, context.get_value_type(kind).as_pointer())
    return _tagged(builder, builder.load(pointer), _SHARED)


@infer_global(operator.getitem)
@infer_global(operator.setitem)
class _Indexing(AbstractTemplate):
    def generic(self, arguments: Any, _keywords: Any) -> Any:
        row, _, *value = arguments
        if not isinstance(row, _Row) or (row == _DISCARDED and not value):
            return None
        if value:
            return types.void(row, types.int64, types.float64)
        return types.float64(row, types.int64)


@lower_builtin(operator.getitem, _Row, types.int64)
@lower_builtin(operator.setitem, _Row, types.int64, types.float64)
def _element(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    row, (address, index, *value) = signature.args[0], values
    if row == _OWN:
        address = builder.gep(address, [index], inbounds=True)
    if not value:
        return _tagged(builder, builder.load(address), row)
    if row != _DISCARDED:
        _tagged(builder, builder.store(value[0], address), row)
    return context.get_dummy_value()


def _tagged(builder: Any, access: Any, row: _Row) -> Any:
    """Tells LLVM that writing to lanes changes nothing shared, so it reads that once a loop."""
    node = builder.module.add_metadata
    kind = node([row.name, node(["lanes"]), ir.IntType(64)(0)])
    access.set_metadata("tbaa", node([kind, kind, ir.IntType(64)(0)]))
    return access
