"""This module gives one spelling to the literals that formatters respell."""

from itertools import groupby

from robo_memory.syntax.lexed.scanner import compiled
from robo_memory.syntax.lexed.tokens import NUMBER, STRING, TEXT, Token


def respell_java(tokens: list[Token]) -> list[Token]:
    return [
        token._replace(text=_dedented(token.text)) if token.text.startswith('"""') else token
        for token in tokens
    ]


def _dedented(text_block: str) -> str:
    """The compiler strips the margin that the lines and the closing quotes share."""
    opener, *lines = text_block.split("\n")
    margins = [len(line) - len(line.lstrip(" \t")) for line in lines if line.strip(" \t")]
    margin = min(margins, default=0)
    return "\n".join([opener, *(line[margin:] for line in lines)])


def respell_javascript(tokens: list[Token]) -> list[Token]:
    respelt = []
    for token in tokens:
        if token.kind == STRING and token.text[0] in "'\"":
            token = token._replace(text=_double_quoted(token.text))
        elif token.kind == NUMBER:
            token = token._replace(text=_plain_number(token.text))
        elif token.kind == TEXT:
            token = token._replace(text=_rendered(token.text))
        respelt.append(token)
    return _with_joined_text(_with_spaces_as_text(respelt))


def _with_spaces_as_text(tokens: list[Token]) -> list[Token]:
    """Among an element's children, `{" "}` is a space and `{/* comment */}` is nothing."""
    result: list[Token] = []
    for token in tokens:
        result.append(token)
        if token.text != "}":
            continue
        for hole, text in ((["{", '" "', "}"], " "), (["{", "}"], "")):
            before, *tail = result[-len(hole) - 1 :]
            if [part.text for part in tail] == hole and before.kind == TEXT:
                result[-len(hole) :] = [tail[0]._replace(kind=TEXT, text=text)]
    return result


def _with_joined_text(tokens: list[Token]) -> list[Token]:
    joined: list[Token] = []
    for is_text, group in groupby(tokens, lambda token: token.kind == TEXT):
        run = list(group)
        if not is_text:
            joined += run
        elif text := "".join(token.text for token in run):
            joined.append(run[0]._replace(text=text))
    return joined


def _double_quoted(literal: str) -> str:
    body = literal[1:-1]
    if "\\" in body:
        body = compiled(r"""\\(['"])|(\\.)""").sub(r"\1\2", body)
    return f'"{body}"'


def _plain_number(literal: str) -> str:
    literal = literal.lower()
    decimal = compiled(r"(\d*+)(?:\.(\d*+))?(?:e\+?(-?\d++))?").fullmatch(literal)
    if not decimal or compiled(r"0\d").match(literal):  # A leading zero makes it octal.
        return literal
    whole, fraction, exponent = decimal.groups("")
    return f"{whole or 0}.{fraction.rstrip('0')}e{exponent}"


def _rendered(jsx_text: str) -> str:
    """JSX drops the space around a line break, and joins what remains with single spaces."""
    first, *others = jsx_text.split("\n")
    if not others:
        return first
    *middle, last = others
    lines = [first.rstrip(" \t"), *(line.strip(" \t") for line in middle), last.lstrip(" \t")]
    return " ".join(filter(None, lines))
