"""Keeps what is slow to build between launches. The worst that can happen is building it again."""

import hashlib
import os
import pickle
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.misc.appdirs import user_cache_dir

_CHECKSUM = hashlib.sha256().digest_size


def _folders() -> list[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen)]
    return [
        Path(__file__).parent / "__pycache__" / "kernels",
        Path(user_cache_dir("ravine", False)),
    ]


def name_for(kind: str, *ingredients: object) -> str:
    """A file name that changes with anything that went into the file."""
    return f"{kind}_{hashlib.sha256(repr(ingredients).encode()).hexdigest()[:24]}"


def read(name: str) -> Any:
    for folder in _folders():
        with suppress(OSError):
            stored = (folder / name).read_bytes()
            if hashlib.sha256(stored[_CHECKSUM:]).digest() == stored[:_CHECKSUM]:
                return pickle.loads(stored[_CHECKSUM:])
    return None


def write(name: str, value: Any) -> None:
    content = pickle.dumps(value)
    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder) as scratch:
                draft = Path(scratch) / name
                draft.write_bytes(hashlib.sha256(content).digest() + content)
                draft.replace(folder / name)
            return
