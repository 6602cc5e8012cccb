"""Values with NumPy arrays in them, as bytes that the browser can view without parsing.

The layout is: the header's length (4 bytes, little-endian, and 4 of padding), a JSON header, then
the arrays, each on a multiple of 8. In the header an array is {"$array": [dtype, offset, length]}
and a number that is not finite is null. static/unpack.js reads it.
"""

import json
from collections.abc import Callable
from functools import cache
from hashlib import blake2b
from typing import Any

import numpy as np


@cache
def _name(dtype: np.dtype) -> str:
    return dtype.name  # which NumPy works out afresh each time


class Keyed:
    """A dict that depends only on `identity`, and is not built or sent twice in a row."""

    def __init__(self, identity: object, build: Callable[[], dict[str, Any]]) -> None:
        """The identity's repr must tell it from any other."""
        self.key = blake2b(repr(identity).encode(), digest_size=8).hexdigest()
        self.build = build


class Packer:
    def __init__(self) -> None:
        self._sent: set[str] = set()

    def pack(self, value: Any) -> bytes:
        buffers: list[bytes] = []
        size, keys = 0, set()

        def encode(item: Any) -> Any:
            nonlocal size
            if isinstance(item, Keyed):
                keys.add(item.key)
                if item.key in self._sent:
                    return {"$same": item.key}
                return {"$key": item.key, **item.build()}
            if isinstance(item, np.generic):
                return item.item()
            if item.dtype == np.int64:  # JavaScript would see BigInts
                item = item.astype(np.float64)
            data = item.tobytes()
            buffers.append(data + bytes(-len(data) % 8))
            size += len(buffers[-1])
            return {"$array": [_name(item.dtype), size - len(buffers[-1]), item.size]}

        header = json.dumps(value, default=encode, separators=(",", ":")).encode()
        if b"NaN" in header or b"Infinity" in header:
            header = json.dumps(json.loads(header, parse_constant=lambda _: None)).encode()
        self._sent = keys
        header += b" " * (-len(header) % 8)
        return b"".join([len(header).to_bytes(8, "little"), header, *buffers])
