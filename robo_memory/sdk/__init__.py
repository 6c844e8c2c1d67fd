"""The public classes check what Python callers pass, and call the operations."""
