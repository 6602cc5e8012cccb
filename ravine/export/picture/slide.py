"""The whole picture in three layers: what stays, the lines so far, and what moves over them."""

from collections.abc import Iterator
from itertools import groupby

from optim_core import work
from optim_core.lazy import cached_property
from ravine.export import Job, captions
from ravine.export.picture import lens, text
from ravine.export.picture.landscape import Landscape, last_step
from ravine.export.picture.panels import DataChart, Entrant, LossChart, table, table_height
from ravine.export.picture.shapes import HEIGHT, WIDTH, Box, Shape
from ravine.export.picture.thinning import thin_curve, thin_path
from ravine.export.picture.trails import Trail, heads
from ravine.export.sections import preparing, section
from ravine.figures.style import THEMES, colour, marker
from ravine.result import runner_labels
from ravine.stage.zoom import Zoomable

_MAP = Box(14, 58, 690, 648)
_COLUMN = Box(728, 14, 532, 692)
_SEGMENTS = 60_000  # of all paths together


class Slide:
    def __init__(self, job: Job) -> None:
        with preparing():
            self._lay_out(job)

    def _lay_out(self, job: Job) -> None:
        result, self._words, self.theme = job.result, job.words, THEMES[job.theme]
        self.scenario = scenario = result.scenario
        styles = [runner.style or 0 for runner in scenario.runners]
        each = zip(result.runners, runner_labels(scenario, job.words), styles, strict=True)
        self.entrants = [Entrant(r, name, colour(s, job.theme), marker(s)) for r, name, s in each]
        data, self._lens = section(job, "fit"), section(job, "lens", zoom=job.zoom)
        window = Zoomable.model_validate({"zoom": job.zoom}).window(result.scene)
        self.landscape = Landscape(result, window, _MAP, job.words, self.theme)

        listed = table_height(len(styles), 280 if data else 340)
        self._table = _COLUMN._replace(top=_COLUMN.bottom - listed, height=listed)
        chart = _COLUMN._replace(height=(_COLUMN.height - listed) / (2 if data else 1))
        self._data = DataChart(data, chart) if data else None
        self.losses = LossChart(result, chart._replace(top=chart.bottom) if data else chart)

        self.paths: list[Trail] = []
        self.curves: list[Trail] = []
        for index, entrant in enumerate(self.entrants):
            run, looks = entrant.run, entrant[1:]
            work.current().reach(0)
            pane, curve = self.landscape.pane_of(index), self.losses.curves.curves[index]
            pixels = pane.pixels(run.path)
            strokes = thin_path(pane.true_pixels(run.path), pane.box, _SEGMENTS // len(styles))
            self.paths.append(Trail(pane.box, pixels, strokes, *looks, run.path))
            pixels = self.losses.pixels(curve, curve.loss)
            self.curves.append(Trail(self.losses.pane.box, pixels, thin_curve(pixels), *looks))

    @property
    def colours(self) -> list[str]:
        """Those of its flat areas, which a palette must have exactly."""
        named = [value for value in self.theme.values() if isinstance(value, str)]
        return [*named, *self.landscape.band_colours, *(each.colour for each in self.entrants)]

    @property
    def description(self) -> str:
        """For those who cannot see it."""
        said = (f"{each.label}: {each.run.verdict(self._words)}" for each in self.entrants)
        return captions.one_line("; ".join(said))

    def background(self) -> Iterator[Shape]:
        words, theme = self._words, self.theme
        yield Shape(Box(-1, -1, WIDTH + 2, HEIGHT + 2).outline, theme["paper"])
        yield from self._header()
        yield from self.landscape.behind()
        for pane in self.landscape.panes if "field" in self._lens else ():
            yield from lens.field(self._lens["field"], pane, theme)
        for index, entrant in enumerate(self.entrants):
            yield from self.landscape.cloud(
                entrant.run, self.landscape.pane_of(index), entrant.colour
            )
        if self._data:
            yield from self._data.behind(words, theme)
        yield from self.losses.behind(self.entrants, words, theme)
        yield from table(self.entrants, self._table, words, theme)
        if any(trail.strokes.is_sampled for trail in self.paths):
            yield from text.write(
                words("export.sampled"), (_MAP.left, HEIGHT - 9), 11, theme["muted"]
            )

    def lines(self, after: int, until: int) -> Iterator[Shape]:
        for trail in self.paths + self.curves:
            yield from trail.line(after, until)

    def foreground(self, position: float) -> Iterator[Shape]:
        step = int(position)
        yield from self._overlay
        if self._data:
            yield from self._data.fits(self.entrants, step)
        for index, (run, _, shade, _) in enumerate(self.entrants):
            if step >= len(run.path):
                yield from last_step(run, self.landscape.pane_of(index), shade)
        for _, trails in groupby(self.paths + self.curves, lambda trail: trail.box):
            yield from heads(list(trails), position, self.theme["paper"])
        counter = self._words("stage.position", step=step, steps=self.scenario.steps)
        yield from text.write(
            counter, (_MAP.right, _MAP.bottom - 8), 13, self.theme["muted"], align=1
        )

    def finished(self) -> Iterator[Shape]:
        yield from self.background()
        yield from self.lines(0, self.scenario.steps)
        yield from self.foreground(self.scenario.steps)

    @cached_property
    def _overlay(self) -> list[Shape]:
        """What lies over the lines and never moves."""
        shapes, panes = list(self.landscape.in_front()), self.landscape.panes
        for name, layer in (("chord", lens.chord), ("curvature", lens.curvature)):
            for pane in panes if name in self._lens else ():
                shapes += layer(self._lens[name], pane, self.theme)
        if "chord" in self._lens and len(panes) == 1:
            shapes += lens.chord_card(self._lens["chord"], panes[0].box, self.theme)
        return shapes

    def _header(self) -> Iterator[Shape]:
        key, end = self.landscape.key(_MAP.right, 26)
        yield from key
        title = text.shortened(captions.title(self.scenario, self._words), 20, end - _MAP.left)
        conditions = captions.conditions(self.scenario, self._words)
        conditions = text.shortened(conditions, 13, _MAP.width)
        middle = 22 if conditions else 25
        yield from text.write(title, (_MAP.left, middle), 20, self.theme["ink"], bold=True)
        yield from text.write(conditions, (_MAP.left, 43), 13, self.theme["muted"])
