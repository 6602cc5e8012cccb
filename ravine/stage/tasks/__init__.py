"""Long work for a stage. Each module has `Options` and a generator `run(request, options)`."""
