"""JavaScript formatters add and remove this punctuation without changing what is grouped."""

from collections.abc import Iterator

from robo_memory.syntax.lexed.tokens import CLOSE, HEADER_CLOSE, MARKUP, OPEN, OPERATOR, WORD, Token

_BEFORE_WHOLE_VALUE = frozenset(
    {(OPERATOR, "="), (OPERATOR, "=>"), (WORD, "return"), (WORD, "throw")}
)
_AFTER_WHOLE_VALUE = frozenset({";", ",", ")", "]", "}", ""})
_BEFORE_ELEMENT = frozenset({"?", ":", "&&", "||", "??", "=>"})
_BEFORE_TYPE = frozenset({"=", ":", "(", "[", "<", ",", "=>"})


def without_redundant(tokens: list[Token]) -> list[Token]:
    edge = Token(OPERATOR, "", 0, True)
    padded = [edge, *tokens, edge]
    redundant = set(_leading_bars(padded))
    for opener, closer, operators in _parentheses(padded):
        if _is_redundant(padded, opener, closer, operators):
            redundant |= {opener, closer}
    return [token for index, token in enumerate(tokens, 1) if index not in redundant]


def _leading_bars(tokens: list[Token]) -> Iterator[int]:
    """A union type that is wrapped gets a `|` before its first member too."""
    for index, token in enumerate(tokens):
        if token.text == "|" and token.kind == OPERATOR and tokens[index - 1].text in _BEFORE_TYPE:
            yield index


def _parentheses(tokens: list[Token]) -> Iterator[tuple[int, int, set[str]]]:
    """Find where each pair opens and closes, and the operators directly inside it."""
    open_pairs: list[tuple[int, set[str]]] = []
    for index, (kind, text, _, _) in enumerate(tokens):
        if kind == OPEN:
            open_pairs.append((index, set()))
        elif kind == OPERATOR and open_pairs:
            open_pairs[-1][1].add(text)
        elif kind in (CLOSE, HEADER_CLOSE):
            opener, operators = open_pairs.pop()
            if text == ")":
                yield opener, index, operators


def _is_redundant(tokens: list[Token], opener: int, closer: int, operators: set[str]) -> bool:
    before, first, after = tokens[opener - 1], tokens[opener + 1], tokens[closer + 1]
    if after.text == "=>":
        return closer == opener + 2 and first.kind == WORD
    if first.kind == MARKUP and not operators and before.text in _BEFORE_ELEMENT:
        return True
    if before.text == "=>" and first.text == "{":  # Without them it would be a function's body.
        return False
    is_whole_value = before[:2] in _BEFORE_WHOLE_VALUE and after.text in _AFTER_WHOLE_VALUE
    return is_whole_value and "," not in operators and closer > opener + 1
