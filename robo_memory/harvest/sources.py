"""The repository's own sources, by name."""

from collections.abc import Callable

from robo_memory.drift.reader import Reader
from robo_memory.harvest.comments import Comments
from robo_memory.harvest.commits import Commits
from robo_memory.harvest.decisions import Decisions
from robo_memory.harvest.head import Head
from robo_memory.harvest.instructions import Instructions
from robo_memory.harvest.source import Source

_SOURCES: dict[str, Callable[[Head], Source]] = {
    "instructions": Instructions,
    "decisions": Decisions,
    "commits": Commits,
    "comments": Comments,
}


def source_named(name: str, reader: Reader) -> Source:
    return _SOURCES[name](Head(reader))
