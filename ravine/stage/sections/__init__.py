"""One module a section of a frame. Each has `Options` and `build(request, options)`."""
