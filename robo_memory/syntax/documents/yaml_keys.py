"""This module reads everyday YAML by key. It declines explicit keys, directives and templates."""

import re
from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

from robo_memory.syntax.documents.index import Index, dotted
from robo_memory.syntax.documents.values import MAX_DEPTH
from robo_memory.syntax.lines import LineNumbers
from robo_memory.syntax.outline import Outline, Part
from robo_memory.syntax.unreadable import Unreadable

_BREAK = r"(?![^ \t\n])"
_QUOTED = r"""(?:"(?>(?:[^"\\]++|\\[\s\S])*)"|'(?>(?:[^']++|'')*)')"""
_PLAIN_START = r"""(?:[^-?:,\[\]{}#&*!|>'"%@` \t\n]|[-?:](?=[^ \t\n]))"""
_IN_BLOCK = r"(?>(?:[^: \t\n]++|:(?=[^ \t\n])|[ \t]++(?=[^#: \t\n]|:[^ \t\n]))*)"
_FLOW_LETTER = r"(?:[^:,\[\]{} \t\n]|:(?=[^,\[\]{} \t\n]))"

_GAP = re.compile(r"(?>(?:[ \t\n]++|(?<![^ \t\n])#[^\n]*+)*)")
_MARKER = re.compile(rf"(?m)^(?:---|\.\.\.){_BREAK}")
_DASH = re.compile(f"-{_BREAK}")
_KEY = re.compile(rf"({_QUOTED}|{_PLAIN_START}{_IN_BLOCK})[ \t]*+:{_BREAK}")
_PROPERTY = re.compile(r"[&!][^,\[\]{} \t\n]*+")
_ALIAS = re.compile(r"\*[^,\[\]{} \t\n]++")
_QUOTED_SCALAR = re.compile(_QUOTED)
_PLAIN_LINE = re.compile(_PLAIN_START + _IN_BLOCK)
_NEXT_PLAIN_LINE = re.compile(rf"(?>(?:[ \t]*+\n)+)(?P<margin> *+)[ \t]*+(?=[^#]){_IN_BLOCK}")
_FLOW_PLAIN = re.compile(rf"{_PLAIN_START}(?>(?:{_FLOW_LETTER}|[ \t\n]++(?!#){_FLOW_LETTER})*)")
_BLOCK_HEADER = re.compile(r"([|>](?:[-+][1-9]?|[1-9][-+]?)?)(?:[ \t]++(?:#[^\n]*+)?)?(?:\n|\Z)")
# Line breaks that only some readers know, and comments that ytt runs.
_HAZARD = re.compile(r"[\x85\u2028\u2029]|#@")

_STARTS_AS_TEXT = re.compile(r"[A-Za-z/$]")
_TYPED_WORDS = frozenset({"y", "n", "yes", "no", "on", "off", "true", "false", "null"})
_LINE = re.compile(r"( *+)([^\n]*+)(\n?)")
_DOCUMENT_MARKER = re.compile(r"(?:---|\.\.\.)(?![^ \t])")

# First lines that decide how the rest is read.
_DIRECTIVES = ("#!", "#cloud-config", "## template:", "#%")


class Node(NamedTuple):
    code: str
    start: int  # for a member, where its key or its dash begins
    end: int
    members: tuple[tuple[str, "Node"], ...] = ()
    refers_to: "Node | None" = None  # for an alias


