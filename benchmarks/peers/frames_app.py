"""The race as it is usually built: st.slider, then st.plotly_chart with a frame for each step.

It uses Ravine's core for the runs, so only the way to the screen differs.
"""

import json
import os

import numpy as np
import streamlit as st
from plotly import graph_objects as go
from plotly.subplots import make_subplots

import ravine
from ravine.figures.relief import relief

scenario = json.loads(os.environ["SCENARIO"])
st.set_page_config(layout="wide")
lr = scenario["runners"][0]["params"]["lr"] = st.slider("learning rate", 0.01, 1.0, 0.5)
result = ravine.run(scenario)
terrain = result.scene.terrain
height = relief(terrain, terrain.window, 16, False).height

figure = make_subplots(cols=2)
x = np.linspace(*terrain.window[:2], height.shape[1])
y = np.linspace(*terrain.window[2:], height.shape[0])
figure.add_contour(x=x, y=y, z=height, showscale=False)
for run in result.runners:
    figure.add_scatter(x=run.path[:, 0], y=run.path[:, 1], mode="lines")
    figure.add_scatter(y=run.loss, mode="lines", row=1, col=2)
figure.add_scatter(mode="markers")
figure.add_scatter(mode="markers", row=1, col=2)
heads = [len(figure.data) - 2, len(figure.data) - 1]
# A frame moves only the heads, which is the cheapest way to animate with frames.
paths = np.array([run.path for run in result.runners])
losses = np.array([run.loss for run in result.runners])
figure.frames = [
    go.Frame(
        data=[
            go.Scatter(x=paths[:, step, 0], y=paths[:, step, 1]),
            go.Scatter(x=[step] * len(losses), y=losses[:, step]),
        ],
        traces=heads,
    )
    for step in range(paths.shape[1])
]
st.plotly_chart(figure.update_layout(height=800, title=f"lr {lr:.2f}", yaxis2_type="log"))
