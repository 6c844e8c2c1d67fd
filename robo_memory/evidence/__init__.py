"""These modules check evidence: commands, files, forges and experiment trackers."""
