"""This module reads TOML by key. `tomllib` gives the values, and the tokens give their lines."""

import re
import tomllib
from collections.abc import Iterator
from functools import cached_property, reduce
from typing import Any

from robo_memory.syntax.documents.index import Index, dotted
from robo_memory.syntax.documents.values import Number, dump
from robo_memory.syntax.lines import LineNumbers
from robo_memory.syntax.outline import Outline, Part
from robo_memory.syntax.unreadable import Unreadable

# tomllib takes time and memory quadratic in the length of a dotted key.
_MAX_DOTS_IN_LINE = 200
# tomllib drops the digits of a time beyond microseconds.
_NANOSECONDS = r":\d\d\.\d{7}"
_TOKEN = "|".join(
    [
        r"(?s)#[^\n]*+",
        r'"""(?>(?:[^"\\]++|\\.|"(?!""))*)"{3,5}',
        r"'''(?>(?:[^']++|'(?!''))*)'{3,5}",
        r'"(?>(?:[^"\\]++|\\.)*)"',
        r"'[^']*+'",
        r"[\w:+-]++",
        r"[^ \t]",
    ]
)

_Path = tuple[str | int, ...]


class TomlReader:
    def __init__(self, text: str) -> None:
        if re.search(_NANOSECONDS, text) or any(
            line.count(".") > _MAX_DOTS_IN_LINE for line in text.split("\n")
        ):
            raise Unreadable
        try:
            self._table = tomllib.loads(text, parse_float=Number)
        except (ValueError, RecursionError) as error:
            raise Unreadable from error
        self._text = text

    def code(self) -> str:
        return dump(self._table) if self._table else ""

    def outline(self) -> Outline:
        self.code()  # declines what is nested too deeply
        index = Index(self._describe)
        for path in sorted(self._places, key=lambda path: (self._places[path][0][0], len(path))):
            index.add(reduce(dotted, path, ""), path)
        return index

    def tokens(self) -> Iterator[tuple[int, str]]:
        for token in _tokens(self._text):
            if token[0] not in ("\n", ","):
                yield self._lines.at(token.start()), token[0]

    @cached_property
    def _lines(self) -> LineNumbers:
        return LineNumbers(self._text)

    @cached_property
    def _places(self) -> dict[_Path, list[tuple[int, int]]]:
        return _Walk(self._text).places

    def _describe(self, path: _Path) -> Part:
        value: Any = self._table
        for step in path:
            value = value[step]
        return Part(dump(value), tuple(self._lines.span(*place) for place in self._places[path]))


def _tokens(text: str) -> list[re.Match[str]]:
    return [token for token in re.finditer(_TOKEN, f"{text}\n") if not token[0].startswith("#")]


class _Walk:
    """The walk finds where each key of a valid document is. A table may be in several places."""

    def __init__(self, text: str) -> None:
        self.places: dict[_Path, list[tuple[int, int]]] = {}
        self._pending = _tokens(text)[::-1]
        self._array_lengths: dict[_Path, int] = {}
        self._end = 0  # of the last token taken
        table: _Path = ()
        while self._pending:
            if self._next == "\n":
                self._pending.pop()
                continue
            previous_end, start = self._end, self._pending[-1].start()
            if self._next == "[":
                path = table = self._read_header()
            else:
                path = self._read_pair(table)
            self._note(path, 0, start, previous_end)

    @property
    def _next(self) -> str:
        return self._pending[-1][0]

    def _take(self) -> str:
        token = self._pending.pop()
        self._end = token.end()
        return token[0]

    def _note(self, path: _Path, known_steps: int, start: int, previous_end: int) -> None:
        """Add what was just read to `path` and its parents, joined to what it directly follows."""
        for length in range(known_steps + 1, len(path) + 1):
            places = self.places.setdefault(path[:length], [])
            if places and places[-1][1] == previous_end:
                places[-1] = places[-1][0], self._end
            else:
                places.append((start, self._end))

    def _read_header(self) -> _Path:
        self._take()
        is_array = self._next == "[" and bool(self._take())
        path: _Path = ()
        for key in self._read_key():
            if path in self._array_lengths:
                path += (self._array_lengths[path] - 1,)
            path += (key,)
        while self._next != "\n":
            self._take()
        if not is_array:
            return path
        position = self._array_lengths.get(path, 0)
        self._array_lengths[path] = position + 1
        return (*path, position)

    def _read_key(self) -> list[str]:
        keys = [self._take()]
        while self._take() == ".":
            keys.append(self._take())
        return [tomllib.loads(f"k={key}")["k"] if key[0] in "\"'" else key for key in keys]

    def _read_pair(self, table: _Path) -> _Path:
        path = (*table, *self._read_key())
        self._read_value(path)
        return path

    def _read_value(self, path: _Path) -> None:
        opener = self._take()
        if opener in ("[", "{"):
            self._read_members(path, opener)
        else:
            while self._next not in (",", "]", "}", "\n"):
                self._take()

    def _read_members(self, parent: _Path, opener: str) -> None:
        position = 0
        while self._next not in ("]", "}"):
            if self._next in (",", "\n"):
                self._take()
                continue
            start = self._pending[-1].start()
            if opener == "{":
                path = self._read_pair(parent)
            else:
                path = (*parent, position)
                self._read_value(path)
            self._note(path, len(parent), start, previous_end=-1)
            position += 1
        self._take()
