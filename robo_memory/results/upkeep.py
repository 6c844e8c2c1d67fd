"""The commands that keep memories true return these."""
