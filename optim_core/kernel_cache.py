"""Compiles kernels, and keeps their machine code on disk between launches.

Numba's own cache raises when its folder is read-only or a file is damaged, misses a change in a
constant from another file, and lets two processes give one file name to different variants of a
rule. Here a file is named after all that went into it and carries a checksum.
"""

import hashlib
import sys
from collections.abc import Callable
from enum import EnumMeta
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from llvmlite import binding
from numba.core.compiler_lock import global_compiler_lock
from numba.core.dispatcher import Dispatcher
from numba.core.registry import cpu_target

from optim_core import disk_cache

_CORE = Path(__file__).parent
# Code in these is built into the kernels of other files.
_SHARED_SOURCES = ("kernel_cache.py", "native.py", "engine/lanes.py", "tape/intrinsics.py")

_libraries: list[Any] = []  # their code must stay loaded


@cache
def _fingerprint(module: str) -> str:
    """Of a file's source, what it imports into its kernels, and the machine."""
    names = vars(sys.modules[module])
    constants: list[object] = [
        (name, dict(value.__members__) if isinstance(value, EnumMeta) else value)
        for name, value in names.items()
        if isinstance(value, int | float | EnumMeta)
    ]
    machine = (numba.__version__, sys.version, cpu_target.target_context.codegen().magic_tuple())
    digest = hashlib.sha256(repr((constants, machine)).encode())
    inlined = {v.py_func.__code__.co_filename for v in names.values() if isinstance(v, Dispatcher)}
    for source in (*sorted({names["__file__"], *inlined}), *_SHARED_SOURCES):
        digest.update((_CORE / source).read_bytes())
    return digest.hexdigest()


@cache
def _loader() -> Any:
    """Numba's own loader also parses each kernel's bitcode, which is most of the time it takes."""
    machine = binding.Target.from_default_triple().create_target_machine(jit=True)
    return binding.create_mcjit_compiler(binding.parse_assembly(""), machine)


class _Capture:
    """Stands in for Numba's cache, to be handed the code just after it is compiled."""

    def load_overload(self, _signature: Any, context: Any) -> None:
        context.refresh()

    def save_overload(self, _signature: Any, result: Any) -> None:
        _name, _kind, (self.code, _bitcode) = result.library.serialize_using_object_code()


@global_compiler_lock
def machine_code(function: Callable[..., Any], signature: Any, callees: list[Any]) -> int:
    """The address of the compiled function. `callees` are the signatures of kernels it calls."""
    fingerprint = _fingerprint(function.__module__)
    name = disk_cache.name_for(function.__name__, fingerprint, signature, callees)
    if stored := disk_cache.read(name):
        symbol, code = stored
        _loader().add_object_file(binding.ObjectFileRef.from_data(code))
        _loader().finalize_object()
        return int(_loader().get_function_address(symbol))

    from numba.core.ccallback import CFunc

    # The name goes into the symbol, which must differ between variants compiled by other processes.
    named = FunctionType(function.__code__, function.__globals__)
    named.__qualname__ = name
    # No fastmath: it would hide NaN, and let a vector lane round differently from a single run.
    options = {"error_model": "numpy", "_nrt": False}
    compiled: Any = CFunc(named, (signature.args, signature.return_type), {}, options)
    compiled._cache = capture = _Capture()
    compiled.compile()
    _libraries.append(compiled)
    disk_cache.write(name, (compiled.native_name, capture.code))
    return int(compiled.address)
