"""Reads and writes one actor's work items."""

import os
from functools import reduce
from typing import Any, TypeVar

from robo_memory.model.events import LOCAL, Event, is_work
from robo_memory.model.times import now
from robo_memory.model.types import Json
from robo_memory.model.work import (
    Artifact,
    Participant,
    Session,
    Task,
    TaskEvidence,
    Trail,
    advanced,
)
from robo_memory.store.store import Store

Item = TypeVar("Item", Session, Participant, Artifact, Task, TaskEvidence)
# These words begin the kinds of stored events, so they stay when a class is renamed.
_FAMILY = {
    Session: "session",
    Participant: "seat",
    Artifact: "artifact",
    Task: "task",
    TaskEvidence: "proof",
}


class Ledger:
    """Writing needs the store's transaction."""

    def __init__(self, store: Store, actor: str) -> None:
        self.store, self.actor = store, actor
        self._work = store.work()

    def clock(self) -> int:
        return self._work.clock()

    def next_task_number(self) -> int:
        return self._work.next_number(_FAMILY[Task])

    def all(self, kind: type[Item], **wanted: Any) -> list[Item]:
        return _items(kind, self._work.select(_FAMILY[kind], **wanted))

    def one(self, kind: type[Item], **wanted: Any) -> Item | None:
        return next(iter(self.all(kind, **wanted)), None)

    def add(self, kind: type[Item], action: str, /, **fields: object) -> Item:
        uid = _FAMILY[kind][0] + os.urandom(8).hex()
        return self._write(kind, uid, action, fields, self.actor)

    def change(self, item: Item, action: str, by: str | None = None, /, **fields: object) -> Item:
        return self._write(type(item), item.uid, action, fields, by or self.actor)

    def history(self, item: Item) -> list[Event]:
        return list(filter(is_work, self.store.log.history(item.uid)))

    def as_of(self, item: Item, clock: int) -> Item:
        """As it was then. It existed already."""
        if item.trail.changed <= clock:
            return item
        events = [event for event in self.history(item) if event.clock <= clock]
        return _items(type(item), [reduce(advanced, events[1:], advanced(None, events[0]))])[0]

    def _write(self, kind: type[Item], uid: str, action: str, fields: Json, actor: str) -> Item:
        identity = os.urandom(12).hex(), uid, f"{_FAMILY[kind]}_{action}"
        event = Event(*identity, actor, now(), self.clock() + 1, (), None, fields, {}, LOCAL)
        self.store.append([event])
        return self.all(kind, uid=uid)[0]


def _items(kind: type[Item], states: list[Json]) -> list[Item]:
    """Without fields of a later release, and without an item whose first event has been lost."""
    known = set(kind._fields)
    needed = known - kind._field_defaults.keys()
    found: list[Json] = [
        {name: state[name] for name in known & state.keys()} | {"trail": Trail(*state["trail"])}
        for state in states
        if needed <= state.keys()
    ]
    return [kind(**fields) for fields in found]
