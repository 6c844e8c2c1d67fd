"""This module reads Markdown by section. It unwraps paragraphs, and leaves all else as it is."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from robo_memory.syntax.documents.index import Index, dotted
from robo_memory.syntax.outline import Outline, Part
from robo_memory.syntax.unreadable import Unreadable

_ITEM = r"(?:[-+*]|[0-9]{1,9}[.)])(?:[ \t]|\Z)"
_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t](.*))?")
_UNDERLINE = re.compile(r" {0,3}(?:=++|-++)[ \t]*+")
_FENCE = re.compile(rf"([ \t]*+(?>(?:{_ITEM}[ \t]*+)*))(`{{3,}}+(?!.*`)|~{{3,}}+|\$\$(?!.*\$))")
_RAW_HTML = re.compile(r"(?i) {0,3}<(?:!--|(pre|script|style|textarea)\b)")
_LIST_ITEM = re.compile(rf"[ \t]*+{_ITEM}")
# Quotes, HTML, tables, rules, link definitions, and the directives of documentation generators.
_NOT_PROSE = re.compile(r"[ \t]*+(?:[><:]|!!!|\?\?\?|\{[%{]|\[[^\]]*+\]:|[-=_* \t]++\Z)|.*\|")
_CODE_MARGIN = ("    ", "\t")


class Block(NamedTuple):
    text: str
    first_line: int
    last_line: int
    level: int = 0  # of a heading


class MarkdownReader:
    def __init__(self, text: str) -> None:
        self._blocks = list(blocks_of(text.removesuffix("\n").split("\n")))

    def code(self) -> str:
        return _code(self._blocks, top_level=0)

    def outline(self) -> Outline:
        """A section goes by its title, and by that of the section around it: `Parent.Child`."""
        index = Index(self._describe)
        around: list[Block] = []
        for position, block in enumerate(self._blocks):
            if block.level:
                around = [outer for outer in around if outer.level < block.level]
                index.add(_title(block), position)
                if around:
                    index.add(dotted(_title(around[-1]), _title(block)), position)
                around.append(block._replace(text=dotted("", _title(block))))
        return index

    def tokens(self) -> Iterable[tuple[int, str]]:
        raise Unreadable  # Its lines are compared as text.

    def _describe(self, start: int) -> Part:
        heading = self._blocks[start]
        end = start + 1
        while end < len(self._blocks) and not 0 < self._blocks[end].level <= heading.level:
            end += 1
        section = self._blocks[start:end]
        return Part(_code(section, heading.level), ((heading.first_line, section[-1].last_line),))


def _title(heading: Block) -> str:
    return heading.text.replace("`", "").replace("**", "")


def _code(blocks: list[Block], top_level: int) -> str:
    """Blank lines count once between blocks, and not at all around a heading."""
    pieces = []
    for before, block in zip([None, *blocks], blocks, strict=False):
        if block.level:
            pieces.append(f"#{block.level - top_level} {block.text}")
        else:
            is_apart = before and not before.level and block.first_line > before.last_line + 1
            pieces.append(f"{'+' if is_apart else '='}{block.text}")
    return "\0".join(pieces)


def blocks_of(lines: list[str]) -> Iterator[Block]:
    at = _front_matter_end(lines)
    if at:
        yield Block("\n".join(lines[:at]), 1, at)
    while at < len(lines):
        if lines[at].strip(" \t"):
            block = _block_at(lines, at)
            yield block
            at = block.last_line
        else:
            at += 1


def _front_matter_end(lines: list[str]) -> int:
    fence = lines[0].rstrip()
    if fence in ("---", "+++"):
        for at in range(1, len(lines)):
            if lines[at].rstrip() in (fence, "..."):
                return at + 1
    return 0


def _block_at(lines: list[str], at: int) -> Block:
    line = lines[at]
    if heading := _HEADING.fullmatch(line):
        title = (heading[2] or "").strip(" \t")
        if (bare := title.rstrip("#")).endswith((" ", "\t")):
            title = bare.rstrip(" \t")
        return Block(title, at + 1, at + 1, level=len(heading[1]))
    if end := _verbatim_end(lines, at):
        return Block("\n".join(lines[at:end]), at + 1, end)
    end = at + 1
    while end < len(lines) and _continues_paragraph(lines[end]):
        end += 1
    text = _unwrapped(lines[at:end])
    is_title = end < len(lines) and _UNDERLINE.fullmatch(lines[end])
    if is_title and not _LIST_ITEM.match(line):
        return Block(text.strip(" "), at + 1, end + 1, level=1 if "=" in lines[end] else 2)
    return Block(text, at + 1, end)


def _verbatim_end(lines: list[str], start: int) -> int:
    """Return where the block that begins here ends, or 0 if it is prose."""
    line = lines[start]
    if fence := _FENCE.match(line):
        for at in range(start + 1, len(lines)):
            if _closes(fence, lines[at]):
                return at + 1
        return len(lines)
    if html := _RAW_HTML.match(line):
        closer = f"</{html[1].lower()}>" if html[1] else "-->"
        ends = (at + 1 for at in range(start, len(lines)) if closer in lines[at].lower())
        return next(ends, len(lines))
    is_code = line.startswith(_CODE_MARGIN)
    return start + 1 if is_code or _NOT_PROSE.match(line) else 0


def _closes(fence: re.Match[str], line: str) -> bool:
    marks = line.strip(" \t")
    margin = len(line) - len(line.lstrip(" \t"))
    return marks.startswith(fence[2]) and not marks.strip(marks[0]) and margin < len(fence[1]) + 4


def _continues_paragraph(line: str) -> bool:
    interrupters = (_LIST_ITEM, _FENCE, _NOT_PROSE)
    return bool(line.strip(" \t")) and not (
        _HEADING.fullmatch(line) or any(pattern.match(line) for pattern in interrupters)
    )


def _unwrapped(lines: list[str]) -> str:
    """Keep the margin of the first line, which nests a list, and each hard line break."""
    pieces = [lines[0][: len(lines[0]) - len(lines[0].lstrip(" "))]]
    for line in lines:
        pieces += [line.strip(" \t"), "\n" if line.endswith(("  ", "\\")) else " "]
    return "".join(pieces[:-1])
