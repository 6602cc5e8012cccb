"""Turns an expression graph into a flat tape, and runs it on many points at once."""
