"""What a file in optimizers/ declares, and the catalogue of those files."""

import importlib
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

from numba import types

from optim_core import optimizers
from optim_core.engine.lanes import COMMON_ROWS, PARTS, Lanes, LanesType
from optim_core.lazy import cached_property
from optim_core.native import Kernel
from optim_core.parameter import Parameter
from optim_core.tape.program import Program


@dataclass(frozen=True, eq=False)
class Optimizer:
    """An update rule, with all that controls, links and the reference derive from.

    `state` and `notes` map row names to LaTeX symbols, where # stands for the step's index.
    State starts at 0. In `equation`, <name> is a parameter, a row, x, g or the line search's
    alpha; <name-> is a row's value before the step; <matrix|symbol> is the matrix of `rate` and
    `cross`; and \\fresh, \\carried, \\rate and \\decay mark the step's parts.
    """

    id: str
    update: Callable[[Lanes], None]
    equation: tuple[str, ...]
    order: int  # its place in lists
    text: Mapping[str, Mapping[str, str]]  # by language
    scene: Mapping[str, Any] = field(default_factory=dict)  # scenario fields that show its point
    params: tuple[Parameter, ...] = ()
    state: Mapping[str, str] = field(default_factory=dict)
    notes: Mapping[str, str] = field(default_factory=dict)
    clocks: tuple[str, ...] = ()  # the state that depends only on the parameters and the step
    line_search: Literal["exact", "wolfe"] | None = None
    uses_hessian: bool = False
    sets_own_rate: bool = False  # lr = 1 is its natural value, so none is searched for
    # The largest lr * curvature that is stable near a minimum, where theory gives one.
    stability: Callable[[Mapping[str, float]], float] | None = None
    # Only typed rules have these.
    program: Program | None = None
    worked: tuple[tuple[str, str], ...] = ()  # each line with slots as above, and in symbols
    look_aheads: int = 0
    uses_gradient: bool = True
    rate_name: str = "lr"

    @property
    def rate(self) -> Parameter | None:
        """The learning rate, if it has one."""
        return next((param for param in self.params if param.name == self.rate_name), None)

    @cached_property
    def rows(self) -> tuple[str, ...]:
        """The rows of its lanes, in order."""
        ahead = [f"{kind}:{k}" for k in range(self.look_aheads) for kind in ("probe", "ahead")]
        params = [param.name for param in self.params]
        return (*COMMON_ROWS, *ahead, *params, *self.state)

    @property
    def reported(self) -> tuple[str, ...]:
        return (*PARTS, *self.notes)

    def stable_rate(self, params: Mapping[str, Any], curvature: float | None) -> Any:
        """The largest rate that rests at a minimum this curved, or None if theory is silent."""
        if self.stability and curvature and curvature > 0:
            return self.stability(params) / curvature
        return None

    def kernel(self, explaining: bool, shared: bool = True) -> Kernel:
        """The rule compiled to report its parts, or else for lanes that may share parameters."""
        if self.program:  # a typed rule's tape knows its rows, so all share one kernel
            return _kernel(self.update, COMMON_ROWS, (), ())
        if explaining:
            return _kernel(self.update, (*self.rows, *self.reported), (), ())
        same = (*(param.name for param in self.params), *self.clocks) if shared else ()
        return _kernel(self.update, self.rows, same, self.reported)


@cache
def _kernel(update: Callable[[Lanes], None], *layout: tuple[str, ...]) -> Kernel:
    return Kernel(update, types.void(LanesType(*layout)))


@cache
def catalogue() -> dict[str, Optimizer]:
    modules = pkgutil.iter_modules(optimizers.__path__, f"{optimizers.__name__}.")
    found = [importlib.import_module(module.name).OPTIMIZER for module in modules]
    return {optimizer.id: optimizer for optimizer in sorted(found, key=lambda o: o.order)}
