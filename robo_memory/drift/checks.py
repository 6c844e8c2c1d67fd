"""This module tells what is known of memories' checks on some code. It runs nothing."""

from collections.abc import Collection, Sequence

from robo_memory.drift.reader import Reader
from robo_memory.git.snapshots import Snapshot, Tree
from robo_memory.model.doubt import Refutations
from robo_memory.store.store import Store


def failures(
    reader: Reader, store: Store, snapshot: Snapshot, among: Collection[int] | None
) -> Refutations:
    """Return the checks of these live memories, or of all, that are known to fail."""
    return {}


def new_failures(
    reader: Reader, store: Store, parents: Sequence[Tree], after: Snapshot
) -> Refutations:
    """Return the checks that are known to fail on `after` because of the change."""
    return {}


def passing(reader: Reader, store: Store, snapshot: Snapshot, among: Collection[int]) -> set[int]:
    """Return those of the memories all of whose checks are known to pass."""
    return set()
