"""This module reads a Python file as a whole, by symbol and by line."""

import ast
from collections.abc import Iterator
from functools import cached_property

from robo_memory.syntax.outline import Outline
from robo_memory.syntax.python.tree import dump, is_docstring, parse
from robo_memory.syntax.unreadable import Unreadable


class PythonReader:
    def __init__(self, data: bytes) -> None:
        self._data = data
        first_line = data.partition(b"\n")[0]
        self._shebang = first_line.decode("latin-1") if data.startswith(b"#!") else ""

    def code(self) -> str:
        if all(map(is_docstring, self._module.body)):
            return self._shebang
        return f"{self._shebang}\n{dump(self._module)}"

    def outline(self) -> Outline:
        from robo_memory.syntax.python.symbols import PythonOutline

        return PythonOutline(self._module)

    def tokens(self) -> Iterator[tuple[int, str]]:
        """Each statement begins with its depth, so a dedent counts and its width does not."""
        from robo_memory.syntax.lines import LineNumbers
        from robo_memory.syntax.python.tokens import spelling, statements

        text = self._data.decode("latin-1")
        lines = LineNumbers(text)
        margins = [0]
        if self._shebang:
            yield 1, self._shebang
        for statement in statements(text):
            start = statement[0].start
            _enter_block(margins, text[start - lines.column(start) : start])
            if any(token.kind != "string" for token in statement):
                yield lines.at(start), f"<{len(margins)}>"
                yield from [(lines.at(token.start), spelling(token)) for token in statement]

    def terms(self) -> Iterator[tuple[int, str]]:
        from robo_memory.syntax.python.terms import terms_of

        return terms_of(self._module)

    @cached_property
    def _module(self) -> ast.Module:
        try:
            return parse(self._data)
        except Unreadable:
            from robo_memory.syntax.python.backport import backported

            return parse(backported(self._data))


def _enter_block(margins: list[int], indentation: str) -> None:
    margin = len(indentation.rpartition("\f")[2].expandtabs())
    if margin > margins[-1]:
        margins.append(margin)
    while margin < margins[-1]:
        margins.pop()
    if margin != margins[-1]:
        raise Unreadable
