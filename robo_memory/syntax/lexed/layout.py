"""This module takes out of a token stream what only a formatter cares about."""

from robo_memory.syntax.lexed import blocks, commas, grouping, semicolons, spelling
from robo_memory.syntax.lexed.languages import LANGUAGES, Language
from robo_memory.syntax.lexed.lexer import tokenize
from robo_memory.syntax.lexed.tokens import (
    ANGLE_CLOSE,
    CLOSE,
    HEADER_CLOSE,
    OPEN,
    OPERATOR,
    TEXT,
    Token,
)


def lexed_code(text: str, language_name: str) -> str:
    """Return the canonical form of a file, which is empty when it has no code."""
    language = LANGUAGES[language_name]
    return dump(without_layout(tokenize(text, language), language))


def dump(tokens: list[Token]) -> str:
    # A file with a NUL never reaches the lexer. JSX text alone can be spelt like another token.
    return "".join([f"{text}\0\0" if kind == TEXT else f"{text}\0" for kind, text, _, _ in tokens])


def without_layout(tokens: list[Token], language: Language) -> list[Token]:
    """Return the tokens that matter, each in one spelling and with its line."""
    return in_one_spelling(with_explicit_ends(tokens, language), language)


def with_explicit_ends(tokens: list[Token], language: Language) -> list[Token]:
    """Mark where statements and type arguments end."""
    if language.generics:
        tokens = _with_closing_angles(tokens)
    if language.semicolons == "go":
        tokens = semicolons.settle_go(tokens)
    elif language.semicolons == "javascript":
        tokens = semicolons.settle_javascript(tokens)
    return tokens


def in_one_spelling(tokens: list[Token], language: Language) -> list[Token]:
    """Respell a whole file or one definition, whose ends are already explicit."""
    if language.formatter_habits == "rust":
        tokens = blocks.without_wrapping_braces(tokens)
    tokens = commas.without_trailing(tokens, language)
    if language.formatter_habits == "java":
        return spelling.respell_java(tokens)
    if language.formatter_habits == "javascript":
        return spelling.respell_javascript(grouping.without_redundant(tokens))
    return tokens


def _with_closing_angles(tokens: list[Token]) -> list[Token]:
    """Mark each `>` that has a `<` to close, and split `>>` where it has two."""
    marked = []
    open_angles = [0]  # for each open bracket
    for token in tokens:
        kind, text, _, _ = token
        if kind == OPEN:
            open_angles.append(0)
        elif kind in (CLOSE, HEADER_CLOSE) and len(open_angles) > 1:
            open_angles.pop()
        elif kind == OPERATOR and text == ";":
            open_angles[-1] = 0
        elif kind == OPERATOR and text == "<":
            open_angles[-1] += 1
        elif kind == OPERATOR and text in (">", ">>", ">>>") and len(text) <= open_angles[-1]:
            open_angles[-1] -= len(text)
            marked += [token._replace(kind=ANGLE_CLOSE, text=">")] * len(text)
            continue
        marked.append(token)
    return marked
