"""The finished race as PNG or SVG."""

import io
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_svg import RendererSVG
from PIL import Image

from optim_core import work
from ravine.export import Job, captions
from ravine.export.picture.shapes import HEIGHT, WIDTH, paint
from ravine.export.picture.slide import Slide
from ravine.export.picture.text import missing_glyphs
from ravine.result import runner_labels

PNG_SCALE = 2
_POINTS_AN_INCH = 72  # at this resolution a renderer's points are pixels


def canvas(scale: float) -> RendererAgg:
    return RendererAgg(round(WIDTH * scale), round(HEIGHT * scale), _POINTS_AN_INCH)


def _paint_all(renderer: RendererBase, slide: Slide, scale: float) -> None:
    paint(renderer, work.steps(list(slide.finished())), scale)


def write_png(job: Job, out: BinaryIO) -> None:
    renderer = canvas(PNG_SCALE)
    _paint_all(renderer, Slide(job), PNG_SCALE)
    picture = Image.fromarray(np.asarray(renderer.buffer_rgba())).convert("RGB")
    picture.save(out, "PNG", dpi=(96 * PNG_SCALE,) * 2, compress_level=4)  # the size of a slide


def write_svg(job: Job, out: BinaryIO) -> None:
    slide, source = Slide(job), io.StringIO()
    about = {"Title": captions.title(slide.scenario, job.words), "Description": slide.description}
    metadata = about | {"Creator": "Ravine", "Date": None}
    renderer = RendererSVG(WIDTH, HEIGHT, source, metadata=metadata)
    _paint_all(renderer, slide, 1)
    renderer.finalize()
    out.write(source.getvalue().encode())


def notes(job: Job) -> Iterator[str]:
    scenario, words = job.result.scenario, job.words
    view, data = scenario.view, scenario.surface.data
    if view.three_d:
        yield words("export.note.flat")
    typed = [captions.title(scenario, words), *runner_labels(scenario, words)]
    if missing := missing_glyphs("".join([*typed, *((data and data.columns) or ())])):
        yield words("export.note.glyphs", letters=" ".join(sorted(missing)[:20]))
