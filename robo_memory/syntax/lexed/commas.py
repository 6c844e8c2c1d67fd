"""This module decides which commas before a closing bracket are layout."""

from robo_memory.syntax.lexed.languages import Language
from robo_memory.syntax.lexed.tokens import ANGLE_CLOSE, CLOSE, OPEN, OPERATOR, WORD, Token, words

# Before a parenthesis, any other word is the name of what is called, declared or matched.
_RUST_KEYWORDS = words(
    "as box break const dyn else for if impl in let match move mut ref return where while yield"
)


def without_trailing(tokens: list[Token], language: Language) -> list[Token]:
    layout = {
        index - 1
        for index, (kind, text, _, _) in enumerate(tokens)
        if kind in (CLOSE, ANGLE_CLOSE)
        and text
        and text in language.trailing_comma_before
        and _follows_item(tokens, index - 1)
    }
    if language.one_tuples:
        layout -= _meaningful_in_rust(tokens)
    return [token for index, token in enumerate(tokens) if index not in layout]


def _follows_item(tokens: list[Token], index: int) -> bool:
    """Tell a comma after an item from the hole in `[a,,]` or the rank in `int[,]`."""
    if index < 1 or tokens[index][:2] != (OPERATOR, ","):
        return False
    return tokens[index - 1].kind != OPEN and tokens[index - 1].text not in (",", "<")


class _Group:
    """A group records what has been seen directly inside one pair of Rust brackets."""

    def __init__(self, *, may_be_tuple: bool, in_macro_rules: bool) -> None:
        self.may_be_tuple = may_be_tuple
        self.in_macro_rules = in_macro_rules
        self._separators = 0
        self._open_angles = 0
        self._has_closure = False

    def see(self, token: Token) -> None:
        if token.text == "," and not self._open_angles and not self._has_closure:
            self._separators += 1
        elif token.text == "|":
            self._has_closure = True
        elif token.text in ("<", "<<"):
            self._open_angles += len(token.text)
        elif token.kind == ANGLE_CLOSE:
            self._open_angles -= 1

    def needs_last_comma(self) -> bool:
        return self.in_macro_rules or (self.may_be_tuple and self._separators < 2)


def _meaningful_in_rust(tokens: list[Token]) -> set[int]:
    """Find where a last comma would make a tuple of one, or be part of a macro's pattern."""
    positions = set()
    groups = [_Group(may_be_tuple=False, in_macro_rules=False)]
    for index, token in enumerate(tokens):
        if token.kind == OPEN:
            before = tokens[max(0, index - 3) : index]
            defines_macro = any(t.text in ("macro_rules", "macro") for t in before)
            in_macro_rules = defines_macro or groups[-1].in_macro_rules
            may_be_tuple = token.text == "(" and not _ends_with_callee(before)
            groups.append(_Group(may_be_tuple=may_be_tuple, in_macro_rules=in_macro_rules))
        elif token.kind != CLOSE:
            groups[-1].see(token)
        elif groups.pop().needs_last_comma():
            positions.add(index - 1)
    return positions


def _ends_with_callee(tokens: list[Token]) -> bool:
    if tokens and tokens[-1].text == "!":
        tokens = tokens[:-1]
    if not tokens:
        return False
    kind, text, _, _ = tokens[-1]
    return kind == ANGLE_CLOSE or (kind == WORD and text not in _RUST_KEYWORDS and text[0] != "$")
