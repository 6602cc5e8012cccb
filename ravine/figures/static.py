"""A result as an ordinary Plotly figure, for notebooks and scripts."""

import html

import numpy as np
from plotly import graph_objects as go
from plotly.subplots import make_subplots

from ravine.figures.curves import Curves
from ravine.figures.relief import marks, relief
from ravine.figures.style import STATIONARY_MARKERS, THEMES, colour
from ravine.result import Result, runner_labels
from ravine.wording import Words


def figure(result: Result, words: Words) -> go.Figure:
    scenario, terrain, theme = result.scenario, result.scene.terrain, THEMES["light"]
    ground = relief(terrain, terrain.window, scenario.view.levels, scenario.view.even_levels)
    curves = Curves(result)
    (x0, x1, y0, y1), (rows, columns) = ground.window, ground.loss.shape
    picture = make_subplots(cols=2, column_widths=[0.55, 0.45])
    picture.add_contour(
        x=np.linspace(x0, x1, columns),
        y=np.linspace(y0, y1, rows),
        z=ground.height,
        customdata=ground.loss,
        hovertemplate="(%{x:.4g}, %{y:.4g}): %{customdata:.5g}<extra></extra>",
        contours={"start": 1, "end": len(ground.levels), "size": 1},
        colorscale=[[0, theme["low"]], [1, theme["high"]]],
        line={"color": theme["contour"], "width": 0.5},
        showscale=False,
        connectgaps=False,
    )
    for kind, points in marks(result.scene.ground.stationary).items():
        picture.add_scatter(
            x=[point.x for point in points],
            y=[point.y for point in points],
            mode="markers",
            name=words(f"kind.{kind}"),
            marker={"symbol": STATIONARY_MARKERS[kind], "color": theme["ink"], "size": 9},
        )
    labels = runner_labels(scenario, words)
    for index, (run, curve) in enumerate(zip(result.runners, curves.curves, strict=True)):
        shared = {
            "mode": "lines",
            "name": html.escape(labels[index], quote=False),  # Plotly reads tags in names
            "legendgroup": str(index),
            "line": {"color": colour(run.runner.style or 0)},
        }
        picture.add_scatter(x=run.path[:, 0], y=run.path[:, 1], **shared)
        picture.add_scatter(
            x=curve.x,
            y=curves.axis.place(curve.loss),
            customdata=curve.loss,
            hovertemplate="%{x}: %{customdata:.5g}",
            showlegend=False,
            row=1,
            col=2,
            **shared,
        )
    across, up = scenario.surface.reading.variables
    ticks = curves.axis.ticks(*curves.span)
    places, texts = zip(*ticks, strict=True) if ticks else (None, None)
    return picture.update_layout(
        template="plotly_white",
        xaxis={"title": across, "range": [x0, x1], "constrain": "domain"},
        yaxis={"title": up, "range": [y0, y1], "constrain": "domain", "scaleanchor": "x"},
        xaxis2={"title": words(f"x_axis.{curves.x_axis}")},
        yaxis2={
            "title": curves.y_title(words),
            "range": curves.span,
            "tickvals": places,
            "ticktext": texts,
        },
    )
