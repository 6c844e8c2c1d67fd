"""A tree's files are listed with their sizes, so that a huge one need never be read."""

import os
import sys
from typing import NamedTuple

from robo_memory.git.repository import Repository


class SizedFile(NamedTuple):
    blob: str
    size: int


def is_partial(repository: Repository) -> bool:
    """Git fetches what such a clone lacks from the network, as soon as it is asked for."""
    setting = r"^(remote\..*\.promisor|extensions\.partialclone)$"
    return bool(repository.git.line("config", "--get-regexp", setting))


def regular_files(repository: Repository) -> dict[str, SizedFile]:
    """Return HEAD's files by path. One that a partial clone lacks counts as too large."""
    if repository.head_commit is None:
        return {}
    local_sizes = _local_sizes(repository) if is_partial(repository) else None
    options = ("-r", "-z", "-l") if local_sizes is None else ("-r", "-z")
    files = {}
    for row in repository.git.output("ls-tree", *options, repository.head.id).split(b"\0")[:-1]:
        facts, _, path = row.partition(b"\t")
        mode, _, blob, *listed = facts.decode().split()
        size = listed[0] if local_sizes is None else local_sizes.get(blob, "")
        if mode.startswith("100"):
            files[os.fsdecode(path)] = SizedFile(blob, int(size) if size.isdigit() else sys.maxsize)
    return files


def _local_sizes(repository: Repository) -> dict[str, str]:
    options = ("--batch-all-objects", "--unordered", "--batch-check=%(objectname) %(objectsize)")
    words = repository.git.output("cat-file", *options).decode().split()
    return dict(zip(words[0::2], words[1::2], strict=True))
