"""What every source of candidates offers."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from robo_memory.model.finds import Proposal


class Source(Protocol):
    def units(self) -> dict[str, str]:
        """All that there is to read, each with a version that differs once it must be read anew."""

    def finds(self, units: Sequence[str]) -> Iterable[Proposal]:
        """What these units hold."""
