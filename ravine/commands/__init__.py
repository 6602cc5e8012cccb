"""One module a CLI command. Each has `add_arguments(parser)` and `main(arguments)`."""
