"""The repository's own sources, by name."""

from robo_memory.drift.reader import Reader
from robo_memory.harvest.source import Source


def source_named(name: str, reader: Reader) -> Source:
    raise NotImplementedError
