"""This module splits Python by the newest rules, since `tokenize` knows only its own release's."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from robo_memory.syntax.unreadable import Unreadable

OPENERS = ("(", "[", "{")
CLOSERS = (")", "]", "}")
_MAX_NESTED_FIELDS = 20

_TOKEN = re.compile(
    r"""
    (?>(?: [ \t\f]++ | \#[^\n]*+ | \\\n )*)
    (?: (?P<newline> \n )
      | (?P<string> (?P<prefix>(?i:[bft]r?|r[bft]?|u)?) (?P<quote>'{3}|"{3}|'|") )
      | (?P<word> [\w\x80-\xff]++ )
      | (?P<operator> (?:\*\*|//|<<|>>|[-+*/%&|^@<>=!:])=?+ | . )
      | (?P<end> \Z )
    )
    """,
    re.VERBOSE | re.ASCII,
)
_PLAIN_TEXT = re.compile(r"""(?>(?:[^\\'"\n]++|\\.)*)""", re.DOTALL)
_TEMPLATE_TEXT = re.compile(r"""(?>(?:[^\\'"\n{]++|\{\{|\\[^{]?)*)""")
_FORMAT_SPEC = re.compile(r"[^{}]*+")


class Token(NamedTuple):
    kind: str  # newline, string, template (an f-string or t-string), word or operator
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def statements(text: str) -> Iterator[list[Token]]:
    """Split each logical line into tokens. `text` is the file's bytes, decoded as Latin-1."""
    statement: list[Token] = []
    open_brackets = 0
    for token in _tokens(text, 0, nesting=0):
        if token.kind != "newline":
            open_brackets += bracket_step(token)
            statement.append(token)
        elif statement and not open_brackets:
            yield statement
            statement = []
    if open_brackets:
        raise Unreadable
    if statement:
        yield statement


def bracket_step(token: Token) -> int:
    return (token.text in OPENERS) - (token.text in CLOSERS)


def spelling(token: Token) -> str:
    """Return the same for `'a'` and `"a"`."""
    if token.kind in ("string", "template") and token.text.count("'") == 2:
        return token.text if '"' in token.text else token.text.replace("'", '"')
    return token.text


def _tokens(text: str, position: int, nesting: int) -> Iterator[Token]:
    while (match := _TOKEN.match(text, position)) and (kind := match.lastgroup or "end") != "end":
        start, position = match.span(kind)
        if kind == "string":
            if match["prefix"].strip("bBrRuU"):
                kind = "template"
            position = _string_end(text, position, match["quote"], kind, nesting)
        yield Token(kind, text[start:position], start)


def _string_end(text: str, position: int, quote: str, kind: str, nesting: int) -> int:
    body = _TEMPLATE_TEXT if kind == "template" else _PLAIN_TEXT
    while not text.startswith(quote, position := _skip(body, text, position)):
        character = text[position : position + 1]
        if not character or (character == "\n" and len(quote) == 1):
            raise Unreadable
        position = _field_end(text, position + 1, nesting + 1) if character == "{" else position + 1
    return position + len(quote)


def _field_end(text: str, position: int, nesting: int) -> int:
    if nesting > _MAX_NESTED_FIELDS:
        raise Unreadable
    open_brackets = 0
    for token in _tokens(text, position, nesting):
        if not open_brackets and token.text == "}":
            return token.end
        if not open_brackets and token.text in (":", ":="):
            return _format_spec_end(text, token.end, nesting)
        open_brackets += bracket_step(token)
    raise Unreadable


def _format_spec_end(text: str, position: int, nesting: int) -> int:
    while text.startswith("{", position := _skip(_FORMAT_SPEC, text, position)):
        position = _field_end(text, position + 1, nesting + 1)
    if position == len(text):
        raise Unreadable
    return position + 1


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position
