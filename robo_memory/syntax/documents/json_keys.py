"""JSON by key, with the comments and trailing commas that tsconfig.json and its like allow."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from robo_memory.syntax.documents.index import Index, dotted
from robo_memory.syntax.documents.values import Members, Number, dump
from robo_memory.syntax.lines import LineNumbers
from robo_memory.syntax.outline import Outline, Part
from robo_memory.syntax.unreadable import Unreadable

# Both run to the end of the text if they must, so that no search starts over inside them.
_STRING = r'"(?>(?:[^"\\]++|\\.)*)"?'
_COMMENT = r"//[^\n]*+|/\*.*?(?:\*/|(?P<unclosed>\Z))"
_TOKEN = rf'(?s){_STRING}|[^\s"\[\]{{}}:,]++|[\[\]{{}}]'


class _Member(NamedTuple):
    name: str
    key_start: int
    start: int
    end: int


class JsonReader:
    def __init__(self, text: str) -> None:
        try:
            self._value = _load(text)
        except Unreadable:
            text = _strict(text)
            self._value = _load(text)
        self._text = text
        self._repeats: Counter[str] = Counter()

    def code(self) -> str:
        return dump(self._value)

    def outline(self) -> Outline:
        self.code()  # declines what is nested too deeply
        index = Index(self._describe)
        members = self._members()
        self._repeats = Counter(member.name for member in members)
        for member in members:
            index.add(member.name, member)
        return index

    def tokens(self) -> Iterator[tuple[int, str]]:
        """Commas are left out: a new last member should not disturb the line before it."""
        for token in re.finditer(_TOKEN, self._text):
            yield self._lines.at(token.start()), token[0]

    @cached_property
    def _lines(self) -> LineNumbers:
        return LineNumbers(self._text)

    def _members(self) -> list[_Member]:
        tokens = re.finditer(_TOKEN, self._text)
        members = []

        def read_value(opener: re.Match[str], name: str) -> int:
            if opener[0] not in ("{", "["):
                return opener.end()
            position = 0
            while (first := next(tokens))[0] not in ("}", "]"):
                in_object = opener[0] == "{"
                child = dotted(name, json.loads(first[0]) if in_object else position)
                value = next(tokens) if in_object else first
                end = read_value(value, child)
                members.append(_Member(child, first.start(), value.start(), end))
                position += 1
            return first.end()

        read_value(next(tokens), "")
        return sorted(members, key=lambda member: member.key_start)

    def _describe(self, member: _Member) -> Part:
        # A second `"scripts"` takes the place of the first, and of every key in it.
        parents = [member.name[:at] for at, letter in enumerate(member.name) if letter == "."]
        repeats = sum(max(0, self._repeats[parent] - 1) for parent in parents)
        code = dump(_load(self._text[member.start : member.end]))
        return Part(f"{repeats}{code}", (self._lines.span(member.key_start, member.end),))


def _load(text: str) -> object:
    try:
        return json.loads(
            text,
            object_pairs_hook=Members,
            parse_int=Number,
            parse_float=Number,
            parse_constant=Number,
        )
    except (ValueError, RecursionError) as error:
        raise Unreadable from error


def _strict(text: str) -> str:
    """Without comments and trailing commas, and with everything else on the same line."""

    def without_comment(match: re.Match[str]) -> str:
        if match["unclosed"] is not None:
            raise Unreadable
        return match["string"] or " " + "\n" * match[0].count("\n")

    text = re.sub(rf"(?s)(?P<string>{_STRING})|{_COMMENT}", without_comment, text)
    return re.sub(rf"(?s)({_STRING}|[\[{{]\s*+,)|,(?=\s*+[\]}}])", r"\1", text)
