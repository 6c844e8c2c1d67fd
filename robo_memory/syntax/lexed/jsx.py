"""This module reads JSX elements, whose text follows other rules than the code around them."""

from collections.abc import Callable

from robo_memory.syntax.lexed.scanner import Scanner, compiled
from robo_memory.syntax.lexed.tokens import CLOSE, MARKUP, OPEN, STRING, TEXT
from robo_memory.syntax.unreadable import Unreadable

_NAME = r"(?>(?:[\w$.:-]|[^\x00-\x7f])+)"
_SPACE_AND_COMMENTS = r"(?>(?:\s++|//[^\n]*+|/\*.*?\*/)*)"
_ATTRIBUTE_VALUE = r""""[^"]*+"|'[^']*+'"""
_TYPE_ARGUMENTS = r"<(?>(?:[^<>]++|<[^<>]*+>)*)>"


def closed_tags(text: str) -> frozenset[str]:
    return frozenset(compiled(rf"</\s*+({_NAME})").findall(text))


def starts_element(scanner: Scanner, closed: frozenset[str]) -> bool:
    """Tell an element from the type parameters in `<T,>(x) => x` and `let f: <T>(x: T) => T`."""
    if scanner.peek(r"\s*+(?:const\s++)?[\w$]++\s*+(?:[,=]|extends\s++[^\s=/>])"):
        return False
    bare_tag = scanner.peek(rf"({_NAME})>")
    return not bare_tag or bare_tag[1] in closed


def read_element(scanner: Scanner, read_hole: Callable[[], None]) -> None:
    """Read an element whose `<` was just passed."""
    open_names: list[str] = []
    while True:
        _read_tag(scanner, read_hole, open_names)
        if not open_names:
            return
        _read_children(scanner, read_hole)


def _read_tag(scanner: Scanner, read_hole: Callable[[], None], open_names: list[str]) -> None:
    opener = "<" + (scanner.take("/(?![/*])") or "")
    scanner.emit(MARKUP, opener)
    scanner.take(_SPACE_AND_COMMENTS)
    name = scanner.take(_NAME) or ""
    scanner.emit(MARKUP, name + (scanner.take(_TYPE_ARGUMENTS) or ""))
    closer = _read_attributes(scanner, read_hole)
    if opener == "</":
        if not open_names or open_names.pop() != name:
            raise Unreadable
    elif closer == ">":
        open_names.append(name)


def _read_attributes(scanner: Scanner, read_hole: Callable[[], None]) -> str:
    while True:
        scanner.take(_SPACE_AND_COMMENTS)
        if closer := scanner.take("/?>"):
            scanner.emit(MARKUP, closer)
            return closer
        if scanner.take(r"\{"):
            _read_braces(scanner, read_hole)
        elif value := scanner.take(_ATTRIBUTE_VALUE):
            # A backslash escapes nothing here, unlike in a string.
            scanner.emit(MARKUP if "\\" in value else STRING, value)
        else:
            scanner.emit(MARKUP, scanner.expect(f"{_NAME}|="))


def _read_children(scanner: Scanner, read_hole: Callable[[], None]) -> None:
    """Read through the `<` of the next tag."""
    while True:
        scanner.emit(TEXT, scanner.expect("[^<>{}]*+"))
        if scanner.expect("[<{]") == "<":
            return
        _read_braces(scanner, read_hole)


def _read_braces(scanner: Scanner, read_hole: Callable[[], None]) -> None:
    scanner.emit(OPEN, "{")
    read_hole()
    scanner.emit(CLOSE, scanner.expect("}"))
