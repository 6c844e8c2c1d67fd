"""These modules implement `roco harvest`."""
