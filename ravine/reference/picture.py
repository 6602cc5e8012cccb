"""An entry's scene, run to its end and drawn."""

from functools import cache

from plotly import graph_objects as go

import ravine
from optim_core.optimizer import catalogue
from ravine.figures.style import THEMES, colour
from ravine.result import Result
from ravine.scene import default_scenario


@cache
def optimizer_scene(key: str) -> Result:
    return ravine.run(dict(catalogue()[key].scene))


@cache
def surface_scene(key: str) -> Result:
    return ravine.run(default_scenario(key))


@cache
def picture(result: Result, language: str, theme: str) -> go.Figure:
    """The result's own figure, stacked to fit a column of the page, in the page's theme."""
    figure, colours = result.figure(language), THEMES[theme]
    figure.update_traces(
        colorscale=[[0, colours["low"]], [1, colours["high"]]],
        line_color=colours["contour"],
        selector={"type": "contour"},
    )
    figure.update_traces(marker_color=colours["ink"], selector={"mode": "markers"})
    for index, run in enumerate(result.runners):
        line = colour(run.runner.style or 0, theme)
        figure.update_traces(line_color=line, selector={"legendgroup": str(index)})
    axes = {"gridcolor": colours["grid"], "zeroline": False, "automargin": True}
    figure.update_xaxes(title_standoff=4, **axes).update_yaxes(title_standoff=4, **axes)
    # The curves are too low for a long title along their axis, so it goes above them.
    title = figure.layout.yaxis2.title.text
    place = {"xref": "paper", "yref": "paper", "x": 0, "y": 0.25, "yanchor": "bottom"}
    figure.add_annotation(text=title, showarrow=False, **place)
    return figure.update_layout(
        xaxis_domain=[0, 1],
        yaxis_domain=[0.38, 1],
        xaxis2_domain=[0, 1],
        yaxis2_domain=[0, 0.25],
        yaxis2_title=None,
        paper_bgcolor=colours["paper"],
        plot_bgcolor=colours["paper"],
        font_color=colours["ink"],
        legend={"font_size": 11},
        margin={"l": 0, "r": 8, "t": 8, "b": 0},
    )
