"""This module reads JSON by key, with the comments and commas that tsconfig.json allows."""

import json
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from robo_memory.syntax.documents.index import Index, dotted
from robo_memory.syntax.documents.values import Members, Number, dump
from robo_memory.syntax.lines import LineNumbers
from robo_memory.syntax.outline import Outline, Part
from robo_memory.syntax.unreadable import Unreadable
from robo_memory.text import jsonc

_Member = tuple[str, jsonc.Item]  # with its dotted name


class JsonReader:
    def __init__(self, text: str) -> None:
        try:
            self._value = _load(text)
        except Unreadable:
            text = jsonc.strict(text)
            self._value = _load(text)
        self._text = text
        self._repeats: Counter[str] = Counter()

    def code(self) -> str:
        return dump(self._value)

    def outline(self) -> Outline:
        self.code()  # declines what is nested too deeply
        index = Index(self._describe)
        members = list(_members(jsonc.locate(self._text), ""))
        self._repeats = Counter(name for name, _ in members)
        for name, item in members:
            index.add(name, (name, item))
        return index

    def tokens(self) -> Iterator[tuple[int, str]]:
        """Commas are left out: a new last member should not disturb the line before it."""
        for token in jsonc.tokens(self._text):
            yield self._lines.at(token.start()), token[0]

    @cached_property
    def _lines(self) -> LineNumbers:
        return LineNumbers(self._text)

    def _describe(self, member: _Member) -> Part:
        name, item = member
        # A second `"scripts"` takes the place of the first, and of every key in it.
        parents = [name[:at] for at, letter in enumerate(name) if letter == "."]
        repeats = sum(max(0, self._repeats[parent] - 1) for parent in parents)
        code = dump(_load(self._text[item.node.start : item.node.end]))
        return Part(f"{repeats}{code}", (self._lines.span(item.start, item.node.end),))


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


def _members(node: jsonc.Node, parent: str) -> Iterator[_Member]:
    for item in node.items:
        name = dotted(parent, item.key)
        yield name, item
        yield from _members(item.node, name)
