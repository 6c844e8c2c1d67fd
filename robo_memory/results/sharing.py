"""The commands that move memories between stores return these."""
