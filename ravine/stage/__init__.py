"""The stage: one browser component, and the frames that Python computes for it."""
