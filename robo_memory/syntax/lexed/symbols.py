"""The symbols of a file, each with the code that its fingerprint covers."""

from bisect import bisect_right
from heapq import heappop, heappush

from robo_memory.syntax.lexed.code import Code
from robo_memory.syntax.lexed.conditionals import Span
from robo_memory.syntax.lexed.constants import Constants
from robo_memory.syntax.lexed.declarations import Declaration, Declarations
from robo_memory.syntax.lexed.grammars import GRAMMARS
from robo_memory.syntax.lexed.languages import LANGUAGES
from robo_memory.syntax.lexed.layout import dump, in_one_spelling, with_explicit_ends
from robo_memory.syntax.lexed.lexer import tokenize
from robo_memory.syntax.outline import Outline, Part


def outline(text: str, language: str) -> Outline:
    """Raises `Unreadable` if the text does not lex, or its brackets cannot be paired."""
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

    def names(self) -> list[str]:
        return list(self._named)

    def part(self, name: str) -> Part | None:
        if name not in self._named:
            return None
        names = [name, *self._constants_read_by(name)]
        written: dict[Span, int] = {}
        code = "\0\0\0".join(self._written(name, written) for name in names)
        own = [found.span for found in self._named[name]]
        return Part(code, tuple(dict.fromkeys(map(self._lines, [*own, *written]))))

    def _constants_read_by(self, name: str) -> list[str]:
        """Directly or through each other, less those that its definition contains."""
        reached, waiting = {name}, [name]
        searched: set[Span] = set()
        followed: set[frozenset[str]] = set()
        while waiting:
            reader = heappop(waiting)  # in a fixed order, as a shared span is searched only once
            for span in {span for _, spans in self._pieces(reader) for span in spans} - searched:
                searched.add(span)
                for meanings in set(self._constants.read_in(span, reader)) - followed:
                    followed.add(meanings)
                    for constant in meanings - reached:
                        heappush(waiting, constant)
                    reached |= meanings
        own = [found.span for found in self._named[name]]
        return sorted(
            constant
            for constant in reached - {name}
            if not all(_is_inside(found.span, own) for found in self._named[constant])
        )

    def _pieces(self, name: str) -> list[tuple[str, tuple[Span, ...]]]:
        """An `#if` counts where it chooses between definitions."""
        definitions = self._named[name]
        is_chosen = len({found.condition for found in definitions}) > 1
        pieces = [
            (found.implied, (found.span, *found.borrowed, *(found.condition if is_chosen else ())))
            for found in definitions
        ]
        if len(pieces) > 1 and not self._code.grammar.ordered_overloads:
            pieces.sort(key=lambda piece: self._dump(piece[1][0]))
        return pieces

    def _written(self, name: str, written: dict[Span, int]) -> str:
        """Code that several names share is written once, and then referred to by number."""
        texts = []
        for implied, spans in self._pieces(name):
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
