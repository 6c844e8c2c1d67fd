"""A second copy of every event, in a plain file that `git clean` does not reach."""

import json
import os
from collections.abc import Sequence
from typing import NamedTuple

from robo_memory.errors import StoreError
from robo_memory.model.events import Event
from robo_memory.store import files

_FORMAT = 1
_HEADER = b'{"roco_journal": %d}\n' % _FORMAT


class Reading(NamedTuple):
    events: list[Event]
    damaged: bool  # some line could not be read
    torn: bool  # the last write did not finish, so it was never acknowledged


class Journal:
    """Only the holder of the store's write lock may change it."""

    def __init__(self, path: str) -> None:
        self.path = path

    def size(self) -> int:
        try:
            return os.stat(self.path).st_size
        except (FileNotFoundError, NotADirectoryError):
            return 0

    def append(self, events: Sequence[Event]) -> None:
        """Add events that must be read back all together or not at all."""
        content = b"".join(_line(event, event is events[-1]) for event in events)
        if not self.size():
            self._replace(content)
            return
        with open(self.path, "ab") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())

    def truncate(self, size: int) -> None:
        if self.size() > size:
            os.truncate(self.path, size)

    def rewrite(self, events: Sequence[Event], *, keep_old: bool) -> None:
        if keep_old:
            import shutil

            shutil.copy(self.path, files.unused_name(self.path, "damaged"))
        self._replace(b"".join(_line(event, True) for event in events))

    def read(self) -> Reading:
        events: list[Event] = []
        pending: list[Event] = []
        damaged = torn = False
        if not self.size():
            return Reading(events, damaged, torn)
        with open(self.path, "rb") as file:
            for line in file:
                if not line.endswith(b"\n"):
                    torn = True
                    break
                try:
                    record = json.loads(line)
                    if "roco_journal" in record:
                        self._check_format(record["roco_journal"])
                        continue
                    event = Event.from_json(record["event"], record["origin"], record.get("number"))
                except (ValueError, KeyError, TypeError, RecursionError):
                    # The unreadable line may have been the one that ended a write.
                    damaged, record = True, {"end": True}
                else:
                    pending.append(event)
                if record.get("end"):
                    events += pending
                    pending = []
        return Reading(events, damaged, torn or bool(pending))

    def _replace(self, content: bytes) -> None:
        os.makedirs(os.path.dirname(self.path), exist_ok=True)
        files.replace(self.path, _HEADER + content)

    def _check_format(self, version: int) -> None:
        if version > _FORMAT:
            raise StoreError(
                f"{self.path} was written by a newer roco", "upgrade roco; it has not been touched"
            )


def _line(event: Event, ends_write: bool) -> bytes:
    record: dict[str, object] = {"event": event.to_json(), "origin": event.origin}
    if event.number is not None:
        record["number"] = event.number
    if ends_write:
        record["end"] = True
    return json.dumps(record).encode() + b"\n"
