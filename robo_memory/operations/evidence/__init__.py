"""These modules implement `roco evidence`."""
