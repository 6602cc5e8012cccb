"""One file an optimizer. Each defines `update` and describes it in `OPTIMIZER`."""
