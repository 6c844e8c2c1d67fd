"""The commands that install and examine roco return these."""
