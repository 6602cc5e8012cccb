"""The race as GIF or MP4. The background is painted once, and each frame adds only its steps."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageColor

from optim_core import work
from ravine.errors import ScenarioError
from ravine.export import Job
from ravine.export.picture.shapes import HEIGHT, WIDTH, paint
from ravine.export.picture.slide import Slide
from ravine.export.still import canvas
from ravine.export.still import notes as notes

_SECONDS, _SLOWEST = 8, 5  # as on the stage: for a whole run, and in steps a second
_HOLD = 2  # seconds on the last frame
_GIF_RATE, _MP4_RATE, _MP4_SCALE = 12.5, 25, 1.5
_COLOURS = 255  # one more marks the pixels that a frame leaves as they were


def frames(slide: Slide, scale: float, rate: float) -> Iterator[np.ndarray]:
    """RGBA pixels, valid until the next frame."""
    steps, drawn = slide.scenario.steps, 0
    count = 1 + round(min(_SECONDS, steps / _SLOWEST) * rate)
    renderer = canvas(scale)
    pixels = np.asarray(renderer.buffer_rgba())
    paint(renderer, slide.background(), scale)
    for position in work.steps(np.linspace(0, steps, count).tolist()):
        paint(renderer, slide.lines(drawn, int(position)), scale)
        drawn, lasting = int(position), pixels.copy()
        paint(renderer, slide.foreground(position), scale)
        yield pixels
        pixels[:] = lasting


class _Palette:
    """One for all frames, so that nothing flickers. Pillow's own look-up would tint white."""

    def __init__(self, slide: Slide) -> None:
        renderer = canvas(1)
        paint(renderer, slide.finished(), 1)
        seen = np.unique(self.packed(np.asarray(renderer.buffer_rgba())))
        exact = sorted({ImageColor.getrgb(colour) for colour in slide.colours})
        blends = Image.fromarray(self._channels(seen)[None]).quantize(_COLOURS - len(exact))
        self.colours = np.concatenate([exact, np.reshape(blends.getpalette() or [], (-1, 3))])
        self._nearest = np.full(2**24, _COLOURS, np.uint8)

    @staticmethod
    def packed(pixels: np.ndarray) -> np.ndarray:
        return pixels.view("<u4")[..., 0] & 0xFFFFFF

    @staticmethod
    def _channels(packed: np.ndarray) -> np.ndarray:
        return (packed[:, None] >> [0, 8, 16]).astype(np.uint8)

    def indices(self, packed: np.ndarray) -> np.ndarray:
        new = np.unique(packed[self._nearest[packed] == _COLOURS])
        closeness = 2.0 * self._channels(new) @ self.colours.T - (self.colours**2).sum(axis=1)
        self._nearest[new] = closeness.argmax(axis=1)
        return self._nearest[packed]


def write_gif(job: Job, out: BinaryIO) -> None:
    slide = Slide(job)
    palette, pictures = _Palette(slide), []
    table = np.resize(palette.colours.astype(np.uint8), (_COLOURS + 1, 3)).tobytes()
    before = np.full((HEIGHT, WIDTH), 2**24, np.uint32)
    for pixels in frames(slide, 1, _GIF_RATE):
        now, indices = palette.packed(pixels), np.full(before.shape, _COLOURS, np.uint8)
        changed, before = now != before, now
        indices[changed] = palette.indices(now[changed])
        pictures.append(Image.fromarray(indices))
        pictures[-1].putpalette(table)
    pictures[0].save(
        out,
        "GIF",
        save_all=True,
        append_images=pictures[1:],
        duration=[1000 / _GIF_RATE] * (len(pictures) - 1) + [1000 * _HOLD],
        transparency=_COLOURS,
        disposal=1,
        optimize=False,
        loop=0,
    )


def write_mp4(job: Job, out: BinaryIO) -> None:
    import imageio_ffmpeg

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "race.mp4")  # the index is written last, so a pipe will not do
        encoder = imageio_ffmpeg.write_frames(
            str(path),
            (round(WIDTH * _MP4_SCALE), round(HEIGHT * _MP4_SCALE)),
            pix_fmt_in="rgba",
            fps=_MP4_RATE,
            quality=None,
            macro_block_size=2,
            output_params=[
                *(
                    "-vf",
                    f"scale=out_color_matrix=bt709,tpad=stop_mode=clone:stop_duration={_HOLD}",
                ),
                *("-colorspace", "bt709", "-color_primaries", "bt709"),  # or players guess
                *("-preset", "veryfast", "-crf", "20", "-movflags", "+faststart"),
            ],
        )
        try:
            with closing(encoder):
                encoder.send(None)
                for pixels in frames(Slide(job), _MP4_SCALE, _MP4_RATE):
                    encoder.send(pixels)
            with closing(imageio_ffmpeg.read_frames(str(path))) as decoder:
                next(decoder)  # the encoder is silent about a failure after the last frame
        except (OSError, RuntimeError) as error:
            reason = str(error).strip().partition("\n")[0]
            raise ScenarioError("", "export.ffmpeg_failed", reason=reason) from None
        with path.open("rb") as video:
            shutil.copyfileobj(video, out)
