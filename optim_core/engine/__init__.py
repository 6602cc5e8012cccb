"""The kernels that advance many runs at once, and the memory that they work in."""
