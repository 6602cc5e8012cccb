"""Maps as an ordinary Plotly figure, for notebooks and scripts."""

import html
import math
from typing import Any, cast, get_args

import numpy as np
from plotly import graph_objects as go
from plotly.subplots import make_subplots

from ravine.errors import ScenarioError, unknown_name
from ravine.figures import style
from ravine.figures.ticks import Tick, ticks
from ravine.maps import captions
from ravine.maps.api import Maps
from ravine.maps.colouring import RAMP, Colour, Colouring, Ruler, palette, usual_colour
from ravine.maps.overlay import overlay
from ravine.result import runner_labels
from ravine.wording import Words

_COLUMNS = 3


def figure(maps: Maps, colour: str | None, words: Words) -> go.Figure:
    atlas, is_curve = maps.atlas, len(maps.values) == 1
    known = [name for name in get_args(Colour) if not (is_curve and name == "minimum")]
    if colour is not None and colour not in known:
        raise unknown_name("colour", colour, known)
    if colour == "trapped" and maps.runners[0].trapped is None:
        raise ScenarioError("colour", "not_counted")
    colouring = Colouring(atlas, maps.runners, cast(Colour, colour or usual_colour(atlas)), words)
    labels = runner_labels(atlas.scene.given, words)
    # Plotly reads tags in any text.
    names = [
        html.escape(captions.pane_title(atlas, p, labels[p.index]), False) for p in atlas.panes
    ]
    edges = [np.linspace(*axis.extent, atlas.resolution + 1) for axis in atlas.axes]
    middles = [(along[1:] + along[:-1]) / 2 for along in edges]
    picture = (_curves if is_curve else _planes)(colouring, names, middles)
    updates = (picture.update_xaxes, picture.update_yaxes)
    for update, axis, title in zip(
        updates, atlas.axes, captions.axis_titles(atlas, words), strict=False
    ):
        marks = {} if axis.scale == "linear" else _marks(ticks(axis))
        update(title=html.escape(title, False), range=axis.extent, constrain="domain", **marks)
    return picture.update_layout(template="plotly_white", legend={"orientation": "h", "y": -0.2})


def _marks(found: list[Tick]) -> dict[str, Any]:
    return {"tickvals": [place for place, _ in found], "ticktext": [label for _, label in found]}


def _curves(colouring: Colouring, names: list[str], middles: list[np.ndarray]) -> go.Figure:
    atlas, picture, ruler = colouring.atlas, go.Figure(), cast(Ruler, colouring.ruler)
    for pane, sheet, name in zip(atlas.panes, colouring.sheets, names, strict=True):
        line = {"color": style.colour(atlas.scene.scenario.runners[pane.index].style or 0)}
        picture.add_scatter(
            x=middles[0],
            y=colouring.heights(sheet),
            customdata=np.column_stack([sheet.values[0], colouring.measure(sheet)[0][0]]),
            hovertemplate="%{customdata[0]}: %{customdata[1]:.5g}",
            name=name,
            line=line,
        )
        if (theory := overlay(atlas, pane)) and theory["limit"]:
            picture.add_vline(theory["limit"][0][0], line=line | {"dash": "dash"})
    return picture.update_yaxes(title=ruler.title, range=ruler.span, **_marks(ruler.ticks))


def _planes(colouring: Colouring, names: list[str], middles: list[np.ndarray]) -> go.Figure:
    atlas, words, colours = colouring.atlas, colouring.words, palette("light")
    sheets, columns = colouring.sheets, min(len(names), _COLUMNS)
    titles = [
        f"{n}: {captions.headline(atlas, s, words)}" for n, s in zip(names, sheets, strict=True)
    ]
    picture = make_subplots(math.ceil(len(names) / columns), columns, subplot_titles=titles)
    steps = [[(k + edge) / len(colours), each] for k, each in enumerate(colours) for edge in (0, 1)]
    used = np.zeros(len(colouring.legend), bool)
    ink = {"color": style.THEMES["light"]["ink"]}
    for index, (pane, sheet) in enumerate(zip(atlas.panes, sheets, strict=True)):
        place, codes = (
            {"row": index // columns + 1, "col": index % columns + 1},
            colouring.codes(sheet),
        )
        used |= np.array(colouring.shares(codes)) > 0
        scale = {"zmin": -0.5, "zmax": len(colours) - 0.5, "colorscale": steps, "showscale": False}
        picture.add_heatmap(x=middles[0], y=middles[1], z=codes, hoverinfo="skip", **scale, **place)
        if not pane.names:
            picture.update_yaxes(scaleanchor=picture.data[-1].xaxis, **place)
        if theory := overlay(atlas, pane):
            (x, y), shared = theory["optimum"], {"showlegend": False, **place}
            star = ink | {"symbol": "star", "size": 12}
            picture.add_scatter(x=[x], y=[y], name=words("maps.optimum"), marker=star, **shared)
            x, y = theory["limit"]
            picture.add_scatter(
                x=x, y=y, name=words("maps.limit"), line=ink | {"dash": "dash"}, **shared
            )
    unseen = {"x": [None], "y": [None], "mode": "markers"}  # these only make the legend
    for entry in (entry for entry, is_used in zip(colouring.legend, used, strict=True) if is_used):
        patch = {"color": colours[entry.codes[0]], "symbol": "square", "size": 12}
        picture.add_scatter(name=entry.name, marker=patch, **unseen)
    if ruler := colouring.ruler:
        bar = {"title": {"text": ruler.title, "side": "right"}, **_marks(ruler.ticks)}
        ramp = {"color": ruler.span, "colorscale": colours[:RAMP], "colorbar": bar}
        picture.add_scatter(marker=ramp, showlegend=False, **unseen)
    return picture.update_annotations(font_size=12)
