"""This module tells whether a file on disk was put there by git."""

import os

from robo_memory.git.process import Git
from robo_memory.git.repository import Repository
from robo_memory.git.settings import default_branch_refs
from robo_memory.git.snapshots import blob_id


def has_link(repository: Repository, location: str) -> bool:
    """Tell whether git has stored a link that leads where this one does."""
    blob = blob_id(os.fsencode(os.readlink(location)), like=repository.empty_tree.id)
    return repository.objects.read(blob) is not None


def has_content(repository: Repository, location: str) -> bool:
    """Tell whether git has stored this file's content, as it is or before a checkout's filters."""
    git = Git(os.path.dirname(location), inherit_repository=False)
    for filters in ("--no-filters", "--filters"):
        blob = git.line("hash-object", filters, "--", location)
        if blob and repository.objects.read(blob):
            return True
    return False


def was_on_a_side_branch(repository: Repository, location: str) -> bool:
    """Tell whether a commit off the default branch has had a file whose name begins like this."""
    folder, name = os.path.split(location)
    git = Git(folder, inherit_repository=False)
    visited = git.line("rev-list", "--walk-reflogs", "HEAD", "--") or ""
    excluded = [f"^{ref}" for ref in default_branch_refs(repository)]
    found = git.attempt(
        *("rev-list", "-1", "--full-history", "--ignore-missing", "--branches", "--remotes"),
        *("--stdin", "--", f":(icase){name}*"),
        given=os.fsencode("".join(f"{each}\n" for each in [*visited.split(), *excluded])),
    )
    return bool(found.output)
