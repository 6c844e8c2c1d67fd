"""This package checks evidence against the runs of experiment trackers."""
