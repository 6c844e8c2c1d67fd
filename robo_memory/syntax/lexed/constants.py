"""This module finds which of a file's constants a definition reads."""

from collections.abc import Iterator
from itertools import islice

from robo_memory.syntax.lexed.code import Code
from robo_memory.syntax.lexed.conditionals import Span
from robo_memory.syntax.lexed.declarations import MACRO, Declarations
from robo_memory.syntax.lexed.heads import CONSTANT, OBJECT
from robo_memory.syntax.lexed.scanner import compiled
from robo_memory.syntax.lexed.tokens import ANGLE_CLOSE, MARKUP, STRING, TEXT, words

MAX_SCOPES = 64  # searched one by one; with more, every constant of that name counts

_SELECTORS = words(". ?. -> ::")
_SELF = words("this self Self super base constructor")


class Constants:
    """Only names are compared, so a local variable that hides a constant counts as reading it."""

    def __init__(self, code: Code, declarations: Declarations) -> None:
        self._code = code
        self._declarations = declarations
        self._macros = {found.name for found in declarations.found if found.role == MACRO}
        self._by_owner: dict[tuple[str, str], str] = {}
        by_word: dict[str, set[str]] = {}
        by_last_two: dict[tuple[str, str], set[str]] = {}
        for found in declarations.found:
            if found.role in (CONSTANT, OBJECT):
                owner, _, word = found.name.replace("#", "").rpartition(".")
                self._by_owner[owner, word] = found.name
                by_word.setdefault(word, set()).add(found.name)
                by_last_two.setdefault((_last(owner), word), set()).add(found.name)
        self._by_word = {word: frozenset(names) for word, names in by_word.items()}
        self._by_last_two = {pair: frozenset(names) for pair, names in by_last_two.items()}
        self._types: dict[str, list[str]] = {}
        for name in declarations.bases:
            self._types.setdefault(_last(name), []).append(name)
        self._bases: dict[str, list[str]] = {}
        self._scopes: dict[str, list[str]] = {}

    def read_in(self, span: Span, scope: str) -> Iterator[frozenset[str]]:
        """Find, for each mention, the constants that it may mean."""
        for qualifier, selector, word in set(self._mentions(span)):
            if word in self._macros:
                yield frozenset([word])
            if word in self._by_word:
                yield self._meanings(qualifier, selector, word, scope)

    def _mentions(self, span: Span) -> Iterator[tuple[str, str, str]]:
        """Find each word, after what selects it: `a`, `.`, `b` for `a.b`."""
        in_string = compiled(self._code.grammar.name_in_string)
        qualifier = selector = ""
        for kind, text, _, _ in self._code.all_tokens[span[0] : span[1]]:
            if kind == STRING:
                for match in in_string.finditer(text):
                    yield "", "", match[match.lastindex or 0]
            elif kind == MARKUP:
                if selector == "<":
                    yield "", "", text.partition(".")[0]
            elif text == "#":
                continue
            elif kind != TEXT:
                yield (qualifier, selector, text) if selector in _SELECTORS else ("", "", text)
            qualifier, selector = selector, "Self" if kind == ANGLE_CLOSE else text

    def _meanings(self, qualifier: str, selector: str, word: str, scope: str) -> frozenset[str]:
        if qualifier and (qualifier, word) in self._by_last_two:
            return self._by_last_two[qualifier, word]
        if qualifier in self._types:
            scope = self._types[qualifier][0]
        elif selector not in ("", "::") and qualifier not in _SELF:
            # `other.LIMIT` may be a member of any type here; `other.size` is rarely a constant.
            may_be_member = self._code.grammar.implicit_self and word.isascii() and word.isupper()
            return self._by_word[word] if may_be_member else frozenset()
        scopes = self._visible_from(scope)
        if len(scopes) > MAX_SCOPES:
            return self._by_word[word]
        if not selector and not self._code.grammar.implicit_self:
            scopes = [name for name in scopes if name in self._declarations.modules]
        elif selector not in ("", "::"):
            scopes = scopes[:-1]  # A member is not a name of the file.
        found = [self._by_owner[name, word] for name in scopes if (name, word) in self._by_owner]
        return frozenset(found if selector == "::" else found[:1])

    def _visible_from(self, scope: str) -> list[str]:
        """List the types innermost first, each followed by those that it inherits from."""
        if scope not in self._scopes:
            visible: dict[str, None] = {}
            enclosing = scope
            while enclosing:
                self._add_with_bases(enclosing, visible)
                enclosing = enclosing.rpartition(".")[0]
            self._scopes[scope] = [*visible, ""]
        return self._scopes[scope]

    def _add_with_bases(self, name: str, visible: dict[str, None]) -> None:
        if name in visible or len(visible) > MAX_SCOPES:
            return
        visible[name] = None
        for base in self._bases_of(name):
            self._add_with_bases(base, visible)

    def _bases_of(self, name: str) -> list[str]:
        if name not in self._bases:
            header = sorted(self._declarations.bases.get(name, set()) - {_last(name)})
            bases = (base for word in header for base in self._types.get(word, ()))
            self._bases[name] = list(islice(bases, MAX_SCOPES + 1))
        return self._bases[name]


def _last(name: str) -> str:
    return name.rpartition(".")[2]
