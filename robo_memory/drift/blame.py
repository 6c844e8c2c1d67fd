"""This module finds the commit that last changed an anchor's code, not merely its file."""

from collections.abc import Iterable
from contextlib import closing

from robo_memory.drift.anchor_check import check_at
from robo_memory.drift.reader import Reader
from robo_memory.git.history import Commit, commits_touching
from robo_memory.git.snapshots import Tree
from robo_memory.model.types import Anchor, Target

_MAX_COMMITS = 1000


def last_changes(reader: Reader, wanted: Iterable[tuple[Anchor, Target]]) -> dict[Anchor, Commit]:
    """Return the commit for each anchor, given the place where its code is or last was."""
    repository = reader.repository
    pending = dict(wanted)
    found: dict[Anchor, Commit] = {}
    if not pending:
        return found
    paths = {"" if target.kind == "glob" else target.path for target in pending.values()}
    with closing(commits_touching(repository, paths, _MAX_COMMITS)) as commits:
        for commit in commits:
            after, before = repository.tree(commit.id), repository.tree(commit.parent)
            if after is None or before is None:
                break  # the edge of a shallow clone, or the first commit
            for anchor, target in list(pending.items()):
                if _differs(reader, anchor, target, before, after):
                    found[anchor] = commit
                    del pending[anchor]
            if not pending:
                break
    return found


def _differs(reader: Reader, anchor: Anchor, target: Target, before: Tree, after: Tree) -> bool:
    if reader.blob(target, before) == reader.blob(target, after):
        return False
    old, new = (check_at(reader, anchor, target, tree) for tree in (before, after))
    return (old.state, old.fingerprint) != (new.state, new.fingerprint)
