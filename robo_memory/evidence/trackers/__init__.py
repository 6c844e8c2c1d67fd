"""Experiment trackers, and what their answers mean for evidence."""
