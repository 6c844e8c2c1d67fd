"""This module removes the braces that rustfmt adds when it wraps a match arm or a closure."""

from collections.abc import Iterator

from robo_memory.syntax.lexed.tokens import CLOSE, OPEN, OPERATOR, Token, words

_BEFORE_CLOSURE = words("( , = => move")
_AFTER_CLOSURE = words(") ] } , ;")
_STOPS_PARAMETERS = words("| { } ; = =>")


def without_wrapping_braces(tokens: list[Token]) -> list[Token]:
    """Remove them, and leave the optional comma after every arm that was a block."""
    replacements: dict[int, list[Token]] = {}
    for opener, closer, is_expression in _blocks(tokens):
        after = tokens[closer + 1].text if closer + 1 < len(tokens) else ""
        is_arm = opener > 0 and tokens[opener - 1].text == "=>" and after not in (".", "?", ";")
        is_closure = after in _AFTER_CLOSURE and _follows_closure_parameters(tokens, opener)
        if is_expression and (is_arm or is_closure):
            replacements[opener], replacements[closer] = [], []
        if is_arm and after not in (",", "}"):
            comma = tokens[closer]._replace(kind=OPERATOR, text=",")
            replacements.setdefault(closer, [tokens[closer]]).append(comma)
    return [kept for index, token in enumerate(tokens) for kept in replacements.get(index, [token])]


def _blocks(tokens: list[Token]) -> Iterator[tuple[int, int, bool]]:
    """Find where each pair of braces opens and closes, and whether it holds one expression."""
    openers: list[int] = []
    with_statements = set()
    for index, token in enumerate(tokens):
        if openers and _shows_statements(tokens[index - 1], token):
            with_statements.add(openers[-1])
        if token.kind == OPEN:
            openers.append(index)
        elif token.kind == CLOSE:
            opener = openers.pop()
            if token.text == "}":
                yield opener, index, index > opener + 1 and opener not in with_statements


def _shows_statements(before: Token, token: Token) -> bool:
    if before.text == "}":
        return token.text not in ("}", "else")
    return token.text in (";", ",", "#")


def _follows_closure_parameters(tokens: list[Token], opener: int) -> bool:
    """Tell `f(|x| {` from the operator in `f(x | {`."""
    backwards = (tokens[index].text for index in reversed(range(opener)))
    bar = next(backwards, "")
    if bar == "|":
        bar = next((text for text in backwards if text in _STOPS_PARAMETERS), "")
    return bar in ("|", "||") and next(backwards, "") in _BEFORE_CLOSURE
