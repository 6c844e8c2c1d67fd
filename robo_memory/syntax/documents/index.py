"""An index is an outline of keys or sections. Entries that share a name are one part."""

from collections.abc import Callable
from typing import Generic, TypeVar

from robo_memory.syntax.outline import Part

# A name holds those of its parents, so without a bound the outline could be quadratic in size.
MAX_NAME_LENGTH = 500

Entry = TypeVar("Entry")


class Index(Generic[Entry]):
    def __init__(self, describe: Callable[[Entry], Part]) -> None:
        self._describe = describe
        self._entries: dict[str, list[Entry]] = {}

    def add(self, name: str, entry: Entry) -> None:
        if 0 < len(name) <= MAX_NAME_LENGTH:
            self._entries.setdefault(name, []).append(entry)

    def names(self) -> list[str]:
        return list(self._entries)

    def extents(self, name: str) -> list[tuple[int, int]]:
        part = self.part(name)
        return list(part.spans) if part else []

    def part(self, name: str) -> Part | None:
        parts = [self._describe(entry) for entry in self._entries.get(name, ())]
        if not parts:
            return None
        spans = [part.spans[0] for part in parts]
        spans += [span for part in parts for span in part.spans[1:]]
        return Part("\0".join([name, *(part.code for part in parts)]), tuple(dict.fromkeys(spans)))


def dotted(parent: str, key: object) -> str:
    """Join the names, and cut the result where it is too long to be listed anyway."""
    return (f"{parent}.{key}" if parent else str(key))[: MAX_NAME_LENGTH + 1]
