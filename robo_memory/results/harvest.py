"""Harvesting, the inbox and past conversations return these."""
