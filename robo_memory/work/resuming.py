"""A snapshot is a session as it stood at one moment, which an agent reads page by page.

Events are immutable, so a snapshot is only a reading of the clock, and reading one writes nothing.
Cursors are signed: the only way to the last of them, which a checkpoint needs, is through every
page. An agent that dies on the way has acknowledged nothing.
"""

import hmac
from typing import NamedTuple

from robo_memory.errors import ValidationError
from robo_memory.model.events import Event
from robo_memory.model.vocabulary import ARTIFACT_KINDS
from robo_memory.model.work import UNFINISHED, Artifact, Session, Task
from robo_memory.work.sessions import SessionBook

READ_TO_THE_END = -1


class Position(NamedTuple):
    clock: int  # of the snapshot
    since: int  # the reader's checkpoint when it was taken
    offset: int


class ItemChange(NamedTuple):
    item: Artifact | Task
    revision: int
    event: Event


class Snapshot:
    def __init__(self, reader: SessionBook, session: Session, clock: int) -> None:
        ledger, self._reader = reader.ledger, (reader.ledger.actor, reader.worktree)
        self._ledger, self._session, self._clock = ledger, session, clock
        artifacts = ledger.all(Artifact, within=session.uid)
        self.artifacts = [ledger.as_of(each, clock) for each in artifacts if self._existed(each)]
        tasks = [*ledger.all(Task, within=session.uid), *ledger.all(Task, within=None)]
        tasks = [ledger.as_of(each, clock) for each in tasks if self._existed(each)]
        self.tasks = sorted(filter(self._belongs, tasks), key=lambda task: task.number)
        self._items: list[Artifact | Task] = [*self.artifacts, *self.tasks]

    def changes(self, since: int) -> list[ItemChange]:
        changed = {item.uid: item for item in self._items if item.trail.updated_clock > since}
        found = [
            ItemChange(changed[uid], revision, event)
            for uid, history in self._ledger.store.log.histories(changed).items()
            for revision, event in enumerate(history, 1)
            if since < event.clock <= self._clock and event.kind != "task_renewed"
        ]
        return sorted(found, key=lambda each: each.event.clock)

    def never_recorded(self) -> list[str]:
        recorded = {artifact.kind for artifact in self.artifacts}
        missing: list[str] = [kind for kind in ARTIFACT_KINDS if kind not in recorded]
        return missing if self.tasks else [*missing, "tasks"]

    def cursor(self, position: Position) -> str:
        # A restore can turn the clock back, and the same reading then stands for other changes.
        seen = repr([*self._reader, *position, *((each.uid, *each.trail) for each in self._items)])
        signature = hmac.digest(self._session.secret.encode(), seen.encode(), "sha256").hex()
        return f"c{'_'.join(map(str, position))}_{signature[:16]}"

    def _existed(self, item: Artifact | Task) -> bool:
        return item.trail.created_clock <= self._clock

    def _belongs(self, task: Task) -> bool:
        """Tasks of no session are everyone's, unless they were finished before this one began."""
        is_recent = task.trail.updated_clock > self._session.trail.created_clock
        return task.within is not None or task.status in UNFINISHED or is_recent


def from_cursor(reader: SessionBook, session: Session, cursor: str) -> tuple[Snapshot, Position]:
    *numbers, _ = cursor.removeprefix("c").split("_")
    if len(numbers) == 3 and all(n.removeprefix("-").isdecimal() and len(n) < 19 for n in numbers):
        position = Position(*map(int, numbers))
        snapshot = Snapshot(reader, session, position.clock)
        if snapshot.cursor(position) == cursor:
            return snapshot, position
    raise ValidationError(
        f"that was not given to {reader.ledger.actor} in this worktree for session {session.name}",
        "check actor and session, or start again with `roco session resume`",
    )
