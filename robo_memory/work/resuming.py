"""A session as it stood at one moment, for an agent to read page by page.

Events are immutable, so a snapshot is only a reading of the clock, and reading one writes nothing.
Cursors are signed: the only way to the last of them, which a checkpoint needs, is through every
page. An agent that dies on the way has acknowledged nothing.
"""

import hmac
from typing import NamedTuple

from robo_memory.errors import ValidationError
from robo_memory.model.events import Event
from robo_memory.model.work import ARTIFACT_KINDS, UNFINISHED, Artifact, Session, Task
from robo_memory.work.sessions import SessionBook

READ_TO_THE_END = -1


class Position(NamedTuple):
    clock: int  # of the snapshot
    since: int  # the reader's checkpoint when it was taken
    offset: int


class Happening(NamedTuple):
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

    def happenings(self, since: int) -> list[Happening]:
        items: list[Artifact | Task] = [*self.artifacts, *self.tasks]
        changed = {item.uid: item for item in items if item.trail.changed > since}
        found = [
            Happening(changed[uid], revision, event)
            for uid, history in self._ledger.store.log.histories(changed).items()
            for revision, event in enumerate(history, 1)
            if since < event.clock <= self._clock and event.kind != "task_renewed"
        ]
        return sorted(found, key=lambda each: each.event.clock)

    def never_recorded(self) -> list[str]:
        recorded = {artifact.kind for artifact in self.artifacts}
        missing = [kind for kind in ARTIFACT_KINDS if kind not in recorded]
        return missing if self.tasks else [*missing, "tasks"]

    def cursor(self, position: Position) -> str:
        # A restore can turn the clock back, and the same reading then stands for other changes.
        items: list[Artifact | Task] = [*self.artifacts, *self.tasks]
        seen = repr([*self._reader, *position, *((each.uid, *each.trail) for each in items)])
        signature = hmac.digest(self._session.secret.encode(), seen.encode(), "sha256").hex()
        return f"c{'_'.join(map(str, position))}_{signature[:16]}"

    def _existed(self, item: Artifact | Task) -> bool:
        return item.trail.born <= self._clock

    def _belongs(self, task: Task) -> bool:
        """Tasks of no session are everyone's, unless they were finished before this one began."""
        is_current = task.status in UNFINISHED or task.trail.changed > self._session.trail.born
        return task.within is not None or is_current


def reopened(reader: SessionBook, session: Session, cursor: str) -> tuple[Snapshot, Position]:
    *numbers, _ = cursor.removeprefix("c").split("_")
    if len(numbers) == 3 and all(n.removeprefix("-").isdecimal() and len(n) < 19 for n in numbers):
        position = Position(*map(int, numbers))
        snapshot = Snapshot(reader, session, position.clock)
        if snapshot.cursor(position) == cursor:
            return snapshot, position
    raise ValidationError(
        f"that was not given to {reader.ledger.actor} in this worktree for session {session.name}",
        "check --actor and --session, or start again with `roco session resume`",
    )
