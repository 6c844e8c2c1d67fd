"""One operation, one transaction: adds events to memories that already exist."""

from collections.abc import Iterator
from contextlib import contextmanager

from robo_memory.drift.verify import Verifier
from robo_memory.lean import cached_property
from robo_memory.model.events import Event, next_event
from robo_memory.model.fold import fold
from robo_memory.model.types import Json, Memory, State
from robo_memory.sdk.sharing import keep_shared
from robo_memory.sdk.workspace import Workspace
from robo_memory.store.store import Store


class Change:
    def __init__(self, workspace: Workspace, store: Store) -> None:
        self.workspace, self.store = workspace, store
        self.touched: set[str] = set()
        self._actor = workspace.actor

    @cached_property
    def verifier(self) -> Verifier:
        return Verifier(self.workspace.reader, self.store)

    def state(self, memory: Memory) -> State:
        """The memory as it is now, under the write lock."""
        state = fold(self.store.log.history(memory.uid))
        assert state
        return state

    def add(
        self, memory: Memory, kind: str, reason: str | None = None, payload: Json | None = None
    ) -> Event:
        history = self.store.log.history(memory.uid)
        event = next_event(memory.uid, history, kind, self._actor, reason, payload)
        self.touched.add(memory.uid)
        return self.store.append([event])[0]


@contextmanager
def changing(workspace: Workspace, store: Store) -> Iterator[Change]:
    change = Change(workspace, store)
    with store.writing():
        yield change
        if "verifier" in vars(change):
            change.verifier.save()
    if store.scope == "repo":
        keep_shared(workspace, change.touched)
