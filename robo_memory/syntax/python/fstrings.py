"""This module spots f-strings that Python 3.11 and its successors do not read alike.

3.12 accepts more, and `feature_version` does not turn that off. Read by the older rules, such a
string has a replacement field that never closes, or that holds something forbidden there.
"""

import re

_FSTRING_START = re.compile(rb"""[fF][rR]?["']""")
_COMMENT_OR_STRING = rb"""(?xs)
      \#[^\n]*+
    | (?: \b(?P<prefix>[fF][rR]?|[rR][fF]) )?
      (?P<quote>'{3}|"{3}|'|")
      (?P<body> (?>(?: [^\\'"]++ | \\. | (?!(?P=quote))['"] )*) )
      (?: (?P=quote) | \\?\Z )
"""
_TEXT_AND_PLAIN_FIELDS = rb"(?>(?:[^{]++|\{\{|\{[\w.]++(?:![rsa])?\})*)"
_SPEC_TEXT = rb"[^{}\\\n]*+"
_EXPRESSION_PIECE = (
    rb"""(?s)'{3}[^\\]*?'{3}|"{3}[^\\]*?"{3}|'[^'\\]*+'|"[^"\\]*+"|![rsa]\s|\w++|."""
)
_FORBIDDEN_PIECES = (b"\\", b"#", b"'", b'"')
_ECHOED = rb"=\s*+(?:![rsa])?\Z"
# Some releases cut the text that `{expression=}` echoes at one of these.
_CUTS_ECHO = rb"[#\n]|!(?![rsa]\Z)"
_MAX_FIELD_DEPTH = 2


class _Unportable(Exception):
    pass


def has_unportable_fstring(source: bytes) -> bool:
    try:
        _check_source(source)
    except _Unportable:
        return True
    return False


def _check_source(source: bytes) -> None:
    if _FSTRING_START.search(source):
        for match in re.finditer(_COMMENT_OR_STRING, source):
            if match["prefix"]:
                _check_body(match["body"], multiline=len(match["quote"]) == 3)


def _check_body(body: bytes, *, multiline: bool) -> None:
    if not multiline and b"\n" in body.replace(b"\\\n", b""):
        raise _Unportable
    position = _skip(_TEXT_AND_PLAIN_FIELDS, body, 0)
    while position < len(body):
        position = _skip(_TEXT_AND_PLAIN_FIELDS, body, _field_end(body, position + 1, depth=1))


def _field_end(body: bytes, start: int, depth: int) -> int:
    position = _expression_end(body, start)
    _check_expression(body[start:position], depth)
    while not body.startswith(b"}", position := _skip(_SPEC_TEXT, body, position)):
        nests_field = body.startswith(b"{", position) and not body.startswith(b"{{", position)
        if not nests_field or depth == _MAX_FIELD_DEPTH:
            raise _Unportable
        position = _field_end(body, position + 1, depth + 1)
    return position + 1


def _expression_end(body: bytes, start: int) -> int:
    open_brackets = 0
    for match in re.compile(_EXPRESSION_PIECE).finditer(body, start):
        piece = match[0]
        if piece in _FORBIDDEN_PIECES or (piece.startswith(b"!") and len(piece) > 1):
            break
        if piece == b"for" and not open_brackets:  # Only 3.11 takes a bare generator.
            break
        if piece in (b"}", b":") and not open_brackets:
            return match.start()
        open_brackets += (piece in (b"(", b"[", b"{")) - (piece in (b")", b"]", b"}"))
    raise _Unportable


def _check_expression(expression: bytes, depth: int) -> None:
    if expression.lstrip().startswith(b"*"):
        raise _Unportable
    if re.search(_ECHOED, expression) and (depth > 1 or re.search(_CUTS_ECHO, expression)):
        raise _Unportable
    _check_source(expression)


def _skip(pattern: bytes, body: bytes, position: int) -> int:
    match = re.compile(pattern).match(body, position)
    return match.end() if match else position
