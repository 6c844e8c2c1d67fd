"""One module to a command, each with `add_arguments` and `run`."""
