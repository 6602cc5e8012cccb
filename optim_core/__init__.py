"""The numerical core: formulas, tapes, optimizers, the driver and analysis. It has no UI."""
