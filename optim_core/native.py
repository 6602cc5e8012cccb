"""Compiles Python functions with Numba into kernels that call each other by symbol.

Numba normally copies a callee's code into each caller. That makes compiling slow, and the disk
cache goes stale when the callee's file changes. A kernel is compiled once, alone, and linked by
name when it loads. Python calls it through ctypes, which releases the GIL.
"""

import ctypes
import threading
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, get_type_hints

import numba
import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core.dispatcher import Dispatcher
from numba.extending import intrinsic, models, register_model

from optim_core.kernel_cache import machine_code

# In Python these are contiguous NumPy arrays; in a kernel they are bare pointers.
Floats = Annotated[Any, types.CPointer(types.float64)]
Ints = Annotated[Any, types.CPointer(types.int64)]
Rows = Annotated[Any, types.CPointer(types.CPointer(types.float64))]

_SCALARS = {int: types.int64, float: types.float64, type(None): types.void}
_CTYPES: dict[Any, Any] = {
    types.int64: ctypes.c_int64,
    types.float64: ctypes.c_double,
    types.void: None,
}
_loading = threading.RLock()


def _numba_type(hint: Any) -> Any:
    return _SCALARS.get(hint) or getattr(hint, "_layout", None) or hint.__metadata__[0]


def _raw(value: Any) -> Any:
    if isinstance(value, Struct):
        return value.address
    return value.ctypes.data if isinstance(value, np.ndarray) else value


class Record(types.Record):
    """A Numba record whose fields may be pointers, for which NumPy has no dtype."""

    def __init__(self, fields: list[tuple[str, Any, int]], words: int) -> None:
        """Fields are (name, type, place), and places and size are counted in 8-byte words."""
        described = [(name, {"type": kind, "offset": 8 * place}) for name, kind, place in fields]
        super().__init__(described, 8 * words, aligned=True)

    @property
    def dtype(self) -> np.dtype:
        return np.dtype((np.void, self.size))


register_model(Record)(models.RecordModel)


class Struct:
    """Named ints, floats and arrays that a kernel takes as one argument. Fields default to 0."""

    _layout: ClassVar[Any]
    _places: ClassVar[dict[str, tuple[int, bool]]]  # and whether the field is a float

    def __init_subclass__(cls) -> None:
        hints = cls.__annotations__.items()
        fields = [(name, _numba_type(hint), place) for place, (name, hint) in enumerate(hints)]
        cls._layout = Record(fields, len(fields))
        cls._places = {name: (place, kind is types.float64) for name, kind, place in fields}

    def __init__(self, **fields: Any) -> None:
        self.memory: Any
        self.address: int
        memory = (ctypes.c_int64 * len(self._places))()
        vars(self).update(memory=memory, address=ctypes.addressof(memory))
        self._write(fields)

    def __setattr__(self, name: str, value: Any) -> None:
        self._write({name: value})

    def _write(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)  # keeps arrays alive while kernels point into them
        memory, places = self.memory, self._places
        for name, value in fields.items():
            place, is_float = places[name]
            if is_float:
                ctypes.c_double.from_buffer(memory, 8 * place).value = value
            else:
                memory[place] = value if isinstance(value, int) else int(_raw(value))


class Kernel:
    """A function compiled on first use. Its types are its annotations, unless given."""

    def __init__(self, function: Callable[..., Any], signature: Any = None) -> None:
        if signature is None:
            hints = get_type_hints(function, include_extras=True)
            *arguments, result = map(_numba_type, hints.values())
            signature = result(*arguments)
        self.function = function
        self._signature = signature
        self._symbol = f"{function.__module__}.{function.__name__}"
        self._numba_type_ = types.ExternalFunction(self._symbol, signature)
        self._address = 0

    @property
    def address(self) -> int:
        if not self._address:
            with _loading:
                self._address = self._address or self._load()
        return self._address

    def __call__(self, *arguments: Any) -> Any:
        if not self._address:
            _ = self.address
        return self._call(*map(_raw, arguments))

    def _load(self) -> int:
        callees = _callees(self.function)
        for callee in callees:
            binding.add_symbol(callee._symbol, callee.address)
        links = [(callee._symbol, callee._signature) for callee in callees]
        address = machine_code(self.function, self._signature, links)
        arguments = [_CTYPES.get(kind, ctypes.c_void_p) for kind in self._signature.args]
        self._call = ctypes.CFUNCTYPE(_CTYPES[self._signature.return_type], *arguments)(address)
        return address


def _callees(function: Callable[..., Any]) -> list[Kernel]:
    """The kernels that a function names, itself or through helpers that are inlined."""
    own = [named for named in _named(function) if isinstance(named, Kernel)]
    return own + [callee for helper in inlined(function) for callee in _callees(helper)]


def _named(function: Callable[..., Any]) -> list[Any]:
    return [function.__globals__.get(name) for name in function.__code__.co_names]


def inlined(function: Callable[..., Any]) -> list[Callable[..., Any]]:
    """The `inline` helpers that a function names."""
    return [named.py_func for named in _named(function) if isinstance(named, Dispatcher)]


def kernel(function: Callable[..., Any]) -> Kernel:
    return Kernel(function)


# For small helpers that must become part of a kernel's loop.
inline = numba.njit(error_model="numpy", forceinline=True, no_cpython_wrapper=True, _nrt=False)


def aligned_zeros(rows: int, columns: int) -> np.ndarray:
    """Rows that start on cache lines, provided that `columns` is a multiple of 8."""
    memory = np.zeros(rows * columns + 8)
    skip = -memory.ctypes.data % 64 // 8
    return memory[skip : skip + rows * columns].reshape(rows, columns)


@intrinsic
def shift(_context: Any, pointer: Any, count: Any) -> Any:
    """The pointer `count` elements further on."""
    return pointer(pointer, types.int64), lambda _c, builder, _s, a: builder.gep(a[0], [a[1]])


@intrinsic
def claim(_context: Any, counter: Any, count: Any) -> Any:
    """Adds to a counter that threads share, and returns what it held."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.atomic_rmw("add", *values, "monotonic")

    return types.int64(counter, types.int64), generate


@intrinsic
def call(_context: Any, address: Any, argument: Any) -> Any:
    """Calls the kernel at `address` with one pointer, so that the caller need not know it."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [values[1].type]).as_pointer()
        builder.call(builder.inttoptr(values[0], kind), [values[1]])

    return types.void(types.int64, argument), generate


def shift_address(array: np.ndarray, count: int) -> int:
    """`shift`, for Python callers."""
    return array.ctypes.data + count * array.itemsize
