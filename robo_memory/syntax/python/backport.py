"""This module rewrites what Python 3.11 cannot parse as something it can, on the same lines.

The result is never run. It only has to differ whenever the original does, so each construct is
packed into a name or a string, and the rest of the file is read as usual.
"""

import re
from collections.abc import Iterator
from itertools import accumulate
from keyword import iskeyword

from robo_memory.syntax.python.fstrings import has_unportable_fstring
from robo_memory.syntax.python.tokens import Token, bracket_step, spelling, statements
from robo_memory.syntax.python.tree import TYPE_PARAMETERS
from robo_memory.syntax.unreadable import Unreadable

_DOTTED_NAME = re.compile(r"\b[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+){0,5}", re.ASCII)

_Edit = tuple[int, int, str]  # from, to, replacement


def backported(data: bytes) -> bytes:
    text = data.decode("latin-1")
    pieces = []
    position = 0
    for statement in statements(text):
        for start, end, replacement in sorted(_edits(statement)):
            if start >= position:
                lost_lines = text.count("\n", start, end) - replacement.count("\n")
                pieces += [text[position:start], replacement, "\\\n" * lost_lines]
                position = end
    return "".join([*pieces, text[position:]]).encode("latin-1")


def _edits(statement: list[Token]) -> Iterator[_Edit]:
    for token in statement:
        if token.kind == "template" and _is_too_new(token):
            yield token.start, token.end, _packed_template(token)
    tokens = statement[1:] if statement[0].text == "async" else statement
    match tokens:
        case [Token(text="def" | "class"), name, Token(text="["), *_]:
            packed, end = _packed_parameters(tokens[2:])
            yield name.end, end, packed
        case [Token(text="type") as keyword, Token(kind="word") as name, after, *_]:
            if after.text in ("[", "=") and not iskeyword(name.text):
                packed, end = _packed_parameters(tokens[2:] if after.text == "[" else [])
                yield keyword.start, end or name.end, f"{name.text}{packed}: type"
        case [Token(text="except"), *rest]:
            yield from _parenthesised_exceptions(rest)


def _is_too_new(template: Token) -> bool:
    return "t" in template.text[:2].lower() or has_unportable_fstring(
        template.text.encode("latin-1")
    )


def _packed_template(template: Token) -> str:
    """Keep every word that may be a name as a field, so that constants are still seen."""
    names = _DOTTED_NAME.findall(template.text.partition("{")[2])
    fields = [f"{{{name}}}" for name in names if not any(map(iskeyword, name.split(".")))]
    line_breaks = "\\\n" * template.text.count("\n")
    return f'f"\\0{_hex(template.text)}{"".join(fields)}{line_breaks}"'


def _packed_parameters(tokens: list[Token]) -> tuple[str, int]:
    """Return a suffix for the name that the leading `[…]` belongs to, and where it ends."""
    if not tokens:
        return TYPE_PARAMETERS, 0
    depths = list(accumulate(map(bracket_step, tokens)))
    if 0 not in depths:
        raise Unreadable
    closer = depths.index(0)
    words = " ".join(map(spelling, tokens[1:closer])).removesuffix(" ,")
    return TYPE_PARAMETERS + _hex(words), tokens[closer].end


def _parenthesised_exceptions(tokens: list[Token]) -> Iterator[_Edit]:
    """Python 3.14 takes `except A, B:`."""
    tokens = tokens[1:] if tokens and tokens[0].text == "*" else tokens
    has_comma = False
    for token, depth in zip(tokens, accumulate(map(bracket_step, tokens)), strict=True):
        has_comma |= token.text == "," and not depth
        if token.text == ":" and not depth:
            if has_comma:
                yield tokens[0].start, tokens[0].start, "("
                yield token.start, token.start, ")"
            return


def _hex(text: str) -> str:
    return text.encode("latin-1").hex()
