"""This module fingerprints a range of lines, and finds it again from the fingerprint alone.

The fingerprint reads `<scheme>:<length>.<copies>.<rolling hash>.<digest>`. The length and the
rolling hash find the candidates in one pass, and the digest confirms the nearest.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from hashlib import sha256
from itertools import accumulate
from typing import NamedTuple
from zlib import crc32

_MODULUS = 2**61 - 1
_BASE = 0x1F3D_5B79_A4C6_E807
_FINGERPRINT = r"[^:]+:([1-9][0-9]{0,9})\.([1-9][0-9]{0,9})\.([0-9a-f]{16})\.([0-9a-f]{32})"


class Range(NamedTuple):
    fingerprint: str
    first_line: int
    last_line: int
    blank: bool


class CodeLines:
    """These are the lines of a file that hold code, each in canonical form."""

    def __init__(self, scheme: str, tokens: Iterable[tuple[int, str]]) -> None:
        self._scheme = scheme
        by_line: dict[int, list[str]] = {}
        for line, token in tokens:
            for number, piece in enumerate(token.split("\n"), line):
                by_line.setdefault(number, []).append(piece)
        self._numbers = sorted(by_line)
        self._codes = [
            "\0".join(by_line[number]).encode(errors="surrogatepass") for number in self._numbers
        ]
        self._prefix_hashes = list(accumulate(map(crc32, self._codes), _rolled, initial=0))

    def cut(self, first: int, last: int) -> Range:
        """The range shrinks to its first and last line of code."""
        start, end = bisect_left(self._numbers, first), bisect_right(self._numbers, last)
        length = end - start
        hashes = self._window_hashes(length)
        copies = hashes.count(hashes[start]) if length else 0
        digest = self._digest(start, end)
        fingerprint = f"{self._scheme}:{length}.{copies}.{hashes[start]:016x}.{digest}"
        if not any(code.strip() for code in self._codes[start:end]):
            return Range(fingerprint, first, last, blank=True)
        return Range(fingerprint, self._numbers[start], self._numbers[end - 1], blank=False)

    def text(self, first: int, last: int) -> str:
        start, end = bisect_left(self._numbers, first), bisect_right(self._numbers, last)
        return b"\n".join(self._codes[start:end]).decode(errors="surrogatepass")

    def find(self, fingerprint: str, near: int) -> Range | None:
        """Return None once a copy is gone, since it may have been the one that was meant."""
        if not (match := re.fullmatch(_FINGERPRINT, fingerprint)):
            return None
        length, copies, wanted = int(match[1]), int(match[2]), int(match[3], 16)
        starts = [at for at, found in enumerate(self._window_hashes(length)) if found == wanted]
        if len(starts) < copies:
            return None
        start = min(starts, key=lambda at: abs(self._numbers[at] - near))
        end = start + length
        if self._digest(start, end) != match[4]:
            return None
        return Range(fingerprint, self._numbers[start], self._numbers[end - 1], blank=False)

    def _window_hashes(self, length: int) -> list[int]:
        shift = pow(_BASE, length, _MODULUS)
        ends = zip(self._prefix_hashes, self._prefix_hashes[length:], strict=False)
        return [(after - before * shift) % _MODULUS for before, after in ends]

    def _digest(self, start: int, end: int) -> str:
        return sha256(b"\n".join(self._codes[start:end])).hexdigest()[:32]


def _rolled(so_far: int, line_hash: int) -> int:
    return (so_far * _BASE + line_hash + 1) % _MODULUS
