"""Walks back through the commits that touched some paths."""

import os
from collections.abc import Collection, Generator
from typing import NamedTuple

from robo_memory.git.repository import Repository

_MAX_PATHSPECS = 500
_FORMAT = "%x00%H%x00%P%x00%an%x00%aI%x00%s"


class Commit(NamedTuple):
    id: str
    parent: str | None
    author: str
    at: str
    subject: str


def commits_touching(
    repository: Repository, paths: Collection[str], most: int
) -> Generator[Commit, None, None]:
    """Newest first, from HEAD. Git stops walking when the generator is closed."""
    if repository.head_commit is None:
        return
    chosen = (
        [f":(literal){path}" for path in paths]
        if len(paths) <= _MAX_PATHSPECS and all(paths)
        else []
    )
    options = (f"--max-count={most}", f"--format={_FORMAT}")
    child = repository.git.converse("rev-list", *options, repository.head_commit, "--", *chosen)
    try:
        for line in child.replies:
            if line.startswith(b"\0"):
                commit, parents, *rest = os.fsdecode(line).rstrip("\n").split("\0")[1:6]
                yield Commit(commit, parents.partition(" ")[0] or None, *rest)
    finally:
        child.stop()
