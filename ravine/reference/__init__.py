"""What the reference says about each optimizer and surface, derived from its one file."""