class Parser:
    def __init__(self, text: str) -> None:
        if _HAZARD.search(text):
            raise Unreadable
        self.lines = LineNumbers(text)
        self.tokens: list[tuple[int, str]] = []  # each with its offset
        self.documents: list[Node] = []
        self._text = text
        self._position = 0  # where the next token begins
        self._end = 0  # of the last token
        self._anchors: dict[str, tuple[str, Node]] = {}
        self._advance(0)
        while self._position < len(text):
            if not self._take(_MARKER):
                self.documents.append(self._block(-1, MAX_DEPTH))
                if not self._at_document_end():
                    raise Unreadable

    def _advance(self, end: int) -> None:
        gap = _GAP.match(self._text, end)
        self._end, self._position = end, gap.end() if gap else end

    def _peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self._text, self._position)

    def _take(self, pattern: re.Pattern[str], mark: object = "") -> re.Match[str] | None:
        if match := self._peek(pattern):
            self.tokens.append((self._position, f"{mark}{match[0]}"))
            self._advance(match.end())
        return match

    def _take_sign(self, sign: str) -> bool:
        if found := self._text.startswith(sign, self._position):
            self.tokens.append((self._position, sign))
            self._advance(self._position + 1)
        return found

    def _at_document_end(self) -> bool:
        return self._position == len(self._text) or bool(self._peek(_MARKER))

    def _column(self) -> int:
        return -1 if self._at_document_end() else self.lines.column(self._position)

    def _starts_line(self) -> bool:
        _, line_break, margin = self._text[self._end : self._position].rpartition("\n")
        if line_break and "\t" in margin:
            raise Unreadable
        return bool(line_break) or not self._end

    def _block(self, margin: int, depth_left: int, after: str = "") -> Node:
        """Read a node indented beyond `margin`. `after` is the dash or colon leading to it."""
        if not depth_left:
            raise Unreadable
        column, starts_line = self._column(), self._starts_line()
        # A sequence may stand level with the key that it belongs to.
        hangs = after == ":" and column == margin and self._peek(_DASH)
        if column < 0 or (starts_line and column <= margin and not hangs):
            return Node("~", self._end, self._end)
        if starts_line or after == "-":
            if self._peek(_DASH):
                return self._collection(_DASH, column, depth_left)
            if self._peek(_KEY):
                return self._collection(_KEY, column, depth_left)
        if label := self._take(_PROPERTY):
            node = self._block(margin, depth_left - 1, after.strip("-"))
            return self._labelled(label, node)
        if header := self._peek(_BLOCK_HEADER):
            return self._block_scalar(header, margin)
        if first_line := self._peek(_PLAIN_LINE):
            return self._plain_scalar(first_line, margin)
        return self._flow(depth_left)

    def _collection(self, leader: re.Pattern[str], column: int, depth_left: int) -> Node:
        members: list[tuple[str, Node]] = []
        while self._column() == column and (lead := self._take(leader, mark=f"{column} ")):
            value = self._block(column, depth_left - 1, after=lead[0][-1])
            key = lead[1] if leader is _KEY else None
            members.append(_member(key, len(members), lead.start(), value))
            if not self._at_document_end() and (not self._starts_line() or self._column() > column):
                raise Unreadable
        return _holding("{" if leader is _KEY else "[", members, members[0][1].start, self._end)

    def _block_scalar(self, header: re.Match[str], margin: int) -> Node:
        body, end = _block_body(self._text, header.end(), header[1], margin)
        self.tokens.append((header.start(), header[1]))
        if body:
            self.tokens.append((header.end(), body.removesuffix("\n")))
        end = max(end, header.end(1))
        self._advance(end)
        return Node(f"{header[1]}{len(body)}:{body}", header.start(), end)

    def _plain_scalar(self, first_line: re.Match[str], margin: int) -> Node:
        start, end = first_line.span()
        while (more := _NEXT_PLAIN_LINE.match(self._text, end)) and len(more["margin"]) > margin:
            if _MARKER.match(self._text, more.start("margin")):
                break
            end = more.end()
        self.tokens.append((start, self._text[start:end]))
        self._advance(end)
        return Node(_scalar_code(self._text[start:end]), start, end)

    def _flow(self, depth_left: int) -> Node:
        start = self._position
        if not depth_left or self._at_document_end():
            raise Unreadable
        if label := self._take(_PROPERTY):
            return self._labelled(label, self._flow(depth_left - 1))
        if alias := self._take(_ALIAS):
            if alias[0][1:] not in self._anchors:
                raise Unreadable
            digest, target = self._anchors[alias[0][1:]]
            return Node(f"*{digest}", start, self._end, refers_to=target)
        for opener, closer in ("[]", "{}"):
            if self._take_sign(opener):
                return _holding(opener, self._flow_members(closer, depth_left), start, self._end)
        if scalar := self._take(_QUOTED_SCALAR) or self._take(_FLOW_PLAIN):
            return Node(_scalar_code(scalar[0]), start, self._end)
        raise Unreadable

    def _flow_members(self, closer: str, depth_left: int) -> list[tuple[str, Node]]:
        members: list[tuple[str, Node]] = []
        while not self._take_sign(closer):
            first = self._flow(depth_left - 1)
            has_value = self._take_sign(":")
            if has_value or closer == "}":
                if first.members or first.refers_to:
                    raise Unreadable
                is_empty = not has_value or self._text.startswith((",", closer), self._position)
                value = Node("~", self._end, self._end) if is_empty else self._flow(depth_left - 1)
                pair = _member(self._text[first.start : first.end], 0, first.start, value)
                first = _holding("{", [pair], first.start, value.end)
            members += first.members if closer == "}" else [(str(len(members)), first)]
            if not (self._take_sign(",") or self._text.startswith(closer, self._position)):
                raise Unreadable
        return members

    def _labelled(self, label: re.Match[str], node: Node) -> Node:
        node = node._replace(start=label.start())
        if label[0].startswith("!"):
            return node._replace(code=f"{label[0]} {node.code}")
        # An alias holds a digest, since aliases of aliases would grow exponentially.
        self._anchors[label[0][1:]] = sha256(node.code.encode()).hexdigest(), node
        return node


