"""The lexer produces these tokens."""

from typing import NamedTuple

WORD = "word"  # a name or a keyword
PROPERTY = "property"  # a word after a dot, where JavaScript has no keywords
NUMBER = "number"
STRING = "string"  # also a character, a regular expression, or the rest of a template
LIFETIME = "lifetime"
OPERATOR = "operator"
ANGLE_CLOSE = "angle_close"  # a `>` that may end type arguments; the lexer calls it an operator
OPEN = "open"  # a bracket, or the text of a template up to a hole
CLOSE = "close"  # a bracket, or "" at the end of a hole
POSTFIX = "postfix"  # TypeScript's `x!`
HEADER_CLOSE = "header_close"  # the `)` of JavaScript's `if (…)`: a statement follows
MARKUP = "markup"  # a part of a JSX tag
TEXT = "text"  # the text, perhaps empty, before each child of a JSX element and after the last
DIRECTIVE = "directive"  # a comment that a tool acts on
PREPROCESSOR = "preprocessor"  # any token of a preprocessor line; "\n" ends the line


class Token(NamedTuple):
    kind: str
    text: str
    line: int  # where the token begins, 1-based
    starts_line: bool  # a line break separates it from the code before it


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())
