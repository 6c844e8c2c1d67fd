"""A file's bytes, read as the kind of file that its name announces."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from robo_memory.model.digests import sha256
from robo_memory.syntax.kinds import REVISION, language_of, scheme_of
from robo_memory.syntax.outline import Outline
from robo_memory.syntax.unreadable import Unreadable

if TYPE_CHECKING:
    import ast

__all__ = ["MAX_PARSED_BYTES", "REVISION", "Fragment", "Source", "language_of", "read_source"]

MAX_PARSED_BYTES = 1024 * 1024

_DECLINED = (Unreadable, UnicodeDecodeError, RecursionError)
_UTF8_BOM = b"\xef\xbb\xbf"
_UTF16_BOMS = (b"\xff\xfe", b"\xfe\xff")


class Fragment(NamedTuple):
    fingerprint: str  # "<scheme>:<32 hex>"; the scheme names the method and its version
    first_line: int  # 1-based, inclusive
    last_line: int
    blank: bool  # there is no code at all
    spans: tuple[tuple[int, int], ...] = ()  # of a named part: its definitions, then its constants


class Source:
    """One version of one file. It is parsed at most once, and only when asked."""

    def __init__(self, language: str, data: bytes) -> None:
        self._language = language
        self._binary = b"\0" in data or data.startswith(_UTF16_BOMS)
        self._data = data if self._binary else data.removeprefix(_UTF8_BOM).replace(b"\r\n", b"\n")
        self._whole: Fragment | None = None
        self._lines: list[str] | None = None

    @property
    def lines(self) -> list[str]:
        """The text by line, as git counts lines. Bytes that are not UTF-8 appear as escapes."""
        if self._lines is None:
            text = "" if self._binary else self._data.decode(errors="backslashreplace")
            self._lines = text.removesuffix("\n").split("\n") if text else []
        return self._lines

    def whole(self) -> Fragment:
        if self._whole is None:
            self._whole = self._read_whole()
        return self._whole

    @property
    def has_outline(self) -> bool:
        """False for an unknown kind of file, and for one that will not parse."""
        return self._outline is not None

    def names(self) -> list[str]:
        return self._outline.names() if self._outline else []

    def find(self, name: str) -> Fragment | None:
        """The symbol, key or section that `names` lists under exactly this name."""
        try:
            part = self._outline.part(name) if self._outline else None
        except (Unreadable, RecursionError):
            return None
        if part is None:
            return None
        fingerprint = _fingerprint(scheme_of(self._language), _encoded(part.code))
        return Fragment(fingerprint, *part.spans[0], blank=False, spans=part.spans)

    def span(self, first: int, last: int) -> Fragment | None:
        """A range of lines; None if the file does not have them all."""
        return None

    def find_span(self, fingerprint: str, near: int) -> Fragment | None:
        """Where the lines that `span` gave this fingerprint now stand, nearest to line `near`."""
        return None

    def _read_whole(self) -> Fragment:
        if self._binary:
            return Fragment(_fingerprint("bytes1", self._data), 1, 1, blank=False)
        last_line = self._data.count(b"\n") + (not self._data.endswith(b"\n"))
        try:
            code = _encoded(self._canonical_code())
        except _DECLINED:
            blank = not self._data.strip()
            return Fragment(_fingerprint("text1", self._data), 1, last_line, blank)
        return Fragment(_fingerprint(scheme_of(self._language), code), 1, last_line, not code)

    def _parsable(self) -> bytes:
        # Compilers disagree with git, and with each other, on whether a lone CR ends a line.
        if self._binary or len(self._data) > MAX_PARSED_BYTES or b"\r" in self._data:
            raise Unreadable
        return self._data

    @cached_property
    def _python_module(self) -> "ast.Module":
        from robo_memory.syntax.python import parse

        return parse(self._parsable())

    def _canonical_code(self) -> str:
        if self._language == "text":
            raise Unreadable
        if self._language == "python":
            from robo_memory.syntax.python import python_code

            return python_code(self._python_module, self._data)
        text = self._parsable().decode()
        if self._language == "json":
            from robo_memory.syntax.values import json_code

            return json_code(text)
        if self._language == "toml":
            from robo_memory.syntax.values import toml_code

            return toml_code(text)
        from robo_memory.syntax.lexed.layout import lexed_code

        return lexed_code(text, self._language)

    @cached_property
    def _outline(self) -> Outline | None:
        try:
            return self._read_outline()
        except _DECLINED:
            return None

    def _read_outline(self) -> Outline:
        if self._language == "python":
            from robo_memory.syntax.python_symbols import PythonOutline

            return PythonOutline(self._python_module)
        if self._language in ("text", "json", "toml"):
            raise Unreadable
        from robo_memory.syntax.lexed.symbols import outline

        return outline(self._parsable().decode(), self._language)


def read_source(path: str, data: bytes) -> Source:
    """Never raises: whatever cannot be understood is compared as text or as bytes."""
    return Source(language_of(path), data)


def _fingerprint(scheme: str, content: bytes) -> str:
    return f"{scheme}:{sha256(content).hexdigest()[:32]}"


def _encoded(code: str) -> bytes:
    return code.encode(errors="surrogatepass")
