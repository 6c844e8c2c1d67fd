"""Where git looks for hooks."""

from __future__ import annotations

import os

from robo_memory.git.repository import Repository


def own_hooks_folder(repository: Repository) -> str:
    """The folder that belongs to this clone alone, and that all of its worktrees share."""
    return os.path.join(repository.common_dir, "hooks")


def active_hooks_folder(repository: Repository) -> str:
    """The folder whose hooks a commit in this worktree runs, with links resolved."""
    answer = os.fsdecode(repository.git.output("rev-parse", "--git-path", "hooks"))
    return os.path.realpath(os.path.join(repository.top, answer.removesuffix("\n")))


def hooks_path_scope(repository: Repository) -> str | None:
    """Which configuration sets core.hooksPath (`local`, `global`, ...), if any does."""
    setting = repository.git.line("config", "--show-scope", "--get", "core.hooksPath")
    return setting.partition("\t")[0] if setting else None
