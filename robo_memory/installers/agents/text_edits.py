"""These edits leave the rest of a text as it is, so that undoing one gives the same bytes back."""

import json
import re

from robo_memory.text.jsonc import COMMENT, Node

_BLANKS = " \t\r\n"


def _line_end(text: str) -> str:
    return "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"


def append_paragraph(text: str, paragraph: str) -> str:
    end = _line_end(text)
    paragraph = paragraph.replace("\n", end)
    if not text:
        return paragraph + end
    body = _without_line_end(text)
    return body + 2 * end + paragraph + text[len(body) :]


def cut_paragraph(text: str, start: int, end: int) -> str:
    """`end` is where the paragraph's last line ends, before its line break."""
    if start == 0:
        return text[end:].removeprefix("\r").removeprefix("\n")
    return _without_line_end(_without_line_end(text[:start])) + text[end:]


def _without_line_end(text: str) -> str:
    return text[:-2] if text.endswith("\r\n") else text.removesuffix("\n")


def append_item(text: str, container: Node, key: str | None, value: object) -> str:
    """Return the text with a last item in `container`, laid out like its neighbours."""
    last = container.items[-1] if container.items else None
    on_one_line = "\n" not in text[container.start : container.end]
    label = "" if key is None else f"{json.dumps(key)}: "
    if last and on_one_line:
        added = f" {label}{json.dumps(value)}"
    else:
        step, margin = _indent_step(text), _line_end(text) + _margin(text, container.start)
        inner = _line_end(text) + _margin(text, last.start) if last else margin + step
        added = f"\n{label}{json.dumps(value, indent=step)}".replace("\n", inner)
        added += margin if on_one_line else ""
    place = len(text[: container.end - 1].rstrip(_BLANKS))
    if last is None:
        return text[:place] + added + text[place:]
    if last.comma is not None:
        return f"{text[:place]}{added},{text[place:]}"
    return f"{text[: last.node.end]},{text[last.node.end : place]}{added}{text[place:]}"


def remove_item(text: str, container: Node, index: int) -> str:
    """Undo `append_item`, but for the line break that `close_up` takes out."""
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
    """Take out the line break that `append_item` put into an empty `{}` or `[]`."""
    inside = text[container.start : container.end]
    margin = _line_end(text) + _margin(text, container.start)
    if container.items or _ends_in_line_comment(inside.partition(margin)[0]):
        return text
    return text[: container.start] + inside.replace(margin, "", 1) + text[container.end :]


def is_bare(text: str, container: Node) -> bool:
    """Tell whether the container holds nothing, not even a comment."""
    return not text[container.start + 1 : container.end - 1].strip(_BLANKS)


def _ends_in_line_comment(gap: str) -> bool:
    comments = re.finditer(COMMENT, gap, re.DOTALL)
    return any(each[0][1] == "/" and each.end() == len(gap) for each in comments)


def _margin(text: str, place: int) -> str:
    line = text[text.rfind("\n", 0, place) + 1 : place]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _indent_step(text: str) -> str:
    first = re.search(r'(?m)^[ \t]+(?=")', text)
    return first[0] if first else "  "
