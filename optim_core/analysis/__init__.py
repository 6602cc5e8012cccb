"""What can be said about a surface or a run: stationary points, verdicts, rates that work."""
