"""Evidence that roco sees for itself: runs of a command, and files."""
