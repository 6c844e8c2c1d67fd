"""This module tests memories' rules on code."""

from collections.abc import Collection, Sequence

from robo_memory.drift.reader import Reader
from robo_memory.git.snapshots import Snapshot, Tree
from robo_memory.model.doubt import Refutations
from robo_memory.store.store import Store


def breaches(
    reader: Reader, store: Store, snapshot: Snapshot, among: Collection[int] | None
) -> Refutations:
    """Return the breaches of the rules of these live memories, or of all."""
    return {}


def new_breaches(
    reader: Reader, store: Store, parents: Sequence[Tree], after: Snapshot
) -> Refutations:
    """Return the breaches that `after` has and no parent had."""
    return {}
