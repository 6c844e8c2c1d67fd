"""This module lists the symbols of a file, each with the code that its fingerprint covers."""

from bisect import bisect_right
from collections.abc import Iterator
from heapq import heappop, heappush

from robo_memory.syntax.lexed.code import Code
from robo_memory.syntax.lexed.conditionals import Span
from robo_memory.syntax.lexed.constants import Constants
from robo_memory.syntax.lexed.declarations import MACRO, Declaration, Declarations
from robo_memory.syntax.lexed.grammars import GRAMMARS, VALUE
from robo_memory.syntax.lexed.heads import CONSTANT, OBJECT
from robo_memory.syntax.lexed.languages import LANGUAGES
from robo_memory.syntax.lexed.layout import dump, in_one_spelling, with_explicit_ends
from robo_memory.syntax.lexed.lexer import tokenize
from robo_memory.syntax.outline import Outline, Part

_VALUE_ROLES = (CONSTANT, OBJECT, MACRO, VALUE)


def outline(text: str, language: str) -> Outline:
    """Raise `Unreadable` if the text does not lex, or its brackets cannot be paired."""
    return _Symbols(text, language)


class _Symbols:
    def __init__(self, text: str, language: str) -> None:
        self._language = LANGUAGES[language]
        self._tokens = with_explicit_ends(tokenize(text, self._language), self._language)
        self._code = Code(self._tokens, GRAMMARS[language])
        declarations = Declarations(self._code)
        self._constants = Constants(self._code, declarations)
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
