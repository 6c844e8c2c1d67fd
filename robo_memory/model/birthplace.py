"""A memory knows the branch and the commit on which it was recorded."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from robo_memory.model.events import Event, in_order

_OBJECT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}").fullmatch


class Birthplace(NamedTuple):
    branch: str
    commit: str | None  # None before the branch's first commit
    recording: Event


def birthplace(events: Sequence[Event]) -> Birthplace | None:
    """Return None for a memory that names no branch. Releases pass both keys on unchecked."""
    recording = next((event for event in in_order(events) if event.kind == "recorded"), None)
    if recording is None:
        return None
    branch, commit = recording.payload.get("branch"), recording.payload.get("commit")
    if not (branch and isinstance(branch, str)):
        return None
    is_sound = isinstance(commit, str) and _OBJECT_ID(commit)
    return Birthplace(branch, commit if is_sound else None, recording)
