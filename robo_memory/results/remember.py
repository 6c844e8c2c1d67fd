"""The commands that write memories return these."""
