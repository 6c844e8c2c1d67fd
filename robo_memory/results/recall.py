"""The commands that read memories return these."""
