"""A small picture of each built-in surface, for the gallery."""

import io
from functools import cache

import numpy as np
from PIL import Image

from ravine.figures.relief import relief
from ravine.gallery import gallery
from ravine.scene import Scene

_SIZE, _LEVELS = (240, 168), 9
_FLOOR, _WALL = np.array([236, 243, 250]), np.array([52, 84, 128])  # suits both themes


@cache
def thumbnail(surface_id: str) -> bytes:
    """As PNG."""
    terrain = Scene({"surface": {"id": surface_id}, **gallery()[surface_id].scene}).terrain
    height = relief(terrain, terrain.window, _LEVELS, False, 121).height[::-1].astype(np.float32)
    fine = Image.fromarray(height).resize((2 * _SIZE[0], 2 * _SIZE[1]), Image.Resampling.BILINEAR)
    share = np.clip(np.floor(np.nan_to_num(np.asarray(fine), nan=_LEVELS)) / _LEVELS, 0, 1)
    pixels = (_FLOOR + share[..., None] * (_WALL - _FLOOR)).astype(np.uint8)
    picture = io.BytesIO()
    Image.fromarray(pixels).reduce(2).save(picture, "PNG")
    return picture.getvalue()
