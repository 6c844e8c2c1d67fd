"""Lists this repository's conversations by name, size, time and working directory alone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

from robo_memory.errors import StoreError
from robo_memory.harvest.conversations import claude, codex, opencode
from robo_memory.harvest.conversations.checkouts import Checkouts
from robo_memory.model.episodes import Conversation, Message
from robo_memory.model.progress import counting
from robo_memory.model.types import Json


class Format(Protocol):
    def files(self, checkouts: Checkouts) -> list[str]: ...

    def conversations(self, path: str, checkouts: Checkouts) -> Iterator[Conversation]:
        """Those in the file that were held in one of the checkouts."""

    def messages(
        self, conversation: Conversation, checkouts: Checkouts, position: Json
    ) -> Iterator[Message]:
        """What was said after `position`, which starts empty and is kept up to date."""


FORMATS: dict[str, Format] = {"claude": claude, "codex": codex, "opencode": opencode}


def discover(checkouts: Checkouts, warn: Callable[[str], None]) -> list[Conversation]:
    """The newest first. Of two copies of one, the newer."""
    found: list[Conversation] = []
    for each in FORMATS.values():
        for path in counting("Looking for conversations", sorted(each.files(checkouts))):
            with skipping_if_unreadable(path, warn):
                found += each.conversations(path, checkouts)
    by_id = {each.id: each for each in sorted(found, key=lambda each: each.modified)}
    return sorted(by_id.values(), key=lambda each: each.modified, reverse=True)


@contextmanager
def skipping_if_unreadable(path: str, warn: Callable[[str], None]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        warn(f"{path} was skipped: {error.strerror}")
    except StoreError as error:
        warn(f"{path} was skipped, as it is locked, damaged or of a new layout: {error.message}")
