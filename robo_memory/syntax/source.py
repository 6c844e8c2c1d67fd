"""A file's bytes, read as the kind of file that its name announces."""

from hashlib import sha256
from typing import NamedTuple

from robo_memory.syntax.kinds import REVISION, language_of, scheme_of
from robo_memory.syntax.unreadable import Unreadable

__all__ = ["MAX_PARSED_BYTES", "REVISION", "Fragment", "Source", "language_of", "read_source"]

MAX_PARSED_BYTES = 1024 * 1024

_UTF8_BOM = b"\xef\xbb\xbf"
_UTF16_BOMS = (b"\xff\xfe", b"\xfe\xff")


class Fragment(NamedTuple):
    fingerprint: str  # "<scheme>:<32 hex>"; the scheme names the method and its version
    first_line: int  # 1-based, inclusive
    last_line: int
    blank: bool  # there is no code at all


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

    def _read_whole(self) -> Fragment:
        if self._binary:
            return Fragment(_fingerprint("bytes1", self._data), 1, 1, blank=False)
        last_line = self._data.count(b"\n") + (not self._data.endswith(b"\n"))
        try:
            code = _canonical_code(self._language, self._data).encode(errors="surrogatepass")
        except (Unreadable, UnicodeDecodeError):
            blank = not self._data.strip()
            return Fragment(_fingerprint("text1", self._data), 1, last_line, blank)
        return Fragment(_fingerprint(scheme_of(self._language), code), 1, last_line, not code)


def read_source(path: str, data: bytes) -> Source:
    """Never raises: whatever cannot be understood is compared as text or as bytes."""
    return Source(language_of(path), data)


def _fingerprint(scheme: str, content: bytes) -> str:
    return f"{scheme}:{sha256(content).hexdigest()[:32]}"


def _canonical_code(language: str, data: bytes) -> str:
    # Compilers disagree with git, and with each other, on whether a lone CR ends a line.
    if language == "text" or len(data) > MAX_PARSED_BYTES or b"\r" in data:
        raise Unreadable
    if language == "python":
        from robo_memory.syntax.python import python_code

        return python_code(data)
    if language == "json":
        from robo_memory.syntax.values import json_code

        return json_code(data.decode())
    if language == "toml":
        from robo_memory.syntax.values import toml_code

        return toml_code(data.decode())
    from robo_memory.syntax.lexed.layout import lexed_code

    return lexed_code(data.decode(), language)
