"""A scanner holds a position in a text, and the tokens found before it."""

import re
from functools import cache

from robo_memory.syntax.lexed.tokens import DIRECTIVE, OPERATOR, Token
from robo_memory.syntax.unreadable import Unreadable


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    # ASCII, because what else counts as a letter changes with the interpreter's Unicode version.
    return re.compile(pattern or "(?!)", re.ASCII | re.DOTALL)


class Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.tokens: list[Token] = []
        self.previous = Token(OPERATOR, ";", 1, True)  # the last token that is not a comment
        self.starts_line = True
        self._line = 1
        self._counted_to = 0

    def peek(self, pattern: str) -> re.Match[str] | None:
        return compiled(pattern).match(self.text, self.position)

    def take(self, pattern: str) -> str | None:
        match = self.peek(pattern)
        if match is None:
            return None
        self.position = match.end()
        return match[0]

    def expect(self, pattern: str) -> str:
        text = self.take(pattern)
        if text is None:
            raise Unreadable
        return text

    def emit(self, kind: str, text: str, length: int = 0) -> None:
        """Record the text that was just passed, or what stands for `length` characters."""
        start = self.position - (length or len(text))
        self._line += self.text.count("\n", self._counted_to, start)
        self._counted_to = start
        token = Token(kind, text, self._line, self.starts_line)
        self.tokens.append(token)
        if kind != DIRECTIVE:
            self.previous = token
            self.starts_line = False
