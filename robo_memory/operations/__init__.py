"""Each command is implemented once, in the module that has its name."""
