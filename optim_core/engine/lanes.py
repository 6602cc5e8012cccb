"""The block of memory that an update rule works on."""

import operator
from collections.abc import Sequence
from typing import Any

from numba import types
from numba.extending import models, overload, register_model

from optim_core.engine.objective import WIDTH
from optim_core.native import Record

ROW = 2 * WIDTH + 8  # the padding keeps rows from competing for the same cache sets
SIZE, T, STAGE, TAPES, SLOTS = range(5)  # places in row 0, the header


class Lanes:
    """What a rule sees, as `s`: many independent runs, side by side.

    Each attribute but `size` and `t` is a row of `size` numbers: all the runs' x coordinates,
    then all their y coordinates. So an element-wise rule is one loop over `range(s.size)`.

    s.x  the position, which the rule changes     s.g  the gradient there
    s.t  the step number, from 1                  and a row for each parameter and state, by name

    On request, `s.h` is the Hessian (all fxx, all fyy, all fxy), and `s.d` is where the rule
    leaves a direction for the driver's line search.

    A rule also reports the parts of its step, for the anatomy page. These rows and the rule's
    `notes` can be written but not read; in a race or a map the compiler drops them.

    step = -rate * (fresh + carried) - cross * (the other axis's fresh) + decay
    """

    size: int
    t: int

    def __getattr__(self, name: str) -> Any: ...


# The engine's own rows end in a colon, so that no name in a typed rule can collide with them.
COMMON_ROWS = ("x", "g", "h:", "h_rest:", "d:", "alpha:")  # the Hessian needs two rows
PARTS = ("rate:", "fresh:", "carried:", "cross:", "decay:")


class _Discarded(types.Opaque):
    """The type of a row whose values nobody will look at."""


register_model(_Discarded)(models.OpaqueModel)


@overload(operator.setitem, strict=False)
def _discard(row: Any, index: Any, value: Any) -> Any:
    return (lambda row, index, value: None) if isinstance(row, _Discarded) else None


def record_type(rows: Sequence[str], discarded: Sequence[str]) -> Any:
    """All rows lie at fixed distances from one address, so LLVM knows that none overlap."""
    header = {
        "size": types.int64,
        "t": types.int64,
        "stage": types.int64,
        "tapes": types.CPointer(types.CPointer(types.int64)),
        "slots": types.CPointer(types.CPointer(types.float64)),
    }
    fields = [(name, kind, place) for place, (name, kind) in enumerate(header.items())]
    for place, name in enumerate(rows, 1):
        length = 2 * ROW if name == "h:" else ROW
        fields.append((name.rstrip(":"), types.NestedArray(types.float64, (length,)), ROW * place))
    fields += [(name.rstrip(":"), _Discarded("discarded"), 0) for name in discarded]
    return Record(fields, ROW * (len(rows) + 1))
