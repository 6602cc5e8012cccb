"""The stage, drawn without a browser. Everything is a shape in the pixels of a 16:9 slide."""
