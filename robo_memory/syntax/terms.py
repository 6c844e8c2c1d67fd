"""Code is reduced to terms, so that two versions can be compared by what they do.

A term is a name, a number, a string in double quotes, or a kind of construct in angle brackets.
Comments, layout and punctuation give none.
"""

import re
from collections.abc import Iterable, Iterator

Term = tuple[int, str]  # with its line

CONDITION, FAILURE = "<condition>", "<failure>"
_CONSTRUCTS = {
    **dict.fromkeys(("if", "case", "?", "&&", "||", "??", "!"), CONDITION),
    **dict.fromkeys(("throw", "catch", "panic"), FAILURE),
    **{word: f"<{word}>" for word in ("return", "try", "for", "while", "(")},
}
_FILLER = {"const", "let", "var", "else", "function", "export", *")[]{},;.:=", "=>"}


def terms_of_tokens(tokens: Iterable[tuple[int, str]]) -> Iterator[Term]:
    for line, token in tokens:
        if token in _CONSTRUCTS:
            yield line, _CONSTRUCTS[token]
        elif token[0] in "'\"`":
            yield line, '"' + token.strip("'\"`") + '"'
        elif token not in _FILLER:
            yield line, token if re.search(r"\w", token) else f"<{token}>"


def terms_of_text(lines: Iterable[tuple[int, str]]) -> Iterator[Term]:
    for line, text in lines:
        yield from ((line, word) for word in re.findall(r"\d+(?:\.\d+)+|\w[\w-]*", text))
