"""A reader declines a file with this exception."""


class Unreadable(Exception):
    """The file cannot be read with certainty as its language, so it is compared as text."""
