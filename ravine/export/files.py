"""Writing a file whole or not at all."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ravine.errors import ScenarioError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A draft beside the file, which takes its place only if the block succeeds."""
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.parent / f".ravine-{secrets.token_hex(6)}.part"
    try:
        exists = target.exists()
        if exists and not target.is_file():
            raise ScenarioError("", "export.not_a_file", path=path)
        if exists and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        out = draft.open("xb")
        try:
            with out:
                yield out
            if exists:
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ScenarioError("", "export.unwritable", path=path, reason=error.strerror) from None
