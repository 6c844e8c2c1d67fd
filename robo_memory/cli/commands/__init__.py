"""Each command has a module, which defines `add_arguments` and `run`."""
