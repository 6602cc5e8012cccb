"""Maps: one run for each cell of a grid of starts or of parameter values."""
