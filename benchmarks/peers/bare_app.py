"""The least that a Streamlit app with a Plotly chart can be."""

import streamlit as st
from plotly import graph_objects as go

st.plotly_chart(go.Figure(go.Scatter(y=[3, 1, 2])))
