"""Memories on their way between stores: shared files, exports and other tools' data."""
