"""Rules and checks can refute a memory. The code of each is loaded only for a store with some."""

from collections.abc import Collection, Sequence

from robo_memory.drift.reader import Reader
from robo_memory.git.snapshots import Snapshot, Tree
from robo_memory.model.doubt import Refutation, Refutations, merged
from robo_memory.model.types import Memory
from robo_memory.store.store import Store


def failing(
    reader: Reader, store: Store, snapshot: Snapshot, among: Collection[int] | None
) -> Refutations:
    """Return the rules and checks that fail in a snapshot, of these memories or of all."""
    found: Refutations = {}
    if store.memories.any_has_rules():
        from robo_memory.drift.rules import breaches

        found = breaches(reader, store, snapshot, among)
    if store.memories.any_has_commands():
        from robo_memory.drift.checks import failures

        found = merged(found, failures(reader, store, snapshot, among))
    return found


def caused(
    reader: Reader,
    store: Store,
    parents: Sequence[Tree],
    after: Snapshot,
    with_changed_anchors: Collection[int],
) -> Refutations:
    """Return the rules and checks that fail in `after` because of the change."""
    found: Refutations = {}
    if store.memories.any_has_rules():
        from robo_memory.drift.rules import new_breaches

        found = new_breaches(reader, store, parents, after, with_changed_anchors)
    if store.memories.any_has_commands():
        from robo_memory.drift.checks import new_failures

        found = merged(found, new_failures(reader, store, parents, after))
    return found


def passing_checks(
    reader: Reader, store: Store, snapshot: Snapshot, among: Collection[int]
) -> set[int]:
    """Return those of the memories all of whose checks are known to pass."""
    if not store.memories.any_has_commands():
        return set()
    from robo_memory.drift.checks import passing

    return passing(reader, store, snapshot, among)


def behind_flag(store: Store, memory: Memory) -> dict[str, Refutation]:
    """Return the failed checks that raised a memory's stored flag, by their labels."""
    if memory.standing != "needs_review":
        return {}
    from robo_memory.drift.checks import flagging

    runs = flagging(store, memory)
    return {command.label: run.refutation(command) for command, run in runs.items()}
