"""This module names the repository's own sources of proposals."""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from robo_memory.drift.reader import Reader
from robo_memory.harvest.comments import Comments
from robo_memory.harvest.commits import Commits
from robo_memory.harvest.decisions import Decisions
from robo_memory.harvest.head import Head
from robo_memory.harvest.instructions import Instructions
from robo_memory.model.harvest import Proposal


class Source(Protocol):
    def units(self) -> dict[str, str]:
        """Return what there is to read, each with a version that changes with its content."""

    def proposals(self, units: Sequence[str]) -> Iterable[Proposal]:
        """Return what these units hold."""


_SOURCES: dict[str, Callable[[Head], Source]] = {
    "instructions": Instructions,
    "decisions": Decisions,
    "commits": Commits,
    "comments": Comments,
}


def source_named(name: str, reader: Reader) -> Source:
    return _SOURCES[name](Head(reader))
