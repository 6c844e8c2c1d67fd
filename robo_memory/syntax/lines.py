"""This module turns offsets in a text into lines and columns."""

from bisect import bisect_right
from itertools import accumulate


class LineNumbers:
    def __init__(self, text: str) -> None:
        self._starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))

    def at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def column(self, offset: int) -> int:
        return offset - self._starts[self.at(offset) - 1]

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Return the first and last line of `text[start:end]`."""
        return self.at(start), self.at(max(start, end - 1))
