"""Takes one run apart, step by step, for the anatomy page."""
