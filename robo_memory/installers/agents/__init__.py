"""This package adds roco to the settings of coding agents, and takes it out again."""
