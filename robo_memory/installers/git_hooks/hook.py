"""One hook of one clone, and the places where its files are."""

from __future__ import annotations

import os

from robo_memory.git.repository import Repository
from robo_memory.git.settings import own_hooks_folder
from robo_memory.installers.git_hooks import files
from robo_memory.installers.git_hooks.script import OURS, Script, split

# What the pre-commit framework and lefthook add to the name of a hook that is in their way.
BY_PRE_COMMIT, BY_LEFTHOOK = ".legacy", ".old"


class Hook:
    def __init__(self, repository: Repository, post_commit: bool) -> None:
        self.repository = repository
        self.post_commit = post_commit
        self.name = "post-commit" if post_commit else "pre-commit"
        self.folder = own_hooks_folder(repository)
        self.path = os.path.join(self.folder, self.name)
        # The shim explains why a hook that was there before ours is kept in a folder of its own.
        self.kept_folder = os.path.join(repository.common_dir, f"kept-{self.name}")
        self.kept_path = os.path.join(self.kept_folder, self.name)
        self.predecessor_marker = f"robo-cortex {self.name} hook"

    def command(self, verb: str) -> str:
        return f"roco hooks {verb}" + (" --post-commit" if self.post_commit else "")

    @property
    def has_kept(self) -> bool:
        return os.path.lexists(self.kept_path)

    def find_ours(self) -> tuple[str, Script] | None:
        """Our script and its path, even if another hook manager has renamed it."""
        for suffix in ("", BY_PRE_COMMIT, BY_LEFTHOOK):
            if script := our_script(self.path + suffix):
                return self.path + suffix, script
        return None

    def predecessor(self) -> Script | None:
        """The hook, if it has a block that robo-cortex wrote."""
        return split(files.read(self.path), self.predecessor_marker)


def our_script(path: str) -> Script | None:
    return split(files.read(path), OURS)
