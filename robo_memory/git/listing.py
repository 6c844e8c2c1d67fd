"""The files of a tree with their sizes, so that a huge one need never be read."""

import os

from robo_memory.git.repository import Repository
from robo_memory.lean import NamedTuple


class SizedFile(NamedTuple):
    blob: str
    size: int


def regular_files(repository: Repository) -> dict[str, SizedFile]:
    """At HEAD, by path. Symlinks and submodules are left out."""
    if repository.head_commit is None:
        return {}
    files = {}
    listing = repository.git.output("ls-tree", "-r", "-l", "-z", repository.head.id)
    for row in listing.split(b"\0")[:-1]:
        facts, _, path = row.partition(b"\t")
        mode, _, blob, size = facts.decode().split()
        if mode.startswith("100") and size.isdigit():
            files[os.fsdecode(path)] = SizedFile(blob, int(size))
    return files
