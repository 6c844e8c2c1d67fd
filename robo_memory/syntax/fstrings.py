"""Spots f-strings that only Python 3.12 and later accept.

`feature_version` does not cover them. Read by the older rules, such a string has a replacement
field that never closes, or that holds something which was forbidden there.
"""

import re

_FSTRING_START = re.compile(rb"""[fF][rR]?["']""")
_COMMENT_OR_STRING = re.compile(
    rb"""
      \#[^\n]*+
    | (?: \b(?P<prefix>[fF][rR]?|[rR][fF]) )?
      (?P<quote>'{3}|"{3}|'|") (?P<body>(?:[^\\'"]++|\\.|(?!(?P=quote))['"])*+) (?:(?P=quote)|\\?\Z)
    """,
    re.VERBOSE | re.DOTALL,
)
_TEXT = re.compile(rb"(?:[^{]++|\{\{)*+")
_SPEC_TEXT = re.compile(rb"[^{}]*+")
_EXPRESSION_PIECE = re.compile(
    rb"""'{3}[^\\]*?'{3}|"{3}[^\\]*?"{3}|'[^'\\]*+'|"[^"\\]*+"|![rsa]\s|.""", re.DOTALL
)
_FORBIDDEN_PIECES = (b"\\", b"#", b"'", b'"')
_MAX_FIELD_DEPTH = 2


class _Modern(Exception):
    pass


def has_modern_fstring(source: bytes) -> bool:
    if not _FSTRING_START.search(source):
        return False
    try:
        for match in _COMMENT_OR_STRING.finditer(source):
            if match["prefix"]:
                _check_body(match["body"], multiline=len(match["quote"]) == 3)
    except _Modern:
        return True
    return False


def _check_body(body: bytes, *, multiline: bool) -> None:
    if not multiline and b"\n" in body.replace(b"\\\n", b""):
        raise _Modern
    position = _skip(_TEXT, body, 0)
    while position < len(body):
        position = _skip(_TEXT, body, _field_end(body, position + 1, depth=1))


def _field_end(body: bytes, start: int, depth: int) -> int:
    if depth > _MAX_FIELD_DEPTH:
        raise _Modern
    position = _expression_end(body, start)
    while body[position : position + 1] != b"}":
        if position == len(body):
            raise _Modern
        if body[position : position + 1] == b"{":
            position = _field_end(body, position + 1, depth + 1)
        position = _skip(_SPEC_TEXT, body, position)
    return position + 1


def _expression_end(body: bytes, start: int) -> int:
    open_brackets = 0
    for match in _EXPRESSION_PIECE.finditer(body, start):
        piece = match[0]
        if piece in _FORBIDDEN_PIECES or (piece.startswith(b"!") and len(piece) > 1):
            break
        if piece in (b"}", b":") and not open_brackets:
            return match.start()
        open_brackets += (piece in (b"(", b"[", b"{")) - (piece in (b")", b"]", b"}"))
    raise _Modern


def _skip(pattern: re.Pattern[bytes], body: bytes, position: int) -> int:
    match = pattern.match(body, position)
    return match.end() if match else position
