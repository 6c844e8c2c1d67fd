"""Types and rules that touch no file, process or database."""
