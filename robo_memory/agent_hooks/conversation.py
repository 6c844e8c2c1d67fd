"""What a conversation has been told, kept in the user's cache as one short word to a line."""

from __future__ import annotations

import os
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_KEPT_SECONDS = 14 * 24 * 3600


class Conversation:
    """One without a name remembers nothing."""

    def __init__(self, name: str | None) -> None:
        self._path = os.path.join(_folder(), _file_name(name)) if name else None

    def told(self) -> set[str]:
        with suppress(OSError), open(self._path or "", errors="replace") as file:
            return set(file.read().split())
        return set()

    @contextmanager
    def telling(self) -> Iterator[set[str]]:
        """Saves what is added to the set. Tool calls run in parallel, so their hooks take turns."""
        if self._path is None:
            yield set()
            return
        if not os.path.exists(self._path):
            os.makedirs(_folder(), 0o700, exist_ok=True)
            _clear_out()
        with open(self._path, "a") as file:
            _lock(file.fileno())
            before = self.told()
            told = set(before)
            yield told
            file.writelines(f"{word}\n" for word in sorted(told - before))

    def forget(self) -> None:
        with suppress(OSError):
            os.remove(self._path or "")


def _folder() -> str:
    cache = os.environ.get("XDG_CACHE_HOME", "")
    cache = cache if os.path.isabs(cache) else os.path.expanduser("~/.cache")
    return os.path.join(cache, "roco", "conversations")


def _file_name(name: str) -> str:
    data = name.encode(errors="backslashreplace")
    return f"{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}"


def _clear_out() -> None:
    with os.scandir(_folder()) as entries:
        for entry in entries:
            with suppress(OSError):
                if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    os.remove(entry.path)


def _lock(descriptor: int) -> None:
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
