"""Sessions, tasks and what belongs to them.

They never leave their clone, so their events are never concurrent: each holds the fields that it
changes, and they add up in the order of arrival. One clock counts them all.
"""

from typing import NamedTuple

from robo_memory.model.events import Event
from robo_memory.model.types import Json

ARTIFACT_KINDS = ("context", "plan", "decision", "finding", "handoff", "output")
UNFINISHED = ("open", "claimed", "blocked")
TASK_STATUSES = (*UNFINISHED, "done", "cancelled")


class Trail(NamedTuple):
    """What an item's events say of themselves."""

    revision: int
    born: int  # by the clock
    changed: int
    created_by: str
    created_at: str
    updated_by: str
    updated_at: str


class Session(NamedTuple):
    uid: str
    trail: Trail
    name: str
    status: str  # open; ended; or lapsed, when it was left dangling
    secret: str  # signs its cursors


class Participant(NamedTuple):
    """One actor's place in a session."""

    uid: str
    trail: Trail
    within: str
    name: str  # the actor
    status: str  # present or left
    worktree: str
    checkpoint: int = 0


class Artifact(NamedTuple):
    uid: str
    trail: Trail
    within: str
    name: str
    kind: str
    text: str
    task: int | None


class Task(NamedTuple):
    uid: str
    trail: Trail
    number: int
    within: str | None
    name: str | None  # its key
    title: str
    details: str | None
    parent: int | None
    depends_on: list[int]
    cites: list[str]  # uids
    paths: list[str]
    status: str  # it stays `claimed` when the lease runs out
    fence: int = 0
    owner: str | None = None
    token: str | None = None
    lease_seconds: int = 0
    expires_at: str | None = None
    note: str | None = None  # why it was blocked, given back or cancelled, or what was done


class TaskEvidence(NamedTuple):
    """A task's evidence."""

    uid: str
    trail: Trail
    within: str
    evidence: Json  # as in a memory's `evidence_added`


def family_of(event: Event) -> str:
    return event.kind.partition("_")[0]


def advanced(state: Json | None, event: Event) -> Json:
    """An item's fields after one more of its events."""
    now = event.actor, event.at
    before = Trail(*state["trail"]) if state else Trail(0, event.clock, 0, *now, *now)
    trail = [before.revision + 1, before.born, event.clock, *before[3:5], *now]
    return (state or {}) | event.payload | {"uid": event.uid, "trail": trail}
