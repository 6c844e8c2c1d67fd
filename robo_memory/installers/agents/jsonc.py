"""JSON with comments and trailing commas, edited as text so that the rest keeps its bytes."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from robo_memory.installers.agents.paragraphs import line_end

Key = str | int

_COMMENT = re.compile(r"//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_GAP = re.compile(rf"(?:[ \t\r\n]+|{_COMMENT.pattern})*", re.DOTALL)
_SCALAR = re.compile(r'"(?:[^"\\]|\\.)*"|-?[0-9][0-9.eE+-]*|true|false|null')
_BLANKS = " \t\r\n"


class Node(NamedTuple):
    start: int
    end: int
    value: Any
    items: Sequence[Item] = ()

    def index_of(self, key: Key) -> int | None:
        """Of a repeated key, readers take the last."""
        found = [index for index, item in enumerate(self.items) if item.key == key]
        return found[-1] if found else None

    def at(self, keys: Sequence[Key]) -> Node | None:
        if not keys:
            return self
        index = self.index_of(keys[0])
        return None if index is None else self.items[index].node.at(keys[1:])


class Item(NamedTuple):
    """A member of an object, or an element of an array."""

    key: Key
    start: int
    node: Node
    comma: int | None


def parse(text: str) -> Node:
    """Raises ValueError if the text is not valid."""
    root = _node(text, _past_gap(text, 0))
    if (end := _past_gap(text, root.end)) < len(text):
        raise _unexpected(text, end)
    return root


def append(text: str, container: Node, key: str | None, value: object) -> str:
    """The text with a last item in `container`, laid out like its neighbours."""
    last = container.items[-1] if container.items else None
    on_one_line = "\n" not in text[container.start : container.end]
    label = "" if key is None else f"{json.dumps(key)}: "
    if last and on_one_line:
        added = f" {label}{json.dumps(value)}"
    else:
        step, margin = _indent_step(text), line_end(text) + _margin(text, container.start)
        inner = line_end(text) + _margin(text, last.start) if last else margin + step
        added = f"\n{label}{json.dumps(value, indent=step)}".replace("\n", inner)
        added += margin if on_one_line else ""
    place = len(text[: container.end - 1].rstrip(_BLANKS))
    if last is None:
        return text[:place] + added + text[place:]
    if last.comma is not None:
        return f"{text[:place]}{added},{text[place:]}"
    return f"{text[: last.node.end]},{text[last.node.end : place]}{added}{text[place:]}"


def remove(text: str, container: Node, index: int) -> str:
    """Undoes `append`, but for the line break that `close_up` takes out."""
    item = container.items[index]
    before, after = text[: item.start], text[item.node.end :]
    if item.comma is not None:
        after = text[item.node.end : item.comma] + text[item.comma + 1 :]
    elif index:
        comma = container.items[index - 1].comma or 0
        before = before[:comma] + before[comma + 1 :]
    trimmed = before.rstrip(_BLANKS)
    # What shares the item's line must not slide up into a comment.
    shares_line = "\n" in before[len(trimmed) :] and after.partition("\n")[0].strip()
    gap_start = container.items[index - 1].node.end if index else container.start
    must_stay_below = shares_line and _ends_in_line_comment(trimmed[gap_start:])
    return (before if must_stay_below else trimmed) + after


def close_up(text: str, container: Node) -> str:
    """Takes out the line break that `append` put into an empty `{}` or `[]`."""
    inside = text[container.start : container.end]
    margin = line_end(text) + _margin(text, container.start)
    if container.items or _ends_in_line_comment(inside.partition(margin)[0]):
        return text
    return text[: container.start] + inside.replace(margin, "", 1) + text[container.end :]


def is_bare(text: str, container: Node) -> bool:
    """Whether it holds nothing, not even a comment."""
    return not text[container.start + 1 : container.end - 1].strip(_BLANKS)


def _node(text: str, start: int) -> Node:
    if text.startswith(("{", "["), start):
        return _container(text, start)
    found = _SCALAR.match(text, start)
    try:
        return Node(start, found.end() if found else start, json.loads(found[0] if found else ""))
    except ValueError:
        raise _unexpected(text, start) from None


def _container(text: str, start: int) -> Node:
    is_object = text[start] == "{"
    closer = "}" if is_object else "]"
    items: list[Item] = []
    place = _past_gap(text, start + 1)
    while not text.startswith(closer, place):
        if items and items[-1].comma is None:
            raise _unexpected(text, place)
        key, value_start = _key(text, place) if is_object else (len(items), place)
        node = _node(text, value_start)
        after = _past_gap(text, node.end)
        comma = after if text.startswith(",", after) else None
        items.append(Item(key, place, node, comma))
        place = after if comma is None else _past_gap(text, comma + 1)
    values = {item.key: item.node.value for item in items}
    return Node(start, place + 1, values if is_object else list(values.values()), items)


def _key(text: str, start: int) -> tuple[Key, int]:
    """A member's name, and where its value starts."""
    name = _node(text, start)
    colon = _past_gap(text, name.end)
    if not (isinstance(name.value, str) and text.startswith(":", colon)):
        raise _unexpected(text, start)
    return name.value, _past_gap(text, colon + 1)


def _past_gap(text: str, place: int) -> int:
    gap = _GAP.match(text, place)
    return gap.end() if gap else place


def _ends_in_line_comment(gap: str) -> bool:
    return any(each[0][1] == "/" and each.end() == len(gap) for each in _COMMENT.finditer(gap))


def _unexpected(text: str, place: int) -> ValueError:
    line = text.count("\n", 0, place) + 1
    return ValueError(f"it is not valid JSON (line {line})")


def _margin(text: str, place: int) -> str:
    line = text[text.rfind("\n", 0, place) + 1 : place]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _indent_step(text: str) -> str:
    first = re.search(r'(?m)^[ \t]+(?=")', text)
    return first[0] if first else "  "
