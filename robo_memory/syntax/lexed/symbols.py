"""This module lists the symbols of a file, each with the code that its fingerprint covers."""

from bisect import bisect_right
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import islice

from robo_memory.syntax.lexed.code import CONSTANT, OBJECT, Code, Span
from robo_memory.syntax.lexed.declarations import MACRO, Declaration, Declarations
from robo_memory.syntax.lexed.grammars import GRAMMARS, VALUE
from robo_memory.syntax.lexed.languages import LANGUAGES
from robo_memory.syntax.lexed.layout import dump, in_one_spelling, with_explicit_ends
from robo_memory.syntax.lexed.lexer import tokenize
from robo_memory.syntax.lexed.tokens import ANGLE_CLOSE, MARKUP, STRING, TEXT, compiled, words
from robo_memory.syntax.outline import Part

_VALUE_ROLES = (CONSTANT, OBJECT, MACRO, VALUE)

MAX_SCOPES = 64  # searched one by one; with more, every constant of that name counts

_SELECTORS = words(". ?. -> ::")
_SELF = words("this self Self super base constructor")


class Symbols:
    """This outline raises `Unreadable` if the text does not lex, or has unpaired brackets."""

    def __init__(self, text: str, language: str) -> None:
        self._language = LANGUAGES[language]
        self._tokens = with_explicit_ends(tokenize(text, self._language), self._language)
        self._code = Code(self._tokens, GRAMMARS[language])
        declarations = Declarations(self._code)
        self._constants = _Constants(self._code, declarations)
        self._named: dict[str, list[Declaration]] = {}
        for found in sorted(declarations.found, key=lambda found: found.span):
            self._named.setdefault(found.name, []).append(found)
        self._dumps: dict[Span, str] = {}
        self._function_spans: dict[Span, bool] = {}

    def names(self) -> list[str]:
        return list(self._named)

    def extents(self, name: str) -> list[tuple[int, int]]:
        return [self._lines(found.span) for found in self._named[name]]

    def part(self, name: str) -> Part | None:
        if name not in self._named:
            return None
        own = [found.span for found in self._named[name]]
        read = [self._as_value(constant) for constant in sorted(self._constants_read_by(name))]
        outside = [value for value in read if not all(_is_inside(v.span, own) for v in value)]
        written: dict[Span, int] = {}
        texts = [self._written(found, written) for found in [self._named[name], *outside]]
        return Part("\0\0\0".join(texts), tuple(dict.fromkeys(map(self._lines, [*own, *written]))))

    def _as_value(self, name: str) -> list[Declaration]:
        """Leave out a type or function of the same name."""
        return [found for found in self._named[name] if found.role in _VALUE_ROLES]

    def _constants_read_by(self, name: str) -> set[str]:
        """Find the constants that are read directly or through each other.

        `const f = wrap(() => g())` is a callee in all but form. It counts for its readers, but
        another such constant that it mentions does not, or one edit would flag a whole file.
        """
        reached, waiting = {name}, [name]
        searched: set[Span] = set()
        followed: set[tuple[frozenset[str], bool]] = set()
        while waiting:
            reader = heappop(waiting)  # in a fixed order, as a shared span is searched only once
            definitions = self._named[name] if reader == name else self._as_value(reader)
            only_data = reader != name and self._holds_function(reader)
            for meanings in self._mentioned(definitions, searched):
                if (meanings, only_data) in followed:
                    continue
                followed.add((meanings, only_data))
                for constant in meanings - reached:
                    if not (only_data and self._holds_function(constant)):
                        reached.add(constant)
                        heappush(waiting, constant)
        return reached - {name}

    def _mentioned(
        self, definitions: list[Declaration], searched: set[Span]
    ) -> Iterator[frozenset[str]]:
        for span in {span for _, spans in self._pieces(definitions) for span in spans} - searched:
            searched.add(span)
            yield from self._constants.read_in(span, definitions[0].name)

    def _holds_function(self, name: str) -> bool:
        return any(self._has_function_sign(found.span) for found in self._as_value(name))

    def _has_function_sign(self, span: Span) -> bool:
        if span not in self._function_spans:
            texts = (token.text for token in self._tokens[span[0] : span[1]])
            self._function_spans[span] = not self._code.grammar.function_signs.isdisjoint(texts)
        return self._function_spans[span]

    def _pieces(self, definitions: list[Declaration]) -> list[tuple[str, tuple[Span, ...]]]:
        """An `#if` counts where it chooses between definitions."""
        is_chosen = len({found.condition for found in definitions}) > 1
        pieces = [
            (found.implied, (found.span, *found.borrowed, *(found.condition if is_chosen else ())))
            for found in definitions
        ]
        if len(pieces) > 1 and not self._code.grammar.ordered_overloads:
            pieces.sort(key=lambda piece: self._dump(piece[1][0]))
        return pieces

    def _written(self, definitions: list[Declaration], written: dict[Span, int]) -> str:
        """Code that several names share is written once, and then referred to by number."""
        texts = []
        for implied, spans in self._pieces(definitions):
            texts.append(implied)
            for span in spans:
                texts.append(f"{written[span]}\0" if span in written else self._dump(span))
                texts.append("\0")
                written.setdefault(span, len(written))
        return "".join(texts)

    def _dump(self, span: Span) -> str:
        if span not in self._dumps:
            tokens = self._tokens[span[0] : span[1]]
            self._dumps[span] = dump(in_one_spelling(tokens, self._language))
        return self._dumps[span]

    def _lines(self, span: Span) -> tuple[int, int]:
        first, last = self._tokens[span[0]], self._tokens[span[1] - 1]
        return first.line, last.line + last.text.count("\n")


def _is_inside(span: Span, ordered: list[Span]) -> bool:
    place = bisect_right(ordered, span[0], key=lambda outer: outer[0])
    return place > 0 and span[1] <= ordered[place - 1][1] and span != ordered[place - 1]


class _Constants:
    """This class finds which of a file's constants a definition reads.

    Only names are compared, so a local variable that hides a constant counts as reading it.
    """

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
