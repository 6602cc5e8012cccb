"""How results look, shared by the stage, Plotly figures and exports."""
