"""This module follows a preprocessor's lines through a file."""

from typing import NamedTuple

from robo_memory.syntax.lexed.tokens import PREPROCESSOR, Token

Span = tuple[int, int]  # positions of tokens; the end is exclusive
Condition = tuple[Span, ...]  # the innermost `#if` line, and the `#else` or `#elif` in force


class _OpenIf(NamedTuple):
    outer: Condition
    depth: int
    repeats_brackets: bool


class Conditionals:
    def __init__(self, tokens: list[Token]) -> None:
        self.current: Condition = ()
        self.macros: list[tuple[Span, Condition]] = []
        # An earlier branch left brackets open, or closed some, and this one will do so again.
        self.repeats_brackets = False
        self._tokens = tokens
        self._open: list[_OpenIf] = []
        self._line_start: int | None = None

    def see(self, position: int, depth: int) -> None:
        """Take a preprocessor token, with the number of brackets that are open there."""
        if self._line_start is None:
            self._line_start = position
        elif self._tokens[position][:2] == (PREPROCESSOR, "\n"):
            self._follow((self._line_start, position), depth)
            self._line_start = None

    def _follow(self, line: Span, depth: int) -> None:
        command = self._tokens[line[0] + 1].text
        if command == "define" and line[1] - line[0] > 2:
            self.macros.append((line, self.current))
        elif command in ("if", "ifdef", "ifndef"):
            self._open.append(_OpenIf(self.current, depth, self.repeats_brackets))
            self.current = (line,)
        elif command in ("else", "elif", "elifdef", "elifndef") and self._open:
            self.current = (self.current[0], line)
            self.repeats_brackets |= depth != self._open[-1].depth
        elif command == "endif" and self._open:
            self.current, _, self.repeats_brackets = self._open.pop()