def _member(key: str | None, position: int, start: int, value: Node) -> tuple[str, Node]:
    if key is None:
        return str(position), value._replace(start=start)
    code = _scalar_code(key) + value.code
    return _unquoted(key), value._replace(code=code, start=start)


def _holding(opener: str, members: list[tuple[str, Node]], start: int, end: int) -> Node:
    code = "".join([opener, *(member.code for _, member in members), ")"])
    return Node(code, start, end, tuple(members))


def _unquoted(scalar: str) -> str:
    """Escapes between double quotes stay as they are written."""
    if scalar.startswith("'"):
        return scalar[1:-1].replace("''", "'")
    return scalar[1:-1] if scalar.startswith('"') else scalar


def _scalar_code(scalar: str) -> str:
    """`a`, `'a'` and `"a"` are the same; `1` and `"1"`, or `no` and `"no"`, are not."""
    text = _unquoted(scalar)
    if scalar.startswith('"') and "\\" in scalar:
        style, text = '"', re.sub(r"\n[ \t]++", "\n", text)
    else:
        is_text = text != scalar or (
            _STARTS_AS_TEXT.match(text) and text.lower() not in _TYPED_WORDS
        )
        style, text = "'" if is_text else "=", _folded(text)
    return f"{style}{len(text)}:{text}"


def _block_body(text: str, start: int, header: str, margin: int) -> tuple[str, int]:
    """Return the lines of a `|` or `>` scalar less their margin, and where its text ends."""
    digit = header.strip("|>+-")
    indent = max(margin, 0) + int(digit) if digit else None
    lines: list[str] = []
    end = filled_lines = 0
    for line in _LINE.finditer(text, start):
        spaces, content, line_break = line.groups()
        if content:
            indent = max(len(spaces), margin + 1) if indent is None else indent
            if len(spaces) < indent or (not spaces and _DOCUMENT_MARKER.match(content)):
                break
        kept = "" if indent is None else spaces[indent:] + content
        lines.append(kept + line_break)
        if kept:
            end, filled_lines = line.end(2), len(lines)
    return "".join(lines if "+" in header else lines[:filled_lines]), end


def _folded(text: str) -> str:
    """One line break is a space, and each further one is a line break."""
    if "\n" not in text:
        return text
    first, *middle, last = text.split("\n")
    lines = [first.rstrip(" \t"), *(line.strip(" \t") for line in middle), last.lstrip(" \t")]
    return re.sub(r"\n(\n*+)", lambda breaks: breaks[1] or " ", "\n".join(lines))


class YamlReader:
    def __init__(self, text: str) -> None:
        parser = Parser(text)
        self._documents = parser.documents
        self._tokens = parser.tokens
        self._lines = parser.lines
        self._directive = text.partition("\n")[0] if text.startswith(_DIRECTIVES) else ""

    def code(self) -> str:
        return self._directive + "".join([f"\n{document.code}" for document in self._documents])

    def outline(self) -> Outline:
        """Among several documents, `kind` is that key in all of them and `0.kind` in the first."""
        index = Index(self._describe)

        def add(name: str, node: Node) -> None:
            index.add(name, node)
            for key, member in node.members:
                add(dotted(name, key), member)

        for document in self._documents:
            add("", document)
        if len(self._documents) > 1:
            for position, document in enumerate(self._documents):
                add(str(position), document)
        return index

    def tokens(self) -> Iterator[tuple[int, str]]:
        if self._directive:
            yield 1, self._directive
        for offset, token in self._tokens:
            yield self._lines.at(offset), token

    def _describe(self, node: Node) -> Part:
        places = [(node.start, node.end), *sorted(_referred_places(node))]
        return Part(node.code, tuple(self._lines.span(*place) for place in places))


def _referred_places(root: Node) -> set[tuple[int, int]]:
    """Find what the aliases in a node stand for, and the aliases in that."""
    places = set()
    pending = [root]
    while pending:
        node = pending.pop()
        pending += [member for _, member in node.members]
        if (target := node.refers_to) and (target.start, target.end) not in places:
            places.add((target.start, target.end))
            pending.append(target)
    return {(start, end) for start, end in places if not root.start <= start < root.end}
